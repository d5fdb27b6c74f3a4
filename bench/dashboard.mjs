// Times what the dashboard asks of a server: node bench/dashboard.mjs [facts] [open questions] [data folder]
// The data is invented. A folder that is given is filled once, and kept.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { callerFor, LOCAL_USER } from '../dist/core/call/caller.js';
import { append } from '../dist/core/write/append.js';
import { compose } from '../dist/core/write/compose.js';
import { Service } from '../dist/service/service.js';
import { openStore } from '../dist/store/open.js';

const [facts = 100_000, questions = 1000] = process.argv.slice(2, 4).map(Number);
const data = process.argv[4] ?? mkdtempSync(join(tmpdir(), 'hitherto-timing-'));
const [BATCH, SESSIONS, RUNS, YEAR] = [500, 300, 11, 365 * 86_400_000];

/** Of every `facts / questions` statements, one disputes the one before it, one replaces it and one is unsure. */
function draftOf(index) {
  const place = index % Math.floor(facts / questions);
  const about = place === 1 || place === 3 ? index - 1 : index;
  const [subject, object] = [`service-${about}`, `engine-${index % 97}`];
  const text = `The cache of ${subject} is ${object}.`;
  return {
    ...{ text, subject, predicate: 'cache', object, exclusive: true, kind: 'decision', basis: 'stated' },
    project: `project-${about % 23}`,
    author: `person-${(place === 1 ? index : about) % 31}`,
    confidence: place === 4 ? 0.6 : 1,
    learnedAt: Date.now() - YEAR + Math.floor((index / facts) * YEAR),
    validity: { rest: text },
  };
}

async function fill(service) {
  for (let first = 0; first < facts; first += BATCH) {
    await service.runtimeIn('main').write((context) => {
      const batch = Array.from({ length: Math.min(BATCH, facts - first) }, (_, index) => draftOf(first + index));
      return append(context, { facts: batch.map((draft) => compose(draft, context)), findings: [] });
    });
  }
  for (let session = 0; session < SESSIONS; session++) {
    const messages = Array.from({ length: 40 }, (_, turn) => ({
      role: turn % 2 ? 'assistant' : 'user',
      text: `What about step ${turn} of task ${session}?`,
    }));
    await service.run('ingest_session', { sessionId: `session-${session}`, messages }, callerFor(LOCAL_USER));
  }
}

const store = await openStore({ data });
if ((await store.datasets()).length === 0) await fill(new Service(store));
await store.close();

const main = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const args = [main, 'serve', '--port', '0', '--data', data, '--models', 'off'];
const server = spawn(process.execPath, args, { env: { HOME: data } });
try {
  const url = /MCP: (\S+)\/mcp/.exec(await once(server.stdout, 'data'))[1];
  const call = async (tool, input) => {
    const request = { method: 'POST', headers: { 'x-hitherto-browsing': '1' }, body: JSON.stringify(input) };
    const reply = await (await fetch(`${url}/api/v1/${tool}`, request)).json();
    if (reply.error) throw new Error(reply.error.message);
    return reply;
  };
  const time = async (name, work) => {
    const times = [];
    for (let run = 0; run < RUNS; run++) {
      const start = performance.now();
      await work();
      times.push(performance.now() - start);
    }
    console.log(
      `${name.padEnd(36)} ${times
        .sort((a, b) => a - b)
        [RUNS >> 1].toFixed(0)
        .padStart(5)} ms`,
    );
  };

  const { total, questions: listed } = await call('inbox', {});
  const [{ id, sides }] = listed;
  const verdict = { id, verdict: 'right', keep: sides[0].id };
  const past = new Date(Date.now() - YEAR / 2).toISOString();
  console.log(`${(await call('dataset_list', {})).datasets[0].facts} facts, ${total} open questions; medians`);
  for (const [name, tool, input] of [
    ['inbox, 50 questions', 'inbox', { limit: 50 }],
    ['one question', 'question', { id }],
    ['preview of a verdict', 'settle', { ...verdict, preview: true }],
    ['automatic wins, 50', 'inbox', { status: 'superseded', limit: 50 }],
    ['unsure facts, a page', 'unsure', { limit: 50 }],
    ['projects', 'projects', {}],
    ['decisions, 100', 'recall', { include: 'facts', limit: 100 }],
    ['decisions, 100, half a year ago', 'recall', { include: 'facts', limit: 100, knownAt: past }],
    ['topic', 'topic', { id: sides[0].id }],
    ['changes, 100', 'changes', { after: past, limit: 100 }],
    ['sessions, 30', 'sessions', { limit: 30 }],
    ['one session', 'session', { sessionId: 'session-0', limit: 100 }],
  ]) {
    await time(name, () => call(tool, input));
  }
  await time('a verdict and its undo', async () =>
    call('unsettle', { receipt: (await call('settle', verdict)).receipt }),
  );
} finally {
  server.kill();
  await once(server, 'close');
  if (!process.argv[4]) rmSync(data, { recursive: true });
}
