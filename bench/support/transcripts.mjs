// Invented Claude Code transcripts, and `hitherto import` as a child process.
import { closeSync, openSync, writeSync } from 'node:fs';
import { text as textFrom } from 'node:stream/consumers';
import { iso } from './corpus.mjs';
import { BIN, launch } from './server.mjs';
import { check } from './timing.mjs';
import { filled, oneOf, randomFrom } from './words.mjs';

const START = Date.UTC(2025, 0, 1);
const REQUESTS = [
  'Can you look at why the _ _ fails when the _ has no _? The _ log shows the _ twice.',
  'Add a test for the _ _ in src/_/_.ts, and run it.',
  'What happens to a _ if its _ _ arrives before the _?',
];
const REPLIES = [
  'Let me read the _ _ first, then check how the _ calls the _ and whether the _ _ is set.',
  'Done. I changed the _ _ so that it waits for the _, added a test for an empty _, and reran the _ tests.',
];

/** A request, a command and a reply in turn. One request in ten states one of the facts instead. */
export function* ordinarySession(facts, seed = 1) {
  const random = randomFrom(seed);
  for (let turn = 0; ; turn++) {
    const stated = turn % 10 === 9 && facts[(turn - 9) / 10];
    yield { role: 'user', text: stated ? stated.text : filled(oneOf(REQUESTS, random), random) };
    yield { role: 'tool', text: filled('grep -rn _ src/_', random) };
    yield { role: 'assistant', text: filled(oneOf(REPLIES, random), random) };
  }
}

export function firstOf(items, count) {
  return Array.from({ length: count }, () => items.next().value);
}

/** Each command is followed by its `output`, which is most of a real transcript and is not imported. */
export function writeTranscript(path, sessionId, messages, output = 'ok') {
  const file = openSync(path, 'w');
  for (const [index, { role, text }] of messages.entries()) {
    const write = (type, content, uuid) => {
      const record = { type, uuid, sessionId, timestamp: iso(START + index * 1000), message: { role: type, content } };
      writeSync(file, `${JSON.stringify(record)}\n`);
    };
    const id = `${sessionId}-${index}`;
    if (role === 'user') write('user', text, id);
    else if (role === 'assistant') write('assistant', [{ type: 'text', text }], id);
    else {
      write('assistant', [{ type: 'tool_use', id, name: 'Bash', input: { command: text } }], id);
      write('user', [{ type: 'tool_result', tool_use_id: id, content: output }], `${id}-result`);
    }
  }
  closeSync(file);
}

/** `done` checks that all the messages were stored, and gives the time taken and the command's summary. */
export function startImport({ url }, path, messages, program = BIN) {
  const started = performance.now();
  const args = [program, 'import', path, '--project', 'repo1'];
  const { child, exited } = launch(process.execPath, args, { HITHERTO_URL: url }, ['ignore', 'pipe', 'pipe']);
  const done = Promise.all([textFrom(child.stdout), textFrom(child.stderr), exited]).then(([out, err, [status]]) => {
    const summary = (out.trim() || err).replace(/\s+/g, ' ');
    check(status === 0 && summary.replaceAll(',', '').includes(`${messages} new messages`), path, summary);
    return { time: performance.now() - started, summary };
  });
  return { child, done };
}
