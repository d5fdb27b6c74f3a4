// Fits the weights of recall's ranking, and scores whole replies on questions that the weights did not see.
// Run `npm run build` first. With --write, the weights go into src/features/recall/weights.ts.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { excerpt } from '../../dist/core/view/excerpt.js';
import { readWithMeaning } from '../../dist/features/recall/embedding.js';
import { readQuestion } from '../../dist/features/recall/question.js';
import { resultsOf } from '../../dist/features/recall/results.js';
import { BY_MEANING, BY_WORDS } from '../../dist/features/recall/weights.js';
import { Service } from '../../dist/service/service.js';
import { modelsIn, refuse } from '../folders.mjs';
import { fitRanking } from './newton.mjs';
import { DATASETS, placesOfAnswers, questionsIn, withTeam } from './team.mjs';

const USAGE = 'node eval/recall/fit.mjs TEAM_FOLDER [--models FOLDER] [--keep STORE_FOLDER] [--write]';
const FOLDS = 4;
const CANDIDATES = 200;
const PASSAGE = 800;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { models: { type: 'string' }, keep: { type: 'string' }, write: { type: 'boolean' } },
});
const [folder] = positionals;
if (!folder) refuse('Name the folder that holds sessions/*.jsonl.', USAGE);
const local = values.models && modelsIn(values.models, USAGE);
const questions = questionsIn(folder);

await withTeam({ folder, kept: values.keep, local }, async (store) => {
  await fit('Words', BY_WORDS, new Service(store));
  if (local) await fit('Words and the embedder', BY_MEANING, new Service(store, { models: { local } }));
});
await local?.close();
if (values.write) {
  const declare = (name, weights) => {
    const lines = Object.entries(weights).map(([feature, weight]) => `  ${feature}: ${weight},\n`);
    return `export const ${name}: Weights = {\n${lines.join('')}};\n`;
  };
  const notice = "// Written by eval/recall/fit.mjs, from questions about a team's coding sessions. Do not edit.\n";
  const parts = [
    "import type { Weights } from './ranking.ts';\n",
    notice,
    declare('BY_WORDS', BY_WORDS),
    declare('BY_MEANING', BY_MEANING),
  ];
  writeFileSync(new URL('../../src/features/recall/weights.ts', import.meta.url), parts.join('\n'));
}

/** `weights` is the object that the product reads, so each fold is scored through the real `recall`. */
async function fit(title, weights, service) {
  const lists = [];
  for (const dataset of DATASETS) {
    for (const [index, question] of questions.entries())
      lists.push({ fold: index % FOLDS, candidates: await candidatesFor(service, dataset, question) });
  }
  const names = [
    ...new Set(lists.flatMap(({ candidates }) => candidates.flatMap(({ features }) => Object.keys(features)))),
  ].sort();
  const fitOn = (wanted) => {
    const fitted = fitRanking(
      lists.filter(wanted).map(({ candidates }) => candidates),
      names,
    );
    for (const name of Object.keys(weights)) delete weights[name];
    for (const name of names) weights[name] = Number(fitted[name].toFixed(1));
  };

  const results = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    fitOn((list) => list.fold !== fold);
    const unseen = questions.filter((_, index) => index % FOLDS === fold);
    for (const dataset of DATASETS) {
      const places = await placesOfAnswers(service, dataset, unseen);
      results.push(...places.map((place, index) => ({ group: `${dataset}, ${unseen[index].set} questions`, place })));
    }
  }
  fitOn(() => true);
  console.log(title, JSON.stringify(weights));
  for (const name of new Set(results.map(({ group }) => group))) {
    const places = results.filter(({ group }) => group === name).map(({ place }) => place);
    const [first3, reply] = [places.filter((place) => place <= 3), places.filter(Number.isFinite)];
    console.log(
      `  ${name}, cross-validated: ${first3.length} in the first 3 and ${reply.length} in the reply, of ${places.length}`,
    );
  }
}

function candidatesFor(service, dataset, { question: query, isAnsweredBy }) {
  return readWithMeaning(service.runtimeIn(dataset), { query }, async (context, meaning) => {
    const { now } = context.calendar;
    const question = await readQuestion({ query }, context, now);
    const { sources, scorer } = await resultsOf(question, { dataset, now, limit: CANDIDATES, meaning });
    const candidates = [];
    for await (const { item } of sources[0]({ skip: 0 })) {
      // Those that are placed by rule, such as a fact's earlier periods, have no features.
      if (!item.features) continue;
      const [fact] = item.kind === 'fact' ? await context.store.facts({ ids: [item.row.id] }) : [];
      const text = fact ? `${fact.text} ${fact.reason ?? ''}` : item.message.text;
      const answers =
        isAnsweredBy(text) && (fact !== undefined || isAnsweredBy(excerpt(text, scorer.weights, PASSAGE)));
      if (candidates.push({ features: item.features, answers }) === CANDIDATES) break;
    }
    return candidates;
  });
}
