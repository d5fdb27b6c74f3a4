import type { Weights } from './ranking.ts';

// Written by eval/recall/fit.mjs, from questions about a team's coding sessions. Do not edit.

export const BY_WORDS: Weights = {
  asks: -1,
  closeness: 2.3,
  context: 3.1,
  excess: -0.6,
  fact: 3.8,
  factWords: 5.5,
  length: 0.9,
  opening: 1.9,
  prescribes: 0.3,
  reportsChange: 0.9,
  session: 3.1,
  unsure: 0,
  words: 2.1,
  working: -1.3,
};

export const BY_MEANING: Weights = {
  asks: -0.7,
  closeness: 2.2,
  context: 3.5,
  excess: -0.3,
  fact: 5,
  factWords: 2.8,
  length: 1.1,
  meaning: 9.5,
  opening: 1.1,
  prescribes: 0.2,
  reportsChange: 1.2,
  session: 2.3,
  sessionMeaning: 3.5,
  unsure: 0,
  words: -0.1,
  working: -1.2,
};
