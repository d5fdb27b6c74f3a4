// This build against an earlier one, on the same store and by turns. BENCH_RELEASE names that one's built checkout.
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { corpusOf, sampleOf } from '../support/corpus.mjs';
import { scratchFolder } from '../support/folders.mjs';
import { repeated, report, reportAtLeast, reportAtMost } from '../support/report.mjs';
import { BIN, memoryOf, withServer } from '../support/server.mjs';
import { copyOf, embeddedStore } from '../support/stores.mjs';
import { changesTo, recallOf, recalls, warmUp, writeOf, writes } from '../support/tasks.mjs';
import { p50, timed, timedByTurns } from '../support/timing.mjs';
import { firstOf, ordinarySession, startImport, writeTranscript } from '../support/transcripts.mjs';

const SIZE = 100_000;
const [CALLS, CLIENTS, MESSAGES] = [150, 50, 30_000];
/** Long enough that the work which a server puts off, such as recording use, falls within the run. */
const CALLS_PER_CLIENT = 100;
/** Lets that work end before the other server is timed. */
const REST_MS = 6000;

export const prepare = () => embeddedStore(SIZE);

/** Calls a second, with a fifth of them writes. */
async function rateOf({ server, facts }, seed) {
  const total = CLIENTS * CALLS_PER_CLIENT;
  const changes = changesTo(facts, total / 5, seed);
  const asked = sampleOf(facts, total, ({ next }) => !next, seed + 1);
  const task = (_, index) => (index % 5 ? recallOf(server, asked.pop()) : writeOf(server, changes.pop()));
  const clients = Array.from({ length: CLIENTS }, () => Array.from({ length: CALLS_PER_CLIENT }, task));
  const started = performance.now();
  await Promise.all(clients.map(timed));
  const rate = (total * 1000) / (performance.now() - started);
  await sleep(REST_MS);
  return rate;
}

async function compare(sides) {
  for (const { server, facts } of sides) await warmUp(server, facts, 300);
  for (const [name, tasksOf] of Object.entries({ Recall: recalls, Write: writes })) {
    const listsFor = (run) => sides.map(({ server, facts }) => tasksOf(server, facts, CALLS, run));
    const pairs = await repeated(async (run) => (await timedByTurns(listsFor(run))).map(p50));
    reportAtMost(`${name} p50, against the release`, pairs, 1);
  }
  const rates = await repeated(async (run) => [await rateOf(sides[0], run * 10), await rateOf(sides[1], run * 10)]);
  reportAtLeast('50 clients, a fifth of the calls writes, against the release', rates, 'calls a second', 3);
  const peaks = sides.map(({ server }) => memoryOf(server.child, 'VmHWM').toFixed(0));
  report('Peak memory after that', `${peaks[0]} MB against ${peaks[1]} MB`);
}

async function compareImports(programs) {
  const path = join(scratchFolder(), 'session.jsonl');
  writeTranscript(path, 'imported', firstOf(ordinarySession(corpusOf(5000, 7)), MESSAGES));
  const timeOf = (program) => {
    const importAll = async (server) => (await startImport(server, path, MESSAGES, program).done).time;
    return withServer({ HITHERTO_DATA: scratchFolder() }, importAll, program);
  };
  const pairs = await repeated(async () => [await timeOf(programs[0]), await timeOf(programs[1])]);
  reportAtMost('Import of 30,000 messages, against the release', pairs, 1);
}

export async function measure() {
  const { BENCH_RELEASE } = process.env;
  if (!BENCH_RELEASE) return report('Not run', 'BENCH_RELEASE must name the built checkout of a release');
  const [store, release] = [await prepare(), resolve(BENCH_RELEASE, 'dist/cli/main.js')];
  const withSide = (program, work) =>
    withServer({ HITHERTO_DATA: copyOf(store) }, (server) => work({ server, facts: corpusOf(SIZE) }), program);
  await withSide(BIN, (now) => withSide(release, (then) => compare([now, then])));
  await compareImports([BIN, release]);
}
