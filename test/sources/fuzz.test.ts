import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HithertoError } from '../../src/shared/errors.ts';
import { detectSession } from '../../src/sources/sessions.ts';
import { fixture, readAs, SESSIONS } from './helpers.ts';

const FILES = [...SESSIONS, ['claude-code', 'claude-code-session.jsonl']];
const FORMATS = [...new Set(FILES.map(([format]) => format))];

async function survives(format, content) {
  expect([...FORMATS, undefined]).toContain(detectSession(Buffer.from(content), 'file'));
  const items = await readAs(format, content).catch((error) => {
    expect(error).toBeInstanceOf(HithertoError);
    return [];
  });
  const isSound = ({ line, problem, message }) =>
    line > 0 && (problem ?? (message.text.trim() && typeof message.id === 'string' && message.sessionId));
  expect(items.filter((item) => !isSound(item))).toEqual([]);
}

test.each(FILES)('%s survives overwritten, repeated and missing bytes in %s', async (format, name) => {
  const original = Buffer.from(fixture(name));
  const position = fc.nat(original.length - 1);
  const edits = fc.array(fc.tuple(position, fc.nat(255)));
  const property = fc.asyncProperty(edits, position, position, (changes, end, resume) => {
    const bytes = Buffer.from(original);
    for (const [at, value] of changes) bytes[at] = value;
    return survives(format, Buffer.concat([bytes.subarray(0, end), bytes.subarray(resume)]));
  });
  await fc.assert(property, { seed: 21, numRuns: 150 });
});

test.each(FILES.filter(([, name]) => name.endsWith('.jsonl')))('%s survives any value in %s', async (format, name) => {
  const lines = fixture(name).trim().split('\n');
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 }));
  const property = fc.asyncProperty(value, fc.nat(20), (replacement, place) => {
    const changed = lines.map((line) => {
      let seen = 0;
      return JSON.stringify(JSON.parse(line, (_key, old) => (seen++ === place ? replacement : old)));
    });
    return survives(format, changed.join('\n'));
  });
  await fc.assert(property, { seed: 22, numRuns: 150 });
});

test.each(['{', '[', '{"messages":[', '"\\', ' ', '\n', '<ide_a>', '`', '1', '<think>\n'])(
  'no reader hangs on a long run of %j',
  async (piece) => {
    const run = piece.repeat(100_000 / piece.length);
    for (const format of FORMATS) await survives(format, run);
    await survives('specstory', `_**Agent**_\n${run}x`);
    await survives('messages', JSON.stringify({ role: 'user', text: `${run}x` }));
  },
);
