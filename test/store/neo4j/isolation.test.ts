import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lockRevision } from '../../../src/store/neo4j/head.ts';
import { toBolt } from '../../../src/store/neo4j/link.ts';
import { readerOn } from '../../../src/store/neo4j/reads.ts';
import { SILENCE_LIMIT_MS } from '../../../src/store/neo4j/watchdog.ts';
import { NEO4J, withDriver } from '../../support/neo4j.ts';
import { newDataset, openStore } from '../../support/stores.ts';
import { signal } from '../datasets.ts';
import { batch, row, withRows } from '../records.ts';

describe.skipIf(!NEO4J)('two handles on one Neo4j', () => {
  const stores = {};
  beforeAll(async () => Object.assign(stores, { one: await openStore(NEO4J), other: await openStore(NEO4J) }));
  afterAll(() => Promise.all(Object.values(stores).map((store) => store.close())));

  const tick = (store, dataset) => store.write(dataset, (writer) => writer.commit(batch({ clock: writer.clock + 1 })));
  const clockOf = (store, dataset) => store.read(dataset, async ({ clock }) => clock);

  test('take turns at writing, from the first write of a dataset on', async () => {
    const dataset = newDataset();
    await Promise.all(Array.from({ length: 40 }, (_, index) => tick(index % 2 ? stores.one : stores.other, dataset)));
    expect(await clockOf(stores.one, dataset)).toBe(40);
  });

  test('never show a revision whose index entries have yet to land', async () => {
    const [dataset, size, commits] = [newDataset(), 1000, 6];
    const grow = (writer) => {
      const rows = Array.from({ length: size }, (_, index) =>
        row(`f${writer.clock + index}`, { from: writer.clock + index }),
      );
      return writer.commit(withRows(rows, { clock: writer.clock + size }));
    };
    await stores.other.write(dataset, grow);
    const indexed = new Map();
    let writing = true;
    // On the plain driver with no bookmarks, which happen to hide the gap on a single server but do not promise to.
    const reading = withDriver(NEO4J, async (query) => {
      const run = async (text, values) => (await query(text, toBolt(values))).records.map((record) => record.get(0));
      while (writing) {
        const { clock } = await lockRevision(run, dataset);
        const last = `f${clock - 1}`;
        const { counts } = await readerOn(run, dataset, clock).countTerms('claims', [last], 1);
        if (!indexed.has(clock)) indexed.set(clock, counts.get(last) === 1);
      }
    });
    for (let count = 0; count < commits; count++) await stores.other.write(dataset, grow);
    writing = false;
    await reading;
    expect(indexed.size).toBeGreaterThan(2);
    expect([...indexed].filter(([, found]) => !found)).toEqual([]);
  });

  test('run a read again when a commit may have caused its failure, and not otherwise', async () => {
    const dataset = newDataset();
    await tick(stores.other, dataset);
    const clocks = [];
    const read = stores.one.read(dataset, async ({ clock }) => {
      if (clocks.push(clock) === 1) await tick(stores.other, dataset);
      throw new Error(`failed at ${clock}`);
    });
    await expect(read).rejects.toThrow('failed at 2');
    expect(clocks).toEqual([1, 2]);
  });

  test('hold commits back for a read that writes keep overtaking', async () => {
    const dataset = newDataset();
    await tick(stores.other, dataset);
    let write: Promise<void>;
    const [clock, landed] = await stores.one.read(dataset, async (reader) => {
      write = tick(stores.other, dataset);
      if (reader.clock < 3) await write;
      return [reader.clock, await Promise.race([write.then(() => true), sleep(500, false)])];
    });
    expect([clock, landed]).toEqual([3, false]);
    await write;
    expect(await clockOf(stores.one, dataset)).toBe(4);
  });

  test('serve reads and other datasets while more writers wait for a lock than the pool has connections', async () => {
    const [busy, idle, locked, release] = [newDataset(), newDataset(), signal(), signal()];
    await tick(stores.one, busy);
    const holder = stores.other.write(busy, () => {
      locked.send();
      return release.sent;
    });
    await locked.sent;
    const waiting = Promise.all(Array.from({ length: 80 }, () => tick(stores.one, busy)));
    await tick(stores.one, idle);
    expect(await clockOf(stores.one, busy)).toBe(1);
    // A long wait for a lock is no sign of a server that hangs.
    await sleep(SILENCE_LIMIT_MS + 1000);
    release.send();
    await Promise.all([holder, waiting]);
    expect(await clockOf(stores.one, busy)).toBe(81);
  });
});
