import { once } from 'node:events';
import { createServer } from 'node:http';
import { Client as ModernClient } from '@modelcontextprotocol/client';
import { StdioClientTransport as ModernTransport } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { serve } from '../support/processes.ts';
import { BIN, guardedServer, machine } from './machine.ts';

const INFO = { name: 'test', version: '1' };
const list = (id) => ({ jsonrpc: '2.0', id, method: 'tools/list' });

let server = null;
beforeAll(async () => {
  server = await guardedServer();
});

async function replies(args, messages) {
  const stdin = messages.map((message) => `${typeof message === 'string' ? message : JSON.stringify(message)}\r\n`);
  const { code, stdout } = await machine().run(['stdio', ...args], { stdin: stdin.join('') });
  expect(code).toBe(0);
  return stdout.match(/.+/g).map((line) => JSON.parse(line));
}

test.each([
  ['2025-11-25', () => new Client(INFO), StdioClientTransport],
  [
    '2026-07-28',
    () => new ModernClient(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    ModernTransport,
  ],
])('a %s client works through the entry that connect wrote', async (revision, make, Transport) => {
  const home = machine();
  await home.run(['connect', 'cursor', '--stdio', '--dataset', revision, '--url', server.url, '--token', server.admin]);
  const client = make();
  await client.connect(new Transport({ ...home.json('.cursor/mcp.json').mcpServers.hitherto, env: home.env }));
  onTestFinished(() => client.close());

  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('recall');
  await client.callTool({ name: 'remember', arguments: { text: 'The café menu is in 日本語.' } });
  const { body } = await server.post(
    revision,
    'recall',
    { query: 'menu' },
    { authorization: `Bearer ${server.admin}` },
  );
  expect(body.facts).toMatchObject([{ text: 'The café menu is in 日本語.' }]);
  await expect(client.callTool({ name: 'récall', arguments: {} })).rejects.toThrow(/no tool "récall"/);
});

test('a server that goes down gives errors, and the session goes on when it is back', async () => {
  const first = await serve();
  const client = new Client(INFO);
  const args = [BIN, 'stdio', '--url', first.url, '--project', 'shop'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: machine().env }));
  onTestFinished(() => client.close());
  await first.stop();
  await expect(client.listTools()).rejects.toThrow(/-32603.*No answer from .*hitherto serve/);
  const second = await serve({ args: ['--port', new URL(first.url).port] });
  await client.callTool({ name: 'remember', arguments: { text: 'Prices are in cents.' } });
  expect((await second.post('main', 'recall')).body.facts).toMatchObject([{ project: 'shop' }]);
});

test('damaged lines get errors, and a batch gets a batch', async () => {
  const notification = { jsonrpc: '2.0', method: 'notifications/initialized' };
  const lines = ['{"jsonrpc":', '', '7', notification, [list(1), notification, list('b')]];
  expect(await replies(['--url', server.mcp, '--token', server.admin], lines)).toMatchObject([
    { id: null, error: { code: -32700 } },
    { id: null, error: { code: -32600 } },
    [
      { id: 1, result: {} },
      { id: 'b', result: {} },
    ],
  ]);
});

test("a refusal gets its request's id", async () => {
  expect(await replies(['--url', server.mcp], [list(0)])).toMatchObject([
    { id: 0, error: { message: expect.stringMatching(/token/) } },
  ]);
});

test("a proxy's error page becomes an error, and a cancelled request gets no reply", async () => {
  const proxy = createServer((_, response) => response.writeHead(502).end('<h1>Bad gateway</h1>'));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close());
  const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } };
  expect(
    await replies(['--url', `http://127.0.0.1:${proxy.address().port}`], [list(1), cancel, list(2)]),
  ).toMatchObject([{ id: 2, error: { code: -32603, message: expect.stringContaining('HTTP 502') } }]);
});
