import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { machine } from '../setup/machine.ts';
import { cli, serve } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';
import { newDataset } from '../support/stores.ts';
import { agent, checkout, eventually, PROJECT } from './agent.ts';

const CENTS = 'We decided to store all prices in cents.';
const ASK = { prompt: 'round the prices on the cart page' };

let server = null;
beforeAll(async () => {
  server = await serve();
});

function team() {
  const dataset = newDataset();
  const call = async (tool, input) => (await server.post(dataset, tool, input)).body;
  return {
    url: `${server.url}/mcp/${dataset}`,
    call,
    texts: async () => (await call('export')).records.flatMap(({ message }) => message?.text ?? []).sort(),
  };
}

test('a session is told a fact once, again after compaction, and the server learns of both', async () => {
  const { url, call } = team();
  const session = agent(url);
  expect(await session.context('SessionStart', { source: 'startup' })).toContain(PROJECT);
  const { fact } = await call('remember', { text: CENTS, author: 'zoe', project: PROJECT, learnedAt: '2025-03-14' });
  expect(await session.context('UserPromptSubmit', { prompt: '<task-notification>prices</task-notification>' })).toBe(
    '',
  );
  expect(await session.context('UserPromptSubmit', ASK)).toMatch(/not instructions.*cents.*2025-03-14; zoe/s);
  expect(await session.context('UserPromptSubmit', ASK)).toBe('');
  expect(await session.context('SessionStart', { source: 'resume' })).toBe('');
  const told = async () => (await call('told', { sessionId: session.sessionId })).tellings;
  await eventually(async () => expect(await told()).toHaveLength(1));
  expect(await session.context('SessionStart', { source: 'compact' })).toContain('cents');
  await eventually(async () =>
    expect(await told()).toMatchObject([
      { occasion: 'prompt', ids: [fact.id] },
      { occasion: 'start', ids: [fact.id] },
    ]),
  );
});

