import { describe, expect, test } from 'vitest';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

describe.each(STORES)('correct on $name', (store) => {
  const newTeam = useTeams(store);

  /** Redis, Valkey and Garnet in turn, as structured facts or as plain texts that only `replaces` connects. */
  async function chain(structured) {
    const team = newTeam();
    const ids = [];
    for (const [object, day] of Object.entries({ Redis: '2025-01-01', Valkey: '2025-03-01', Garnet: '2025-06-01' })) {
      const plain = () => team.call('remember', { text: object, learnedAt: day, replaces: ids.slice(-1) });
      ids.push(structured ? (await team.cacheIs(object, day)).id : (await plain()).fact.id);
    }
    const value = (object) => (structured ? { text: `The api cache is ${object}.`, object } : { text: object });
    return { team, ids, value };
  }

  const CASES = [
    [
      'the words of a past fact',
      1,
      { value: 'Memcached' },
      'Redis 01-01..03-01, Memcached 03-01..06-01, Garnet 06-01..',
    ],
    ['a start, to later', 1, { validFrom: '2025-04-01' }, 'Redis 01-01..04-01, Valkey 04-01..06-01, Garnet 06-01..'],
    ['a start, to earlier', 2, { validFrom: '2025-05-01' }, 'Redis 01-01..03-01, Valkey 03-01..05-01, Garnet 05-01..'],
    ['an end, to earlier', 1, { validTo: '2025-05-01' }, 'Redis 01-01..03-01, Valkey 03-01..05-01, Garnet 06-01..'],
    [
      'a fact that was never true, with an earlier end',
      2,
      { how: 'wrong', value: 'Memcached', validTo: '2025-08-01' },
      'Redis 01-01..03-01, Valkey 03-01..06-01, Memcached 06-01..08-01',
    ],
    [
      'by a change that itself ends',
      2,
      { how: 'changed', value: 'Memcached', validFrom: '2025-07-01', validTo: '2025-08-01' },
      'Redis 01-01..03-01, Valkey 03-01..06-01, Garnet 06-01..07-01, Memcached 07-01..08-01',
    ],
    [
      'by a change that is dated back past the fact before',
      2,
      { how: 'changed', value: 'Memcached', validFrom: '2025-02-01' },
      'Redis 01-01..02-01, Memcached 02-01..',
    ],
  ];

  describe.each([true, false])('with structure %s', (structured) => {
    test.each(CASES)('corrects %s, and undoes it', async (_, index, { value, ...input }, expected) => {
      const { team, ids, value: worded } = await chain(structured);
      const before = await team.periods();
      const { statement } = await team.call('correct', { id: ids[index], ...input, ...(value && worded(value)) });
      expect((await team.periods()).join(', ').replaceAll('2025-', '')).toBe(expected);
      expect(await team.edges('open')).toEqual([]);
      const wins = (await team.call('inbox', { status: 'superseded' })).questions;
      expect(wins.filter(({ winner }) => winner === statement)).toEqual([]);
      expect(await team.periods({ knownAt: '2025-12' })).toEqual(before);
      await team.call('withdraw', { id: statement });
      expect(await team.periods()).toEqual(before);
    });
  });

  test('a typo keeps the pin, the reason, the structure, the author and the supporters', async () => {
    const team = newTeam();
    const { id } = await team.cacheIs('Redis', '2025-01-01', {
      text: 'The api cahce is Redis.',
      reason: 'It is quick',
    });
    await team.cacheIs('Redis', '2025-02-01', { author: 'dan' });
    await team.call('pin', { id });
    await team.call('correct', { id, text: 'The api cache is Redis.' }, { user: 'lena', role: 'writer' });
    const kept = { reason: 'It is quick', predicate: 'cache', object: 'Redis', exclusive: true };
    const { facts } = await team.call('pins');
    expect(facts).toMatchObject([{ ...kept, text: 'The api cache is Redis.', authors: ['ana', 'dan'] }]);
    expect(await team.periods()).toEqual(['Redis 2025-01-01..']);
  });

  test('an amended fact of a session stays pinned, and is undone with its session', async () => {
    const team = newTeam();
    const [{ id }] = (await team.say('Always sqash commits.', '2025-01-10')).facts;
    await team.call('pin', { id });
    await team.call('correct', { id, text: 'Always squash commits.' });
    expect((await team.call('pins')).facts).toMatchObject([{ text: 'Always squash commits.' }]);
    const sessionId = 'ana-2025-01-10';
    expect(await team.call('session', { sessionId })).toMatchObject({ undone: false, statements: 1 });
    await team.call('retire', { sessionId, how: 'wrong' });
    expect(await team.facts()).toEqual([]);
  });

  test('a correction in wholly other words is undone as one, and one on a branch stays there', async () => {
    const team = newTeam();
    const { fact } = await team.call('remember', { text: 'Deploys are frozen.', project: 'web' });
    const { statement } = await team.call('correct', { id: fact.id, text: 'Nothing ships.' });
    await team.call('withdraw', { id: statement });
    expect(await team.facts()).toMatchObject([{ text: 'Deploys are frozen.' }]);
    const tried = await team.cacheIs('Redis', '2025-01-01', { project: 'api', branch: 'try' });
    const mended = await team.call('correct', { id: tried.id, text: 'The cache is Redis.' });
    expect([tried.branch, mended.fact.branch]).toEqual(['try', 'try']);
  });

  test('a freeze that is shortened lets the paused rule resume, and an open dispute stays open', async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-01');
    const { id } = await team.cacheIs('off', '2025-03-01', { validFrom: '2025-03-01', validTo: '2025-06-01' });
    await team.call('correct', { id, validTo: '2025-04-01' });
    const paused = ['Redis 2025-01-01..2025-03-01', 'off 2025-03-01..2025-04-01', 'Redis 2025-04-01..'];
    expect(await team.periods()).toEqual(paused);
    const rival = await team.cacheIs('Valkey', '2025-09-01', { author: 'dan' });
    await team.call('correct', { id: rival.id, text: 'The cache of the api is Valkey.' });
    expect(await team.edges('open')).toHaveLength(1);
  });

  test.each([
    [1, {}, /Nothing differs/],
    [1, { text: 'The api cache is Memcached.' }, /no longer says "Valkey"/],
    [1, { validTo: '2025-09-01' }, /Another fact took over .* 2025-06-01/],
    [2, { validTo: '2025-05-01' }, /not after its start/],
    [2, { how: 'changed' }, /same as before/],
  ])('refuses for fact %i %j', async (index, input, message) => {
    const { team, ids } = await chain(true);
    await expect(team.call('correct', { id: ids[index], ...input })).rejects.toThrow(message);
  });
});
