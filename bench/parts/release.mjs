// This build against an earlier one, on the same store and by turns. BENCH_RELEASE names that one's built checkout.
import { resolve } from 'node:path';
import { corpusOf, sampleOf } from '../support/corpus.mjs';
import { report } from '../support/report.mjs';
import { BIN, memoryOf, withServer } from '../support/server.mjs';
import { copyOf, embeddedStore } from '../support/stores.mjs';
import { changesTo, recallOf, recalls, warmUp, writeOf, writes } from '../support/tasks.mjs';
import { p50, timed, timedByTurns } from '../support/timing.mjs';

const SIZE = 100_000;
const [RUNS, CALLS, CLIENTS, CALLS_PER_CLIENT] = [5, 150, 50, 10];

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
  return (total * 1000) / (performance.now() - started);
}

async function compare(sides) {
  for (const { server, facts } of sides) await warmUp(server, facts, 300);
  const runs = { 'Recall p50, ms': [], 'Write p50, ms': [], '50 clients, calls a second': [] };
  const [recalling, writing, rates] = Object.values(runs);
  for (let run = 1; run <= RUNS; run++) {
    const byTurns = async (tasks) =>
      (await timedByTurns(sides.map(({ server, facts }) => tasks(server, facts, CALLS, run * 10)))).map(p50);
    recalling.push(await byTurns(recalls));
    writing.push(await byTurns(writes));
    rates.push([await rateOf(sides[0], run * 10 + 1), await rateOf(sides[1], run * 10 + 1)]);
  }
  const spread = (values) =>
    `${p50(values).toFixed(1)} (${Math.min(...values).toFixed(1)} to ${Math.max(...values).toFixed(1)})`;
  for (const [name, pairs] of Object.entries(runs)) {
    report(name, `now ${spread(pairs.map(([now]) => now))}`, `release ${spread(pairs.map(([, then]) => then))}`);
  }
  report('Peak memory, MB', ...sides.map(({ server }) => memoryOf(server.child, 'VmHWM').toFixed(0)));
}

export async function measure() {
  const { BENCH_RELEASE } = process.env;
  if (!BENCH_RELEASE) return report('Not run', 'BENCH_RELEASE must name the built checkout of a release');
  const store = await prepare();
  const withSide = (program, work) =>
    withServer({ HITHERTO_DATA: copyOf(store) }, (server) => work({ server, facts: corpusOf(SIZE) }), program);
  await withSide(BIN, (now) => withSide(resolve(BENCH_RELEASE, 'dist/cli/main.js'), (then) => compare([now, then])));
}
