import { probability } from '../../logistic.ts';
import { arePlainlyApart } from './apart.ts';
import { type Clash, clashOf } from './clash.ts';
import { type Evidence, evidenceOf } from './evidence.ts';
import { saysTheSame } from './sameness.ts';
import { type Statement, statementOf } from './statement.ts';
import { WEIGHTS } from './weights.ts';

export { wordingKey } from '../../../language/wording.ts';

export type Comparison = { relation: 'same' } | Clash;

function couldBeRelated(earlier: Statement, later: Statement): boolean {
  const fewest = Math.min(earlier.topics.size, later.topics.size);
  let shared = 0;
  for (const stem of earlier.topics) if (later.topics.has(stem)) shared++;
  if ((earlier.choice ?? later.choice) !== undefined) return fewest <= 2 || shared * 4 >= fewest;
  if (shared === 1) return fewest <= 2 || (fewest === 3 && earlier.tokens[0]?.stem === later.tokens[0]?.stem);
  return shared > 0 && shared * 3 >= fewest;
}

/** What the words of two texts show: that they say the same, evidence to weigh, or nothing that relates them. */
export function examine(earlier: string, later: string): 'same' | Evidence | undefined {
  if (arePlainlyApart(earlier, later)) return undefined;
  const first = statementOf(earlier);
  const second = statementOf(later);
  if (first.key === second.key) return 'same';
  if (first.isQuestion || second.isQuestion || !couldBeRelated(first, second)) return undefined;
  return first.isHedged === second.isHedged && saysTheSame(first, second) ? 'same' : evidenceOf(first, second);
}

export function weigh(found: 'same' | Evidence | undefined): Comparison | undefined {
  if (found === 'same') return { relation: 'same' };
  return found && clashOf(probability(WEIGHTS, found.features), found);
}

/**
 * Whether two texts say the same or cannot both hold; undefined when neither is evident.
 * A clash with a confidence of 0.8 or more is sure enough to retire the earlier fact.
 */
export function compareTexts(earlier: string, later: string): Comparison | undefined {
  return weigh(examine(earlier, later));
}
