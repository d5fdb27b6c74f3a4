import { type Extracted, extractFacts } from '../../analysis/extract/rules/extract.ts';
import type { Context } from '../../core/call/operation.ts';
import { compose, type NewFact } from '../../core/write/compose.ts';
import { findValidity } from '../../language/time/statement.ts';
import type { StoredMessage } from '../../store/records.ts';
import { withoutRecalledLines } from './envelope.ts';

/** How far back to look for the turn that a message answers. */
export const LOOK_BACK = 10;
/** Leaves room to order the facts inside one message. */
export const PLACES_PER_MESSAGE = 100;

/** A message, with the spoken turn before it. */
export interface Exchange {
  readonly message: StoredMessage;
  readonly previous?: StoredMessage;
}

export function extractByRules({ message: { role, text, withdrawn }, previous }: Exchange): Extracted[] {
  return withdrawn ? [] : extractFacts({ role, text: withoutRecalledLines(text) }, previous);
}

/** The fact at `index` among those of a message. It has the message's author and time, whenever it was found. */
export function factFrom(message: StoredMessage, found: Extracted, index: number, context: Context): NewFact {
  const { key, sessionId, at, author, project, branch, recordedBy } = message;
  const validity = findValidity(found.text, { ...context.calendar, now: at });
  const source = {
    key,
    sessionId,
    place: message.place * PLACES_PER_MESSAGE + Math.min(index, PLACES_PER_MESSAGE - 1),
  };
  const caller = { ...context.caller, user: recordedBy };
  return compose(
    { ...found, extractor: 'rules', project, branch, author, learnedAt: at, validity, source },
    { ...context, caller },
  );
}
