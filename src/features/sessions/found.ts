import { needsSecondOpinion } from '../../analysis/extract/local/extract.ts';
import { type Extracted, extractFacts, type Turn } from '../../analysis/extract/rules/extract.ts';
import type { Context } from '../../core/call/operation.ts';
import { compose, type Draft, type NewFact } from '../../core/write/compose.ts';
import { findValidity } from '../../language/time/statement.ts';
import type { StoredMessage } from '../../store/records.ts';
import { withoutRecalledLines } from './envelope.ts';

/** How far back to look for the turn that a message answers. */
export const LOOK_BACK = 10;
/** Leaves room to order the facts inside one message. */
const PLACES_PER_MESSAGE = 100;

export type Extraction = Extracted & Pick<Draft, 'subject' | 'predicate' | 'object' | 'negated' | 'exclusive'>;

/** A message, with the spoken turn before it. */
export interface Exchange {
  readonly message: StoredMessage;
  readonly previous?: StoredMessage;
}

export function turnsOf({ message, previous }: Exchange): { turn: Turn; previous?: Turn } {
  return { turn: { role: message.role, text: withoutRecalledLines(message.text) }, previous };
}

/** What the built-in extractor finds. With local models, a person's doubtful statements are left for those to weigh. */
export function extractByRules(exchange: Exchange, { models }: Context): Extraction[] {
  const { turn, previous } = turnsOf(exchange);
  const found = extractFacts(turn, previous);
  return models.local && turn.role === 'user' ? found.filter((fact) => !needsSecondOpinion(fact)) : found;
}

/** The fact at `index` among those of a message. It has the message's author and time, whenever it was found. */
export function factFrom(message: StoredMessage, found: Extraction, index: number, context: Context): NewFact {
  const { key, sessionId, at, author, project, branch, recordedBy } = message;
  const validity = findValidity(found.text, { ...context.calendar, now: at });
  const source = {
    key,
    sessionId,
    place: message.place * PLACES_PER_MESSAGE + Math.min(index, PLACES_PER_MESSAGE - 1),
  };
  const caller = { ...context.caller, user: recordedBy };
  return compose(
    { extractor: 'rules', ...found, project, branch, author, learnedAt: at, validity, source },
    { ...context, caller },
  );
}