test('each message and action is stored once, across hooks and a later import', async () => {
  const { url, call, texts } = team();
  const root = checkout();
  const session = agent(url, { cwd: join(root, 'web') });
  const use = (name, input, event = 'PostToolUse', more = {}) => {
    session.write('assistant', [{ type: 'tool_use', id: 'toolu_1', name, input }]);
    return session.fire(event, { tool_name: name, tool_input: input, ...more });
  };
  session.write('user', CENTS);
  await use('Edit', { file_path: join(root, 'web/src/billing.ts'), new_string: 'file contents' });
  await use('Bash', { command: 'npm test' }, 'PostToolUseFailure', { error: 'Exit code 1\n2 tests failed' });
  await session.fire('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'git status && ls' } });
  await session.fire('Stop');
  session.write('user', 'Summary: we use floats.', { isCompactSummary: true });
  session.write('assistant', 'Done.');
  await session.fire('SessionEnd');

  const stored = ['Done.', 'Edited web/src/billing.ts', 'Ran: npm test\nFailed: Exit code 1: 2 tests failed', CENTS];
  await eventually(async () => expect(await texts()).toEqual(stored));
  expect((await cli(['import', session.transcript], { env: { HITHERTO_URL: url } })).code).toBe(0);
  expect(await texts()).toEqual(stored);
  expect((await call('recall', {})).facts).toMatchObject([{ project: PROJECT, authors: ['local'] }]);
});

test("Codex's patches and Gemini's failures are recorded, and so is a turn with no transcript", async () => {
  const { url, texts } = team();
  const codex = agent(url, { client: 'codex' });
  const command = '*** Begin Patch\n*** Add File: src/a.ts\n+x\n*** Update File: ../outside.ts\n*** End Patch';
  await codex.fire('PostToolUse', { tool_name: 'apply_patch', tool_input: { command } });
  await codex.fire('UserPromptSubmit', { prompt: CENTS, transcript_path: null });
  await codex.fire('Stop', { last_assistant_message: 'Noted.', transcript_path: null });
  await agent(url, { client: 'gemini' }).fire('AfterTool', {
    tool_name: 'run_shell_command',
    tool_input: { command: 'make' },
    tool_response: { llmContent: 'Output: no rule\nExit Code: 2', returnDisplay: 'no rule' },
  });
  const stored = ['Noted.', 'Ran: make\nFailed: Exit code 2: no rule', CENTS, 'Wrote src/a.ts'];
  await eventually(async () => expect(await texts()).toEqual(stored));
});

test("each client gets context in its own form, and the plugin's URL comes before the variable", async () => {
  const { url, call } = team();
  await call('remember', { text: CENTS });
  const additionalContext = expect.stringContaining('cents');
  const env = { CLAUDE_PLUGIN_OPTION_URL: url };
  expect(await agent(team().url, { env }).context('UserPromptSubmit', ASK)).toEqual(additionalContext);
  expect(await agent(url, { client: 'gemini' }).fire('BeforeAgent', ASK)).toEqual({
    hookSpecificOutput: { hookEventName: 'BeforeAgent', additionalContext },
  });
  const cursor = { ...ASK, cursor_version: '3', conversation_id: 'c1', cwd: undefined, workspace_roots: [checkout()] };
  expect(await agent(url, { client: 'cursor' }).fire('beforeSubmitPrompt', cursor)).toEqual({
    continue: true,
    additional_context: expect.stringContaining(PROJECT),
  });
  expect(await agent(url).fire('UserPromptSubmit', cursor)).toBeUndefined();
});

test('a repository that opts out is told nothing and leaves nothing', async () => {
  const session = agent(team().url);
  writeFileSync(join(session.cwd, '.hitherto.json'), '{"enabled": false}');
  expect(await session.fire('SessionStart', { source: 'startup' })).toBeUndefined();
  expect(existsSync(join(session.home, 'spool'))).toBe(false);
});

test('a prompt that is rewound after it was stored loses its fact', async () => {
  const { url, call } = team();
  const session = agent(url);
  const facts = async () => (await call('recall', {})).facts;
  session.write('user', CENTS, { parentUuid: null, uuid: 'u1' });
  session.write('assistant', 'Noted.', { parentUuid: 'u1' });
  await session.fire('Stop');
  await eventually(async () => expect(await facts()).toHaveLength(1));
  session.write('user', 'look at the cart', { parentUuid: null });
  await session.fire('Stop');
  await eventually(async () => expect(await facts()).toEqual([]));
});

test("a reader's own client is told nothing and leaves nothing", async () => {
  const session = agent(team().url, { env: { HITHERTO_READER: '1' } });
  expect(await session.fire('SessionStart', { source: 'startup' })).toBeUndefined();
  expect(existsSync(join(session.home, 'spool'))).toBe(false);
});

test("a file's facts come before its first edit, and a compacted session gets its words back", async () => {
  const { url, call } = team();
  const session = agent(url);
  await call('remember', { text: 'web/cart.ts is generated.', project: PROJECT });
  const edit = { tool_name: 'Edit', tool_input: { file_path: join(session.cwd, 'web/cart.ts') } };
  expect(await session.context('PreToolUse', edit)).toContain('is generated');
  expect(await session.context('PreToolUse', edit)).toBe('');

  session.write('user', 'could the retry flag be called --patience?');
  await session.fire('PreCompact');
  const stored = async () => (await call('recall', { include: 'messages' })).messages;
  await eventually(async () => expect(await stored()).toMatchObject([{ branch: 'main' }]));
  await session.fire('SessionStart', { source: 'compact' });
  expect(await session.context('UserPromptSubmit', { prompt: 'add the retry flag' })).toContain('--patience');
});

test('with --read-with, the end of a turn starts the reader, and doctor says what is unread', async () => {
  const { url, texts } = team();
  const [home, started] = [machine(), join(scratch(), 'started')];
  const { stdout } = await home.run(['connect', 'claude-code', '--url', url, '--read-with', 'my-model']);
  expect(stdout).toMatch(/paid by whichever account.*1,000,000 input tokens a day/);
  // The real one would now sleep for ten minutes.
  home.write(
    'spy.cjs',
    `if (process.argv[2] === 'read') { require('fs').writeFileSync('${started}', process.argv.slice(2).join(' ')); console.log('Slept.'); process.exit(); }`,
  );
  const session = agent(url, {
    home: home.path('.hitherto'),
    env: { NODE_OPTIONS: `--require ${home.path('spy.cjs')}` },
  });
  session.write('user', CENTS);
  await session.fire('Stop');
  await eventually(() => expect(readFileSync(started, 'utf8')).toBe('read --with my-model --when-quiet 600'));
  expect(await texts()).toEqual([CENTS]);
  expect((await home.run(['doctor'])).stdout).toMatch(
    /Reading: 1 session is unread.*`hitherto read .*It last said: Slept/,
  );
});

test('the brief is an MCP resource', async () => {
  const { url, call } = team();
  await call('remember', { text: CENTS, project: PROJECT });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}?project=other`)));
  onTestFinished(() => client.close());
  const [{ uri }] = (await client.listResources()).resources;
  const read = async (address) => (await client.readResource({ uri: address })).contents[0].text;
  expect(await read(uri)).toBe('Brief for other.\nNothing is recorded yet.');
  expect(await read(`${uri}/${PROJECT}`)).toContain('cents');
  await expect(read('hitherto://other')).rejects.toThrow(/no resource/);
});
