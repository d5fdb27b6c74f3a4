import { acceptedProposal } from './assent.ts';
import { conclusionsOf } from './conclusions.ts';
import { approvedPlan } from './plans.ts';
import { factsAmong, type Statement, statementsIn } from './statements.ts';
import type { Extracted, Turn } from './types.ts';

export type { Extracted, Turn };

const MAX_FACTS = 12;
const MAX_LENGTH = 599;

/**
 * The decisions, rules, preferences and lasting facts in a turn, in the order they were said. English only.
 * `previous` is the user or assistant turn before it, which gives "yes, do that" its meaning.
 */
export function extractFacts(turn: Turn, previous?: Turn): Extracted[] {
  return factsOf(turn, previous, statementsOf(turn));
}

/** What a person stated in a turn, each with its chance of lasting, however small. */
export function statementsOf(turn: Turn): Statement[] {
  return turn.role === 'user' ? statementsIn(turn.text) : [];
}

/** The facts of a turn, given its statements, which a caller may have weighed anew. */
export function factsOf(turn: Turn, previous: Turn | undefined, statements: readonly Statement[]): Extracted[] {
  const distinct = new Map<string, Extracted>();
  for (const fact of [...unstated(turn, previous), ...factsAmong(statements)]) {
    const key = fact.text.toLowerCase();
    if (fact.text.length <= MAX_LENGTH && !distinct.has(key)) distinct.set(key, fact);
  }
  const facts = [...distinct.values()];
  const surest = new Set(facts.toSorted((a, b) => b.confidence - a.confidence).slice(0, MAX_FACTS));
  return facts.filter((fact) => surest.has(fact));
}

/** Facts that are not in a person's own words. */
function unstated(turn: Turn, previous: Turn | undefined): Extracted[] {
  if (turn.role === 'tool') return [];
  // A client hands an approved plan back to the agent, so a reader may file it under either role.
  const plan = approvedPlan(turn.text);
  if (turn.role === 'assistant') return plan ? [plan] : conclusionsOf(turn.text);
  const accepted = plan ?? (previous?.role === 'assistant' ? acceptedProposal(turn.text, previous.text) : undefined);
  return accepted ? [accepted] : [];
}
