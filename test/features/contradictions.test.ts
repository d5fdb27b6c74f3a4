import { describe, expect, test } from 'vitest';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

describe.each(STORES)('contradictions on $name', (store) => {
  const newTeam = useTeams(store);

  async function inDispute() {
    const team = newTeam();
    const redis = await team.cacheIs('Redis', '2025-01-10');
    const valkey = await team.cacheIs('Valkey', '2025-04-01', { author: 'dan' });
    const [{ id }] = await team.edges('open');
    return { team, redis, valkey, id };
  }

  test('the stored edge has both texts, a reason and a confidence', async () => {
    const { team, id } = await inDispute();
    expect(await team.store().read(team.dataset, (reader) => reader.edges({ id }, team.clock.now))).toMatchObject([
      {
        firstText: 'The api cache is Redis.',
        secondText: 'The api cache is Valkey.',
        reason: 'api (cache) has only one value at a time: Redis or Valkey',
        confidence: 1,
      },
    ]);
  });

  test('a writer is told that it won, lost or is disputed, and how to say otherwise', async () => {
    const { team, redis } = await inDispute();
    const statement = { subject: 'api', predicate: 'cache', exclusive: true, author: 'ana' };
    const reply = await team.text('remember', {
      ...statement,
      text: 'The api cache is Memcached.',
      object: 'Memcached',
    });
    expect(reply).toMatch(new RegExp(`replaces \\[${redis.id}\\]`));
    expect(reply).toMatch(/is DISPUTED with .*Valkey/);
    expect(reply).toMatch(/verdict "both"/);
    const old = { ...statement, text: 'The api cache is a dict.', object: 'dict', learnedAt: '2024-01-01' };
    expect(await team.text('remember', old)).toMatch(new RegExp(`is replaced by \\[${redis.id}\\]`));
  });

  test.each([
    ['valkey', undefined, ['Redis 2025-01-10..2025-04-01', 'Valkey 2025-04-01..']],
    ['valkey', '2025-05-01', ['Redis 2025-01-10..2025-05-01', 'Valkey 2025-05-01..']],
    ['valkey', '2025-03-01', ['Redis 2025-01-10..2025-03-01', 'Valkey 2025-03-01..']],
    ['redis', '2025-06-01', ['Redis 2025-01-10..2025-04-01', 'Valkey 2025-04-01..2025-06-01', 'Redis 2025-06-01..']],
  ])('"changed" keeping %s at %s leaves one value at a time', async (side, at, periods) => {
    const { team, id, ...sides } = await inDispute();
    const { contradiction } = await team.call('resolve', {
      id,
      verdict: 'changed',
      keep: sides[side].id,
      at,
      note: 'asked',
    });
    expect(contradiction).toMatchObject({
      id,
      status: 'resolved',
      winner: sides[side].id,
      ruling: { by: 'local', note: 'asked' },
    });
    expect(await team.periods()).toEqual(periods);
  });

  test('reopening goes back one verdict at a time', async () => {
    const { team, id, redis } = await inDispute();
    const rule = async (verdict, keep) => (await team.call('resolve', { id, verdict, keep })).contradiction.status;
    expect([await rule('both'), await rule('wrong', redis.id)]).toEqual(['dismissed', 'resolved']);
    expect([await rule('reopen'), await rule('reopen')]).toEqual(['dismissed', 'open']);
    await expect(rule('reopen')).rejects.toThrow(/no verdict to reopen/);
  });

  test('an id still works after a verdict merged its rows', async () => {
    const team = newTeam();
    for (const [object, day] of [
      ['Redis', '2025-01-01'],
      ['Valkey', '2025-03-01'],
      ['Redis', '2025-06-01'],
    ]) {
      await team.cacheIs(object, day);
    }
    const before = await team.periods();
    const [{ id, second }] = await team.edges();
    await team.call('resolve', { id, verdict: 'wrong', keep: second.id });
    expect(await team.periods()).toEqual(['Redis 2025-01-01..']);
    await team.call('resolve', { id, verdict: 'reopen' });
    expect(await team.periods()).toEqual(before);
  });

  test('a ruling also covers a repeat that is imported afterwards but was said before', async () => {
    const team = newTeam();
    const redis = await team.cacheIs('Redis', '2025-03-01');
    await team.call('retire', { id: redis.id, how: 'wrong' });
    await team.cacheIs('Redis', '2025-01-01', { author: 'dan' });
    expect(await team.periods()).toEqual([]);
    await team.cacheIs('Redis', undefined);
    expect(await team.periods()).toEqual(['Redis 2026-01-01..']);
  });

  test('"wrong" with a time takes only that period of a paused fact', async () => {
    const team = newTeam();
    const { id } = await team.cacheIs('Redis', '2025-01-01');
    await team.cacheIs('Valkey', '2025-03-01', { validFrom: '2025-03-01', validTo: '2025-04-01' });
    await expect(team.call('retire', { id, how: 'wrong', at: '2025-03-15' })).rejects.toThrow(/did not hold at/);
    await team.call('retire', { id, how: 'wrong', at: '2025-05' });
    expect(await team.periods()).toEqual(['Redis 2025-01-01..2025-03-01', 'Valkey 2025-03-01..2025-04-01']);
  });

  test('a fact can replace its own wording', async () => {
    const team = newTeam();
    const { id } = await team.cacheIs('Redis', '2025-01-01');
    await team.cacheIs('Redis', '2025-02-01', { text: 'The api cache is Redis, in cluster mode.', replaces: id });
    expect((await team.facts()).map(({ text }) => text)).toEqual(['The api cache is Redis, in cluster mode.']);
  });

  test('an unsure fact opens a review item but neither retires nor marks a sure one', async () => {
    const team = newTeam();
    await team.say('We use Jest for unit tests.', '2025-01-10');
    const { facts } = await team.say('I think we use Mocha for unit tests.', '2025-02-10');
    expect(facts[0].confidence).toBeLessThan(0.8);
    expect(await team.edges()).toMatchObject([
      { status: 'open', first: { disputed: false }, second: { disputed: true } },
    ]);
  });

  test('plain text and structure restate and contradict each other', async () => {
    const team = newTeam();
    await team.say('The api cache is Redis.', '2025-01-10');
    await team.cacheIs('Redis', '2025-01-11', { author: 'dan' });
    expect(await team.facts()).toMatchObject([{ object: 'Redis', authors: ['ana', 'dan'] }]);
    await team.say('We moved the api cache to Valkey.', '2025-03-01', { author: 'erin' });
    expect((await team.facts()).map(({ text }) => text)).toEqual(['We moved the api cache to Valkey.']);
  });

  test('a plain-text history comes out the same in any order of arrival', async () => {
    const team = newTeam();
    for (let step = 0; step < 41; step++) {
      const year = 1980 + ((step * 17) % 41);
      await team.call('remember', { text: `The request timeout is ${year - 1900} s.`, learnedAt: String(year) });
    }
    for (const year of [1980, 1993, 2007, 2020]) {
      expect((await team.facts({ at: String(year) })).map(({ text }) => text)).toEqual([
        `The request timeout is ${year - 1900} s.`,
      ]);
    }
    expect(await team.edges()).toHaveLength(40);
  });

  test('a switch finds the tool that it replaces, though they share no word', async () => {
    const team = newTeam();
    await team.say('We use npm as the package manager.', '2025-01-10');
    await team.say('We switched to pnpm.', '2025-04-10', { author: 'dan' });
    expect((await team.facts()).map(({ text }) => text)).toEqual(['We switched to pnpm.']);
  });

  test('a session that reverses itself ends on its last word', async () => {
    const team = newTeam();
    const messages = ['The request timeout is 10 s.', 'The request timeout is 20 s.'].map((text) => ({
      role: 'user',
      text,
    }));
    await team.call('ingest_session', { sessionId: 's', messages });
    expect((await team.facts()).map(({ text }) => text)).toEqual(['The request timeout is 20 s.']);
  });

  test('a dispute among many has a bounded number of edges a row, and every side is marked', async () => {
    const team = newTeam();
    for (let index = 0; index < 20; index++) await team.cacheIs(`store${index}`, undefined, { author: `dev${index}` });
    expect((await team.facts()).filter(({ disputed }) => disputed)).toHaveLength(20);
    expect(await team.edges('open')).toHaveLength(28 + 12 * 8);
  });

  test("a later team-wide change disputes a project's override, in that project only", async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-01');
    await team.cacheIs('Valkey', '2025-02-01', { project: 'web' });
    const { id: keep } = await team.cacheIs('Dragonfly', '2025-06-01', { validFrom: '2025-06-01' });
    expect(await team.facts({ project: 'WEB' })).toMatchObject([{ disputed: true }, { disputed: true }]);
    expect(await team.facts({ project: 'cli' })).toMatchObject([{ object: 'Dragonfly', disputed: false }]);
    expect(await team.edges('open', { project: 'cli' })).toEqual([]);
    const [{ id }] = await team.edges('open', { project: 'web' });
    await team.call('resolve', { id, verdict: 'changed', keep });
    expect(await team.periods({ project: 'web' })).toEqual([
      'Redis 2025-01-01..2025-02-01',
      'Valkey 2025-02-01..2025-06-01',
      'Dragonfly 2025-06-01..',
    ]);
  });

  test('a personal fact overrides for its author, and nobody else sees it', async () => {
    const team = newTeam();
    const [ana, dan] = ['ana', 'dan'].map((user) => ({ user, role: 'reviewer' }));
    await team.cacheIs('Redis', '2025-01-01');
    const { id } = await team.cacheIs('Valkey', '2025-02-01', { personal: true });
    expect((await team.facts({}, ana)).map(({ object }) => object)).toEqual(['Valkey']);
    expect((await team.facts({ query: 'cache' }, dan)).map(({ object }) => object)).toEqual(['Redis']);
    expect(JSON.stringify(await team.call('explain', { id: 'api' }, dan))).not.toContain('Valkey');
    await expect(team.call('explain', { id }, dan)).rejects.toThrow(/no fact/);
  });

  test('explain shows who said it, its sources, rulings, history and neighbours', async () => {
    const team = newTeam();
    const [jest] = (await team.say('We use Jest for unit tests.', '2025-01-10')).facts;
    await team.say('We use Jest for unit tests.', '2025-02-10', { author: 'dan' });
    await team.say('We switched from Jest to Vitest for unit tests.', '2025-04-10');
    await team.call('remember', { text: 'The Jest cache lives in CI.' });
    await team.call('retire', { id: jest.id, how: 'ended', at: '2025-03-01', reason: 'dropped early' });
    expect(await team.call('explain', { id: jest.id })).toMatchObject({
      fact: { validTo: '2025-03-01T00:00:00.000Z' },
      statements: [{ author: 'ana', recordedBy: 'local' }, { author: 'dan' }],
      sources: [{ sessionId: 'ana-2025-01-10' }, { sessionId: 'dan-2025-02-10' }],
      rulings: [{ act: 'ended', note: 'dropped early' }],
      history: [{ id: jest.id }, { text: expect.stringContaining('Vitest') }],
      related: [{ text: 'The Jest cache lives in CI.' }],
    });
  });

  test('a fact that its own rewording replaced from the start is explained as that rewording', async () => {
    const team = newTeam();
    const { id } = (await team.call('remember', { text: 'We use Jest for unit tests.', learnedAt: '2025' })).fact;
    const text = 'We use Jest for the unit tests.';
    await team.call('remember', { text, replaces: [id], validFrom: '2025' });
    expect((await team.call('explain', { id })).fact).toMatchObject({ text, validTo: undefined });
  });
});
