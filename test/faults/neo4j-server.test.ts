import { spawnSync } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { startNeo4j } from '../../scripts/neo4j-server.mjs';
import { readMigrations } from '../../src/store/migrations.ts';
import { cypher, NEO4J, optionsFrom } from '../support/neo4j.ts';
import { cli, serve } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { mishaps } from './support.ts';
import { Writers } from './writers.ts';

const ACKNOWLEDGED = Number(process.env.KILL_AFTER_WRITES ?? 12);

// In order, on one server that nothing else uses: it starts empty, suffers each fault, and ends in a format of the future.
describe.skipIf(!NEO4J)('a Neo4j of its own', { timeout: 600_000 }, () => {
  const own = { replicas: [] };
  const writers = new Writers('main');
  const start = async () => {
    own.neo4j = await startNeo4j({ port: own.neo4j?.port ?? 0, folder: own.folder, shortLived: true });
    // The plain driver waits for as long as the first statement takes, which on a busy machine Hitherto would not.
    await query('MATCH (s:Schema) RETURN s');
  };
  const query = (text) => cypher(optionsFrom(own.neo4j.settings), text);
  const run = (...args) => cli(args, { env: own.neo4j.settings });
  const health = async ({ url }) => {
    const response = await fetch(`${url}/healthz`);
    return { code: response.status, ...(await response.json()) };
  };
  beforeAll(async () => {
    own.folder = scratch();
    await start();
  }, 600_000);
  afterAll(() => Promise.all([...own.replicas, own.neo4j].map((process) => process?.stop('SIGKILL'))));

  test('is left empty by a dry run of migrate', async () => {
    expect((await run('migrate', '--dry-run')).stdout).toContain('001-graph.cypher: pending');
    expect(await query('SHOW CONSTRAINTS')).toEqual([]);
  });

  test('is migrated by replicas that start together, after a migration was killed half-way', async () => {
    const { code } = await cli(['migrate'], {
      env: { ...own.neo4j.settings, ...mishaps({ dieBefore: 'claim_key' }).env },
    });
    expect(code).toBeNull();
    expect(await query("SHOW INDEXES YIELD name WHERE name IN ['fact_id', 'claim_key']")).toEqual([
      { name: 'fact_id' },
    ]);

    own.replicas = await Promise.all([1, 2].map(() => serve({ env: own.neo4j.settings })));
    const { version } = readMigrations('neo4j').at(-1);
    expect(await query('MATCH (s:Schema) RETURN s.version AS version')).toEqual([{ version }]);
    expect(await query('SHOW INDEXES YIELD state RETURN DISTINCT state')).toEqual([{ state: 'ONLINE' }]);
    expect((await run('migrate')).stdout).toContain('001-graph.cypher: already applied');
  });

  test('is killed under 20 writers and restarted, and has every acknowledged write exactly once', async () => {
    for (const replica of own.replicas) await writers.writeUntilStored(replica);
    const twenty = own.replicas.flatMap((replica) => Array(10).fill(replica));
    await writers.writeDuring(twenty, ACKNOWLEDGED, () => own.neo4j.stop('SIGKILL'));
    expect(await health(own.replicas[0])).toMatchObject({
      code: 503,
      error: { code: 'unavailable', message: expect.stringMatching(/^Neo4j at \S+ cannot be reached/) },
    });
    expect((await run('serve', '--port', '0', '--store-wait', '0')).stderr).toMatch(
      /^hitherto: [^\n]+connection refused[^\n]+\n$/,
    );
    expect(new Set(writers.writes.map(({ reply }) => reply.status))).toEqual(new Set([200, 503]));

    // This one starts before Neo4j does, and waits for it.
    const [early] = await Promise.all([serve({ env: own.neo4j.settings, args: ['--store-wait', '600'] }), start()]);
    expect(early.output.stderr).toContain('Waiting for it');
    for (const replica of [early, ...own.replicas]) await writers.writeUntilStored(replica);
    await early.stop();
    await writers.verify(optionsFrom(own.neo4j.settings));
  });

  test('is restarted after it could not write its files, and is whole', async ({ skip }) => {
    if (spawnSync('prlimit', [`--pid=${own.neo4j.pid}`, '--fsize=100']).status !== 0) skip('prlimit is missing');
    const [replica] = own.replicas;
    try {
      await vi.waitFor(async () => {
        expect((await writers.write(replica)).reply.status).toBe(503);
        expect((await health(replica)).error.message).toContain('check its disk space and restart it');
      }, 100_000);
    } finally {
      await own.neo4j.stop('SIGKILL');
      await start();
    }
    await writers.writeUntilStored(replica);
    await writers.verify(optionsFrom(own.neo4j.settings));
  });

  test('that is put back to format 1 is not served until it is migrated, and then takes writes', async () => {
    for (const { script } of readMigrations('neo4j').slice(1)) {
      for (const [, index] of script.matchAll(/^CREATE INDEX (\w+)/gm)) await query(`DROP INDEX ${index}`);
    }
    await query('MATCH (s:Schema) SET s.version = 1');
    expect((await health(own.replicas[0])).error.message).toContain('run hitherto migrate');
    expect((await run('migrate')).stdout).toContain('002-jobs.cypher: applied now');
    expect(await health(own.replicas[0])).toMatchObject({ code: 200 });
    await writers.writeUntilStored(own.replicas[0]);
  });

  test('that has lost indexes gets them back from a rebuild', async () => {
    await query('DROP INDEX claims_text');
    await query('DROP CONSTRAINT row_version');
    expect(await run('check', '--rebuild')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/missing or failed indexes: 2 .*No problems found/s),
    });
    const { name } = writers.writes.find(({ outcome }) => outcome === 'stored');
    expect((await own.replicas[0].post('main', 'recall', { query: name, after: '2000' })).body.facts).toHaveLength(1);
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
