import { request } from 'node:http';
import { beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { OPERATIONS } from '../../src/service/registry.ts';
import { serve } from '../support/processes.ts';
import { replyTo } from '../support/reader.ts';
import { newDataset } from '../support/stores.ts';

let server = null;
beforeAll(async () => {
  server = await serve();
});

/** Unlike fetch, this lets a test set Host. */
function send(path, { headers = {}, body = '{}', method = 'POST' } = {}) {
  return new Promise((resolve, reject) => {
    const options = { method, headers: { 'content-type': 'application/json', ...headers }, agent: false };
    const outgoing = request(`${server.url}${path}`, options, async (response) => {
      resolve({ status: response.statusCode, text: (await response.toArray()).join('') });
    });
    // A refusal can close the connection while the body is still being sent.
    outgoing.on('socket', (socket) => socket.on('error', () => {}));
    outgoing.on('error', reject).end(method === 'POST' ? body : undefined);
  });
}

describe('REST', () => {
  test('every route answers as its OpenAPI document says', async () => {
    // A server of its own, since a token closes it.
    const [server, headers] = [await serve(), {}];
    const { paths } = await (await fetch(`${server.url}/api/v1/openapi.json`)).json();
    const [dataset, called] = [newDataset(), new Set()];
    const call = async (tool, input, outcome) => {
      const { status, body } = await server.post(dataset, tool, input, headers);
      const { schema } =
        paths[`/api/v1/{dataset}/${tool}`].post.responses[outcome ?? status].content['application/json'];
      expect(z.fromJSONSchema(schema).parse(body)).toEqual(body);
      called.add(tool);
      return body;
    };
    await call('ingest_session', {
      sessionId: 's',
      messages: [{ role: 'user', text: 'Always squash commits.', at: '2025' }],
    });
    const { fact, contradictions } = await call('remember', { text: 'Never squash commits.', author: 'dan' });
    await call('contradictions', {});
    await call('whoami', {});
    await call('projects', {});
    await call('inbox', {});
    await call('question', { id: contradictions[0].id });
    await call('unsettle', { receipt: (await call('settle', { id: contradictions[0].id, verdict: 'both' })).receipt });
    await call('topic', { id: fact.id });
    await call('sessions', {});
    await call('session', { sessionId: 's' });
    const concluded = { role: 'user', text: 'I think we use Caddy for the uploads.' };
    await call('ingest_session', { sessionId: 't', messages: [concluded] });
    await call('vet', { id: (await call('unsure', {})).facts[0].fact.id, verdict: 'confirm' });
    const local = (await call('remember', { text: 'Invoices are numbered by year.', project: 'shop' })).fact;
    await call('feedback', { id: local.id, useful: true });
    await call('curation_undo', { id: (await call('pin', { id: local.id })).step });
    await call('pins', {});
    await call('shared_facts', {});
    await call('withdraw', { id: (await call('remember', { text: 'Lunch is at noon.' })).statement });
    await call('demote', { id: (await call('promote', { id: local.id })).fact.id, project: 'shop' });
    for (const project of ['shop', 'web']) await call('remember', { text: 'Always sign tags.', project });
    await call('consolidate', {});
    await call('proposal_settle', { id: (await call('proposals', {})).proposals[0].id, verdict: 'dismiss' });
    await call('curation_log', {});
    await call('retention', {});
    await call('alias_add', { alias: 'gw', name: 'gateway' });
    await call('alias_list', {});
    await call('alias_remove', { alias: 'gw' });
    await call('reprocess', {});
    await call('jobs', {});
    await call('jobs_retry', {});
    await call('resolve', { id: contradictions[0].id, verdict: 'changed', keep: fact.id });
    await call('retire', { id: fact.id, how: 'ended' });
    await call('recall', { query: 'squash', after: '2020' });
    await call('changes', {});
    await call('explain', { id: fact.id });
    await call('ingest_document', {
      path: 'AGENTS.md',
      sections: ['- Use tabs.'],
      facts: [{ text: 'Use tabs.', section: 0 }],
    });
    await call('brief', {});
    const session = { sessionId: 'other', project: 'shop' };
    const { ids } = await call('inject', session);
    await call('record_told', { ...session, occasion: 'prompt', at: '2025-01-01T00:00:00Z', ids });
    await call('told', { sessionId: 'other' });
    await call('reading_status', {});
    await call('reading_release', { id: (await call('reading_next', {})).task.id });
    const { task } = await call('reading_next', {});
    const squash = { text: 'Commits are squashed.', decided: 'Always squash commits' };
    await call('reading_submit', { id: task.id, reply: JSON.stringify(replyTo(task.prompt, squash)) });
    await call('correct', {
      id: (await call('remember', { text: 'Tea is at for.' })).fact.id,
      text: 'Tea is at four.',
    });
    await call('remember', { text: 'Totals are rounded in `src/money.ts`.', project: 'shop', branch: 'rounding' });
    await call('settle_branches', { project: 'shop' });
    await call('branches', { project: 'shop' });
    const repository = { project: 'shop', repository: 'shop' };
    for (const name of ['sync_mark', 'sync_state', 'code_names', 'code_update', 'code_anchors'])
      await call(name, repository);
    await call('file_context', { path: 'src/money.ts', project: 'shop' });
    await call('ingest_threads', { posts: [] });
    await call('audit', {});
    const { header, records } = await call('export', {});
    await call('forget', { id: fact.id, confirm: true });
    await call('dataset_delete', { name: dataset, confirm: true });
    await call('dataset_create', { name: dataset });
    await call('restore', { exportId: 'one', header, offset: 0, records });
    const { webhook } = await call('webhook_add', { receiver: `${server.url}/healthz`, project: 'shop' });
    await call('webhook_test', { id: webhook.id });
    await call('webhook_list', {});
    await call('webhook_remove', { id: webhook.id });
    await call('dataset_list', {});
    const { secret, token } = await call('token_create', { user: 'ana', role: 'admin', expires: '1d' });
    headers.authorization = `Bearer ${secret}`;
    await call('grant_list', {});
    await call('grant_revoke', { id: 'g_none' }, 'default');
    await call('token_list', {});
    await call('token_revoke', { id: token.id });
    expect([...called].sort()).toEqual([...OPERATIONS.keys()].sort());
  });

  test.each([
    ['/api/v1/main/recall', '', 200, /"facts":\[\]/],
    ['/api/v1/main/recall', '\uFEFF{"query":"x"}', 200, /"facts":\[\]/],
    ['/api/v1/main/recall', '{"at":', 400, /not valid UTF-8 JSON/],
    ['/api/v1/main/recall', Buffer.from('{"query":"caf\xe9"}', 'latin1'), 400, /not valid UTF-8 JSON/],
    ['/api/v1/main/recall', `{"query":${'['.repeat(200_000)}${']'.repeat(200_000)}}`, 400, /nested too deep/],
    ['/api/v1/main/explain', '{"id":"nothing"}', 404, /"code":"not_found"/],
    ['/api/v1/a%20b/recall', '{}', 400, /dataset name/],
    ['/api/v1/main/forecast', '{}', 404, /There is no tool/],
    ['/nowhere', '{}', 404, /POST \/mcp/],
    ['/mcp', '{"jsonrpc', 400, /-32700/],
    ['/mcp', JSON.stringify(Array(51).fill({})), 413, /50 messages in a batch/],
    ['/mcp', '', 400, /"jsonrpc"/],
  ])('POST %s, case %#', async (path, body, status, text) => {
    const headers = { accept: 'application/json, text/event-stream' };
    expect(await send(path, { body, headers })).toEqual({ status, text: expect.stringMatching(text) });
  });

  test.each([{}, { 'transfer-encoding': 'chunked' }])('a body past the limit is refused, with %j', async (headers) => {
    const reply = await send('/api/v1/main/recall', {
      headers: { ...headers, connection: 'keep-alive' },
      body: ' '.repeat(9 * 2 ** 20),
    });
    expect(reply).toEqual({ status: 413, text: expect.stringContaining('limit is 8 MB') });
  });

  test('the MCP endpoint keeps no stream open', async () => {
    expect((await send('/mcp', { method: 'GET', headers: { accept: 'text/event-stream' } })).status).toBe(405);
  });
});

describe('other sites', () => {
  test.each([
    [{ host: 'other.example' }, 403],
    [{ host: '127.0.0.1.other.example' }, 403],
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ origin: 'http://localhost:3000', 'content-type': 'text/plain' }, 403],
    [{ host: 'localhost:7411', origin: 'http://localhost:7411' }, 200],
  ])('%j gets %i', async (headers, status) => {
    const body = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}';
    const accept = 'application/json, text/event-stream';
    expect((await send('/mcp', { headers: { accept, ...headers }, body })).status).toBe(status);
    expect((await send('/api/v1/main/recall', { headers })).status).toBe(status);
  });
});
