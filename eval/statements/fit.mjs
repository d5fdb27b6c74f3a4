import { candidatesIn } from '../../dist/analysis/extract/rules/candidates.js';
import { probability } from '../../dist/analysis/logistic.js';
import { fitLogistic } from '../regression.mjs';

const OPTIONS = { penalty: 0.7, steps: 200 };
const WRITTEN_WEIGHT = 0.7;
/** A smaller input is penalised more, which keeps single words fainter than the named cues. */
const WORD_SCALE = 0.45;
/** A word from fewer repositories or written messages says more about one project than about what lasts. */
const MIN_WORD_SOURCES = 5;
const MIN_WORD_WEIGHT = 0.05;
/** Durable messages are over-sampled for training. This much off the log-odds moves chances towards real use. */
const RARITY = 0.35;
const MEANING_PENALTY = 0.18;
const MEANING_STEPS = 300;

const isWord = (name) => name.includes(':');
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));
const filterKeys = (object, keep) => Object.fromEntries(Object.entries(object).filter(([name]) => keep(name)));

/** The model of wording, from messages of { text, durable, written? }. */
export function fitCues(messages) {
  const rough = fitSentences(sentencesOf(messages));
  const { bias, weights } = fitSentences(sentencesOf(messages, rough));
  return { bias: bias - RARITY, weights };
}

/** The model of meaning: a ridge logistic regression on each sentence's vector, by gradient descent. */
export async function fitMeaning(messages, cues, models) {
  const examples = sentencesOf(messages, cues);
  const vectors = await models.embed(examples.map(({ text }) => text));
  let weights = Array.from(vectors[0], () => 0);
  let bias = 0;
  const rate = 4 / examples.length;
  for (let step = 0; step < MEANING_STEPS; step++) {
    const next = weights.map((weight) => weight * (1 - 4 * rate * MEANING_PENALTY));
    let total = 0;
    for (const [row, { label, weight }] of examples.entries()) {
      const vector = vectors[row];
      let logit = bias;
      for (let i = 0; i < vector.length; i++) logit += weights[i] * vector[i];
      const error = rate * weight * (1 / (1 + Math.exp(-logit)) - Number(label));
      total += error;
      for (let i = 0; i < vector.length; i++) next[i] -= 4 * error * vector[i];
    }
    weights = next;
    bias -= total;
  }
  return { embedder: models.embedder, bias: bias - RARITY, weights };
}

/**
 * Labels belong to messages, and the models weigh sentences. Every sentence of a passing message is passing. A durable
 * one gives its label to the sentence that `model` finds likeliest, or shares it out if there is no model yet.
 */
function sentencesOf(messages, model) {
  const chance = ({ cues }) => probability(model, cues);
  return messages.flatMap(({ text, durable, written, source = text }) => {
    const candidates = candidatesIn(text).flat();
    const taught = durable && model ? candidates.sort((a, b) => chance(b) - chance(a)).slice(0, 1) : candidates;
    const weight = (written ? WRITTEN_WEIGHT : 1) / (durable ? taught.length : 1);
    return taught.map(({ text, cues }) => ({ text, features: cues, label: durable, weight, source }));
  });
}

function fitSentences(examples) {
  const sources = new Map();
  for (const { features, source } of examples)
    for (const name in features) sources.set(name, (sources.get(name) ?? new Set()).add(source));
  const isCommon = (name) => !isWord(name) || sources.get(name).size >= MIN_WORD_SOURCES;
  const scaled = (values) => mapValues(values, (value, name) => (isWord(name) ? value * WORD_SCALE : value));
  const model = fitLogistic(
    examples.map((example) => ({ ...example, features: scaled(filterKeys(example.features, isCommon)) })),
    OPTIONS,
  );
  const weights = scaled(model.weights);
  return {
    ...model,
    weights: filterKeys(weights, (name) => !isWord(name) || Math.abs(weights[name]) >= MIN_WORD_WEIGHT),
  };
}
