import { questionOf } from '../../dist/analysis/compare/local/features.js';
import { readPairs } from '../../dist/analysis/compare/local/readings.js';
import { examine } from '../../dist/analysis/compare/rules/compare.js';
import { fitLogistic } from '../regression.mjs';
import { coexistingPairs, editedPairs, nearestPairs, writtenPairs } from './data.mjs';

const OPTIONS = { penalty: 1.5, steps: 300 };
/** A file has far more pairs of lines than edits. Each counts for little, and no one repository for much. */
const COEXISTING_WEIGHT = 0.15;
const MOST_PER_REPOSITORY = 300;

function withEvidence(pair) {
  const found = examine(pair.earlier, pair.later);
  return { ...pair, isSame: found === 'same', evidence: found === 'same' ? undefined : found };
}

function sampled(pairs) {
  const bySource = new Map(pairs.map(({ source }) => [source, []]));
  for (const pair of pairs) bySource.get(pair.source).push(pair);
  return [...bySource.values()].flatMap((own) => {
    const stride = Math.ceil(own.length / MOST_PER_REPOSITORY);
    return own.filter((_, index) => index % stride === 0).map((pair) => ({ ...pair, weight: COEXISTING_WEIGHT }));
  });
}

/** What to learn from: `forWords` for the built-in weights and, given models, `forModels` for the others. */
export async function examplesOf(folders, models) {
  const edits = folders.flatMap(editedPairs).map((pair) => ({ ...pair, isEdit: true }));
  const labelled = [...edits, ...writtenPairs()].map(withEvidence);
  const coexisting = folders.flatMap(coexistingPairs);
  const suspect = coexisting.map(withEvidence).filter(({ evidence }) => evidence?.reason);
  const forWords = [...labelled, ...sampled(suspect)];
  if (!models) return { forWords };
  const nearest = await nearestPairs(coexistingPairs(folders[0]), models);
  const pairs = [...labelled, ...nearest.map((pair) => ({ ...withEvidence(pair), weight: COEXISTING_WEIGHT }))];
  const readings = await readPairs(
    pairs.map(({ earlier, later }) => [earlier, later]),
    models,
  );
  return { forWords, forModels: pairs.map((pair, index) => ({ ...pair, reading: readings[index] })) };
}

export function fitWords(examples) {
  const usable = examples.filter(({ evidence }) => evidence?.reason);
  return fitLogistic(
    usable.map((example) => ({ ...example, features: example.evidence.features })),
    OPTIONS,
  );
}

export function fitModels(examples, builtIn) {
  const asked = examples
    .filter(({ isSame }) => !isSame)
    .flatMap(({ reading, evidence, label, weight }) => {
      const readings = reading.entailments ? [reading, { ...reading, entailments: undefined }] : [reading];
      return readings.map((each) => ({ ...questionOf(each, evidence, builtIn), label, weight }));
    });
  const fit = (name) =>
    fitLogistic(
      asked.filter(({ question }) => question === name),
      { ...OPTIONS, penalty: 0.1 },
    );
  return { builtIn, embedder: fit('embedder'), entailment: fit('entailment'), otherWords: fit('otherWords') };
}
