import type { Weights } from './ranking.ts';

// Written by `node eval/recall/fit.mjs`, from questions about a team's coding sessions. Do not edit.

export const BY_WORDS: Weights = {
  closeness: 2.7,
  context: 3.7,
  excess: -0.4,
  fact: 5.2,
  factWords: 6.4,
  length: 1.1,
  session: 4.9,
  unsure: 0,
  words: 0.7,
  working: -1,
};

export const BY_MEANING: Weights = { ...BY_WORDS, meaning: 8, sessionMeaning: 3 };
