// Times writes and reads on awkward histories, in-process, on the embedded store. Run `npm run build` first.
// Usage: node bench/shapes.mjs [CHANGES]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openMemory } from '../dist/index.js';
import { median } from './median.mjs';

const size = Number(process.argv[2] ?? 1000);
const only = process.argv[3];
const SAMPLES = 20;

const hour = (index) => new Date(Date.UTC(2020, 0, 1) + index * 3_600_000).toISOString();
const inOrder = Array.from({ length: size }, (_, index) => index);
const value = (object, index, more) => ({
  text: `The api version is ${object}.`,
  subject: 'api',
  predicate: 'version',
  object,
  exclusive: true,
  author: 'ana',
  learnedAt: hour(index),
  ...more,
});

const SHAPES = {
  'changes in order': inOrder.map((index) => value(`v${index}`, index)),
  'changes, newest first': inOrder.toReversed().map((index) => value(`v${index}`, index)),
  'two values in turn, newest first': inOrder.toReversed().map((index) => value(`v${index % 2}`, index)),
  'three authors in dispute': inOrder.map((index) => value(`v${index}`, index, { author: `dev${index % 3}` })),
  'one fact repeated': inOrder.map((index) => value('v1', index)),
  'plain-text changes': inOrder.map((index) => ({
    text: `The api timeout is ${index + 1} s.`,
    learnedAt: hour(index),
  })),
  'values that coexist': inOrder.map((index) => value(`v${index}`, index, { exclusive: false })),
  'a fifth as many, all in dispute': inOrder
    .slice(0, size / 5)
    .map((index) => value(`v${index}`, index, { author: `dev${index}` })),
};

console.log(`| ${size} writes on one topic | last writes | recall | recall with knownAt |\n|---|---|---|---|`);
for (const [name, facts] of Object.entries(SHAPES).filter(([name]) => !only || name.includes(only))) {
  const data = mkdtempSync(join(tmpdir(), 'hitherto-bench-'));
  const memory = await openMemory({ data });
  for (const fact of facts.slice(0, -SAMPLES)) await memory.remember(fact);
  const ask = (input) => async () => {
    if ((await memory.recall(input)).facts.length === 0) throw new Error(`${name}: recall found nothing`);
  };
  const figures = [
    await median(facts.slice(-SAMPLES).map((fact) => () => memory.remember(fact))),
    await median(Array(SAMPLES).fill(ask({ query: 'api' }))),
    await median(Array(SAMPLES).fill(ask({ query: 'api', knownAt: hour(size >> 1) }))),
  ];
  console.log(`| ${name} | ${figures.map((ms) => `${ms} ms`).join(' | ')} |`);
  await memory.close();
  rmSync(data, { recursive: true });
}
