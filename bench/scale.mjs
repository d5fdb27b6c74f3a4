// Times calls on a large dataset of invented facts, in-process. Run `npm run build` first.
// Usage: node bench/scale.mjs [FACTS]. With HITHERTO_STORE and its login set, it runs on Neo4j.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openMemory } from '../dist/index.js';
import { median } from './median.mjs';

const size = Number(process.argv[2] ?? 100_000);
const BATCH = 500;
const SAMPLES = 50;

const data = mkdtempSync(join(tmpdir(), 'hitherto-bench-'));
const { HITHERTO_STORE: store, HITHERTO_NEO4J_USER: neo4jUser, HITHERTO_NEO4J_PASSWORD: neo4jPassword } = process.env;
const memory = await openMemory({ data, store, neo4jUser, neo4jPassword, dataset: `bench-${Date.now()}` });

// Every fifth message changes the value that the one four before it gave.
const service = (index) => `svc${index % 5 === 4 ? index - 4 : index}`;
const at = (index) => new Date(Date.UTC(2023, 0, 1) + (index / size) * 730 * 86_400_000).toISOString();
for (let first = 0; first < size; first += BATCH) {
  const messages = Array.from({ length: BATCH }, (_, offset) => first + offset).map((index) => ({
    role: 'user',
    text: `The ${service(index)} timeout is ${(index % 97) + 1} seconds.`,
    at: at(index),
  }));
  await memory.ingestSession({ sessionId: `s${first}`, messages, project: `p${(first / BATCH) % 20}` });
}

const someone = (sample) => Math.floor((sample * size) / SAMPLES / 5) * 5;
const CALLS = {
  'recall, a rare word': (n) => memory.recall({ query: `${service(someone(n))} timeout`, include: 'facts' }),
  'recall, a rare word and both clocks': (n) =>
    memory.recall({
      query: `${service(someone(n))} timeout`,
      include: 'facts',
      at: at(someone(n)),
      knownAt: at(someone(n)),
    }),
  'recall, a word in every fact': () => memory.recall({ query: 'timeout', include: 'facts' }),
  'recall, that word in an early month': () => memory.recall({ query: 'timeout', at: '2023-02', include: 'facts' }),
  "recall, one project's newest": () => memory.recall({ project: 'p3' }),
  'changes in a month': () => memory.changes({ between: ['2024-03', '2024-03'] }),
  'remember, a change': (n) => memory.remember({ text: `The ${service(someone(n))} timeout is 500 seconds.` }),
};

console.log(`| ${size} facts | median |\n|---|---|`);
for (const [name, call] of Object.entries(CALLS)) {
  const checked = (sample) => async () => {
    const { facts, changes, fact } = await call(sample);
    if (!(fact ?? facts?.[0] ?? changes?.[0])) throw new Error(`${name} found nothing`);
  };
  console.log(`| ${name} | ${await median(Array.from({ length: SAMPLES }, (_, sample) => checked(sample)))} ms |`);
}
await memory.close();
rmSync(data, { recursive: true });
