import { expect, test } from 'vitest';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const newTeam = useTeams(STORES[0]);

test('on SQLite, no everyday read or write walks a table or a whole dataset', async () => {
  const team = newTeam();
  const { database, statements } = team.store().db;
  statements.clear();
  const redis = await team.cacheIs('Redis', '2025-03-01');
  await team.cacheIs('Valkey', '2025-01-01', { author: 'dan' });
  await team.cacheIs('KeyDB', '2025-04-01', { project: 'web' });
  await team.say('We use Jest for unit tests.', '2025-01-10');
  await team.say('We switched from Jest to Vitest for unit tests.', '2025-04-10');
  await team.call('remember', {
    text: 'We use neither.',
    replaces: [redis.id, (await team.facts({ query: 'Vitest' }))[0].id],
  });
  await team.call('resolve', { id: (await team.edges())[0].id, verdict: 'both' });
  await team.call('retire', { sessionId: 'ana-2025-01-10', how: 'wrong' });
  for (const id of [redis.id, 'api']) await team.call('explain', { id });
  for (const status of ['open', 'superseded', 'all']) await team.edges(status, { project: 'web' });
  for (const about of [{}, { query: 'cache' }, { subject: 'api' }, { project: 'web' }]) {
    for (const match of ['held', 'started', 'ended']) await team.call('recall', { ...about, match, at: '2025' });
    for (const clock of ['valid', 'learned']) await team.call('changes', { ...about, clock });
  }

  const steps = [...statements.keys()].flatMap((sql) => {
    const nulls = Object.fromEntries([...sql.matchAll(/:(\w+)/g)].map(([, name]) => [name, null]));
    return database
      .prepare(`EXPLAIN QUERY PLAN ${sql}`)
      .all(nulls)
      .map(({ detail }) => `${detail} in ${sql}`);
  });
  expect(steps.length).toBeGreaterThan(50);
  const walks =
    /^SCAN (?!json_each|hit VIRTUAL|\w+_text VIRTUAL TABLE INDEX \d+:M|\(subquery|CONSTANT)|^SEARCH .*?\(dataset=\?\) in /;
  // The newest contradictions are read in their index's order, up to a limit.
  expect(steps.filter((step) => walks.test(step) && !step.includes('edges_by_time'))).toEqual([]);
});
