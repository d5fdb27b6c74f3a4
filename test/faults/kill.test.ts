import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { newDataset, STORES } from '../support/stores.ts';
import { dice } from './seeded.ts';
import { flawsOf, serveOn } from './support.ts';
import { Writers } from './writers.ts';

describe.each(STORES)('a server on $name', { timeout: 600_000 }, ({ name, place }) => {
  test('is killed at random moments under 20 writers, and keeps each acknowledged write once', async () => {
    const [options, writers, roll] = [place(), new Writers(newDataset()), dice()];
    const kills = Number(process.env.PROPERTY_RUNS ?? (name === 'SQLite' ? 4 : 2));
    const enough = process.env.KILL_AFTER_WRITES && Math.ceil(Number(process.env.KILL_AFTER_WRITES) / kills);
    for (let kill = 0; kill < kills; kill++) {
      const server = await serveOn(options);
      await writers.writeDuring(Array(20).fill(server), enough ?? 3 + roll(20), async () => {
        // Writes that land between a check's pages must raise no false alarm.
        if (kill === 1) expect(await flawsOf(options, writers.dataset)).toEqual([]);
        await sleep(roll(30));
        await server.stop('SIGKILL');
      });
    }
    expect(writers.count('unknown')).toBeGreaterThanOrEqual(kills);

    // A hook sends again whatever was not acknowledged, whether or not it had been stored.
    const server = await serveOn(options);
    for (const write of writers.writes.filter(({ tool, outcome }) => tool !== 'remember' && outcome === 'unknown')) {
      const { body } = await server.post(writers.dataset, write.tool, write.input);
      expect([0, write.input.messages.length]).toContain(body.messages);
      write.outcome = 'stored';
    }
    await server.stop();
    await writers.verify(options);
  });
});
