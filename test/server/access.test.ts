import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startNeo4j } from '../../scripts/neo4j-server.mjs';
import { createApp } from '../../src/server/app.ts';
import { OPERATIONS } from '../../src/service/registry.ts';
import { Service } from '../../src/service/service.ts';
import { filesHolding } from '../support/files.ts';
import { cypher, NEO4J, optionsFrom } from '../support/neo4j.ts';
import { cli, serve } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';

const ROLES = ['reader', 'writer', 'reviewer', 'admin'];

// The policy, written out apart from the code. `project` marks an operation that takes one.
const POLICY = {
  recall: { role: 'reader', mcp: true, project: true },
  changes: { role: 'reader', mcp: true, project: true },
  contradictions: { role: 'reader', mcp: true, project: true },
  explain: { role: 'reader', mcp: true, input: { id: 'x' } },
  brief: { role: 'reader', mcp: true, project: true },
  inject: { role: 'reader', project: true, input: { sessionId: 's', project: 'web' } },
  record_told: {
    role: 'reader',
    project: true,
    input: { sessionId: 's', project: 'web', occasion: 'prompt', at: '2025-01-01T00:00:00Z', ids: [] },
  },
  told: { role: 'reader', input: { sessionId: 's' } },
  ingest_document: { role: 'writer', project: true, input: { path: 'NOTES.md', sections: ['x'] } },
  remember: { role: 'writer', mcp: true, project: true, input: { text: 'x' } },
  ingest_session: { role: 'writer', mcp: true, project: true, input: { sessionId: 's', messages: [] } },
  retire: { role: 'writer', mcp: true, input: { id: 'x', how: 'wrong' } },
  resolve: { role: 'reviewer', mcp: true, input: { id: 'x', verdict: 'both' } },
  forget: { role: 'admin', mcp: true, input: { author: 'x' } },
  feedback: { role: 'writer', mcp: true, input: { id: 'x', useful: true } },
  whoami: { role: 'reader' },
  projects: { role: 'reader' },
  inbox: { role: 'reader', project: true },
  unsure: { role: 'reader', project: true },
  sessions: { role: 'reader', project: true },
  question: { role: 'reader', input: { id: 'x' } },
  topic: { role: 'reader', input: { id: 'x' } },
  session: { role: 'reader', input: { sessionId: 'x' } },
  settle: { role: 'reviewer', input: { id: 'x', verdict: 'both' } },
  unsettle: { role: 'reviewer', input: { receipt: 'x' } },
  withdraw: { role: 'writer', input: { id: 'x' } },
  vet: { role: 'reviewer', input: { id: 'x', verdict: 'drop' } },
  pins: { role: 'reader', project: true },
  proposals: { role: 'reader' },
  pin: { role: 'reviewer', input: { id: 'x' } },
  promote: { role: 'reviewer', input: { id: 'x' } },
  demote: { role: 'reviewer', input: { id: 'x', personal: true } },
  proposal_settle: { role: 'reviewer', input: { id: 'x', verdict: 'dismiss' } },
  curation_log: { role: 'reviewer' },
  curation_undo: { role: 'reviewer', input: { id: 'x' } },
  consolidate: { role: 'admin' },
  retention: { role: 'admin' },
  alias_list: { role: 'reader' },
  alias_add: { role: 'reviewer', allProjects: true, input: { alias: 'x', name: 'y' } },
  alias_remove: { role: 'reviewer', allProjects: true, input: { alias: 'x' } },
  jobs: { role: 'admin' },
  jobs_retry: { role: 'admin' },
  reprocess: { role: 'admin' },
  audit: { role: 'admin' },
  export: { role: 'admin' },
  shared_facts: { role: 'reader', project: true },
  restore: { role: 'admin' },
  dataset_list: { role: 'reader' },
  dataset_create: { role: 'admin', allDatasets: true },
  dataset_delete: { role: 'admin', allDatasets: true },
  grant_list: { role: 'reader' },
  grant_revoke: { role: 'reader', input: { id: 'x' } },
  reading_status: { role: 'reader' },
  reading_next: { role: 'writer', mcp: true },
  reading_submit: { role: 'writer', mcp: true, input: { id: 'x', reply: '{}' } },
  reading_release: { role: 'writer', input: { id: 'x' } },
  correct: { role: 'writer', input: { id: 'x', text: 'y' } },
  branches: { role: 'reader', project: true },
  settle_branches: { role: 'writer' },
  ingest_threads: { role: 'writer' },
  sync_state: { role: 'writer' },
  sync_mark: { role: 'writer' },
  code_names: { role: 'writer' },
  code_anchors: { role: 'writer' },
  code_update: { role: 'writer' },
  file_context: { role: 'reader', mcp: true },
  webhook_add: { role: 'admin', allDatasets: true },
  webhook_list: { role: 'admin', allDatasets: true },
  webhook_test: { role: 'admin', allDatasets: true },
  webhook_remove: { role: 'admin', allDatasets: true },
  token_create: { role: 'admin', allDatasets: true },
  token_list: { role: 'admin', allDatasets: true },
  token_revoke: { role: 'admin', allDatasets: true },
};
const PUBLIC_ROUTES = ['GET /', 'GET /healthz', 'GET /api/v1/openapi.json'];
/** These hold nothing of the memory. Signing in has its own tests. */
const PAGE_ROUTES = [
  'GET /assets/:name',
  'POST /api/v1/sign-in',
  'POST /api/v1/sign-out',
  'GET /api/v1/sign-in',
  'GET /.well-known/*',
  'GET /.well-known/oauth-protected-resource/*',
  'GET /.well-known/oauth-authorization-server/*',
  ...['authorize', 'sign-in', 'callback'].map((name) => `GET /oauth/${name}`),
  ...['authorize', 'register', 'token', 'revoke'].map((name) => `POST /oauth/${name}`),
];
const GUARDED_ROUTES = ['GET /metrics', 'ALL /mcp/:dataset?', 'POST /api/v1/:dataset/:tool', 'POST /api/v1/:tool'];

