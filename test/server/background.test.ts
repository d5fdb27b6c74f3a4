import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Database } from '../../src/store/sqlite/driver.ts';
import { mockLanguageModel } from '../support/llm.ts';
import { modelsFolder } from '../support/models.ts';
import { cli, serve } from '../support/processes.ts';
import { replyTo } from '../support/reader.ts';
import { scratch } from '../support/scratch.ts';

const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 50 });
const session = (text) => ({ sessionId: 's', messages: [{ role: 'user', author: 'ana', at: '2025-03-01', text }] });

test.each(['openai', 'anthropic'])(
  "with %s's API, a job outlives a stop in the middle of its call",
  async (provider) => {
    const mock = await mockLanguageModel({ provider });
    const { url, model, key } = mock.settings;
    const settings = {
      data: scratch(),
      args: ['--llm-provider', provider, '--llm-url', url, '--llm-model', model],
      env: { HITHERTO_LLM_KEY: key },
    };
    const fact = { decided: 'kestrel got picked as queue', text: 'The queue is kestrel.' };
    mock.script('hang', ({ user }) => ({ json: replyTo(user, fact) }));
    const first = await serve(settings);
    await first.post(
      'main',
      'ingest_session',
      session('heh, turns out kestrel got picked as queue; password=hunter2Xy9!'),
    );
    await eventually(() => expect(mock.requests).toHaveLength(1));
    expect(mock.requests[0].user).not.toContain('hunter2');
    expect(await (await fetch(`${first.url}/healthz`)).json()).toMatchObject({ pendingJobs: 1 });
    expect((await first.stop()).code).toBe(0);

    const second = await serve(settings);
    const run = async (...args) => (await cli(args, { env: { HITHERTO_URL: `${second.url}/mcp` } })).stdout;
    await eventually(async () => expect((await second.post('main', 'recall')).body.facts).toHaveLength(1));
    expect(await run('jobs')).toMatch(/test-model\. Today: 1 call, 100 of 1000000 tokens\.\nNothing is waiting/);
    expect(await run('reprocess')).toMatch(/^Read 1 message: 0 new facts/);
    const { stdout, stderr } = await second.stop();
    expect(stdout + stderr).not.toContain(key);
  },
);

test.each([
  [['--llm-model', 'x'], /needs --llm-url/],
  [['--llm-url', 'http://127.0.0.1:1'], /Add --llm-model/],
  [['--llm-daily-tokens', 'lots'], /must be a number/],
  [['--models', 'nowhere'], /hitherto models install/],
])('serve %j says what is wrong', async (args, message) => {
  const { code, stderr } = await cli(['serve', '--port', '0', '--data', scratch(), ...args]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test('reads go on while a write waits', async () => {
  const server = await serve();
  await server.post('main', 'remember', { text: 'Never squash commits.' });
  const other = new Database(join(server.data, 'hitherto.db'));
  other.exec('BEGIN IMMEDIATE');
  const waiting = server.post('main', 'remember', { text: 'Always sign tags.' });
  // Had the write held up these reads, the lock would have outlasted its patience, and it would have failed.
  for (let read = 0; read < 3; read++) expect((await server.post('main', 'recall')).body.facts).toHaveLength(1);
  other.close();
  expect((await waiting).status).toBe(200);
  await server.stop();
});

const models = await modelsFolder();

test.skipIf(!models)('what was stored before the local models came is found by its meaning', async () => {
  const plain = await serve();
  await plain.post('main', 'remember', { text: 'Never ship to production on a Friday.' });
  await plain.post('main', 'remember', { text: 'Invoices are numbered by year.' });
  const ask = async (server) =>
    (await server.post('main', 'recall', { query: 'releasing before the weekend' })).body.facts;
  expect(await ask(plain)).toEqual([]);
  await plain.stop();

  const server = await serve({ data: plain.data, env: { HITHERTO_MODELS: models } });
  await eventually(async () => expect(await ask(server)).toMatchObject([{ text: expect.stringMatching(/Friday/) }]));
  expect((await server.stop()).code).toBe(0);
});
