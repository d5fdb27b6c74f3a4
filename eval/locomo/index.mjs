import { stemmer } from 'stemmer';
import { Service } from '../../dist/service/service.js';
import { CATEGORIES, readConversations } from './data.mjs';
import { callerOf, withConversations } from './memory.mjs';

const TOP = 10;

/** Evidence recall@10 of plain BM25 and of `recall`. `models` is `{ local }`, or the local models themselves. */
export async function evaluate(dataFolder, models) {
  const local = models?.embed ? models : models?.local;
  const conversations = readConversations(dataFolder);
  const variants = {
    'recall, no model': {},
    ...(local && { 'recall, embedder': { local } }),
  };
  const results = [{ method: 'BM25', figures: await figuresOf(conversations, bm25) }];
  await withConversations(conversations, local, async (store) => {
    for (const [method, given] of Object.entries(variants)) {
      const service = new Service(store, { models: given });
      const searcher = (conversation) => async (query) => {
        const { data } = await service.run(
          'recall',
          { query, include: 'messages', limit: TOP },
          callerOf(conversation),
        );
        return data.messages.map(({ id }) => id);
      };
      results.push({ method, figures: await figuresOf(conversations, searcher) });
    }
  });
  return results;
}

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export function recallOf(evidence, ranking) {
  return mean(evidence.map((id) => Number(ranking.slice(0, TOP).includes(id))));
}

async function figuresOf(conversations, searcher) {
  const cases = [];
  for (const conversation of conversations) {
    const search = searcher(conversation);
    for (const { text, category, evidence } of conversation.questions) {
      const start = performance.now();
      const found = await search(text);
      cases.push({ category, recall: recallOf(evidence, found), time: performance.now() - start });
    }
  }
  const among = (wanted) => mean(cases.filter(wanted).map(({ recall }) => recall));
  return {
    'recall@10': among(() => true),
    ...Object.fromEntries(Object.values(CATEGORIES).map((name) => [name, among(({ category }) => category === name)])),
    'median ms': cases.map(({ time }) => time).sort((a, b) => a - b)[cases.length >> 1],
  };
}

/** Stemmed words of the author and the text, with the usual constants. */
function bm25({ sessions }) {
  const wordsOf = (text) => (text.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).map(stemmer);
  const turns = sessions.flatMap(({ messages }) =>
    messages.map(({ id, author, text }) => ({ id, words: wordsOf(`${author} ${text}`) })),
  );
  const typical = mean(turns.map(({ words }) => words.length));
  const postings = new Map();
  for (const turn of turns) {
    for (const word of turn.words) {
      const counts = postings.get(word) ?? new Map();
      postings.set(word, counts.set(turn, (counts.get(turn) ?? 0) + 1));
    }
  }
  return (query) => {
    const scores = new Map();
    for (const counts of [...new Set(wordsOf(query))].flatMap((word) => postings.get(word) ?? [])) {
      const weight = Math.log(1 + (turns.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [{ id, words }, times] of counts) {
        const damping = 1.2 * (0.25 + (0.75 * words.length) / typical);
        scores.set(id, (scores.get(id) ?? 0) + (weight * times * 2.2) / (times + damping));
      }
    }
    return [...scores].sort(([, a], [, b]) => b - a).map(([id]) => id);
  };
}
