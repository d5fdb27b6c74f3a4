import { describe, expect, test } from 'vitest';
import { openStore, STORES } from '../support/stores.ts';
import { ids, keys, signal, useDatasets } from './datasets.ts';
import { ANY_ROW, anyOf, batch, fact, filed, message, OLDEST, row, withRows } from './records.ts';

describe.each(STORES)('$name keeps its guarantees', (kind) => {
  const dataset = useDatasets(kind);

  test('a dataset that was never written to reads as empty', async () => {
    const { store, name, ask } = await dataset();
    expect(await store.read(name, async ({ clock }) => clock)).toBe(0);
    expect(await ask.listRows(ANY_ROW, OLDEST)).toEqual([]);
    expect(await ask.countTerms('claims', ['a'], 5)).toEqual({ documents: 0, counts: new Map([['a', 0]]) });
    expect(await ask.searchClaims([anyOf(['a'])])).toEqual([[]]);
    expect(await ask.logs(['t1'])).toEqual(new Map([['t1', { facts: [], findings: [], rulings: [] }]]));
    expect(await ask.topicsOf([{ question: 'q', answer: 'a', negated: false }])).toEqual([[]]);
  });

  test('nothing crosses datasets, even under the same keys', async () => {
    const content = (text) =>
      withRows([row('a', { authors: [text] })], { messages: [message('m', { text, terms: ['x'] })] });
    const [mine, other] = [await dataset(content('mine')), await dataset(content('other'))];
    await other.commit(batch({ merges: [{ from: 't1', into: 't2' }], rows: { drop: [row('a')] } }));
    expect(await mine.ask.searchMessages(anyOf(['x']), ANY_ROW)).toMatchObject([{ text: 'mine' }]);
    expect(await mine.ask.rows({ claims: ['c-a'] }, 5000)).toMatchObject([{ authors: ['mine'], topic: 't1' }]);
    expect((await mine.ask.countTerms('claims', ['all'], 9)).counts.get('all')).toBe(1);
  });

  test('a write sees its own commit, and is undone whole if it then fails', async () => {
    const { store, name, ask } = await dataset(batch({ clock: 7 }));
    const write = store.write(name, async (writer) => {
      await writer.commit(withRows([row('a')], { messages: [message('m', { terms: ['x'] })] }));
      throw new Error(`saw ${ids(await writer.listRows(ANY_ROW, OLDEST))}`);
    });
    await expect(write).rejects.toThrow('saw a');
    expect(await ask.facts({ ids: ['a'] })).toEqual([]);
    expect(await ask.countTerms('messages', ['x'], 5)).toEqual({ documents: 0, counts: new Map([['x', 0]]) });
    expect(await store.read(name, async ({ clock }) => clock)).toBe(7);
  });

  test('a batch that repeats a stored id is refused whole', async () => {
    const { commit, ask } = await dataset(batch({ facts: filed([fact('a')]) }));
    await expect(commit(batch({ messages: [message('m')], facts: filed([fact('a')]) }))).rejects.toThrow();
    expect(await ask.messages(['m'])).toEqual([]);
  });

  test('writes run one at a time, however many wait', async () => {
    const { store, name } = await dataset();
    const tick = async (writer) => {
      await writer.commit(batch({ clock: writer.clock + 1 }));
      return writer.clock;
    };
    const seen = await Promise.all(Array.from({ length: 120 }, () => store.write(name, tick)));
    expect(seen.toSorted((a, b) => a - b)).toEqual([...seen.keys()]);
  });

  test('a read sees one state while another handle writes, and the next read sees the write', async () => {
    const { store, name, options, ask } = await dataset(batch({ messages: [message('m1')] }));
    const other = await openStore(options);
    let write: Promise<void>;
    const [before, after] = await store.read(name, async (reader) => {
      const first = await reader.messages(['m1', 'm2']);
      write ??= other.write(name, (writer) => writer.commit(batch({ messages: [message('m2')] })));
      await write;
      return [first, await reader.messages(['m1', 'm2'])];
    });
    await other.close();
    expect(after).toEqual(before);
    expect(keys(await ask.messages(['m1', 'm2']))).toEqual(['m1', 'm2']);
  });

  test('closing waits for a running write, which is there when the store opens again', async () => {
    const { name, options, ask } = await dataset();
    const [store, closing] = [await openStore(options), signal()];
    const write = store.write(name, async (writer) => {
      await closing.sent;
      await writer.commit(batch({ messages: [message('m')] }));
    });
    const closed = store.close();
    closing.send();
    await Promise.all([write, closed]);
    expect(keys(await ask.messages(['m']))).toEqual(['m']);
    await expect(store.ping()).rejects.toMatchObject({ code: 'unavailable' });
  });
});
