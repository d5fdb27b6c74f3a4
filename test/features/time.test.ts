import { describe, expect, test } from 'vitest';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

describe.each(STORES)('time on $name', (store) => {
  const newTeam = useTeams(store);

  async function withHistory() {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-10');
    await team.cacheIs('Valkey', '2025-06-09', { validFrom: '2025-03-01', author: 'dan' });
    await team.cacheIs('Redis', '2025-08-04', { validFrom: '2025-08-04' });
    return team;
  }

  test('a correction wins over what another author said before, even if it starts earlier', async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-03-01');
    const correction = { text: 'Correction: the api cache is Valkey.', validFrom: '2025-02-01', author: 'dan' };
    await team.cacheIs('Valkey', '2025-03-05', correction);
    expect(await team.periods()).toEqual(['Valkey 2025-02-01..']);
  });

  test('a pause that is ended early lets the rule resume, and undoing one end keeps the one before', async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-10');
    const { id } = await team.cacheIs('none', '2025-03-01', { validFrom: '2025-03-01', validTo: '2025-04-01' });
    const until = (day) => ['Redis 2025-01-10..2025-03-01', `none 2025-03-01..${day}`, `Redis ${day}..`];
    await expect(team.call('retire', { id, how: 'ended', at: '2025-05-01' })).rejects.toThrow(/already ends at/);
    await team.call('retire', { id, how: 'ended', at: '2025-03-20' });
    await team.call('retire', { id, how: 'ended', at: '2025-03-10' });
    expect(await team.periods()).toEqual(until('2025-03-10'));
    await team.call('retire', { id, how: 'restore', last: true });
    expect(await team.periods()).toEqual(until('2025-03-20'));
  });

  test.each([
    [{}, ['Redis']],
    [{ at: 'April 2025' }, ['Valkey']],
    [{ at: 2024 }, []],
    [{ at: '2025-02-28T23:59:59.999Z' }, ['Redis']],
    [{ at: '2025-03-01T00:00:00Z' }, ['Valkey']],
    [{ before: '2025-03' }, ['Redis']],
    [{ after: '2025-02', before: '2025-08' }, ['Valkey']],
    [{ between: ['2025-02', '2025-03'] }, ['Valkey', 'Redis']],
    [{ between: ['2025-02', '2025-03'], match: 'ended' }, ['Redis']],
    [{ match: 'ended' }, ['Valkey', 'Redis']],
    [{ knownAt: 'April 2025' }, ['Redis']],
    [{ at: 'April 2025', knownAt: '2025-06-09' }, ['Valkey']],
    [{ query: 'what did we decide about the cache between March and May 2025?' }, ['Valkey']],
    [{ query: 'what did we believe about the cache in April 2025?' }, ['Redis']],
    [{ query: 'the cache in April 2025', at: '2025-02' }, ['Redis']],
    [{ query: 'the cache in 2023' }, []],
  ])('%j finds %j', async (input, objects) => {
    const team = await withHistory();
    expect((await team.facts(input)).map(({ object }) => object)).toEqual(objects);
  });

  test('a reply states its window and its moment of knowledge', async () => {
    const team = await withHistory();
    const input = { query: 'cache', at: 'Q2 2025', knownAt: '2025-04' };
    expect(await team.call('recall', input)).toMatchObject({
      window: { from: '2025-04-01T00:00:00.000Z', to: '2025-07-01T00:00:00.000Z' },
      knownAt: '2025-04-30T23:59:59.999Z',
    });
    expect(await team.text('recall', input)).toMatch(
      /^Facts that held from 2025-04-01 until 2025-07-01, as known at 2025-04-30/,
    );
  });

  test("days are the server's zone's, across a clock change", async () => {
    const team = newTeam({ timezone: 'America/New_York' });
    expect((await team.call('recall', { at: '2025-03-09' })).window).toEqual({
      from: '2025-03-09T05:00:00.000Z',
      to: '2025-03-10T04:00:00.000Z',
    });
  });

  test('writes keep their order when the clock stands still or steps back', async () => {
    const team = newTeam();
    await team.cacheIs('Redis', undefined);
    await team.cacheIs('Valkey', undefined);
    team.clock.now -= 3_600_000;
    await team.cacheIs('Dragonfly', undefined);
    expect((await team.facts()).map(({ object }) => object)).toEqual(['Dragonfly']);
    expect(await team.edges('superseded')).toHaveLength(2);
  });

  test('a clock that is a little ahead is read as now', async () => {
    const team = newTeam();
    expect((await team.cacheIs('Redis', '2026-01-01T00:03:00Z')).learnedAt).toBe('2026-01-01T00:00:00.000Z');
    await expect(team.cacheIs('Redis', '2026-01-01T00:06:00Z')).rejects.toThrow(/learnedAt: .* in the future/);
  });

  test('a date in the text counts from when it was said', async () => {
    const team = newTeam();
    await team.call('remember', { text: 'Deploys are frozen until Friday.', learnedAt: '2025-06-17' });
    expect(await team.periods()).toEqual(['Deploys are frozen until Friday. 2025-06-17..2025-06-21']);
  });

  const summary = ({ at, type, fact, previous }) =>
    `${at.slice(0, 10)} ${type} ${previous?.object ?? ''}>${fact.object}`;

  test('changes by either clock, with ends and corrections', async () => {
    const team = await withHistory();
    const [redis] = await team.facts();
    await team.call('retire', { id: redis.id, how: 'ended', at: '2025-10-01' });
    expect((await team.call('changes')).changes.map(summary)).toEqual([
      '2025-01-10 started >Redis',
      '2025-03-01 replaced Redis>Valkey',
      '2025-08-04 replaced Valkey>Redis',
      '2025-10-01 ended >Redis',
    ]);
    team.clock.now = Date.parse('2026-02-01');
    await team.call('retire', { id: redis.id, how: 'wrong' });
    expect((await team.call('changes', { clock: 'learned', after: '2025-05' })).changes.map(summary).sort()).toEqual([
      '2025-06-09 replaced Redis>Valkey',
      '2025-08-04 replaced Valkey>Redis',
      '2026-01-01 ended >Redis',
      '2026-02-01 corrected >Redis',
      '2026-02-01 corrected >Valkey',
    ]);
  });

  test('a fact that is wiped out from its start is corrected, not replaced', async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-10', { validFrom: '2025-01-01' });
    await team.cacheIs('Valkey', '2025-02-10', { validFrom: '2025-01-01' });
    expect((await team.call('changes')).changes.map(summary)).toEqual(['2025-01-01 corrected Redis>Valkey']);
    expect(await team.edges()).toMatchObject([
      { status: 'superseded', first: { validTo: '2025-01-01T00:00:00.000Z' } },
    ]);
  });

  test('changes about a value include what replaced it, and page without loss', async () => {
    const team = await withHistory();
    await team.call('remember', { text: 'Never deploy on Fridays.', learnedAt: '2025-04-01' });
    const seen = [];
    let cursor = null;
    do {
      const page = await team.call('changes', { query: 'what changed with Valkey?', limit: 1, cursor });
      seen.push(...page.changes.map(({ fact }) => fact.object));
      cursor = page.cursor;
    } while (cursor);
    expect(seen).toEqual(['Redis', 'Valkey', 'Redis']);
  });

  test('a message is found by a date that it mentions, and says when its fact no longer holds', async () => {
    const team = newTeam();
    await team.say('the outage on 3 February was a full disk', '2025-05-10');
    await team.say('We use Jest for unit tests.', '2025-01-10');
    await team.say('We switched from Jest to Vitest for unit tests.', '2025-04-10');
    for (const query of ['outage', undefined]) {
      expect((await team.call('recall', { query, at: '2025-02', include: 'messages' })).messages).toHaveLength(1);
    }
    const lines = (await team.text('recall', { query: 'Jest', include: 'messages' })).split('\n');
    expect(lines.filter((line) => line.includes('OUTDATED'))).toEqual([expect.stringContaining('We use Jest')]);
    expect(await team.text('recall', { query: 'Jest', knownAt: '2025-02' })).not.toContain('OUTDATED');
  });
});
