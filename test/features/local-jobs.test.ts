import { afterAll, describe, expect, test } from 'vitest';
import { backfill } from '../../src/features/jobs/embedding.ts';
import { openModels } from '../../src/models/open.ts';
import { withModels } from '../support/jobs.ts';
import { modelsFolder } from '../support/models.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const folder = await modelsFolder();
const { local } = openModels({ models: folder });
afterAll(() => local?.close());

describe.skipIf(!folder).each(STORES)("the local models' jobs on $name", (store) => {
  const newTeam = useTeams(store);
  const vectorsOf = (team) =>
    team.store().read(team.dataset, (reader) => reader.listEntries('vectors', { order: 'oldest', limit: 100 }));

  test('a write leaves its vectors to a job, which names the model', async () => {
    const team = newTeam();
    const { service, call } = withModels(team, { local });
    const messages = [
      { role: 'user', text: 'Never squash commits on main.' },
      { role: 'tool', text: 'ran git log' },
    ];
    await call('ingest_session', { sessionId: 's', messages });
    expect(await vectorsOf(team)).toEqual([]);
    await service.runJobs();
    expect(await vectorsOf(team)).toMatchObject([{ model: local.embedder }, { model: local.embedder }]);
    expect(await team.facts()).toHaveLength(1);
    await call('forget', { sessionId: 's', confirm: true });
    expect(await vectorsOf(team)).toEqual([]);
  });

  test('what is erased while it is embedded leaves no vector', async () => {
    const team = newTeam();
    const erasing = {
      ...local,
      async embed(texts) {
        await team.call('forget', { containing: 'bluebird', confirm: true });
        return local.embed(texts);
      },
    };
    const { service, call } = withModels(team, { local: erasing });
    await call('remember', { text: 'The secret project is bluebird.' });
    await call('remember', { text: 'Invoices are numbered by year.' });
    await service.runJobs();
    expect(await vectorsOf(team)).toHaveLength(1);
  });

  test("older records are queued once, and again for another model's vectors", async () => {
    const team = newTeam();
    await team.say('Never squash commits on main.', '2025-01-01');
    for (const model of [local, { ...local, embedder: 'another' }]) {
      const { service } = withModels(team, { local: model });
      const runtime = service.runtimeIn(team.dataset);
      expect([await backfill(runtime, model), await backfill(runtime, model)]).toEqual([true, false]);
      await service.runJobs();
      expect(await vectorsOf(team)).toMatchObject([{ model: model.embedder }, { model: model.embedder }]);
    }
  });
});
