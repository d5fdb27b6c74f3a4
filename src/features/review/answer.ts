import { checkAuthor } from '../../core/call/caller.ts';
import type { Context } from '../../core/call/operation.ts';
import { compose, type NewFact } from '../../core/write/compose.ts';
import type { StoredFact } from '../../store/records.ts';
import { isPersonal } from '../../timeline/scope.ts';
import type { Dispute } from './dispute.ts';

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
