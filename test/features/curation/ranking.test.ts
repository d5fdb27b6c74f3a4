import { describe, expect, test } from 'vitest';
import { recallCounts } from '../../../src/features/usage/uses.ts';
import { STORES } from '../../support/stores.ts';
import { as, useCuratedTeams } from './support.ts';

const QUERY = { query: 'slow builds', include: 'facts' };
const tip = (object) => ({
  text: `Slow builds are helped by ${object}.`,
  ...{ subject: 'slow builds', predicate: 'helped by', object, exclusive: false },
});

describe.each(STORES)('ranking, on $name', (store) => {
  const newTeam = useCuratedTeams(store);
  const add = async (team, object, caller = as('ana')) => (await team.call('remember', tip(object), caller)).fact;
  const order = async (team) => (await team.facts(QUERY)).map(({ object }) => object);

  test("feedback reorders, and only a person's latest opinion counts", async () => {
    const team = newTeam();
    const [caching] = [await add(team, 'caching'), await add(team, 'sharding')];
    expect(await order(team)).toEqual(['sharding', 'caching']);
    for (let time = 0; time < 3; time++) await team.call('feedback', { id: caching.id, useful: true });
    expect(await order(team)).toEqual(['caching', 'sharding']);
    expect(await team.ranking(caching.id)).toMatchObject({ useful: 1, notUseful: 0 });
    await team.call('feedback', { id: caching.id, useful: false });
    expect(await order(team)).toEqual(['sharding', 'caching']);
    expect(await team.text('explain', { id: caching.id })).toMatch(/Rank: Search weight 0\.91\..*0 useful, 1 not/);
  });

  test('use lifts a fact, but weeks of being found first do not outweigh one vote', async () => {
    const team = newTeam();
    const [caching, sharding] = [await add(team, 'caching'), await add(team, 'sharding')];
    team.pass(100);
    await team.use('recall', { query: 'caching' });
    expect(await order(team)).toEqual(['caching', 'sharding']);
    for (let day = 0; day < 20; day++) {
      team.pass(1);
      await team.use('recall', { query: 'caching' });
    }
    await team.call('feedback', { id: sharding.id, useful: true });
    expect(await order(team)).toEqual(['sharding', 'caching']);
    const [{ claim }] = await team.store().read(team.dataset, (reader) => reader.facts({ ids: [caching.id] }));
    const counts = await team.store().read(team.dataset, (reader) => recallCounts(reader, [claim, 'none']));
    expect([...counts]).toEqual([[claim, 21]]);
  });

  test('briefs, hooks, browsing and the same search again are not use', async () => {
    const team = newTeam();
    const { id } = await add(team, 'caching');
    const before = await team.ranking(id);
    await team.use('brief');
    await team.use('inject', { sessionId: 's', project: 'api', prompt: 'slow builds' });
    await team.call('record_told', {
      sessionId: 's',
      project: 'api',
      occasion: 'start',
      at: '2026-01-01T00:00:00Z',
      ids: [id],
    });
    await team.use('recall', QUERY, { browsing: true });
    expect(await team.ranking(id)).toEqual(before);
    for (let time = 0; time < 3; time++) await team.use('recall', QUERY);
    expect((await team.ranking(id)).uses).toBe(1);
  });

  test('signals that arrive between pages do not shift them, and a use of an erased fact is dropped', async () => {
    const team = newTeam();
    const facts = [await add(team, 'caching'), await add(team, 'sharding'), await add(team, 'pruning')];
    const first = await team.use('recall', { ...QUERY, limit: 1 });
    await team.call('feedback', { id: facts[0].id, useful: true });
    await team.call('feedback', { id: first.facts[0].id, useful: false });
    await add(team, 'caching', as('bo'));
    const rest = await team.call('recall', { ...QUERY, cursor: first.cursor });
    expect([...first.facts, ...rest.facts].map(({ object }) => object)).toEqual(['pruning', 'sharding', 'caching']);

    const { record } = await team.later('recall', { query: 'sharding' });
    await team.call('forget', { id: facts[1].id, confirm: true });
    const before = await team.store().read(team.dataset, async ({ clock }) => clock);
    await record();
    expect(await team.store().read(team.dataset, async ({ clock }) => clock)).toBe(before);
  });

  describe('corroboration', () => {
    const TEXT = 'Always run migrations before the deploy.';
    const SESSION = { sessionId: 's', project: 'api' };
    const sourcesAfter = async (told, repeat) => {
      const team = newTeam();
      const { id } = await team.note(TEXT, { project: 'api' }, as('ana'));
      team.pass(10);
      await told(team, id);
      await repeat(team);
      const { fact, ranking } = await team.call('explain', { id });
      expect(fact.authors).toEqual(['ana', 'bo']);
      return [ranking.sources, ranking.confirmedAt.slice(0, 10)];
    };
    const [ALONE, BACKED] = [
      [1, '2026-01-01'],
      [2, '2026-01-11'],
    ];
    const remembers = (text, more) => (team) => team.note(text, { project: 'api', ...more }, as('bo'));
    const types = (team) =>
      team.call('ingest_session', { ...SESSION, messages: [{ role: 'user', text: TEXT }] }, as('bo'));
    const recalls = (user) => (team) => team.use('recall', { query: 'migrations' }, as(user));
    const hook = (team, id) =>
      team.call('record_told', { ...SESSION, occasion: 'start', at: '2026-01-11T00:00:00Z', ids: [id] }, as('bo'));

    test.each([
      ['somebody who was not told', recalls('cy'), remembers(TEXT), BACKED],
      ['an agent after a recall', recalls('bo'), remembers(TEXT), ALONE],
      ['an agent after a recall, in other words', recalls('bo'), remembers('Run migrations before deploy'), ALONE],
      ['an agent after a brief', (team) => team.use('brief', {}, as('bo')), remembers(TEXT), ALONE],
      ['an agent after a hook', hook, remembers(TEXT), ALONE],
      ["a person's own turn after a hook", hook, types, BACKED],
      ["an agent's own conclusion", recalls('cy'), remembers(TEXT, { basis: 'inferred' }), [1.5, '2026-01-01']],
    ])('%s', async (_, told, repeat, expected) => {
      expect(await sourcesAfter(told, repeat)).toEqual(expected);
    });

    test('an echo is found out while the recall still waits to be recorded', async () => {
      const pending = {};
      const told = async (team) =>
        Object.assign(pending, await team.later('recall', { query: 'migrations' }, as('bo')));
      expect(
        await sourcesAfter(told, () => pending.call('remember', { text: TEXT, project: 'api' }, as('bo'))),
      ).toEqual(ALONE);
    });

    test('an echo is found out when the recall is recorded after it', async () => {
      const pending = {};
      const told = async (team) =>
        Object.assign(pending, await team.later('recall', { query: 'migrations' }, as('bo')));
      const repeat = async (team) => {
        await remembers(TEXT)(team);
        await pending.record();
      };
      expect(await sourcesAfter(told, repeat)).toEqual(ALONE);
    });

    test('three people long ago outrank one person often and lately, until their sessions are withdrawn', async () => {
      const team = newTeam();
      const [shared, repeated] = ['We use pnpm for scripts.', 'We use turbo for builds.'];
      for (const author of ['bo', 'cy', 'di']) await team.say(shared, '2025-01-01', { author });
      for (let day = 20; day < 30; day++) await team.say(repeated, `2025-12-${day}`);
      const texts = async () => (await team.facts({ query: 'use' })).map(({ text }) => text);
      expect(await texts()).toEqual([shared, repeated]);
      for (const author of ['cy', 'di']) await team.call('retire', { sessionId: `${author}-2025-01-01`, how: 'wrong' });
      expect(await texts()).toEqual([repeated, shared]);
    });
  });

  test("a personal preference disputes neither a teammate's nor the team's, and is its author's alone", async () => {
    const team = newTeam();
    const indent = (object) => ({ subject: 'code', predicate: 'indent', object, exclusive: true, kind: 'preference' });
    await team.note('We indent with spaces.', indent('spaces'), as('cy'));
    const own = await team.note('I indent with tabs.', { ...indent('tabs'), personal: true }, as('ana'));
    await team.note('I switched to two spaces.', { ...indent('two spaces'), personal: true }, as('bo'));
    await team.note('Always use vim.', { personal: true }, as('ana'));
    await team.note('Never use vim.', { personal: true }, as('bo'));
    expect(await team.edges()).toEqual([]);
    expect((await team.briefed({}, as('ana'))).sort()).toEqual(['Always use vim.', 'I indent with tabs.']);
    expect(await team.briefed({}, as('cy'))).toEqual(['We indent with spaces.']);
    await expect(team.call('feedback', { id: own.id, useful: false }, as('bo'))).rejects.toThrow(/no fact/);
  });

  test('notes fade first, then facts, and never rules or decisions; all are still found', async () => {
    const team = newTeam();
    const [rule, decision] = ['Never edit the lockfile.', 'Invoices are PDFs.'];
    const [fact, note] = ['The kettle is upstairs.', 'The parser trips on emoji.'];
    await team.note(rule, { kind: 'rule' });
    await team.note(decision, { kind: 'decision' });
    await team.note(fact);
    const { id } = await team.note(note, { kind: 'rule', basis: 'inferred' });
    const injected = async () =>
      (await team.call('inject', { sessionId: 's', project: 'api', prompt: 'fix the emoji parser' })).ids;
    team.pass(22);
    expect([await team.briefed(), await injected()]).toEqual([[rule, note, decision, fact], [id]]);
    team.pass(2);
    expect([await team.briefed(), await injected()]).toEqual([[rule, decision, fact], []]);
    expect(await team.ranking(id)).toMatchObject({ faded: true });
    team.pass(3000);
    expect(await team.call('brief')).toMatchObject({ facts: [{ text: rule }, { text: decision }], omitted: 2 });
    expect(await team.facts({ at: '2027' })).toHaveLength(4);

    await team.note(fact);
    await team.use('recall', { query: 'emoji' });
    expect([(await team.briefed()).length, await injected()]).toEqual([4, [id]]);
  });

  test('what a person said long ago has 90 days from its import to be used', async () => {
    const team = newTeam();
    await team.note('The kettle is upstairs.', { learnedAt: '2020' });
    await team.note('The parser trips on emoji.', { learnedAt: '2020', basis: 'inferred' });
    expect(await team.briefed()).toEqual(['The kettle is upstairs.']);
    team.pass(91);
    expect(await team.briefed()).toEqual([]);
  });

  test.runIf(store.name === 'SQLite')('a useful fact is briefed from under hundreds of newer ones', async () => {
    const team = newTeam();
    const { id, text } = await team.note('The kettle is upstairs.');
    const messages = Array.from({ length: 320 }, (_, n) => ({
      role: 'user',
      text: `The svc${n} timeout is 9 seconds.`,
    }));
    await team.call('ingest_session', { sessionId: 's', messages });
    expect(await team.briefed({ maxTokens: 200 })).not.toContain(text);
    await team.call('feedback', { id, useful: true });
    expect(await team.briefed({ maxTokens: 200 })).toContain(text);
  });

  test('explain says who was told a fact that proved wrong, and not who asked about it afterwards', async () => {
    const team = newTeam();
    const { id } = await team.cacheIs('Redis', '2025-01-01');
    const at = '2026-01-01T00:00:01.000Z';
    team.pass(1);
    await team.call('record_told', { sessionId: 's1', project: 'api', occasion: 'start', at, ids: [id] }, as('bo'));
    await team.use('recall', { query: 'cache' }, as('cy'));
    expect((await team.call('explain', { id })).told).toEqual([]);
    team.pass(1);
    await team.cacheIs('Valkey', '2026-01-03', { validFrom: '2025-06-01' });
    team.pass(1);
    await team.use('recall', { query: 'cache', at: '2025-02' }, as('di'));
    expect((await team.call('explain', { id })).told).toEqual([
      { user: 'bo', at, by: 'hook', sessionId: 's1' },
      { user: 'cy', at: '2026-01-02T00:00:00.000Z', by: 'answer' },
    ]);
    expect(await team.text('explain', { id }, as('cy'))).toMatch(/proved wrong:\n- \S+ bo, by a hook\n/);
  });
});
