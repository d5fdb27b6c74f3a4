import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { run } from './run.mjs';

const TYPES = { js: /javascript/, css: /css/, svg: /svg/ };

/** A first hour with the `hitherto` in `bin`, as a user with an empty home folder and no settings. */
export async function useInstallation(bin, home, nodeFolder = dirname(process.execPath)) {
  const env = { HOME: home, PATH: [bin, nodeFolder, '/usr/bin', '/bin'].join(delimiter) };
  const place = { cwd: home, env };
  const hitherto = (...args) => run('hitherto', args, place);

  assert.match(await hitherto('migrate'), /001-graph\.sql: applied now/);
  const server = spawn('hitherto', ['serve', '--port', '0', '--log-level', 'warn'], {
    ...place,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(server, 'close');
  try {
    const url = await endpointOf(server);
    await useTools(url);
    await loadDashboard(new URL('/', url));
    await hitherto('connect', 'claude-code', '--url', url);
    await runHooks(place);
    await eventually(async () => assert.match(await hitherto('recall', 'deploy'), /Never deploy on Fridays/));
    assert.match(await hitherto('check'), /No problems found/);
  } finally {
    server.kill();
  }
  assert.deepEqual(await closed, [0, null]);
}

async function endpointOf(server) {
  let output = '';
  for await (const text of server.stdout.iterator({ destroyOnReturn: false })) {
    output += text;
    const url = /MCP: (\S+)\n/.exec(output)?.[1];
    if (url) return url;
  }
  throw new Error(`The server did not start: ${output}`);
}

async function useTools(url) {
  const client = new Client({ name: 'install-check', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(url)));
  await client.callTool({ name: 'remember', arguments: { text: 'Always store prices in cents.', kind: 'rule' } });
  const { content } = await client.callTool({ name: 'recall', arguments: { query: 'prices' } });
  assert.match(content[0].text, /in cents/);
  await client.close();
}

async function loadDashboard(url) {
  const page = await (await fetch(url, { headers: { accept: 'text/html' } })).text();
  const assets = [...page.matchAll(/(?:src|href)="([^"]+\.(js|css|svg))"/g)];
  for (const type of ['js', 'css'])
    assert.ok(
      assets.some((asset) => asset[2] === type),
      `no ${type} in: ${page}`,
    );
  for (const [, path, type] of assets) {
    const response = await fetch(new URL(path, url));
    assert.equal(response.status, 200, path);
    assert.match(response.headers.get('content-type'), TYPES[type]);
    assert.notEqual(await response.text(), '');
  }
}

/** Runs the very commands that `connect` wrote, as the agent would. */
async function runHooks({ cwd, env }) {
  const { hooks } = JSON.parse(readFileSync(join(env.HOME, '.claude', 'settings.json'), 'utf8'));
  const transcript = join(cwd, 'session.jsonl');
  const message = { role: 'user', content: 'Never deploy on Fridays.' };
  const timestamp = new Date().toISOString();
  writeFileSync(
    transcript,
    `${JSON.stringify({ type: 'user', uuid: 'u1', sessionId: 's1', cwd, timestamp, message })}\n`,
  );
  const fire = (event) => {
    const payload = { hook_event_name: event, source: 'startup', session_id: 's1', transcript_path: transcript, cwd };
    return run('sh', ['-c', hooks[event][0].hooks[0].command], { cwd, env, stdin: JSON.stringify(payload) });
  };
  // A hook that gets no answer in time says nothing, which a busy machine can bring about.
  await eventually(async () => assert.match(await fire('SessionStart'), /prices in cents/));
  await fire('Stop');
}

async function eventually(check) {
  for (let attempt = 0; attempt < 20; attempt++) {
    try {
      return await check();
    } catch {
      await sleep(500);
    }
  }
  return check();
}
