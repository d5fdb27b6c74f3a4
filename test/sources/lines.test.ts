import { describe, expect, test } from 'vitest';
import { readLines } from '../../src/sources/lines.ts';
import { chunked, collect } from './helpers.ts';

const TEXT = 'añ😀\r\n\n  \rb\u2028c\r\nlast';
const utf16 = () => Buffer.from(`\uFEFF${TEXT}`, 'utf16le');

describe.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a byte order mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16 LE', utf16()],
  ['UTF-16 BE', utf16().swap16()],
])('%s', (_name, bytes) => {
  test.each([1, 2, 3, 1000])('in chunks of %i', async (size) => {
    expect(await collect(readLines(chunked(bytes, size)))).toEqual([
      { type: 'text', line: 1, text: 'añ😀' },
      { type: 'text', line: 4, text: 'b\u2028c' },
      { type: 'text', line: 5, text: 'last' },
    ]);
  });
});

test.each([
  ['', []],
  ['\n\r\n', []],
  ['x', ['x']],
  ['x\n', ['x']],
])('%j', async (content, texts) => {
  expect((await collect(readLines(chunked(content)))).map((line) => line.text)).toEqual(texts);
});

test('a line over the limit is reported and the next is read', async () => {
  expect(await collect(readLines(chunked('1234\nééé\nok', 3), 4))).toEqual([
    { type: 'text', line: 1, text: '1234' },
    { type: 'damaged', line: 2, problem: 'the line is longer than the limit of 4 bytes' },
    { type: 'text', line: 3, text: 'ok' },
  ]);
});
