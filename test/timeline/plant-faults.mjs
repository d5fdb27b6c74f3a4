// Shows that the oracle can fail. It plants one fault at a time, in memory only, and expects the oracle's test to
// notice. `node test/timeline/plant-faults.mjs 3 7` tries only those two.
import { readFileSync } from 'node:fs';
import { Writable } from 'node:stream';
import { startVitest } from 'vitest/node';

const [STRUCTURED, TEXTS, BRANCHES] = ['structured facts', 'plain texts', 'history of branches'];

/** What goes wrong, the histories that should show it, the file under `src`, and the code before and after. */
const FAULTS = [
  ['a correction does not win', STRUCTURED, 'timeline/contest.ts', 'winner.statement.corrects &&', 'false &&'],
  ['an unsure fact can win', STRUCTURED, 'timeline/contest.ts', 'winner.confidence >= SURE &&', ''],
  [
    'an unsure finding retires a fact',
    TEXTS,
    'timeline/contest.ts',
    'if (confidenceOf(clash) < SURE) return undefined;',
    '',
  ],
  ['facts found to say the same stay apart', TEXTS, 'timeline/topic-state.ts', 'else this.mergeGroups(a, b);', ''],
  ['a personal fact overrides nothing', STRUCTURED, 'timeline/view.ts', 'scope === viewer.person ||', ''],
  ['an unsure challenger marks a sure fact', STRUCTURED, 'timeline/rows.ts', 'if (marks) markedUntil', 'markedUntil'],
  ['a freeze that is ended early stays in force', STRUCTURED, 'timeline/pieces.ts', 'ending?.resumes &&', 'false &&'],
  ['reopening does nothing', STRUCTURED, 'timeline/rulings.ts', 'current.active = false;\n    if', 'if'],
  [
    'a branch ends facts of the default branch',
    BRANCHES,
    'timeline/contest.ts',
    'a.branch?.line !== b.branch?.line',
    'false',
  ],
  ['a merge announces no change', BRANCHES, 'timeline/branch-end.ts', 'announces: isChange', 'announces: false'],
  ['an abandoned branch keeps no rule', BRANCHES, 'timeline/branch-end.ts', 'branch.portable &&', 'false &&'],
  ['retire refuses every end', STRUCTURED, 'features/facts/retire.ts', 'at <= first.from', 'true'],
  [
    'resolve refuses every verdict',
    STRUCTURED,
    'features/facts/resolve.ts',
    "verdict === 'reopen' && edge.ruling === undefined",
    'true',
  ],
];

/** After how many histories the oracle notices, or undefined if it does not. */
async function caughtAfter(histories, file, before, after) {
  if (!readFileSync(`src/${file}`, 'utf8').includes(before)) throw new Error(`src/${file} no longer has: ${before}`);
  const transform = (code, id) => (id.endsWith(`/src/${file}`) ? code.replace(before, after) : undefined);
  const silent = new Writable({ write: (_chunk, _encoding, done) => done() });
  const vitest = await startVitest(
    'test',
    ['test/timeline/oracle.test.ts'],
    { watch: false, testNamePattern: `SQLite.*${histories}`, env: { PROPERTY_SHRINK: 'off' } },
    { plugins: [{ name: 'fault', enforce: 'pre', transform }] },
    { stdout: silent, stderr: silent },
  );
  await vitest.close();
  // Only a failed property counts, and not a file that the fault keeps from loading.
  const errors = vitest.state
    .getTestModules()
    .flatMap(({ children }) => [...children.allTests()].flatMap((test) => test.result().errors ?? []));
  return errors.map(({ message }) => message.match(/^Property failed after (\d+) tests/)?.[1]).find(Boolean);
}

const chosen = process.argv.slice(2).map(Number);
let missed = 0;
for (const [index, [name, ...fault]] of FAULTS.entries()) {
  if (chosen.length > 0 && !chosen.includes(index + 1)) continue;
  const histories = await caughtAfter(...fault);
  if (!histories) missed++;
  console.log(`${index + 1}. ${name}: ${histories ? `caught in history ${histories}` : 'MISSED'}`);
}
process.exit(missed === 0 ? 0 : 1);
