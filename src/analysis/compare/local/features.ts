import { type Features, type LogisticModel, probability } from '../../logistic.ts';
import type { Evidence } from '../rules/evidence.ts';
import { isDivider } from '../rules/place.ts';
import { statementOf } from '../rules/statement.ts';
import { NEGATIONS } from '../rules/vocabulary.ts';
import type { Pair, Reading } from './readings.ts';

/** Each has its own weights: the words suggest a clash and one or two models weigh in, or only the models do. */
export type Question = 'embedder' | 'entailment' | 'otherWords';

const SUGGESTED_FROM = 0.1;
const SIBLINGS = [
  'other label',
  'other subject',
  'other scope',
  'other section',
  'words echo both values',
  'exchange of the number of a thing',
];

/** Log odds, kept within bounds and scaled to run from -1 to 1. */
function odds(chance: number): number {
  return Math.max(-5, Math.min(5, Math.log(chance / (1 - chance)))) / 5;
}

/** An entailment model calls any two list entries or any two bans a contradiction, so its weights must know of them. */
function shapeOf(pair: Pair, cues: Features): Features {
  const texts = pair.map((text) => statementOf(text).tokens);
  return {
    'plain prose': Number(!texts.flat().some((token) => token.inCode || token.kind === 'path' || isDivider(token))),
    'both deny': Number(texts.every((tokens) => tokens.some(({ word }) => NEGATIONS.has(word)))),
    'look like siblings': Number(SIBLINGS.some((cue) => cues[cue])),
    'share of words kept': cues['share of the longer kept'] ?? 0,
  };
}

/** Undefined when the words suggest nothing and no entailment model has spoken. */
export function questionOf(
  { pair, similarity, entailments }: Reading,
  evidence: Evidence | undefined,
  builtIn: LogisticModel,
): { question: Question; features: Features } | undefined {
  const chance = evidence?.reason === undefined ? 0 : probability(builtIn, evidence.features);
  const suggested = chance >= SUGGESTED_FROM ? { similarity, 'odds by the words': odds(chance) } : undefined;
  if (entailments === undefined) return suggested && { question: 'embedder', features: suggested };
  const contradictions = entailments.map(({ contradiction }) => contradiction);
  const said = {
    'odds that one contradicts the other': odds(Math.max(...contradictions)),
    'odds that each contradicts the other': odds(Math.min(...contradictions)),
    'odds that one entails the other': odds(Math.max(...entailments.map(({ entailment }) => entailment))),
  };
  if (suggested) return { question: 'entailment', features: { ...suggested, ...said } };
  return { question: 'otherWords', features: { similarity, ...said, ...shapeOf(pair, evidence?.features ?? {}) } };
}