test('the policy covers every operation and every route', () => {
  expect(Object.keys(POLICY).sort()).toEqual([...OPERATIONS.keys()].sort());
  const app = createApp(new Service({}), { host: '127.0.0.1', allowedHosts: [], allowedOrigins: [], rateLimit: 0 });
  const routes = app.routes.map(({ method, path }) => `${method} ${path}`).filter((route) => route !== 'ALL /*');
  expect(routes.sort()).toEqual([...PUBLIC_ROUTES, ...PAGE_ROUTES, ...GUARDED_ROUTES].sort());
});

// Tokens close a whole store, so each run has one of its own.
const PLACES = [
  { name: 'SQLite', start: async () => ({ settings: {} }) },
  ...(NEO4J ? [{ name: 'Neo4j', start: () => startNeo4j({ port: 0, folder: scratch(), shortLived: true }) }] : []),
];

describe.each(PLACES)('tokens on $name, across two replicas', ({ start }) => {
  const own = { tokens: {} };
  const admin = (...args) => cli([...args, '--data', own.data], { env: own.place.settings });
  const create = async (input) => (await send('/api/v1/token_create', own.root, { user: 'someone', ...input })).body;

  async function send(path, token, body = undefined, replica = 0) {
    const response = await fetch(`${own.replicas[replica].url}${path}`, {
      method: body ? 'POST' : 'GET',
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        ...(token && { authorization: `Bearer ${token}` }),
      },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    return { status: response.status, text, body: JSON.parse(text.match(/^(?:data: )?(\{.*\})$/m)?.[1] ?? '{}') };
  }
  const rpc = (path, token, method, params) => send(path, token, { jsonrpc: '2.0', id: 1, method, params }, 1);

  beforeAll(async () => {
    own.data = scratch();
    own.place = await start();
    own.replicas = await Promise.all([0, 1].map(() => serve({ data: own.data, env: own.place.settings })));
    own.whileOpen = await send('/api/v1/recall', undefined, {});
    own.root = (await admin('token', 'create', '--user', 'root', '--role', 'admin')).stdout.trim();
    for (const role of ROLES) own.tokens[role] = (await create({ role, dataset: ['team'] })).secret;
    own.webOnly = (await create({ role: 'reviewer', dataset: ['*'], project: ['web'] })).secret;
  }, 240_000);
  afterAll(async () => {
    await Promise.all(own.replicas.map((replica) => replica.stop()));
    await own.place.stop?.('SIGKILL');
  });

  test('the first token closes a running server', async () => {
    expect(own.whileOpen.status).toBe(200);
    for (const route of PUBLIC_ROUTES) expect((await send(route.slice(4))).status).toBe(200);
    const forged = own.root.slice(0, -4) + (own.root.endsWith('AAAA') ? 'BBBB' : 'AAAA');
    for (const token of [undefined, 'wrong', forged]) {
      for (const route of GUARDED_ROUTES) {
        const path = route
          .split(' ')[1]
          .replace(/:dataset\??/, 'team')
          .replace(':tool', 'recall');
        expect((await send(path, token, route.startsWith('GET') ? undefined : {}, 1)).status, route).toBe(401);
      }
    }
  });

  test.each(Object.entries(POLICY))(
    '%s',
    async (name, { role, mcp, project, allProjects, allDatasets, input = {} }) => {
      const viaRest = async (token, dataset, more) => {
        const { status } = await send(`/api/v1/${dataset}/${name}`, token, { ...input, ...more });
        expect([200, 400, 403, 404]).toContain(status);
        return status !== 403;
      };
      const viaMcp = async (token, dataset, more) => {
        const { status, text, body } = await rpc(`/mcp/${dataset}`, token, 'tools/call', {
          name,
          arguments: { ...input, ...more },
        });
        return status === 200 && !body.error && !/ needs the role| is not for /.test(text);
      };
      for (const isLetIn of mcp ? [viaRest, viaMcp] : [viaRest]) {
        for (const held of ROLES) {
          expect(await isLetIn(own.tokens[held], 'team'), held).toBe(
            ROLES.indexOf(held) >= ROLES.indexOf(role) && !allDatasets,
          );
          expect(await isLetIn(own.tokens[held], 'foreign'), `${held}, foreign dataset`).toBe(false);
        }
        expect(await isLetIn(own.root, 'foreign')).toBe(true);
        expect(await isLetIn(own.webOnly, 'team', project && { project: 'web' })).toBe(
          role !== 'admin' && !allProjects,
        );
        if (project) expect(await isLetIn(own.webOnly, 'team', { project: 'pay' }), 'foreign project').toBe(false);
      }
      if (!mcp) expect(await viaMcp(own.root, 'team')).toBe(false);
    },
  );

  test.each(ROLES)('a %s is shown only its tools and its datasets', async (held) => {
    const tools = Object.entries(POLICY).filter(
      ([, { role, mcp }]) => mcp && ROLES.indexOf(role) <= ROLES.indexOf(held),
    );
    const { body } = await rpc('/mcp', own.tokens[held], 'tools/list', {});
    expect(body.result.tools.map(({ name }) => name).sort()).toEqual(tools.map(([name]) => name).sort());
    expect((await send('/api/v1/dataset_list', own.tokens[held], {})).body.datasets).toMatchObject([{ name: 'team' }]);
  });

  test("metrics and the server's audit log need a token for everything", async () => {
    for (const token of [own.tokens.admin, own.webOnly]) expect((await send('/metrics', token)).status).toBe(403);
    expect((await send('/metrics', (await create({ role: 'reader', dataset: ['*'] })).secret)).status).toBe(200);
    expect((await send('/api/v1/audit', own.tokens.admin, { server: true })).status).toBe(403);
    expect((await send('/api/v1/%24server/audit', own.root, {})).status).toBe(400);
  });

  test('the brief as a resource keeps to the same projects', async () => {
    await send('/api/v1/team/remember', own.root, { text: 'Never refund twice.', kind: 'rule', project: 'pay' });
    const read = async (token, uri) => (await rpc('/mcp/team', token, 'resources/read', { uri })).text;
    expect(await read(own.tokens.reader, 'hitherto://brief/pay')).toContain('refund');
    for (const uri of ['hitherto://brief', 'hitherto://brief/pay'])
      expect(await read(own.webOnly, uri)).not.toContain('refund');
  });

  test('a token names the author, and is refused on the other replica as soon as it is revoked', async () => {
    const { secret, token } = await create({ user: 'will', role: 'writer', dataset: ['shop'] });
    const { body } = await send('/api/v1/remember', secret, { text: 'Prices are in cents.' }, 1);
    expect(body.fact.authors).toEqual(['will']);
    expect((await send('/api/v1/shop/audit', own.root, {})).body.entries).toMatchObject([
      { by: 'will', token: token.id, action: 'remember', ids: [body.fact.id] },
    ]);
    await send('/api/v1/token_revoke', own.root, { id: token.id });
    expect(await send('/api/v1/recall', secret, {}, 1)).toMatchObject({
      status: 401,
      text: expect.stringContaining('revoked'),
    });
    expect((await admin('token', 'list')).stdout).toContain(`${token.id} revoked: will, writer (datasets shop)`);
    expect((await send('/api/v1/audit', own.root, { server: true, limit: 2 })).body.entries).toMatchObject([
      { by: 'root', action: 'token_revoke', ids: [token.id] },
      { by: 'root', action: 'token_create', ids: [token.id] },
    ]);
  });

  test('no secret is stored or logged', async () => {
    const { settings } = own.place;
    const graph = settings.HITHERTO_STORE && (await cypher(optionsFrom(settings), 'MATCH (n) RETURN properties(n)'));
    const seen = JSON.stringify([graph, own.replicas.map(({ output }) => output)]);
    for (const secret of [own.root, ...Object.values(own.tokens)]) {
      expect(seen).not.toContain(secret.slice(-20));
      expect(filesHolding(own.data, secret.slice(-20))).toEqual([]);
    }
  });
});
