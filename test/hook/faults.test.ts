import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { deliver } from '../../src/hook/deliver.ts';
import { takeTurns } from '../../src/hook/lock.ts';
import { post } from '../../src/hook/rest.ts';
import { lateHooks, SPOOL_LIMITS, Spool, spoolStatus } from '../../src/hook/spool.ts';
import { cli, serve } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { agent, eventually, PROJECT } from './agent.ts';

const ASK = { prompt: 'which cache do we use?' };

async function listening(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return { close, port: server.address().port, url: `http://127.0.0.1:${server.address().port}/mcp` };
}

const ingest = (messages, project = PROJECT) => ({
  operation: 'ingest_session',
  input: { sessionId: 's1', project, messages },
});

test('captures wait on disk, masked and private, and arrive once the server is back', async () => {
  const { url, port, close } = await listening((request) => request.destroy());
  const session = agent(url, { env: { HITHERTO_TOKEN: 'my-own-token' } });
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  session.write('user', `We decided to store all prices in cents. The key is ${secret}`);
  await session.fire('Stop');
  await eventually(() =>
    expect(spoolStatus(session.home)).toMatchObject({ entries: 1, lastError: expect.stringContaining('No answer') }),
  );
  const [{ file }] = new Spool(session.home, url).entries();
  expect(readFileSync(file, 'utf8')).toContain('cents');
  expect(readFileSync(file, 'utf8')).not.toMatch(new RegExp(`${secret}|my-own-token`));
  expect(statSync(file).mode & 0o077).toBe(0);

  close();
  const server = await serve({ args: ['--port', String(port)] });
  await agent(url, { home: session.home }).fire('SessionStart', { source: 'startup' });
  await eventually(() => expect(spoolStatus(session.home)).toEqual({ entries: 0, bytes: 0 }));
  expect((await server.post('main', 'recall')).body.facts[0].text).toContain('cents');
});

test('one bad message, a fast clock or a forbidden project does not hold up the rest', async () => {
  const [home, admin] = [scratch(), 'a-long-enough-admin-token'];
  const server = await serve({ env: { HITHERTO_ADMIN_TOKEN: admin } });
  const call = async (tool, input) =>
    (await server.post('main', tool, input, { authorization: `Bearer ${admin}` })).body;
  const { secret: token } = await call('token_create', { user: 'ana', role: 'writer', project: [PROJECT] });
  const url = `${server.url}/mcp`;
  const spool = new Spool(home, url);
  spool.add(ingest([{ role: 'user', text: 'elsewhere' }], 'other'));
  spool.add(
    ingest([
      { role: 'user', text: 'bad', id: 'x'.repeat(300) },
      { role: 'user', text: 'early', at: '2099-01-01T00:00:00Z' },
    ]),
  );

  await deliver(spool, { home, url, token: 'revoked' });
  expect(spoolStatus(home)).toMatchObject({ entries: 2, lastError: expect.stringContaining('not valid') });
  await deliver(spool, { home, url, token });
  expect(spoolStatus(home).entries).toBe(1);
  expect((await call('recall', { include: 'messages' })).messages).toMatchObject([{ text: 'early', author: 'ana' }]);
});

test.each([
  ['is silent', () => {}],
  ['stops halfway', (_, response) => response.write('{"context": "')],
  ['is somebody else', (_, response) => response.end('<html>')],
  ['says too much', (_, response) => response.end(JSON.stringify({ context: 'x'.repeat(20_000), ids: [] }))],
])('a hook prints nothing and exits 0 if the server %s', async (_, handler) => {
  expect(await agent((await listening(handler)).url).fire('UserPromptSubmit', ASK)).toBeUndefined();
});

test.each([
  [['--client', 'claude-code'], '{"session', /no JSON object/],
  [['--client', 'emacs'], '{}', /--client is missing or unknown/],
])('hook %j with %s says what is wrong and exits 0', async (args, stdin, problem) => {
  expect(await cli(['hook', ...args], { stdin })).toEqual({
    code: 0,
    stdout: '',
    stderr: expect.stringMatching(problem),
  });
});

test('a full spool takes no more, and says so', () => {
  const home = scratch();
  const spool = new Spool(home, 'http://example.com/mcp');
  const half = ingest([{ role: 'user', text: 'x'.repeat(SPOOL_LIMITS.bytes / 2) }]);
  expect([spool.add(half), spool.add(half)]).toEqual([true, false]);
  expect(spoolStatus(home)).toMatchObject({ entries: 1, lastError: expect.stringContaining('full') });
});

test("a busy worker does a later one's turn, and a dead one's lock is taken over", async () => {
  const [folder, turns] = [scratch(), []];
  writeFileSync(join(folder, 'lock'), String(2 ** 30));
  await takeTurns(folder, async () => {
    if (turns.push('first') === 1) await takeTurns(folder, async () => turns.push('second'));
  });
  expect(turns).toEqual(['first', 'first']);
});

test('hooks that start late, all at once, have their actions on disk when they exit, and are counted', async () => {
  const slow = join(scratch(), 'slow.cjs');
  writeFileSync(
    slow,
    "if (process.argv.includes('hook')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000);",
  );
  const { url } = await listening((request) => request.destroy());
  const session = agent(url, { env: { NODE_OPTIONS: `--require ${slow}` } });
  const run = (_, n) => session.fire('PostToolUse', { tool_name: 'Bash', tool_input: { command: `make part${n}` } });
  await Promise.all(Array.from({ length: 5 }, run));
  expect([spoolStatus(session.home).entries, lateHooks(session.home).slow]).toEqual([5, 5]);
});

test('a prompt is sent masked and with its branch, and an answer that never comes shows in doctor', async () => {
  const bodies = [];
  const { url, close } = await listening(async (request) => bodies.push(await json(request)));
  const session = agent(url);
  await session.fire('UserPromptSubmit', { prompt: `log in with ghp_${'a1B2'.repeat(9)}` });
  await eventually(() => expect(bodies).toMatchObject([{ prompt: expect.stringMatching(/^log in/), branch: 'main' }]));
  expect(bodies[0].prompt).not.toContain('a1B2');
  close();
  const { stdout } = await cli(['doctor'], { env: { HITHERTO_HOME: session.home, HITHERTO_URL: url } });
  expect(stdout).toContain('1 got no context in time');
});

test('an older server is asked again without the arguments that it does not know', async () => {
  const { url } = await listening(async (request, response) => {
    const input = await json(request);
    const error = { code: 'invalid', message: 'Unknown argument "branch". Use: sessionId, messages, project.' };
    response.writeHead('branch' in input ? 400 : 200).end(JSON.stringify('branch' in input ? { error } : input));
  });
  const input = { sessionId: 's1', branch: 'main' };
  expect(await post({ url }, 'ingest_session', input, 20_000)).toEqual({ data: { sessionId: 's1' } });
});
