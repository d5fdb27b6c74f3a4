import { compareWithModels, reconsider } from '../../dist/analysis/compare/local/compare.js';
import { clashOf, isSure } from '../../dist/analysis/compare/rules/clash.js';
import { compareTexts } from '../../dist/analysis/compare/rules/compare.js';
import { probability } from '../../dist/analysis/logistic.js';
import { score, share } from '../scoring.mjs';
import { coexistingPairs, editedPairs, nearestPairs } from './data.mjs';
import { examplesOf, fitModels, fitWords } from './fitting.mjs';

const FOLDS = 7;
const BANDS = [0.45, 0.6, 0.8, 1];

const isClash = (found) => found?.relation === 'clash';

/** Of pairs, each with what was `found`. */
function figuresOf(pairs) {
  const flagged = score(pairs.map(({ label, found }) => ({ truth: label, said: isClash(found) })));
  const retired = score(pairs.map(({ label, found }) => ({ truth: label, said: isSure(found) })));
  return { ...flagged, 'retired rightly': retired.precision, 'retired share': retired.recall };
}

/** Flags pairs whose words overlap by a threshold or more, at whichever threshold does best on this data. */
function overlapBaseline(pairs) {
  const cases = pairs.map(({ earlier, later, label }) => {
    const [first, second] = [earlier, later].map((text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu)));
    const shared = [...first].filter((word) => second.has(word)).length;
    return { truth: label, overlap: share(shared, first.size + second.size - shared) };
  });
  return cases
    .map((at) => score(cases.map(({ truth, overlap }) => ({ truth, said: overlap >= at.overlap }))))
    .reduce((best, other) => (other.f1 > best.f1 ? other : best), score([]));
}

/** Each edit with the findings of weights that saw nothing of its repository. */
async function crossValidated(folder, models) {
  const { forWords, forModels } = await examplesOf([folder], models);
  const edits = (forModels ?? forWords).filter(({ isEdit }) => isEdit);
  const sources = [...new Set(edits.map(({ source }) => source))].sort();
  return sources.slice(0, FOLDS).flatMap((_, fold) => {
    const isHeld = ({ source }) => sources.indexOf(source) % FOLDS === fold;
    const isFree = (example) => !isHeld(example);
    const builtIn = fitWords(forWords.filter(isFree));
    const weights = forModels && fitModels(forModels.filter(isFree), builtIn);
    return edits.filter(isHeld).map(({ label, evidence, reading, isSame }) => {
      const found = evidence && clashOf(probability(builtIn, evidence.features), evidence);
      const stands = !weights || isSame || isSure(found);
      return { label, found, withModels: stands ? found : reconsider(reading, evidence, weights) };
    });
  });
}

function bandsOf(pairs) {
  return BANDS.slice(0, -1).map((from, index) => {
    const to = BANDS[index + 1];
    const inBand = pairs.filter(({ found }) => isClash(found) && found.confidence >= from && found.confidence < to);
    const precision = share(inBand.filter(({ label }) => label).length, inBand.length);
    return { method: `cross-validated, confidence ${from} to ${to}`, figures: { precision, pairs: inBand.length } };
  });
}

function mistakesAmong(found) {
  return { pairs: found.length, flagged: found.filter(isClash).length, retired: found.filter(isSure).length };
}

export async function evaluate(folder, models) {
  const [edits, coexisting] = [editedPairs(folder), coexistingPairs(folder)];
  const byWords = (pairs) => pairs.map(({ earlier, later }) => compareTexts(earlier, later));
  const byModels = (pairs) =>
    compareWithModels(
      pairs.map(({ earlier, later }) => [earlier, later]),
      models,
    );
  const scored = (found) => figuresOf(edits.map(({ label }, index) => ({ label, found: found[index] })));
  const crossed = await crossValidated(folder, models);
  const results = [
    { method: 'word overlap', figures: overlapBaseline(edits) },
    { method: 'built-in, as shipped', figures: scored(byWords(edits)) },
    { method: 'built-in, cross-validated', figures: figuresOf(crossed) },
    ...bandsOf(crossed),
    { method: 'built-in, rules of one file', figures: mistakesAmong(byWords(coexisting)) },
  ];
  if (!models) return results;
  const nearest = await nearestPairs(coexisting, models);
  return [
    ...results,
    { method: 'local models, as shipped', figures: scored(await byModels(edits)) },
    {
      method: 'local models, cross-validated',
      figures: figuresOf(crossed.map(({ label, withModels }) => ({ label, found: withModels }))),
    },
    { method: 'local models, nearest rules of one file', figures: mistakesAmong(await byModels(nearest)) },
  ];
}
