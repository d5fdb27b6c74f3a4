import type { Comparison } from '../../analysis/compare/rules/compare.ts';
import type { StoredFact } from '../../store/records.ts';
import { structuralClash } from '../../timeline/clash.ts';
import { type Aliases, NO_ALIASES } from '../search/aliases.ts';
import { tripleOf } from './compose.ts';

/** The fact as it would be, had its author used the usual names. It is only compared, and never stored. */
export function renamed(fact: StoredFact, aliases: Aliases): StoredFact {
  if (aliases === NO_ALIASES) return fact;
  const [text = '', gist, subject, object] = [fact.text, fact.gist, fact.subject, fact.object].map(
    (words) => words && aliases.unified(words),
  );
  const keepsTriple = subject === fact.subject && object === fact.object;
  const triple = keepsTriple ? fact.triple : tripleOf({ ...fact.triple, subject, predicate: fact.predicate, object });
  return { ...fact, text, gist, subject, object, triple };
}

/** What structure says of two facts under their usual names, where their stored keys cannot show it. */
export function byRenamedStructure(
  a: StoredFact,
  b: StoredFact,
  earlier: StoredFact,
  later: StoredFact,
): Comparison | undefined {
  const [first, second] = [earlier.triple, later.triple];
  if (!first || !second || first.question !== second.question) return undefined;
  const sameAnswer = first.answer === second.answer;
  if (a.triple?.question === b.triple?.question && sameAnswer === (a.triple?.answer === b.triple?.answer))
    return undefined;
  if (!structuralClash(first, second)) return sameAnswer ? { relation: 'same' } : undefined;
  const question = `${earlier.subject} (${earlier.predicate})`;
  const reason = sameAnswer
    ? `one denies what the other says of ${question}`
    : `${question} has only one value at a time: ${earlier.object} or ${later.object}`;
  return { relation: 'clash', confidence: 1, reason };
}
