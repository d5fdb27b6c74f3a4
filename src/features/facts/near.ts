import type { Fact } from '../../core/call/shapes.ts';
import { factLine, inline } from '../../core/view/lines.ts';
import { presentRows } from '../../core/view/present.ts';
import type { ReadView } from '../../core/view/view.ts';
import type { Candidate } from '../../core/write/candidates.ts';
import type { Receipt } from '../../core/write/receipt.ts';
import type { StoredFact } from '../../store/records.ts';
import { isInView, isPersonal } from '../../timeline/scope.ts';
import { seenBy } from '../../timeline/view.ts';

// The detector misses a reversal that is put in other words or under other keys. The agent that is writing can see
// one, so it is shown the facts that the detector has just looked at.

const SHOWN = 3;
/** Some of the closest will have ended. */
const LOOKED_UP = 12;
const MIN_CLOSENESS = 0.15;

/** The closest facts that the new one could replace, and that its receipt does not show already. */
export async function nearFacts(
  view: ReadView,
  fact: StoredFact,
  candidates: readonly Candidate[],
  receipt: Receipt,
): Promise<Fact[]> {
  const isReplaceable = ({ scope }: StoredFact): boolean =>
    scope === fact.scope || (isInView(scope, view.viewer) && !isPersonal(scope) && !isPersonal(fact.scope));
  const claims = candidates
    .filter(({ fact: other, closeness }) => closeness >= MIN_CLOSENESS && isReplaceable(other))
    .filter(({ fact: other }) => other.claim !== fact.claim)
    .sort((a, b) => b.closeness - a.closeness)
    .slice(0, LOOKED_UP)
    .map(({ fact: other }) => other.claim);
  if (claims.length === 0) return [];

  const sides = receipt.contradictions.flatMap(({ first, second }) => [first, second]);
  const shown = new Set([...receipt.facts, ...receipt.overrides, ...sides].map(({ id }) => id));
  const holding = (await view.store.rows({ claims }, view.knownAt))
    .filter(({ id, branch }) => !shown.has(id) && (branch === undefined || branch === fact.branch))
    .flatMap((row) => seenBy(row, view.viewer))
    .filter(({ from, to }) => to > Math.max(from, fact.validFrom));
  const rows = new Set(claims.flatMap((claim) => holding.find((row) => row.claims.includes(claim)) ?? []));
  return presentRows(view, [...rows].slice(0, SHOWN));
}

export function nearLines(near: readonly Fact[]): string[] {
  if (near.length === 0) return [];
  const keysOf = ({ subject, predicate }: Fact): string =>
    subject && predicate ? ` Subject "${inline(subject)}", predicate "${inline(predicate)}".` : '';
  return [
    'Near facts, which still hold. If yours takes over from one, call remember again with replaces: [its id]. ' +
      'On the same matter, use its subject and predicate.',
    ...near.map((fact) => `- ${factLine(fact)}${keysOf(fact)}`),
  ];
}
