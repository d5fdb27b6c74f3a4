import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { openStoreWhenReady } from '../../../src/store/open.ts';
import { NEO4J } from '../../support/neo4j.ts';
import { startProxy } from '../../support/neo4j-proxy.ts';
import { newDataset, openStore } from '../../support/stores.ts';
import { batch } from '../records.ts';

describe.skipIf(!NEO4J)('Neo4j over a bad network', () => {
  const at = {};
  beforeEach(async () => {
    at.proxy = await startProxy(NEO4J);
    [at.store, at.direct] = [await openStore(at.proxy.options), await openStore(NEO4J)];
    at.dataset = newDataset();
  });
  afterEach(async () => {
    await Promise.all([at.store.close(), at.direct.close()]);
    await at.proxy.close();
  });

  test('a server waits for one that is still starting, and gives up in the end', async () => {
    at.proxy.set('down');
    await expect(openStoreWhenReady(at.proxy.options, 0, () => {})).rejects.toThrow(/cannot be reached/);
    const store = await openStoreWhenReady(at.proxy.options, 60_000, () => at.proxy.set('up'));
    await expect(store.ping().finally(() => store.close())).resolves.toBeUndefined();
  });

  /** Not safe to repeat: each time it is applied, the clock goes up by one. */
  const tick = (store = at.store) =>
    store.write(at.dataset, async (writer) => {
      await writer.commit(batch({ clock: writer.clock + 1 }));
      return writer.clock + 1;
    });
  const ticks = (store = at.store) => store.read(at.dataset, async ({ clock }) => clock);

  test('a write whose acknowledgement is lost succeeds once, with its first result', async () => {
    at.proxy.loseNext('reply', () => tick(at.direct));
    expect(await tick()).toBe(1);
    expect([at.proxy.faults(), await ticks()]).toEqual([1, 2]);
  });

  test('a write whose commit is lost runs again', async () => {
    at.proxy.loseNext('commit');
    expect(await tick()).toBe(1);
    expect([at.proxy.faults(), await ticks()]).toEqual([1, 1]);
  });

  test('a write whose outcome cannot be found out says so', async () => {
    at.proxy.loseNext('reply', () => at.proxy.set('down'));
    await expect(tick()).rejects.toMatchObject({
      code: 'unavailable',
      message: expect.stringMatching(/whole or not at all/),
    });
    expect(await ticks(at.direct)).toBe(1);
  });

  test('a connection that breaks in the middle of a call goes unnoticed', async () => {
    await tick();
    for (const call of ['read', 'write']) {
      let runs = 0;
      const found = await at.store[call](at.dataset, (reader) => {
        if (runs++ === 0) at.proxy.set('up');
        return reader.messages(['m']);
      });
      expect(found).toEqual([]);
    }
  });

  test.each([
    ['down', /cannot be reached/],
    ['silent', /has not answered/],
  ])('when the server is %s, queued calls fail and later ones recover', async (mode, message) => {
    await tick();
    at.proxy.set(mode);
    // If each of these waited out the silence in its turn, the test would run out of time.
    const calls = [at.store.ping(), ticks(), ...Array.from({ length: 60 }, () => tick())];
    for (const { reason } of await Promise.allSettled(calls)) {
      expect(reason).toMatchObject({ code: 'unavailable', message: expect.stringMatching(message) });
    }
    at.proxy.set('up');
    await at.store.ping();
    expect(await tick()).toBe(2);
  });
});
