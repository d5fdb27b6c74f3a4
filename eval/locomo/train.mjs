// Fits the weights of src/features/recall/message-weights.ts, and scores them on conversations that they did not see.
// Run `npm run build` first.
import { RERANK_WEIGHT } from '../../dist/features/recall/message-weights.js';
import { modelsIn, requireData } from '../folders.mjs';
import { readConversations } from './data.mjs';
import { fitRanking, scoreOf } from './fit.mjs';
import { mean, recallOf } from './index.mjs';
import { withConversations } from './memory.mjs';
import { shortlists } from './shortlists.mjs';

const USAGE = 'node eval/locomo/train.mjs DATA_FOLDER [MODELS_FOLDER]';

const [dataFolder, modelsFolder] = process.argv.slice(2);
requireData('locomo', dataFolder ? [dataFolder] : [], USAGE);
const local = modelsFolder ? modelsIn(modelsFolder, USAGE) : undefined;
const conversations = readConversations(dataFolder);

await withConversations(conversations, local, async (store) => {
  report('BY_WORDS', await shortlists(store, conversations));
  if (local) report('BY_MEANING', await shortlists(store, conversations, local));
});
await local?.close();

function report(title, questions) {
  const names = Object.keys(questions.find(({ candidates }) => candidates.length > 0).candidates[0].features);
  const rounded = Object.entries(fitRanking(questions, names)).map(([name, weight]) => [name, +weight.toFixed(1)]);
  console.log(title, Object.fromEntries(rounded));
  const cases = conversations.flatMap(({ name }) => {
    const weights = fitRanking(
      questions.filter(({ source }) => source !== name),
      names,
    );
    return questions
      .filter(({ source }) => source === name)
      .map(({ evidence, candidates }) => {
        const scored = candidates.map((candidate) => ({ ...candidate, score: scoreOf(weights, candidate.features) }));
        const order = scored.sort((a, b) => b.score - a.score);
        const recall = (list) =>
          recallOf(
            evidence,
            list.map(({ id }) => id),
          );
        return { name, plain: recall(order), reranked: recall(reranked(order)) };
      });
  });
  const hasLogits = questions.some(({ candidates }) => candidates.some(({ logit }) => logit !== undefined));
  for (const way of hasLogits ? ['plain', 'reranked'] : ['plain']) {
    const among = (wanted) => mean(cases.filter(wanted).map((found) => found[way])).toFixed(3);
    const each = conversations.map(({ name }) => among((found) => found.name === name));
    console.log(`  recall@10, each conversation left out in turn, ${way}: ${among(() => true)} (${each.join(', ')})`);
  }
}

function reranked(order) {
  const total = ({ score, logit }) => score + RERANK_WEIGHT * logit;
  const read = order.filter(({ logit }) => logit !== undefined).sort((a, b) => total(b) - total(a));
  return order.map((candidate) => (candidate.logit === undefined ? candidate : read.shift()));
}
