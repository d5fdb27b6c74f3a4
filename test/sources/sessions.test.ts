import { describe, expect, test } from 'vitest';
import { detectSession } from '../../src/sources/sessions.ts';
import { fixture, jsonLines, readAs, SESSIONS, said } from './helpers.ts';

const CONVERSATION = [
  'user: Store heights in millimetres.',
  'tool: Ran: npm test',
  'tool: Edited src/height.ts',
  'assistant: Done.',
];
const HERE = { cwd: '/srv/tides' };
const detect = (content, name = 'file') => detectSession(Buffer.from(content), name);
const ids = (items) => items.map(({ message }) => message.id);

describe.each(SESSIONS)('%s in %s', (format, name) => {
  const text = fixture(name);

  test.each([
    ['as written', text],
    ['with CRLF and a byte order mark', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['with trailing spaces', text.replaceAll('\n', '  \n').replace('Settings:  ', 'Settings:')],
    ['without trailing spaces', text.replace(/ +$/gm, '')],
  ])('is detected and read %s', async (_how, content) => {
    expect(detect(content)).toBe(format);
    const items = await readAs(format, content, HERE);
    expect(said(items)).toEqual(CONVERSATION);
    expect(items[0].message.at).toMatch(/^2025-05-06T08:00/);
  });

  test('survives a damaged first line', async () => {
    const content = `{"cut":"of\n${text}`;
    expect(detect(content)).toBe(format);
    const damage = name.endsWith('.md') ? [] : ['line 1'];
    expect(said(await readAs(format, content, HERE))).toEqual([...damage, ...CONVERSATION]);
  });

  test('keeps its ids as the file grows', async () => {
    const all = ids(await readAs(format, text));
    expect(new Set(all).size).toBe(CONVERSATION.length);
    const lines = text.split('\n');
    const finished = lines.findLastIndex((line) => line.includes('height.ts')) + 1;
    expect(ids(await readAs(format, lines.slice(0, finished).join('\n')))).toEqual(all.slice(0, 3));
  });
});

describe('detection', () => {
  const long = 'é\n'.repeat(100_000);
  test.each([
    ['claude-code', { parentUuid: null, isSidechain: false, message: { content: long }, type: 'user' }],
    ['codex', { type: 'session_meta', payload: { base_instructions: long } }],
    ['gemini', { sessionId: 's', projectHash: 'p', messages: [{ id: '1', type: 'user', content: long }] }],
    ['cursor', { role: 'user', message: { content: [{ type: 'text', text: long }] } }],
    ['messages', [{ role: 'user', content: long }]],
    ['messages', { messages: [{ role: 'user', content: long }] }],
  ])('sees %s in a first line that is cut', (format, record) => expect(detect(jsonLines(record))).toBe(format));

  test('tells plain messages from the clients that they resemble', () => {
    expect(detect(jsonLines({ type: 'user', text: 'hi', sessionId: 's' }))).toBe('messages');
    expect(detect(fixture('claude-code-session.jsonl'))).toBe('claude-code');
  });

  test.each([
    ['nothing', ''],
    ['a decision record', '# 3. Use SQLite\n\n## Status\n\nAccepted\n\n#### Notes\n\n> Quoted\n'],
    ['an example', '# Format\n\n```json\n{"role":"user","content":"hi"}\n```\n'],
    ['a quoted history', '# Notes\n```\n# aider chat started at 2025-05-06 08:00:00\n```\n'],
    ['a link', '[guide](guide.md)\n'],
    ['a memory graph', jsonLines({ type: 'entity', name: 'a', entityType: 'user', observations: ['b'] })],
    ['settings', '{\n  "name": "tides",\n  "messages": ["hello"]\n}'],
    ['a list of people', '[{"role":"user","name":"ines"}]'],
  ])('leaves %s alone', (_what, content) => expect(detect(content)).toBeUndefined());

  test('leaves out a Cursor subagent', () => {
    expect(detect(fixture('cursor-session.jsonl'), 'chat/subagents/1.jsonl')).toBeUndefined();
  });
});

describe('Codex', () => {
  const text = fixture('codex-session.jsonl');

  test('records the remote and the folder', async () => {
    const [{ message }] = await readAs('codex', text);
    expect(message).toMatchObject({ remote: 'git@example.com:coast/tides.git', cwd: '/srv/tides' });
  });

  test('gives a fork the same UUIDs', async () => {
    const fork = await readAs('codex', text.replace('1a01', '1aff').replaceAll('T08:', 'T09:'));
    expect(ids(fork)).toEqual(ids(await readAs('codex', text)));
    for (const id of ids(fork)) expect(id).toMatch(/^[\da-f]{8}-/);
  });

  test.each([
    [{ source: { subagent: { thread_spawn: {} } } }, CONVERSATION.slice(1)],
    [{ source: { subagent: { thread_spawn: {} } }, subagent_history_start_ordinal: 9 }, ['assistant: Done.']],
    [{ source: { subagent: { other: 'guardian' } } }, []],
  ])('takes only the own work of the subagent %j', async (payload, expected) => {
    const header = jsonLines({ type: 'session_meta', payload: { id: 'child', cwd: '/srv/tides', ...payload } });
    expect(said(await readAs('codex', `${header}\n${text}`))).toEqual(expected);
  });
});

test('Gemini CLI: the older document, and a subagent', async () => {
  const messages = [{ id: '1', type: 'user', content: 'hello' }];
  const document = (kind) => JSON.stringify({ sessionId: 's', projectHash: 'p', kind, messages }, null, 2);
  expect(detect(document())).toBe('gemini');
  expect(await readAs('gemini', document())).toMatchObject([{ line: 5, message: { sessionId: 's', text: 'hello' } }]);
  expect(await readAs('gemini', document('subagent'))).toEqual([]);
});

test('Gemini CLI: a checkpoint that is cut off gives none of its messages', async () => {
  const checkpoint = jsonLines({ $set: { messages: [{ id: '1', type: 'user', content: 'A summary.' }] } });
  expect(said(await readAs('gemini', checkpoint.slice(0, -2)))).toEqual(['line 1']);
});

test('Cursor: without a time, the file dates a message', async () => {
  const content = jsonLines({ role: 'user', message: { content: '<user_query>hello</user_query>' } });
  const [{ message }] = await readAs('cursor', content, { modifiedAt: Date.UTC(2025, 4, 6) });
  expect(message).toMatchObject({ sessionId: 'fallback', at: '2025-05-06T00:00:00.000Z' });
});

test('SpecStory: rules and quoted headings stay inside a prompt', async () => {
  const prompt = 'one\n\n---\n\ntwo\n\n_**Assistant**_\n\nthree';
  const content = `# Tides (2025-05-06 10:00:00)\n\n_**User**_\n\n${prompt}\n\n---\n\n_**Assistant**_\n\nYes.\n`;
  const items = await readAs('specstory', content, { zone: 'Europe/Berlin' });
  expect(said(items)).toEqual([`user: ${prompt}`, 'assistant: Yes.']);
  expect(items[0].message.at).toBe('2025-05-06T08:00:00.000Z');
});

test('aider: each chat is a session, and a reply keeps its headings and quotes', async () => {
  const reply = '#### Plan\n\n> Quoted\n\nGo.';
  const chat = (day) =>
    `# aider chat started at 2025-05-0${day} 08:00:00\n\n#### a  \n####   \n#### b  \n\n${reply}\n\n`;
  const items = await readAs('aider', chat(6) + chat(7));
  expect(said(items)).toEqual(['user: a\n\nb', `assistant: ${reply}`, 'user: a\n\nb', `assistant: ${reply}`]);
  expect(new Set(items.map(({ message }) => message.sessionId)).size).toBe(2);
});

test.each([
  ['user: hello', '<hitherto-memory project="tides">\nWe use feet.\n</hitherto-memory>\nhello'],
  ['user: is <hook_context> a tag?', 'is <hook_context> a tag? <hitherto-memory>We use feet.</hitherto-memory>'],
  ['user: Implement the following plan: rest', 'Implement the following plan: rest'],
  [
    'assistant: Approved plan:\n# Plan',
    'Implement the following plan:\n# Plan\nIf you need specific details from before exiting plan mode',
  ],
])('Claude Code: %s', async (expected, content) => {
  expect(said(await readAs('claude-code', jsonLines({ type: 'user', message: { content } })))).toEqual([expected]);
});

test.each([
  ['claude-code', (gitBranch) => [{ type: 'user', gitBranch, message: { content: 'hello' } }]],
  ['messages', (branch) => [{ role: 'user', text: 'hello', branch }]],
  [
    'codex',
    (branch) => [
      { type: 'session_meta', payload: { git: { branch } } },
      { type: 'event_msg', payload: { type: 'user_message', message: 'hello' } },
    ],
  ],
])('%s: a turn has its branch, unless none was checked out', async (format, recordsOn) => {
  const branchRead = async (name) => (await readAs(format, jsonLines(...recordsOn(name))))[0].message.branch;
  expect(await Promise.all(['fix/tides', 'HEAD', ''].map(branchRead))).toEqual(['fix/tides', undefined, undefined]);
});
