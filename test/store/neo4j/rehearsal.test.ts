import { Session, Transaction } from 'neo4j-driver';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LOCAL_USER } from '../../../src/core/call/caller.ts';
import { Service } from '../../../src/service/service.ts';
import { warmUpBriefing } from '../../../src/service/warm-up.ts';
import { NEO4J } from '../../support/neo4j.ts';
import { newDataset, openStore } from '../../support/stores.ts';

test.skipIf(!NEO4J)('a rehearsal sends the listings that a real brief does', async () => {
  const service = new Service(await openStore(NEO4J));
  const caller = { ...LOCAL_USER, dataset: newDataset() };
  await service.run('remember', { text: 'The cache is Valkey.', kind: 'decision' }, caller);
  const runs = [Session, Transaction].map(({ prototype }) => vi.spyOn(prototype, 'run'));
  onTestFinished(async () => {
    for (const run of runs) run.mockRestore();
    await service.close();
  });
  const listingsOf = async (work) => {
    for (const run of runs) run.mockClear();
    await work();
    const sent = runs.flatMap((run) => run.mock.calls.map(([cypher]) => cypher));
    return new Set(sent.filter((cypher) => cypher.includes('ORDER BY r.')));
  };

  const real = await listingsOf(() => service.run('brief', { project: 'shop' }, caller));
  expect(real.size).toBeGreaterThan(0);
  expect(await listingsOf(() => warmUpBriefing(service))).toEqual(real);
});
