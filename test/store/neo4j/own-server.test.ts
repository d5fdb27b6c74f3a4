import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { startNeo4j } from '../../../scripts/neo4j-server.mjs';
import { readMigrations } from '../../../src/store/migrations.ts';
import { cypher, NEO4J, optionsFrom } from '../../support/neo4j.ts';
import { cli, serve } from '../../support/processes.ts';
import { scratch } from '../../support/scratch.ts';

const PATIENCE = { timeout: 100_000, interval: 100 };

// In order, on one server that nothing else uses: it starts empty, is killed, and ends in a format of the future.
describe.skipIf(!NEO4J)('a Neo4j of its own', { timeout: 240_000 }, () => {
  const own = { replicas: [] };
  const query = (text) => cypher(optionsFrom(own.neo4j.settings), text);
  const run = (...args) => cli(args, { env: own.neo4j.settings });
  const health = async ({ url }) => {
    const response = await fetch(`${url}/healthz`);
    return { code: response.status, ...(await response.json()) };
  };
  beforeAll(async () => {
    own.folder = scratch();
    own.neo4j = await startNeo4j({ port: 0, folder: own.folder });
  }, 240_000);
  afterAll(() => Promise.all([...own.replicas, own.neo4j].map((process) => process?.stop('SIGKILL'))));

  test('is left empty by a dry run of migrate', async () => {
    expect((await run('migrate', '--dry-run')).stdout).toContain('001-graph.cypher: pending');
    expect(await query('SHOW CONSTRAINTS')).toEqual([]);
  });

  test('is migrated by replicas that start together', async () => {
    own.replicas = await Promise.all([1, 2, 3].map(() => serve({ env: own.neo4j.settings })));
    const { version } = readMigrations('neo4j').at(-1);
    expect(await query('MATCH (s:Schema) RETURN s.version AS version')).toEqual([{ version }]);
    expect(await query('SHOW INDEXES YIELD state RETURN DISTINCT state')).toEqual([{ state: 'ONLINE' }]);
    expect((await run('migrate')).stdout).toContain('001-graph.cypher: already applied');
  });

  test('finishes a migration that was cut short', async () => {
    await query('DROP INDEX claims_text');
    await query('MATCH (s:Schema) SET s.version = 0');
    expect((await health(own.replicas[0])).error.message).toContain('run hitherto migrate');
    expect((await run('migrate')).stdout).toContain('001-graph.cypher: applied now');
    expect(await query("SHOW INDEXES YIELD name WHERE name = 'claims_text'")).toHaveLength(1);
  });

  test('is killed under writes and restarted, and has every acknowledged write exactly once', async () => {
    const replies = [];
    const acknowledged = () => replies.filter(({ status }) => status === 200).map(({ object }) => object);
    let [writing, sent] = [true, 0];
    const writers = [...own.replicas, ...own.replicas].map(async (replica) => {
      while (writing) {
        const object = `host${sent++}`;
        const statement = { text: `The fleet has ${object}.`, subject: 'fleet', predicate: 'has', exclusive: false };
        replies.push({ object, ...(await replica.post('main', 'remember', { ...statement, object })) });
      }
    });
    try {
      await vi.waitUntil(() => acknowledged().length >= 20, PATIENCE);
      await own.neo4j.stop('SIGKILL');
      expect(await health(own.replicas[0])).toMatchObject({
        code: 503,
        error: { code: 'unavailable', message: expect.stringMatching(/^Neo4j at \S+ cannot be reached/) },
      });
      expect((await run('serve', '--port', '0')).stderr).toMatch(/^hitherto: [^\n]+connection refused[^\n]+\n$/);
      own.neo4j = await startNeo4j({ port: own.neo4j.port, folder: own.folder });
      const before = acknowledged().length;
      await vi.waitUntil(() => acknowledged().length >= before + 20, PATIENCE);
    } finally {
      writing = false;
      await Promise.all(writers);
    }

    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set([200, 503]));
    const stored = (await query('MATCH (f:Fact) RETURN f.object AS object')).map(({ object }) => object);
    const inDoubt = replies
      .filter(({ body }) => /whole or not at all/.test(body.error?.message))
      .map(({ object }) => object);
    expect(stored.filter((object) => !inDoubt.includes(object)).sort()).toEqual(acknowledged().sort());
    expect(new Set(stored).size).toBe(stored.length);
    for (const replica of own.replicas) {
      expect(await health(replica)).toMatchObject({ code: 200 });
      const { body } = await replica.post('main', 'recall', { query: 'fleet', limit: 200 });
      expect(body.facts.map(({ object }) => object).sort()).toEqual(stored.sort());
    }
  });

  test('in a newer format is refused untouched', async () => {
    await query('DROP INDEX claims_text');
    await query('MATCH (s:Schema) SET s.version = 999');
    expect(await health(own.replicas[0])).toMatchObject({ code: 503 });
    for (const command of [['serve', '--port', '0'], ['migrate']]) {
      expect(await run(...command)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/newer Hitherto \(format 999/),
      });
    }
    expect(await query("SHOW INDEXES YIELD name WHERE name = 'claims_text'")).toEqual([]);
  });
});
