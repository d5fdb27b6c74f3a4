import type { Weights } from './ranking.ts';

// Written by eval/recall/fit.mjs, from questions about a team's coding sessions. Do not edit.

export const BY_WORDS: Weights = {
  closeness: 2.8,
  context: 2.8,
  excess: -0.8,
  fact: 4.8,
  factWords: 5.6,
  length: 0.8,
  opening: 1.6,
  prescribes: 0.3,
  reportsChange: 1,
  session: 3.4,
  unsure: 0,
  words: 2.2,
  working: -1.3,
};

export const BY_MEANING: Weights = {
  closeness: 2.9,
  context: 3.1,
  excess: -0.3,
  fact: 6.3,
  factWords: 3.1,
  length: 1.1,
  meaning: 10.3,
  opening: 1,
  prescribes: 0.3,
  reportsChange: 1.3,
  session: 2.7,
  sessionMeaning: 3.2,
  unsure: 0,
  words: -0.3,
  working: -1.1,
};
