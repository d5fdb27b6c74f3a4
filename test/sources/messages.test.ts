import { describe, expect, test } from 'vitest';
import { readJsonRecords } from '../../src/sources/json-records.ts';
import { detectSession } from '../../src/sources/sessions.ts';
import { chunked, collect, jsonLines, readAs, said } from './helpers.ts';

const MESSAGES = [
  { role: 'user', text: 'a "}" b' },
  { role: 'assistant', text: 'yes' },
];
const SAID = ['user: a "}" b', 'assistant: yes'];
const read = (content, options = {}) => readAs('messages', content, options);
const pretty = (value) => JSON.stringify(value, null, 2);

test.each([
  [[1, 2], jsonLines(...MESSAGES)],
  [[1, 1], jsonLines(MESSAGES)],
  [[2, 6], pretty(MESSAGES)],
  [[3, 7], pretty({ messages: MESSAGES })],
  [[1, 5], MESSAGES.map(pretty).join('\n')],
])('messages on lines %j', async (lines, content) => {
  expect(detectSession(Buffer.from(content), 'file')).toBe('messages');
  const items = await read(content);
  expect(said(items)).toEqual(SAID);
  expect(items.map(({ line }) => line)).toEqual(lines);
});

test.each([
  [pretty(MESSAGES).slice(0, -12), 'line 6'],
  [pretty({ messages: MESSAGES }).slice(0, -20), 'line 7'],
  [pretty(MESSAGES).replace('"yes"', 'yes'), 'line 6'],
  [jsonLines(MESSAGES[0], { role: 'narrator', text: 'hm' }), 'line 2'],
  [jsonLines(MESSAGES[0], { role: 'user' }), 'line 2'],
])('damage costs only its own message (%#)', async (content, damage) => {
  expect(said(await read(content))).toEqual([SAID[0], damage]);
});

test.each([
  { Role: 'User', Content: 'hi', Message_ID: 7, conversation_id: 'c', user: 'ines' },
  { sender: 'human', parts: [{ text: 'hi' }, { type: 'image' }], uuid: '7', sessionId: 'c', name: 'ines' },
  { author: { role: 'user', name: 'ines' }, content: { parts: ['hi'] }, id: '7', thread_id: 'c' },
])('reads the spelling %j', async (record) => {
  const [{ message }] = await read(jsonLines(record));
  expect(message).toEqual({ sessionId: 'c', id: '7', role: 'user', text: 'hi', author: 'ines' });
});

test('each conversation in a file is a session', async () => {
  const items = await read(jsonLines(...[{}, {}, { id: 'c' }].map((more) => ({ ...more, messages: [MESSAGES[0]] }))));
  expect(items.map(({ message }) => message.sessionId)).toEqual(['fallback', 'fallback#2', 'c']);
});

test('ids are distinct when words or ids repeat', async () => {
  const yes = { role: 'user', text: 'yes' };
  const items = await read(jsonLines(yes, yes, { ...yes, id: 1 }, { ...yes, id: 1 }, { ...yes, id: 1, text: 'no' }));
  expect(said(items)).toEqual(['user: yes', 'user: yes', 'user: yes', 'user: no']);
  expect(new Set(items.map(({ message }) => message.id)).size).toBe(4);
});

test('a document has a size limit, and JSON Lines have none', async () => {
  await expect(collect(readJsonRecords(chunked(pretty(MESSAGES)), 20))).rejects.toThrow(/20 bytes.*JSON Lines/);
  expect(await collect(readJsonRecords(chunked(jsonLines(...MESSAGES)), 20))).toHaveLength(2);
});

describe('times', () => {
  const readAt = async (at, zone = 'America/New_York') => (await read(jsonLines({ ...MESSAGES[0], at }), { zone }))[0];

  test.each([
    '2025-03-14T13:30:00Z',
    '2025-03-14 19:00:00.000000+05:30',
    '2025-03-14 09:30',
    '14/03/2025 09:30',
    '3/14/2025, 9:30:00 AM',
    'Fri, 14 Mar 2025 13:30:00 GMT',
    1741959000,
    '1741959000.0',
    1741959000000,
  ])('reads %s', async (at) => expect((await readAt(at)).message.at).toBe('2025-03-14T13:30:00.000Z'));

  test.each([
    ['03/04/2025', /"03\/04\/2025" may have the day or the month first; write it as ISO 8601/],
    ['2025-02-30', /not a date/],
    ['2025-03-14 09:30 CST', /not a date/],
    [45730, /not a date/],
  ])('reports %s', async (at, problem) => expect((await readAt(at)).problem).toMatch(problem));

  test('refuses an unknown zone', () => expect(readAt('2025-03-14', 'Mars')).rejects.toThrow(/not a time zone/));
});
