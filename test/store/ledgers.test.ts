import { describe, expect, test } from 'vitest';
import { STORES } from '../support/stores.ts';
import { keys, useDatasets } from './datasets.ts';
import { batch, message, OLDEST } from './records.ts';

describe.each(STORES)('sessions and ledgers in $name', (kind) => {
  const dataset = useDatasets(kind);
  const posted = (ledger, times) => Object.entries(times).map(([key, at]) => ({ ledger, entry: { key, at } }));

  test('gives the turns in some spans once each, whatever their role or scope', async () => {
    const turn = (sessionId, place, more) => message(`${sessionId}${place}`, { sessionId, place, ...more });
    const messages = [0, 1, 2, 3, 10].map((place) => turn('a', place));
    const odd = [turn('b', 1, { role: 'tool' }), turn('b', 2, { scope: 'person:bo', terms: ['x'] })];
    const { ask } = await dataset(batch({ messages: [...messages, ...odd] }));
    await dataset(batch({ messages: [turn('a', 4)] }));
    const span = (sessionId, first, last) => ({ sessionId, first, last });

    const found = await ask.turns([span('a', 1, 2), span('a', 2, 9), span('b', -2, 1), span('c', 0, 9)]);
    expect(keys(found).sort()).toEqual(['a1', 'a2', 'a3', 'b1']);
    expect(await ask.turns([span('b', 2, 2)])).toEqual([odd[1]]);
    expect(await ask.turns([])).toEqual([]);
  });

  test("counts each dataset's jobs and gives the earliest, until none is left", async () => {
    const one = await dataset(
      batch({ ledgerWrites: [...posted('jobs', { a: 30, b: 20 }), ...posted('failures', { c: 1 })] }),
    );
    const two = await dataset(batch({ ledgerWrites: posted('jobs', { a: 7 }) }));
    const backlogOf = async ({ name, store }) => (await store.backlogs()).find(({ dataset }) => dataset === name);
    expect(await backlogOf(one)).toEqual({ dataset: one.name, jobs: 2, due: 20 });
    expect(await backlogOf(two)).toEqual({ dataset: two.name, jobs: 1, due: 7 });

    const removals = ['a', 'b'].map((key) => ({ ledger: 'jobs', key }));
    await one.commit(batch({ removals }));
    expect(await backlogOf(one)).toBeUndefined();
    expect(await backlogOf(two)).toMatchObject({ jobs: 1 });
    await two.commit(batch({ removals }));
  });

  test('removes entries before it posts, and only from the ledger named', async () => {
    const { ask, commit } = await dataset(
      batch({ ledgerWrites: [...posted('vectors', { a: 1, b: 2, c: 3 }), ...posted('erased', { a: 1 })] }),
    );
    const removals = ['a', 'b', 'unknown'].map((key) => ({ ledger: 'vectors', key }));
    await commit(batch({ removals, ledgerWrites: posted('vectors', { b: 9 }) }));
    expect(await ask.listEntries('vectors', OLDEST)).toEqual([
      { key: 'c', at: 3 },
      { key: 'b', at: 9 },
    ]);
    expect(keys(await ask.entries('erased', ['a']))).toEqual(['a']);
  });

  test('purges entries with the commit that follows, and not without it', async () => {
    const ledgerWrites = posted('vectors', { a: 1, b: 2 });
    const [{ ask, store, name }, other] = [
      await dataset(batch({ ledgerWrites })),
      await dataset(batch({ ledgerWrites })),
    ];
    const purge = (then) =>
      store.write(name, async (writer) => {
        await writer.purge({ topics: [], messages: [], entities: [], entries: [{ ledger: 'vectors', key: 'a' }] });
        await then(writer);
      });
    await expect(purge(() => Promise.reject(new Error('aborted')))).rejects.toThrow('aborted');
    expect(keys(await ask.listEntries('vectors', OLDEST))).toEqual(['a', 'b']);
    await purge((writer) => writer.commit(batch()));
    expect(keys(await ask.listEntries('vectors', OLDEST))).toEqual(['b']);
    expect(keys(await other.ask.listEntries('vectors', OLDEST))).toEqual(['a', 'b']);
  });
});
