import { refuse } from '../../core/call/arguments.ts';
import type { ReadView } from '../../core/view/view.ts';
import { newId } from '../../shared/ids.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { overlaps } from '../../timeline/intervals.ts';
import type { ResolveRuling, TopicLog } from '../../timeline/log.ts';
import { replay } from '../../timeline/replay.ts';
import { statusAt } from '../../timeline/view.ts';
import { type Dispute, isOpen } from './dispute.ts';

/** Each pair takes a ruling of its own. */
const MAX_SIDES_THAT_ALL_HOLD = 20;

export type Decision = Pick<ResolveRuling, 'verdict' | 'keep' | 'at' | 'note' | 'by' | 'learnedAt'>;

/**
 * The rulings that apply one decision to a whole question: between the kept side and each of its rivals, or with no
 * side kept, between every two. Sides that do not clash, or were ruled on before, are left alone.
 */
export async function rulingsFor(
  view: ReadView,
  dispute: Dispute,
  log: TopicLog<StoredFact>,
  decision: Decision,
): Promise<ResolveRuling[]> {
  const [edge] = dispute.edges;
  const pairs = isOpen(edge, view) ? await openPairs(view, dispute, decision.keep) : [edge];
  const rulings = pairs.map(
    ({ first, second }): ResolveRuling => ({ type: 'resolve', id: newId('r'), first, second, ...decision }),
  );
  if (dispute.sides.length === 2) return rulings;
  // Only some of a large dispute's pairs have an edge, so the rules of time say which rulings take effect.
  const { edges } = replay({ ...log, rulings: [...log.rulings, ...rulings] }, decision.learnedAt);
  const effective = new Set(edges.versions.map(({ ruling }) => ruling));
  return rulings.filter(({ id }) => effective.has(id));
}

async function openPairs(
  { store, knownAt }: ReadView,
  { sides }: Dispute,
  keep: string | undefined,
): Promise<{ first: string; second: string }[]> {
  if (keep === undefined && sides.length > MAX_SIDES_THAT_ALL_HOLD) {
    refuse(
      `verdict: "both" takes at most ${MAX_SIDES_THAT_ALL_HOLD} sides, and this question has ${sides.length}. ` +
        'Retire the sides that are wrong first, or give the answer with "none".',
    );
  }
  const edges = await store.edges({ facts: keep ? [keep] : sides.map(({ id }) => id) }, knownAt);
  const isOpenBetween = (a: IndexedRow, b: IndexedRow): boolean => {
    const edge = edges.find(({ first, second }) => [first, second].every((id) => id === a.id || id === b.id));
    return edge ? statusAt(edge, knownAt) === 'open' : overlaps(a, b);
  };
  return sides.flatMap((a, index) =>
    sides
      .slice(index + 1)
      .filter((b) => (keep === undefined || keep === a.id || keep === b.id) && isOpenBetween(a, b))
      .map((b) => ({ first: a.id, second: b.id })),
  );
}
