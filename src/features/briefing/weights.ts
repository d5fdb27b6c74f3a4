import type { LogisticModel } from '../../analysis/logistic.ts';

// Written by eval/injection/fit.mjs, from a team's prompts. Do not edit.

export const WEIGHTS: LogisticModel = {
  bias: -2.24,
  weights: {
    likeness: 0.62,
    count: 1.49,
    phrase: 0.48,
    promptLength: -0.2,
    opening: 1.02,
    reason: 1.68,
    keywords: 3.43,
    things: 2.84,
    crowd: -0.77,
    recent: 1.79,
    isRule: 1,
  },
};
