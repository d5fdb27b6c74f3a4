import { probability } from '../../logistic.ts';
import { arePlainlyApart } from './apart.ts';
import { type Clash, clash, clashOf, LIKELY, SURE } from './clash.ts';
import { findEnding } from './endings.ts';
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

/** What the words of two texts show: a plain answer, evidence to weigh, or nothing that relates them. */
export function examine(earlier: string, later: string): Comparison | Evidence | undefined {
  if (arePlainlyApart(earlier, later)) return undefined;
  const first = statementOf(earlier);
  const second = statementOf(later);
  const isRelated = couldBeRelated(first, second);
  if (first.key === second.key || (isRelated && isRestated(first, second))) {
    const differInUnit = first.sizes !== second.sizes && first.sizes.length === second.sizes.length;
    return differInUnit ? clash(LIKELY, 'one counts bits and the other bytes') : { relation: 'same' };
  }
  if (first.isQuestion || second.isQuestion || first.isRemark || second.isRemark) return undefined;
  const ending = findEnding(first, second);
  const evidence = isRelated ? evidenceOf(first, second) : undefined;
  if (!ending || (evidence?.isPlain && ending.confidence < SURE)) return evidence;
  return first.isHedged || second.isHedged ? clash(LIKELY, ending.reason) : ending;
}

function isRestated(first: Statement, second: Statement): boolean {
  const inOneVoice = first.isHedged === second.isHedged && first.isRemark === second.isRemark;
  return inOneVoice && !first.isQuestion && !second.isQuestion && saysTheSame(first, second);
}

/**
 * Whether two texts say the same or cannot both hold; undefined when neither is evident.
 * A clash with a confidence of 0.8 or more is sure enough to retire the earlier fact.
 */
export function compareTexts(earlier: string, later: string): Comparison | undefined {
  const found = examine(earlier, later);
  return found && 'features' in found ? clashOf(probability(WEIGHTS, found.features), found) : found;
}

/** Whether one text reports a change, and the other could describe a later one: it does not name what was left. */
export function mayHaveLedTo(change: string, state: string): boolean {
  const { choice } = statementOf(change);
  const { topics } = statementOf(state);
  return choice?.announced === true && !choice.rejected.some(({ stem }) => topics.has(stem));
}
