import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { callerFor, LOCAL_USER } from '../../src/core/call/caller.ts';
import { RateLimit } from '../../src/server/rate-limit.ts';
import { Service } from '../../src/service/service.ts';
import { cli, serve } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { openStore } from '../support/stores.ts';

const TOKEN = 'an-admin-token-for-tests';
const AS_ADMIN = { authorization: `Bearer ${TOKEN}` };

function open(url, headers) {
  const outgoing = request(`${url}/api/v1/main/remember`, {
    method: 'POST',
    agent: false,
    headers: { 'content-type': 'application/json', ...headers },
  });
  return { outgoing, status: once(outgoing, 'response').then(([response]) => response.resume().statusCode) };
}

describe('reaching the server from elsewhere', () => {
  test.each([
    ['--host', '0.0.0.0'],
    ['--allowed-hosts', 'memory.example.com'],
  ])('%s is refused without a token, with the command that fixes it', async (...args) => {
    expect(await cli(['serve', '--port', '0', ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('hitherto token create'),
    });
  });

  test('a weak admin token is refused', async () => {
    const { stderr } = await cli(['serve', '--port', '0'], { env: { HITHERTO_ADMIN_TOKEN: 'secret' } });
    expect(stderr).toMatch(/at least 16/);
  });

  test("an admin token bootstraps it, and a proxy's host and origins can be allowed", async () => {
    const env = {
      HITHERTO_ADMIN_TOKEN: TOKEN,
      HITHERTO_ALLOWED_HOSTS: 'Memory.example.com, other.example:8443',
      HITHERTO_ALLOWED_ORIGINS: 'https://portal.example/',
    };
    const { url } = await serve({ env });
    for (const [headers, expected] of [
      [{ authorization: '' }, 401],
      [{ host: 'memory.example.com', origin: 'https://memory.example.com' }, 200],
      [{ host: 'other.example', origin: 'https://portal.example' }, 200],
      [{ host: 'third.example' }, 403],
      [{ host: 'memory.example.com', origin: 'https://third.example' }, 403],
    ]) {
      const { outgoing, status } = open(url, { ...AS_ADMIN, ...headers });
      outgoing.end('{"text":"x"}');
      expect(await status, JSON.stringify(headers)).toBe(expected);
    }
    const remote = { HITHERTO_URL: `${url}/mcp`, HITHERTO_TOKEN: TOKEN };
    const { stdout } = await cli(['token', 'create', '--user', 'rita', '--role', 'reader'], { env: remote });
    expect(stdout).toMatch(/^hth_\S+\n$/);
    expect((await cli(['recall'], { env: { ...remote, HITHERTO_TOKEN: stdout } })).code).toBe(0);
  });
});

test('a token expires, and the server stays closed', async () => {
  const clock = { now: Date.parse('2026-01-01') };
  const service = new Service(await openStore({ data: scratch() }), { now: () => clock.now });
  const create = (expires) =>
    service.run('token_create', { user: 'ana', role: 'reader', expires }, callerFor(LOCAL_USER));
  await expect(create('2025')).rejects.toThrow(/not in the future/);
  const { secret, token } = (await create('30d')).data;
  expect(token.expiresAt).toBe('2026-01-31T00:00:00.000Z');
  expect(await service.authenticate(secret)).toMatchObject({ user: 'ana', datasets: ['main'] });
  clock.now = Date.parse(token.expiresAt);
  await expect(service.authenticate(secret)).rejects.toThrow(/expired/);
  await expect(service.authenticate(undefined)).rejects.toThrow(/needs a token/);
  await service.store.close();
});

describe('the rate limit', () => {
  test('is for each token, and refills evenly', () => {
    const limit = new RateLimit(2);
    for (const token of ['a', 'a', 'b']) limit.take(token, 0);
    expect(() => limit.take('a', 1000)).toThrow(/2 requests a minute.*again in 29 s/);
    limit.take('a', 30_000);
    expect(() => limit.take('a', 30_000)).toThrow(/rate limit/);
  });

  test('refuses a single call, and only slows an import', async () => {
    const server = await serve({ args: ['--rate-limit', '60'], env: { HITHERTO_ADMIN_TOKEN: TOKEN } });
    await vi.waitUntil(async () => (await server.post('main', 'recall', {}, AS_ADMIN)).status === 429, {
      timeout: 60_000,
      interval: 1,
    });
    const line = (sessionId) =>
      JSON.stringify({
        type: 'user',
        uuid: sessionId,
        sessionId,
        timestamp: '2025-05-05T10:00:00Z',
        message: { role: 'user', content: 'hello' },
      });
    const env = { HITHERTO_URL: `${server.url}/mcp`, HITHERTO_TOKEN: TOKEN };
    const { stdout } = await cli(['import', '-'], { env, stdin: ['a', 'b', 'c', 'd', 'e'].map(line).join('\n') });
    expect(stdout).toContain('5 new messages');
  });
});

test('logs are JSON with no memory text, and metrics count calls', async () => {
  const server = await serve({ args: ['--log-level', 'debug'] });
  await server.post('main', 'remember', { text: 'The quokka is the mascot.' });
  await server.post('main', 'recall', { at: 'quokka' });
  await server.post('main', 'quokka');
  const metrics = await (await fetch(`${server.url}/metrics`)).text();
  expect(metrics).toContain('hitherto_call_seconds_count{operation="remember",outcome="ok"} 1');
  expect(metrics).toContain('hitherto_refused_requests_total{code="invalid"} 1');
  const { stderr } = await server.stop();
  expect(
    stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toContainEqual(expect.objectContaining({ msg: 'call', operation: 'recall', outcome: 'invalid' }));
  expect(stderr + metrics).not.toContain('quokka');
});

test('a call that has begun is finished at shutdown', async () => {
  const server = await serve();
  const { outgoing, status } = open(server.url, { expect: '100-continue' });
  outgoing.flushHeaders();
  await once(outgoing, 'continue');
  const stopped = server.stop();
  await vi.waitUntil(() => server.output.stderr.includes('stopping'), { timeout: 30_000 });
  outgoing.end('{"text":"The last word."}');
  expect([await status, (await stopped).code]).toEqual([200, 0]);
});

test('a backup of a store in use can be served, and is never overwritten', async () => {
  const [server, copy] = [await serve(), join(scratch(), 'copy')];
  await server.post('main', 'remember', { text: 'Prices are in cents.' });
  expect((await cli(['backup', copy, '--data', server.data])).code).toBe(0);
  expect((await cli(['backup', copy, '--data', server.data])).stderr).toMatch(/exists/);
  expect((await cli(['backup', scratch(), '--data', scratch()])).stderr).toMatch(/no store/);
  expect((await (await serve({ data: copy })).post('main', 'recall', { query: 'prices' })).body.facts).toHaveLength(1);
});
