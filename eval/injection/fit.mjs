// Fits the chance that a fact bears on a prompt, and scores it on sessions that the weights did not see.
// Run `npm run build` first. With --write, the weights go into src/features/briefing/weights.ts.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { probability } from '../../dist/analysis/logistic.js';
import { ownView } from '../../dist/features/briefing/eligible.js';
import { candidatesFor, LEAST_CHANCE } from '../../dist/features/briefing/relevance.js';
import { withoutChores } from '../../dist/features/briefing/wording.js';
import { refuse } from '../folders.mjs';
import { callerOf, withTeam } from '../recall/team.mjs';
import { fitLogistic } from '../regression.mjs';
import { keyOf, labelsIn, printForLabelling, promptsIn } from './prompts.mjs';

const USAGE = 'node eval/injection/fit.mjs TEAM_FOLDER [--keep STORE_FOLDER] [--unlabelled] [--write]';
const FOLDS = 5;
const SETTINGS = { penalty: 0.5, steps: 1500 };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { keep: { type: 'string' }, unlabelled: { type: 'boolean' }, write: { type: 'boolean' } },
});
const [folder] = positionals;
if (!folder) refuse('Name the folder that holds sessions/*.jsonl.', USAGE);
const [labels, examples] = [labelsIn('training.txt'), []];

await withTeam({ folder, kept: values.keep }, (store) =>
  store.read('read', async (reader) => {
    const prompts = await promptsIn(reader);
    const sessions = [...new Set(prompts.map(({ sessionId }) => sessionId))];
    for (const prompt of prompts) {
      const context = { store: reader, caller: callerOf('read'), calendar: { now: prompt.at - 1 } };
      const pairs = (await candidatesFor(ownView(context, 'team'), withoutChores(prompt.text)))
        .filter(({ rated }) => rated.head.sessionId !== prompt.sessionId)
        .map(({ rated: { head: fact }, features }) => ({ fact, features, key: keyOf(prompt, fact) }));
      const fold = sessions.indexOf(prompt.sessionId) % FOLDS;
      for (const { key, features } of pairs)
        if (labels.has(key)) examples.push({ prompt, fold, features, label: labels.get(key) === 'relevant' });
      const open = pairs.filter(({ key }) => !labels.has(key));
      if (values.unlabelled && open.length > 0) printForLabelling(prompt, open);
    }
  }),
);

const fit = (some) => fitLogistic(some, SETTINGS);
const models = Array.from({ length: FOLDS }, (_, fold) => fit(examples.filter((one) => one.fold !== fold)));
const given = examples.filter(({ fold, features }) => probability(models[fold], features) >= LEAST_CHANCE.first);
const answered = new Set(given.map(({ prompt }) => prompt)).size;
const relevant = (some) => some.filter(({ label }) => label).length;
console.log(`${examples.length} pairs, of which ${relevant(examples)} are relevant.`);
console.log(`Cross-validated: ${answered} prompts get ${given.length} facts, and ${relevant(given)} are relevant.`);

if (values.write) {
  const { bias, weights } = fit(examples);
  const lines = Object.entries(weights).map(([name, weight]) => `    ${name}: ${Number(weight.toFixed(2))},\n`);
  const parts = [
    "import type { LogisticModel } from '../../analysis/logistic.ts';\n",
    "// Written by eval/injection/fit.mjs, from a team's prompts. Do not edit.\n",
    `export const WEIGHTS: LogisticModel = {\n  bias: ${Number(bias.toFixed(2))},\n  weights: {\n${lines.join('')}  },\n};\n`,
  ];
  writeFileSync(new URL('../../src/features/briefing/weights.ts', import.meta.url), parts.join('\n'));
}
