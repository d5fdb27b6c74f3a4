import type { Features } from './message-features.ts';

// eval/locomo/train.mjs fits and prints these two sets. docs/recall.md says what each feature is.

export const BY_WORDS: Features = {
  words: 3.5,
  leadUp: 1.7,
  session: 2.8,
  sharedEntity: 0.2,
  speaker: 1.6,
  firstSpeaker: 1,
  length: 0.5,
  opens: 0.7,
  asks: -0.4,
  firstPerson: 0.4,
  name: 0.4,
  nameAsked: 1.6,
  timeAsked: 2.5,
};

export const BY_MEANING: Features = {
  words: 2,
  leadUp: 1.2,
  session: 1.3,
  sharedEntity: 0.2,
  speaker: 1.7,
  firstSpeaker: 1,
  length: 0.5,
  opens: 0.9,
  asks: -0.4,
  firstPerson: 0.3,
  name: 0.4,
  nameAsked: 1.3,
  timeAsked: 2.6,
  meaning: 3.6,
  meaningNearby: 3.8,
  meaningOfQuestion: 3.4,
  meaningOfSession: 5.2,
};

/** For each unit of the reranker's logit, beside a score by meaning. */
export const RERANK_WEIGHT = 0.2;
