import type { Weights } from './ranking.ts';

// Written by eval/recall/fit.mjs, from questions about a team's coding sessions. Do not edit.

export const BY_WORDS: Weights = {
  asks: -1.1,
  closeness: 2,
  context: 3.2,
  coverage: 1.3,
  excess: -0.7,
  fact: 2.4,
  factOpening: 2.7,
  factWords: 6.3,
  length: 0.7,
  opening: 2.2,
  prescribes: 0.3,
  reportsChange: 0.8,
  session: 3,
  words: 1.4,
  working: -1.4,
};

export const BY_MEANING: Weights = {
  asks: -0.9,
  closeness: 1.5,
  context: 3.1,
  coverage: 1.3,
  excess: -0.5,
  fact: 3.3,
  factOpening: 0.3,
  factWords: 5.7,
  length: 0.8,
  meaning: 8.3,
  opening: 1.7,
  prescribes: 0.3,
  reportsChange: 1.1,
  session: 2.3,
  sessionMeaning: 2.8,
  words: 0,
  working: -1.3,
};
