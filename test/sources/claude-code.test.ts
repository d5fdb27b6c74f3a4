import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { extractFacts } from '../../src/analysis/extract/rules/extract.ts';
import { HithertoError } from '../../src/shared/errors.ts';
import { readClaudeCode } from '../../src/sources/claude-code.ts';
import { chunked, collect } from './helpers.ts';

const FIXTURE = readFileSync(new URL('../fixtures/claude-code-session.jsonl', import.meta.url));
const UUID = '0b0e7c1a-52d4-4c0e-9a57-3f1d2e6b8a90';

const record = (type, more) => ({
  type,
  uuid: UUID,
  sessionId: 's',
  timestamp: '2025-03-01T10:00:00+01:00',
  cwd: '/app',
  ...more,
});
const user = (content, more = {}) => record('user', { message: { role: 'user', content }, ...more });
const assistant = (content, more = {}) => record('assistant', { message: { role: 'assistant', content }, ...more });
const queued = (more) => record('attachment', { attachment: { type: 'queued_command', prompt: 'hello', ...more } });
const text = (words) => ({ type: 'text', text: words });
const toolUse = (name, input = {}) => ({ type: 'tool_use', id: 't1', name, input });

const readBytes = (content) => collect(readClaudeCode(chunked(content), 'fallback'));
const read = (...lines) =>
  readBytes(lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n'));
const spoken = (items) => items.map(({ message }) => `${message.role}: ${message.text}`);

test('a prompt carries its session, id, time and folder', async () => {
  const message = {
    sessionId: 's',
    id: UUID,
    role: 'user',
    text: 'hello',
    at: '2025-03-01T09:00:00.000Z',
    cwd: '/app',
  };
  expect(await read('', user('hello'))).toEqual([{ type: 'message', line: 2, message }]);
});

test('a bare record falls back on the given session', async () => {
  const [{ message }] = await read({ type: 'user', message: { content: 'hello' } });
  expect(message).toStrictEqual({ sessionId: 'fallback', id: expect.any(String), role: 'user', text: 'hello' });
});

describe('takes', () => {
  test.each([
    ['user: hello', user([{ type: 'image' }, text('hello')], { origin: { kind: 'human' } })],
    ['user: hello', user([text('<ide_opened_file>a.ts</ide_opened_file>'), text('hello')])],
    ['user: hello', user('<system-reminder>\nbe brief\n</system-reminder>hello')],
    ['user: hello', user('hello\n<system-reminder>cut sho')],
    ['user: what is a <system-reminder> for?', user('what is a <system-reminder> for?')],
    ['user: /etc/hosts is empty', user('/etc/hosts is empty')],
    ['user: hello', queued({ origin: { kind: 'human' } })],
    ['user: hello', queued({ commandMode: 'prompt' })],
    ['assistant: Done.', assistant([{ type: 'thinking', thinking: 'hm' }, text('Done.')])],
    ['tool: Edited src/a.ts', assistant([toolUse('Edit', { file_path: '/app/src/a.ts', new_string: 'x' })])],
    ['tool: Read /apple/a.ts', assistant([toolUse('Read', { file_path: '/apple/a.ts' })])],
    ['tool: Ran: npm test', assistant([toolUse('Bash', { command: 'npm test' })])],
    ['tool: Ran: cat <<END …', assistant([toolUse('Bash', { command: 'cat <<END\nbody\nEND' })])],
    ['tool: Ran: login …', assistant([toolUse('Bash', { command: `login ${'k'.repeat(400)}` })])],
    ['tool: Used mcp__git__list_changes', assistant([toolUse('mcp__git__list_changes')])],
    ['tool: Used Bash', assistant([toolUse('Bash', null)])],
  ])('%s', async (expected, line) => expect(spoken(await read(line))).toEqual([expected]));
});

describe('skips', () => {
  test.each([
    ['a tool result', user([{ type: 'tool_result', tool_use_id: 't1', content: 'ok' }])],
    ['a sidechain', assistant([text('hello')], { isSidechain: true })],
    ['meta text', user('hello', { isMeta: true })],
    ['a compaction summary', user('hello', { isCompactSummary: true })],
    ['a notification', user('hello', { origin: { kind: 'task-notification' } })],
    ['the note of a background command', user('{"task_id":"b1","description":"Build","task_type":"local_bash"}')],
    ['a queued notification', queued({ commandMode: 'task-notification' })],
    ['a slash command', user('<command-name>/clear</command-name>')],
    ['a shell command', user('<bash-input>ls</bash-input>')],
    ['an interruption', user([text('[Request interrupted by user for tool use]')])],
    ['a blocked prompt', user('Operation stopped by hook: no')],
    ['an API error', assistant([text('API Error')], { isApiErrorMessage: true })],
    ['a synthetic reply', record('assistant', { message: { model: '<synthetic>', content: [text('None.')] } })],
    ['our own tool', assistant([toolUse('mcp__memory__recall')])],
    ['our own tool in a plugin', assistant([toolUse('mcp__plugin_hitherto_memory__ingest_session')])],
    ['injected context', record('attachment', { attachment: { type: 'hook_additional_context', content: ['x'] } })],
    ['a copy of a request', record('api-request-blob', { message: { role: 'user', content: 'hello' } })],
    ['bookkeeping', { type: 'file-history-snapshot', messageId: 'm' }],
    ['an unknown kind', { type: 'not-invented-yet', sessionId: 's' }],
    ['an empty file', ''],
  ])('%s', async (_name, line) => expect(await read(line)).toEqual([]));
});

test('messages of one record have distinct UUIDs that a fork shares', async () => {
  const blocks = [text('Looking.'), toolUse('Read'), toolUse('Read')];
  const idsIn = async (sessionId) => (await read(assistant(blocks, { sessionId }))).map(({ message }) => message.id);
  const ids = await idsIn('original');
  expect(new Set(ids).size).toBe(3);
  for (const id of ids) expect(id).toMatch(/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/);
  expect(await idsIn('fork')).toEqual(ids);
});

describe('reports a damaged line and keeps the rest', () => {
  test.each([
    [/cut off/, '{"type":"user","mess'],
    [/not valid JSON/, 'ssage":"hello"}'],
    [/not a record/, '[1]'],
    [/no type/, {}],
    [/no readable content/, record('user')],
    [/no readable content/, assistant([{ type: 'text', text: 7 }])],
    [/timestamp/, user('hello', { timestamp: 'noon' })],
    [/timestamp/, user('hello', { timestamp: '2025-02-30T10:00:00Z' })],
  ])('%s', async (problem, line) => {
    expect(await read(line, user('hello'), line)).toMatchObject([
      { type: 'damaged', line: 1, problem: expect.stringMatching(problem) },
      { type: 'message', line: 2 },
      { type: 'damaged', line: 3 },
    ]);
  });

  test('even when it is the only line', async () => {
    expect(await read('{"parentUuid":null,"isSi')).toMatchObject([{ type: 'damaged', line: 1 }]);
  });
});

describe('refuses', () => {
  test.each([
    [/binary/, gzipSync(FIXTURE)],
    [/Markdown/, '# Notes\n\nWe use Jest.\n'],
    [/pretty-printed/, JSON.stringify(user([text('hello')]), null, 2)],
    [/one array/, JSON.stringify([user('hello')])],
    [/Codex/, '{"timestamp":"2025-03-01T10:00:00Z","type":"session_meta","payload":{}}'],
    [/another kind/, '{"role":"user","content":"hello"}'],
  ])('%s', async (cause, content) => {
    await expect(readBytes(content)).rejects.toMatchObject({ code: 'invalid', message: expect.stringMatching(cause) });
  });

  test('without reading to the end', async () => {
    async function* endless() {
      while (true) yield Buffer.from('plain text\n');
    }
    await expect(readClaudeCode(endless(), 's').next()).rejects.toThrow(/\.claude\/projects/);
  });
});

test('a whole session gives its decisions, with their dates', async () => {
  const messages = (await readBytes(FIXTURE)).map((item) => item.message);
  const facts = messages.flatMap((message, i) =>
    extractFacts(message, messages[i - 1]).map((fact) => `${message.at.slice(0, 10)} ${fact.text}`),
  );
  expect(facts).toEqual([
    '2025-01-14 We decided to store tide heights in millimetres.',
    '2025-01-14 We use Jest for unit tests.',
    '2025-01-14 Never call the buoy API from tests.',
    '2025-02-03 We decided to use Redis for the forecast cache.',
    '2025-04-10 We switched from Jest to Vitest for unit tests.',
  ]);
});

describe('fuzzing gives items or a refusal, never a crash', () => {
  async function survives(content) {
    const items = await readBytes(content).catch((error) => {
      expect(error).toBeInstanceOf(HithertoError);
      return [];
    });
    for (const item of items) expect(item.type === 'message' ? item.message.text : item.problem).toMatch(/\S/);
  }

  test('overwritten and truncated bytes', async () => {
    const position = fc.nat(FIXTURE.length - 1);
    const property = fc.asyncProperty(fc.array(fc.tuple(position, fc.nat(255))), position, (edits, end) => {
      const bytes = Buffer.from(FIXTURE);
      for (const [at, value] of edits) bytes[at] = value;
      return survives(bytes.subarray(0, end));
    });
    await fc.assert(property, { seed: 11, numRuns: 300 });
  });

  test('any value in any field', async () => {
    const property = fc.asyncProperty(fc.jsonValue(), (value) => {
      const lines = [
        ...['type', 'uuid', 'timestamp', 'cwd', 'origin', 'message'].map((key) => user('hello', { [key]: value })),
        user(value),
        queued({ commandMode: 'prompt', prompt: value }),
        assistant([value]),
        assistant([toolUse(value)]),
        assistant([toolUse('Bash', { command: value })]),
      ];
      return survives(lines.map((line) => JSON.stringify(line)).join('\n'));
    });
    await fc.assert(property, { seed: 12, numRuns: 300 });
  });
});
