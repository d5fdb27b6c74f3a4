import { EVERYDAY } from '../../core/search/weak-terms.ts';
import { wordingOf } from '../../core/view/headings.ts';
import { queryTerms } from '../../language/terms.ts';
import type { RatedRow } from '../usage/ratings.ts';
import { meaningful } from './overlap.ts';
import { isAboutChecks, stakesOf } from './wording.ts';

/** More than any brief of a usual size holds. The rest keep their plain order. */
const SPREAD_AMONG = 100;
/** A rule is no less costly to break for being old, so age only tells near equals apart. */
const RECENCY_WEIGHT = 0.3;
/** What a fact loses for each one before it under the same headings or on the same checks, and for having all its words in one. */
const REPEAT_COST = { headings: 0.8, checks: 1.5, words: 4 } as const;

/** The costliest to get wrong first, and each topic's best before any topic's third or fourth. */
export function byImportance(facts: readonly RatedRow[]): RatedRow[] {
  const ranked = facts.map((one) => ({ one, worth: worthOf(one) })).sort((a, b) => b.worth - a.worth);
  const waiting = ranked.slice(0, SPREAD_AMONG).map(({ one, worth }) => {
    const { headings, body } = wordingOf(one.head);
    const terms = new Set(meaningful(queryTerms(body)).filter((term) => !EVERYDAY.has(term)));
    return { one, worth, headings, terms, isCheck: isAboutChecks(one.head), overlap: 0 };
  });
  const left = ({ worth, overlap }: (typeof waiting)[number]): number => worth - REPEAT_COST.words * overlap;
  const order: RatedRow[] = [];
  while (waiting.length > 0) {
    const best = waiting.reduce((leader, other) => (left(other) > left(leader) ? other : leader));
    waiting.splice(waiting.indexOf(best), 1);
    order.push(best.one);
    for (const other of waiting) {
      if (other.headings !== '' && other.headings === best.headings) other.worth -= REPEAT_COST.headings;
      if (other.isCheck && best.isCheck) other.worth -= REPEAT_COST.checks;
      let shared = 0;
      for (const term of other.terms) if (best.terms.has(term)) shared++;
      other.overlap = Math.max(other.overlap, shared / (other.terms.size + 1));
    }
  }
  return [...order, ...ranked.slice(SPREAD_AMONG).map(({ one }) => one)];
}

/** Its stakes, with what the team has added by repeating it, using it and voting on it. */
function worthOf({ head, score, activation, earned }: RatedRow): number {
  return stakesOf(head) + (score - activation) + Math.log1p(earned) + RECENCY_WEIGHT * activation;
}
