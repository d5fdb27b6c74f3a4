import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { cypher, NEO4J } from '../../support/neo4j.ts';
import { useTeams } from '../../support/team.ts';

const PAGE = readFileSync(new URL('../../../docs/deployment.md', import.meta.url), 'utf8');
const QUERIES = [...PAGE.matchAll(/```cypher\n(.*?)```/gs)].map(([, query]) => query);

describe.skipIf(!NEO4J)('the graph, for people who query it themselves', () => {
  const newTeam = useTeams({ place: () => NEO4J });
  const shared = {};
  const query = (text) => cypher(NEO4J, text.replaceAll("'main'", '$dataset'), { dataset: shared.team.dataset });
  beforeAll(async () => {
    const team = newTeam();
    shared.team = team;
    await team.cacheIs('Redis', '2025-01-01');
    await team.cacheIs('Valkey', '2025-03-01');
    await team.cacheIs('Valkey', '2025-03-02');
    await team.cacheIs('Memcached', '2025-04-01', { author: 'bo' });
    await team.say('We decided to use pnpm for installs.', '2025-05-01');
    const { fact } = await team.call('remember', { text: 'Deploys happen on Fridays.' });
    await team.call('retire', { id: fact.id, how: 'wrong' });
  });

  test('joins a repeat to the fact that it restates', async () => {
    const found = await query(
      "MATCH (a:Fact {dataset: 'main'})-[:RESTATES]->(b) RETURN a.object AS object, a.seq > b.seq AS later",
    );
    expect(found).toEqual([{ object: 'Valkey', later: true }]);
  });

  test('numbers the log in order of arrival, across its labels', async () => {
    const records = ['Fact', 'Message', 'Ruling'].map((label) => `MATCH (n:${label} {dataset: 'main'}) RETURN n`);
    const found = await query(`CALL () { ${records.join(' UNION ')} } RETURN labels(n)[0] AS label ORDER BY n.seq`);
    expect(found.map(({ label }) => label).join()).toBe('Fact,Fact,Fact,Fact,Message,Fact,Fact,Ruling');
  });

  test("answers the manual's queries", async () => {
    const [disputes, history, sources] = await Promise.all(QUERIES.map(query));
    expect(disputes).toMatchObject([
      { first: 'The api cache is Valkey.', second: 'The api cache is Memcached.', by: ['ana', 'bo'], confidence: 1 },
    ]);
    expect(history.map(({ text, since, until }) => `${text} ${since} ${until}`)).toEqual([
      'The api cache is Redis. 2025-01-01 2025-03-01',
      'The api cache is Valkey. 2025-03-01 null',
      'The api cache is Memcached. 2025-04-01 null',
    ]);
    expect(sources).toMatchObject([{ author: 'ana', said: 'We decided to use pnpm for installs.' }]);
  });
});
