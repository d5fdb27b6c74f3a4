import { refuse } from '../../core/call/arguments.ts';
import { checkAuthor } from '../../core/call/caller.ts';
import type { Context } from '../../core/call/operation.ts';
import type { ReadView } from '../../core/view/view.ts';
import { compose, type NewFact } from '../../core/write/compose.ts';
import { newId } from '../../shared/ids.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { overlaps } from '../../timeline/intervals.ts';
import type { ResolveRuling, TopicLog } from '../../timeline/log.ts';
import { replay } from '../../timeline/replay.ts';
import { isPersonal } from '../../timeline/scope.ts';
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

interface Answer {
  readonly text: string;
  readonly object?: string;
  readonly reason?: string;
  readonly from?: number;
}

/** The reviewer's own answer. It replaces every side, by default from the start, so that none of them ever held. */
export function answerTo(
  { edges: [edge], sides }: Dispute,
  facts: readonly StoredFact[],
  { text, object, reason, from }: Answer,
  context: Context,
): NewFact {
  const own = facts.filter(({ scope }) => scope === edge.scope);
  const model = own.find(({ triple }) => triple) ?? (own[0] as StoredFact);
  const { subject, predicate, triple, kind, project, scope } = model;
  const starts = sides.map((side) => side.from);
  // Against a wider change it starts with that change, which would otherwise challenge it in turn.
  const start = own.length < facts.length ? Math.max(...starts) : Math.min(...starts);
  const answer = compose(
    {
      text,
      subject,
      ...(triple && object ? { predicate, object, exclusive: triple.exclusive } : {}),
      kind,
      reason,
      project,
      personal: isPersonal(scope),
      // A personal fact's scope is its author's, also when an admin settles it.
      author: isPersonal(scope) ? model.author : context.caller.user,
      basis: 'stated',
      confidence: 1,
      learnedAt: context.calendar.now,
      validity: { validFrom: from ?? start, rest: text },
      // A wider side stays as it is for everybody else.
      replaces: own,
    },
    context,
  );
  checkAuthor(context.caller, answer.fact);
  return answer;
}

/** Rulings for an answer against each side that it replaces, so that it stands as a verdict and not as an automatic win. */
export function rulingsForAnswer({ sides }: Dispute, answer: StoredFact, note: string | undefined): ResolveRuling[] {
  const { id: keep, validFrom, recordedBy: by, learnedAt } = answer;
  return sides
    .filter((side) => answer.replaces.some(({ id }) => id === side.id))
    .map((side) => ({
      ...{ type: 'resolve', id: newId('r'), first: side.id, second: keep, keep, note, by, learnedAt },
      ...(validFrom > side.from ? { verdict: 'changed', at: validFrom } : { verdict: 'wrong' }),
    }));
}
