import type { LogisticModel } from '../../analysis/logistic.ts';

// Written by eval/injection/fit.mjs, from a team's prompts. Do not edit.

export const WEIGHTS: LogisticModel = {
  bias: -1.98,
  weights: {
    likeness: 0.85,
    count: 1.79,
    rarest: 0.3,
    phrase: 0.44,
    promptLength: -0.3,
    opening: 1.3,
    reason: 1.45,
    keywords: 3.67,
    things: 3.09,
    crowd: -1.26,
    recent: 2.19,
    isRule: 1.66,
  },
};
