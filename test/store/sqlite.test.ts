import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Database } from '../../src/store/sqlite/driver.ts';
import { cli } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { openStore } from '../support/stores.ts';
import { batch, message } from './records.ts';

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

describe('writes to SQLite that arrive together', () => {
  async function opened() {
    const { data, file } = place();
    const store = await openStore({ data });
    onTestFinished(() => store.close());
    const write = (key, then = () => {}) =>
      store.write('main', async (writer) => {
        await writer.commit(batch({ messages: [message(key, { terms: ['word'] })] }));
        await then(writer);
      });
    const durable = () => {
      const outside = new Database(file, { readonly: true });
      onTestFinished(() => void outside.close());
      return outside.prepare('SELECT key FROM messages ORDER BY key').pluck().all();
    };
    // With the clock stopped, a slow machine cannot split the group.
    vi.spyOn(performance, 'now').mockReturnValue(0);
    onTestFinished(() => vi.restoreAllMocks());
    return { store, write, durable };
  }

  test('are answered only after their one commit, and one that fails takes no other with it', async () => {
    const { write, durable } = await opened();
    const seen = [write('a'), write('b', () => Promise.reject(new Error('No.'))), write('c')].map((one) =>
      one.then(durable, ({ message }) => message),
    );
    expect(await Promise.all(seen)).toEqual([['a', 'c'], 'No.', ['a', 'c']]);
  });

  test('are all refused if their transaction is lost, and search keeps nothing of them', async () => {
    const { store, write, durable } = await opened();
    const count = async (reader) => (await reader.countTerms('messages', ['word'], 9)).counts.get('word');
    const lost = store.write.bind(store, 'main', async (writer) => {
      await count(writer);
      // As SQLite does by itself when the disk is full.
      store.db.run('ROLLBACK');
      throw new Error('Disk full.');
    });
    const outcomes = await Promise.allSettled([write('a'), write('b'), lost(), write('c')]);
    expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'rejected', 'rejected', 'fulfilled']);
    expect([durable(), await store.read('main', count)]).toEqual([['c'], 1]);
  });
});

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
