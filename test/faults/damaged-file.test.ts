import { copyFileSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { check, flawsIn, rebuild } from '../../src/features/check/check.ts';
import { advice } from '../../src/features/check/report.ts';
import { salvageLog } from '../../src/store/open-integrity.ts';
import { Database } from '../../src/store/sqlite/driver.ts';
import { cli, serve } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { dice } from './seeded.ts';
import { inspecting, logged } from './support.ts';
import { Writers } from './writers.ts';

const FILE = 'hitherto.db';
const PAGE = 4096;

describe('a damaged database file', () => {
  const [writers, sound, killed] = [new Writers('main'), scratch(), scratch()];
  beforeAll(async () => {
    const server = await serve({ data: sound });
    for (let write = 0; write < 12; write++) await writers.write(server);
    for (const name of [FILE, `${FILE}-wal`]) copyFileSync(join(sound, name), join(killed, name));
    await server.stop();
  });

  function copy(from = sound, names = [FILE]) {
    const data = scratch();
    for (const name of names) copyFileSync(join(from, name), join(data, name));
    return { data, file: join(data, FILE) };
  }

  function pagesOf(table) {
    const database = new Database(copy().file);
    const pages = database.prepare('SELECT pageno FROM dbstat WHERE name LIKE ?').pluck().all(table);
    database.close();
    return pages;
  }

  const overwrite = (file, page, byte) =>
    writeFileSync(file, readFileSync(file).fill(byte, (page - 1) * PAGE, page * PAGE));

  test('fails the calls that reach the damage with the remedy, and check leaves it untouched', async () => {
    const { data, file } = copy();
    overwrite(file, pagesOf('facts')[0], 0);
    const before = readFileSync(file);
    expect(await cli(['check', '--rebuild', '--data', data])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/faults in the database file.*restore a backup/s),
    });
    expect(readFileSync(file).equals(before)).toBe(true);

    const server = await serve({ data });
    for (const [tool, input] of [['recall'], ['remember', { text: 'Prices are in cents.' }]]) {
      expect(await server.post('main', tool, input)).toMatchObject({
        status: 503,
        body: { error: { message: expect.stringContaining('hitherto check') } },
      });
    }
    expect((await server.stop()).code).toBe(0);
  });

  test('is salvaged whole into a new folder if the damage spared the log, and otherwise not at all', async () => {
    const [{ data, file }, target] = [copy(), join(scratch(), 'new')];
    for (const page of ['claims%', 'resolved_rows', 'facts_by%'].flatMap(pagesOf)) overwrite(file, page, 0);
    expect((await cli(['check', '--data', data, '--salvage', target])).code).toBe(0);
    await writers.verify({ data: target });
    await expect(salvageLog({ data }, { data: target })).rejects.toThrow(/exists/);

    const empty = scratch();
    overwrite(file, pagesOf('facts').at(-1), 0);
    await expect(salvageLog({ data }, { data: empty })).rejects.toThrow(/The log itself is damaged/);
    expect(readdirSync(empty)).toEqual([]);
  });

  test('never passes check, whichever page is hit', async () => {
    const [pages, roll] = [pagesOf('%'), dice()];
    for (let run = 0; run < Number(process.env.PROPERTY_RUNS ?? 30); run++) {
      const [{ data, file }, page] = [copy(), pages[roll(pages.length)]];
      overwrite(file, page, [0, 255, roll(256)][roll(3)]);
      const said = await inspecting({ data }, async (integrity) => advice(await check(integrity), false)).catch(
        ({ message }) => message,
      );
      expect(said, `page ${page}`).toMatch(/restore (it from )?a backup/i);
    }
  });

  test('that was cut off is refused by serve', async () => {
    const { data, file } = copy();
    truncateSync(file, statSync(file).size / 2);
    expect(await cli(['serve', '--port', '0', '--data', data])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^hitherto: .*a backup.*\n$/),
    });
  });

  test("is mended by a rebuild when only a table's index is wrong", async () => {
    const { data, file } = copy();
    const [bytes, [{ id }]] = [readFileSync(file), await logged({ data: sound }, 'main', 'facts')];
    bytes.write(id.toUpperCase(), bytes.indexOf(id, (pagesOf('facts_by_topic')[0] - 1) * PAGE));
    writeFileSync(file, bytes);
    await inspecting({ data }, async (integrity) => {
      expect(flawsIn(await check(integrity))).toMatchObject([{ part: 'index' }]);
      await rebuild(integrity);
    });
    await writers.verify({ data });
  });

  test('whose write-ahead log is torn comes back at a whole write', async () => {
    const { data, file } = copy(killed, [FILE, `${FILE}-wal`]);
    truncateSync(`${file}-wal`, statSync(`${file}-wal`).size - PAGE - dice()(PAGE));
    writers.writes.at(-1).outcome = 'unknown';
    await writers.verify({ data });
  });
});
