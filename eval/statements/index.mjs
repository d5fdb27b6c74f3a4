import { extractWithModels, reweighed } from '../../dist/analysis/extract/local/extract.js';
import { extractFacts, factsOf } from '../../dist/analysis/extract/rules/extract.js';
import { statementsIn } from '../../dist/analysis/extract/rules/statements.js';
import { SURE } from '../../dist/timeline/log.js';
import { score, share } from '../scoring.mjs';
import { realMessages, writtenMessages } from './examples.mjs';
import { fitCues, fitMeaning } from './fit.mjs';

const KEYWORDS = /\b(?:should|must|always|never|instead|prefer|decided|let'?s use|we use|keep in mind)\b/i;
const MAX_FOLDS = 5;
const PASSING_PER_DURABLE = 11;

/** How well each method tells the messages that hold a lasting statement from those that do not. */
export async function evaluate(dataFolder, models) {
  const messages = realMessages(dataFolder).map((message) => ({
    ...message,
    turn: { role: 'user', text: message.text },
  }));
  const cached = models && withCache(models);
  const unseen = await crossValidated(messages, cached);
  const { precision, recall, f1 } = score(
    messages.map(({ durable, text }) => ({ truth: durable, said: KEYWORDS.test(text) })),
  );
  const row = (method, facts) => ({ method, figures: figuresOf(messages, facts) });
  return [
    { method: 'keywords', figures: { f1, precision, recall } },
    row(
      'built-in, as shipped',
      messages.map(({ turn }) => extractFacts(turn)),
    ),
    row('built-in, cross-validated', unseen.byWording),
    ...(cached
      ? [
          row('with models, as shipped', await extractWithModels(messages, cached)),
          row('with models, cross-validated', unseen.withMeaning),
        ]
      : []),
  ];
}

/** Each message's facts under weights fitted to the written messages and to other repositories only. */
async function crossValidated(messages, models) {
  const sources = [...new Set(messages.map(({ source }) => source))].sort();
  const foldOf = ({ source }) => sources.indexOf(source) % MAX_FOLDS;
  const byWording = [];
  const withMeaning = [];
  for (const fold of new Set(messages.map(foldOf))) {
    const others = [...writtenMessages(), ...messages.filter((message) => foldOf(message) !== fold)];
    const cues = fitCues(others);
    const meaning = models && (await fitMeaning(others, cues, models));
    for (const [index, message] of messages.entries()) {
      if (foldOf(message) !== fold) continue;
      const statements = statementsIn(message.text, cues);
      byWording[index] = factsOf(message.turn, undefined, statements);
      if (meaning) withMeaning[index] = factsOf(message.turn, undefined, await reweighed(statements, models, meaning));
    }
  }
  return { byWording, withMeaning };
}

function figuresOf(messages, facts) {
  const cases = (least) =>
    messages.map(({ durable }, index) => ({
      truth: durable,
      said: facts[index].some((fact) => fact.confidence >= least),
    }));
  const { precision, recall, f1 } = score(cases(0));
  const sure = score(cases(SURE));
  return {
    f1,
    precision,
    recall,
    'sure rightly': sure.precision,
    'sure share': sure.recall,
    'precision at 1 in 12': precisionWhenRare(cases(0)),
    'sure rightly at 1 in 12': precisionWhenRare(cases(SURE)),
  };
}

/** The precision that the same rates of hits and false alarms give when durable messages are as rare as in real use. */
function precisionWhenRare(cases) {
  const rate = (truth) => {
    const group = cases.filter((one) => one.truth === truth);
    return share(group.filter(({ said }) => said).length, group.length);
  };
  return share(rate(true), rate(true) + PASSING_PER_DURABLE * rate(false));
}

/** Every fold embeds the same sentences. */
function withCache(models) {
  const vectors = new Map();
  const embed = async (texts) => {
    const fresh = [...new Set(texts)].filter((text) => !vectors.has(text));
    for (const [index, vector] of (await models.embed(fresh)).entries()) vectors.set(fresh[index], vector);
    return texts.map((text) => vectors.get(text));
  };
  return { embedder: models.embedder, embed };
}
