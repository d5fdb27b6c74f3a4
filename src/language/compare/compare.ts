import { findDenial } from './polarity.ts';
import { findReplacement } from './replacement.ts';
import { findRewordedChange } from './reworded.ts';
import { saysTheSame } from './sameness.ts';
import { type Statement, statementOf } from './statement.ts';
import { findSwap } from './swaps.ts';
import { POSSIBLE } from './verdict.ts';

export { wordingKey } from './wording.ts';

export type Comparison = { relation: 'same' } | { relation: 'clash'; confidence: number; reason: string };

function couldBeRelated(earlier: Statement, later: Statement): boolean {
  if (Math.min(earlier.topics.size, later.topics.size) <= 2) return true;
  let shared = 0;
  for (const stem of earlier.topics) if (later.topics.has(stem)) shared++;
  return shared * 4 >= Math.min(earlier.topics.size, later.topics.size);
}

/**
 * Whether two texts say the same or cannot both hold; undefined when neither is evident.
 * A clash with a confidence of 0.8 or more is sure enough to retire the earlier fact.
 */
export function compareTexts(earlier: string, later: string): Comparison | undefined {
  const first = statementOf(earlier);
  const second = statementOf(later);
  if (first.key === second.key) return { relation: 'same' };
  if (first.isQuestion || second.isQuestion || !couldBeRelated(first, second)) return undefined;
  if (first.isHedged === second.isHedged && saysTheSame(first, second)) return { relation: 'same' };
  const found =
    findReplacement(first, second) ??
    findDenial(first, second) ??
    findSwap(first, second) ??
    findRewordedChange(first, second);
  if (found === undefined) return undefined;
  return first.isHedged || second.isHedged ? { ...found, confidence: POSSIBLE } : found;
}
