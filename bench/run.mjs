// Usage: npm run bench [-- PART...]. docs/performance.md describes the parts and their method.
import { cpus, totalmem } from 'node:os';
import { takeTally } from './support/timing.mjs';

const PARTS = [
  'server-memory',
  'graphiti',
  'clocks',
  'scale',
  'scale-neo4j',
  'import',
  'sync',
  'hook',
  'memory',
  'transcript',
  'shapes',
  'stalls',
  'release',
  'postings',
  'soak',
];

const asked = process.argv.slice(2);
// Builds what a part needs and times nothing, so that the measuring can be done in one quiet sitting.
const onlyPrepare = asked.includes('--prepare');
const names = asked.filter((name) => name !== '--prepare');
const unknown = names.find((name) => !PARTS.includes(name));
if (unknown) {
  console.error(`There is no part "${unknown}". Use: ${PARTS.join(', ')}; and --prepare to only build their stores.`);
  process.exit(2);
}
// Leaving by `exit` ends the children and removes the scratch folder.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`);
for (const name of names.length > 0 ? names : PARTS) {
  const started = performance.now();
  try {
    const { prepare, measure } = await import(`./parts/${name}.mjs`);
    await prepare?.();
    if (onlyPrepare) continue;
    console.log(`\n## ${name}\n`);
    await measure();
    const { checked, wrong } = takeTally();
    const seconds = Math.round((performance.now() - started) / 1000);
    console.log(`\n${checked - wrong} of ${checked} checked answers were right. This part took ${seconds} s.`);
  } catch (error) {
    takeTally();
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  }
}
