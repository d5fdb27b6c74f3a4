import type { Context } from '../../core/call/operation.ts';
import { type NewFact, withIndexTerms } from '../../core/write/compose.ts';
import { newId } from '../../shared/ids.ts';
import type { StoredFact } from '../../store/records.ts';

/** Confirms an unsure or inferred fact. It keeps its dates: the reviewer says that it was true as said, not that it is new. */
export function restatementOf(fact: StoredFact, { caller, calendar }: Context): NewFact {
  const who = { author: caller.user, recordedBy: caller.user, basis: 'stated', confidence: 1 } as const;
  const unsourced = { source: undefined, sessionId: undefined, place: 0, restates: undefined };
  const unread = { extractor: undefined, quotes: undefined, cites: undefined };
  const { now } = calendar;
  return withIndexTerms({
    ...fact,
    ...who,
    ...unsourced,
    ...unread,
    id: newId('f'),
    learnedAt: now,
    recordedAt: now,
    corrects: false,
    replaces: [],
  });
}
