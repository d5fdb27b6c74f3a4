import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { cli } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { openStore } from '../support/stores.ts';

function place() {
  const data = scratch();
  return { data, file: join(data, 'hitherto.db') };
}

async function expectRefusedUntouched({ data, file }, message) {
  const before = readFileSync(file);
  await expect(openStore({ data })).rejects.toThrow(message);
  expect(await cli(['migrate', '--data', data])).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect(readFileSync(file).equals(before)).toBe(true);
}

describe('the SQLite file', () => {
  test('from a newer Hitherto is refused untouched', async () => {
    const newer = place();
    await (await openStore(newer)).close();
    new Database(newer.file).exec('PRAGMA user_version = 999').close();
    await expectRefusedUntouched(newer, /newer Hitherto \(format 999/);
  });

  test('from a newer Hitherto that was killed keeps its log apart', async () => {
    const [live, killed] = [place(), place()];
    await (await openStore(live)).close();
    const database = new Database(live.file).exec('PRAGMA user_version = 999');
    for (const suffix of ['', '-wal']) writeFileSync(killed.file + suffix, readFileSync(live.file + suffix));
    database.close();
    await expectRefusedUntouched(killed, /newer Hitherto/);
  });

  test('of another program is refused untouched', async () => {
    const foreign = place();
    new Database(foreign.file).exec('CREATE TABLE theirs (x)').close();
    await expectRefusedUntouched(foreign, /another program's database/);
  });

  test('that is damaged is refused with the remedy', async () => {
    const damaged = place();
    writeFileSync(damaged.file, 'not a database '.repeat(100));
    await expectRefusedUntouched(damaged, /Restore it from a backup/);
  });

  test('is made by migrate, and not by its dry run', async () => {
    const { data, file } = place();
    const migrate = async (...flags) => (await cli(['migrate', '--data', data, ...flags])).stdout;
    expect(await migrate('--dry-run')).toContain('001-graph.sql: pending');
    expect(existsSync(file)).toBe(false);
    expect(await migrate()).toContain('001-graph.sql: applied now');
    expect(await migrate()).toContain('001-graph.sql: already applied');
  });
});
