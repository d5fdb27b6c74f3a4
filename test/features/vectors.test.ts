import { afterAll, describe, expect, test, vi } from 'vitest';
import { LOCAL_USER } from '../../src/core/call/caller.ts';
import { nearestClaims } from '../../src/core/search/nearest.ts';
import { passagesOf, vectorWrites } from '../../src/core/search/passages.ts';
import { indexOf } from '../../src/core/search/vector-index.ts';
import { append } from '../../src/core/write/append.ts';
import { openLocalModels } from '../../src/models/local/open.ts';
import { Service } from '../../src/service/service.ts';
import { modelsFolder } from '../support/models.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const folder = await modelsFolder();
const real = folder && openLocalModels(folder);
afterAll(() => real?.close());

const MONEY = 'All prices are stored as integer cents.';
const OTHERS = [
  'Never force-push to main.',
  'The staging cluster runs in Frankfurt.',
  'Logs are kept for thirty days.',
];
const ASKED = 'how do we represent money?';

describe.skipIf(!folder).each(STORES)('search by meaning, on $name', { timeout: 60_000 }, (store) => {
  const newTeam = useTeams(store);

  /** Writes go through a team without models, as another replica's would. */
  function withModels(local = { ...real }) {
    const team = newTeam();
    const caller = { ...LOCAL_USER, dataset: team.dataset };
    const service = new Service(team.store(), { now: () => team.clock.now, models: { local } });
    const read = (work) => team.store().read(team.dataset, work);
    const recall = async (input, as = {}) => (await service.run('recall', input, { ...caller, ...as })).data;
    const put = (passages, vectors, model = real.embedder) =>
      team.store().write(team.dataset, (writer) => {
        const now = writer.clock + 1;
        const ledgerWrites = vectorWrites(passages, vectors, model, now);
        return append({ store: writer, calendar: { now }, models: {}, subscribers: [] }, { ledgerWrites });
      });
    const lacking = (model = real.embedder) =>
      read(async (reader) => {
        const all = async (kind) => (await reader.scan(kind, 0, 5000)).map(({ record }) => record);
        return passagesOf(reader, await all('messages'), await all('facts'), model);
      });
    return {
      ...team,
      local,
      caller,
      read,
      recall,
      put,
      lacking,
      async fill(model) {
        const passages = await lacking(model);
        const distinct = [...new Set(passages.map(({ text }) => text))];
        const vectors = await real.embed(distinct);
        await put(
          passages,
          passages.map(({ text }) => vectors[distinct.indexOf(text)]),
          model,
        );
      },
      async remember(texts, more = {}) {
        for (const text of texts) await team.call('remember', { text, ...more });
      },
      found: async (more = {}, as = {}) =>
        (await recall({ query: ASKED, include: 'facts', ...more }, as)).facts.map(({ text }) => text),
    };
  }

  test('a paraphrase with no shared word is found, among facts and messages, and nothing else is', async () => {
    const team = withModels();
    await team.remember([MONEY, ...OTHERS]);
    for (const [day, text] of ['my laptop will not boot this morning', 'the picnic moves indoors'].entries())
      await team.say(text, `2025-01-0${day + 1}`);
    expect(await team.found()).toEqual([]);
    await team.fill();
    expect(await team.lacking()).toEqual([]);
    expect(await team.found()).toEqual([MONEY]);
    expect((await team.recall({ query: 'computer fails at startup' })).messages).toMatchObject([
      { text: expect.stringContaining('laptop') },
    ]);
    expect(await team.recall({ query: 'which font is on the website?' })).toMatchObject({ facts: [], messages: [] });
  });

  test('a bare name finds no look-alike', async () => {
    const team = withModels();
    await team.remember(['worker-02 is in Dublin.']);
    await team.fill();
    expect(await team.found({ query: 'worker-01' })).toEqual([]);
  });

  test('it obeys the window, the clock of knowledge, the subject and the projects in view', async () => {
    const team = withModels();
    await team.remember([MONEY], { learnedAt: '2025-03-01', project: 'pay' });
    await team.fill();
    expect(await team.found({ at: '2025-04' })).toEqual([MONEY]);
    for (const more of [{ at: '2025-02' }, { knownAt: '2025-02' }, { project: 'web' }, { subject: 'gateway' }])
      expect(await team.found(more)).toEqual([]);
    expect(await team.found({}, { role: 'reader', projects: ['web'] })).toEqual([]);
  });

  test('likelier messages out of view do not hide one in view, and a large index loads in steps', async () => {
    const team = withModels();
    const turns = Array.from({ length: 600 }, (_, id) => ({
      id: `${id}`,
      role: 'user',
      text: 'computer fails at startup',
    }));
    for (const sessionId of ['a', 'b'])
      await team.call('ingest_session', { sessionId, project: 'pay', messages: turns });
    await team.fill();
    await team.say('my laptop will not boot', '2025-01-01', { project: 'web' });
    await team.fill();

    const index = indexOf(team.local, team.dataset);
    expect([await team.read((reader) => index.catchUp(reader)), index.size]).toEqual([false, 1000]);
    for (const more of [{ project: 'web' }, { at: '2025-01' }]) {
      const { messages } = await team.recall({ query: 'computer fails at startup', include: 'messages', ...more });
      expect(messages.map(({ text }) => text)).toEqual(['my laptop will not boot']);
    }
  });

  test('what was erased or deleted is gone, and what is stored afterwards is found', async () => {
    const team = withModels();
    await team.remember([MONEY]);
    await team.fill();
    await team.remember(OTHERS);
    await team.fill();
    expect(await team.found()).toEqual([MONEY]);
    await team.call('forget', { containing: 'integer cents', confirm: true });
    expect(await team.found()).toEqual([]);

    // The new dataset's clock starts again, so its vectors are older than those that the index has seen.
    await team.store().drop(team.dataset);
    await team.remember(['Amounts of currency are held as whole pennies.']);
    await team.fill();
    expect(await team.found()).toEqual(['Amounts of currency are held as whole pennies.']);
  });

  test("another model's vectors are not used, and are made again", async () => {
    const team = withModels();
    await team.remember([MONEY]);
    await team.fill('another');
    expect(await team.found()).toEqual([]);
    await team.fill();
    expect(await team.found()).toEqual([MONEY]);
  });

  test('the nearest claims come best first', async () => {
    const team = withModels();
    await team.remember([MONEY, ...OTHERS]);
    await team.fill();
    const vectors = await real.embed([MONEY, 'Log retention is one week.']);
    const texts = await team.read(async (reader) => {
      const lists = await nearestClaims(
        { store: reader, caller: team.caller, models: { local: team.local } },
        vectors,
        2,
      );
      expect(lists.map(({ length }) => length)).toEqual([2, 2]);
      expect(lists[0][0].similarity).toBeCloseTo(1, 3);
      const facts = (await reader.scan('facts', 0, 10)).map(({ record }) => record);
      return lists.map(([best]) => facts.find(({ claim }) => claim === best.claim).text);
    });
    expect(texts).toEqual([MONEY, OTHERS[2]]);
  });

  test('words still answer when a model fails, and the pages of a search stay complete', async () => {
    const team = withModels();
    await team.remember(['Money is never a float.', 'Money transfers are logged.', MONEY]);
    await team.fill();
    const first = await team.recall({ query: 'money in cents or dollars', include: 'facts', limit: 1 });
    team.local.embed = () => Promise.reject(new Error('out of memory'));
    const rest = await team.recall({ query: 'money in cents or dollars', include: 'facts', cursor: first.cursor });
    expect(new Set([...first.facts, ...rest.facts].map(({ id }) => id)).size).toBe(3);
    expect(rest.facts).toHaveLength(2);
  });

  test('the model runs only for a question that words do not settle', async () => {
    const team = withModels();
    await team.remember([MONEY, ...OTHERS]);
    await team.fill();
    const embed = vi.spyOn(team.local, 'embed');
    expect(await team.found({ query: 'how are prices stored?' })).toEqual([MONEY]);
    expect(embed).not.toHaveBeenCalled();
    expect((await team.found({ query: ASKED }))[0]).toBe(MONEY);
    expect(embed).toHaveBeenCalledOnce();
  });

  test('words still answer when a model never does', async () => {
    const team = withModels();
    await team.remember([MONEY]);
    team.local.embed = () => {
      queueMicrotask(() => vi.advanceTimersByTime(60_000));
      return new Promise(() => {});
    };
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    try {
      expect(await team.found({ query: 'prices' })).toEqual([MONEY]);
    } finally {
      vi.useRealTimers();
    }
  });
});
