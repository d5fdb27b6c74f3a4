import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readMigrations } from '../../src/store/migrations.ts';
import { migrationsOf } from '../../src/store/open.ts';
import { Database } from '../../src/store/sqlite/driver.ts';
import { cli, serve } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { flawsOf, mishaps } from './support.ts';
import { Writers } from './writers.ts';

const MIGRATIONS = readMigrations('sqlite');

/** Kills `hitherto migrate` when it has run some scripts, and has not yet committed. */
async function migrateAndDie(data, scripts) {
  const { code } = await cli(['migrate', '--data', data], { env: mishaps({ dieInMigration: scripts }).env });
  expect(code).toBeNull();
  return (await migrationsOf({ data })).pending;
}

test('a first start that is killed in its migrations leaves a store that the next start makes whole', async () => {
  const data = scratch();
  expect(await migrateAndDie(data, 1)).toEqual(MIGRATIONS);
  expect(statSync(join(data, 'hitherto.db-wal')).size).toBeGreaterThan(0);
  const [server, writers] = [await serve({ data }), new Writers('main')];
  expect((await writers.write(server)).outcome).toBe('stored');
  await server.stop();
  await writers.verify({ data });
});

test('a store in format 1 survives an upgrade that is killed, and then opens whole', async () => {
  const data = scratch();
  new Database(join(data, 'hitherto.db'))
    .exec(`PRAGMA journal_mode = WAL; ${MIGRATIONS[0].script}`)
    .exec(readFileSync(new URL('format-1.sql', import.meta.url), 'utf8'))
    .exec('PRAGMA user_version = 1; PRAGMA application_id = 0x48495448')
    .close();
  await expect(flawsOf({ data })).rejects.toThrow(/Run hitherto migrate/);
  expect(await migrateAndDie(data, MIGRATIONS.length - 1)).toEqual(MIGRATIONS.slice(1));

  const server = await serve({ data });
  const call = async (tool, input) => (await server.post('main', tool, input)).body;
  const held = async (input) => (await call('recall', input)).facts.map(({ text }) => text).sort();
  expect(await held({ query: 'cache' })).toEqual(['The api cache is KeyDB.', 'The api cache is Valkey.']);
  expect(await held({ subject: 'api', at: '2025-04', knownAt: '2025-02' })).toEqual(['The api cache is Redis.']);
  expect(await held({ query: 'unit tests', at: '2025-02' })).toEqual(['We use Jest for unit tests.']);
  expect(await held({ match: 'ended', at: '2025-06' })).toEqual(['Never deploy on Fridays.']);
  expect((await call('recall', { query: 'outage', at: '2025-03-03' })).messages).toHaveLength(1);
  expect((await call('contradictions')).contradictions).toMatchObject([{ status: 'open' }]);
  const again = await call('remember', {
    text: 'The api cache is Redis.',
    subject: 'api',
    predicate: 'cache',
    object: 'Redis',
    author: 'ana',
  });
  expect(again.contradictions).not.toEqual([]);
  await server.stop();
  expect(await flawsOf({ data })).toEqual([]);
});
