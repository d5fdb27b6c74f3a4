import { clashOf, isSure } from '../../dist/analysis/compare/rules/clash.js';
import { compareTexts } from '../../dist/analysis/compare/rules/compare.js';
import { probability } from '../../dist/analysis/logistic.js';
import { score, share } from '../scoring.mjs';
import { coexistingPairs, editedPairs, examplesOf, fit } from './examples.mjs';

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
function crossValidated(folder) {
  const examples = examplesOf(folder);
  const edits = examples.filter(({ isEdit }) => isEdit);
  const sources = [...new Set(edits.map(({ source }) => source))].sort();
  return sources.slice(0, FOLDS).flatMap((_, fold) => {
    const isHeld = ({ source }) => sources.indexOf(source) % FOLDS === fold;
    const weights = fit(examples.filter((example) => !isHeld(example)));
    return edits.filter(isHeld).map(({ label, found, evidence }) => ({
      label,
      found: evidence ? clashOf(probability(weights, evidence.features), evidence) : found,
    }));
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

export function evaluate(folder) {
  const compared = (pairs) =>
    pairs.map(({ earlier, later, label }) => ({ label, found: compareTexts(earlier, later) }));
  const edits = editedPairs(folder);
  const crossed = crossValidated(folder);
  return [
    { method: 'word overlap', figures: overlapBaseline(edits) },
    { method: 'built-in, as shipped', figures: figuresOf(compared(edits)) },
    { method: 'built-in, cross-validated', figures: figuresOf(crossed) },
    ...bandsOf(crossed),
    {
      method: 'built-in, rules of one file',
      figures: mistakesAmong(compared(coexistingPairs(folder)).map(({ found }) => found)),
    },
  ];
}
