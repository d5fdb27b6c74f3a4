import type { Query } from '../../core/search/query.ts';
import { sumOf } from '../../core/search/search.ts';
import { findEntities } from '../../language/entities.ts';
import type { StoredMessage } from '../../store/records.ts';
import type { Conversations } from './conversation.ts';
import { LENDERS, ties } from './neighbourhood.ts';
import type { Speaker } from './speakers.ts';

/** Cues are looked for in the start of a message only. */
const SCANNED = 600;
const FULL_LENGTH = 400;

const ASKS_WHEN = /^\W*when\b|\bhow long\b|\b(?:what|which) (?:year|month|week|day|date)\b/i;
const ASKS_NAME = /\b(?:where|which|who|names?)\b/i;
/** "Which tools has she tried?" is answered a little at a time, in many sessions. */
const ASKS_LIST =
  /^(?:what|which) (?:\w+ ){0,3}?\w+[^s]s (?:does|do|did|are)\b|^\w+ (?:\w+ ){0,3}(?:has|have) |^what are|^how many/i;
const TIME_WORD =
  /\b(?:yesterday|today|tonight|tomorrow|ago|last|next|recently|just|since|week|weekend|month|year|day)s?\b/i;
const FIRST_PERSON = /\b(?:i|my|we|our)\b/i;
/** A capital inside a sentence, or a piece of code. */
const NAME = /(?<=[\p{Ll},] "?)\p{Lu}\p{L}+|`[^`]+`/gu;

export type Features = Record<string, number>;

export interface Evidence {
  readonly query: Query;
  readonly conversations: Conversations;
  readonly speakers: readonly Speaker[];
  /** Likeness to the query, by message key. Unset without an embedder. */
  readonly similarity?: ReadonlyMap<string, number>;
}

/** What speaks for each message. Scores of words are shares of the best among these. */
export function featuresOf(messages: readonly StoredMessage[], evidence: Evidence): Features[] {
  const { query, conversations, speakers, similarity } = evidence;
  const words = new Map(messages.map((message) => [message, conversations.inContext(message)]));
  const best = messages.reduce((most, message) => Math.max(most, words.get(message) ?? 0), 0) || 1;
  const bestSession = messages.reduce((most, message) => Math.max(most, conversations.inSession(message)), 0) || 1;
  const authors = [...new Set(messages.map(({ author }) => author))];
  const isAuthor = (name: string): boolean => authors.some((author) => author.startsWith(name));
  const lenders = messages.toSorted((a, b) => (words.get(b) ?? 0) - (words.get(a) ?? 0)).slice(0, LENDERS);
  const lent = lenders.map(
    (lender) => [lender, findEntities(lender.text.slice(0, SCANNED)).filter((name) => !isAuthor(name))] as const,
  );
  const tied = ties(messages, ({ terms }) => terms, new Map(lent), query);
  const [asksWhen, asksName] = [ASKS_WHEN, ASKS_NAME].map((cue) => !query.isLong && cue.test(query.text));
  const focus = !query.isLong && ASKS_LIST.test(query.text.slice(0, SCANNED)) ? 0.5 : 1;
  const meaningOf = similarity && meaningFeatures(messages, conversations, similarity, focus);

  return messages.map((message) => {
    const text = message.text.slice(0, SCANNED);
    const spoke = (speaker?: Speaker): boolean => message.role === 'user' && speaker?.author === message.author;
    const hasName = text.match(NAME)?.some((name) => !isAuthor(name)) ?? false;
    return {
      words: (words.get(message) ?? 0) / best,
      leadUp: conversations.inLeadUp(message) / best,
      session: (focus * conversations.inSession(message)) / bestSession,
      sharedEntity: tied.get(message) ?? 0,
      speaker: Number(speakers.some(spoke)),
      firstSpeaker: Number(spoke(speakers[0])),
      length: Math.log(1 + Math.min(statedLength(text), FULL_LENGTH) / 10),
      opens: Number(message.place < 2),
      asks: Number(message.text.trimEnd().endsWith('?')),
      firstPerson: Number(FIRST_PERSON.test(text)),
      name: Number(hasName),
      nameAsked: Number(asksName && hasName),
      timeAsked: Number(asksWhen && (message.periods.length > 0 || TIME_WORD.test(text))),
      ...meaningOf?.(message),
    };
  });
}

/** The characters outside its questions. */
function statedLength(text: string): number {
  return sumOf(text.split(/(?<=[.!?])/).map((sentence) => (sentence.endsWith('?') ? 0 : sentence.length)));
}

function meaningFeatures(
  messages: readonly StoredMessage[],
  conversations: Conversations,
  similarity: ReadonlyMap<string, number>,
  focus: number,
): (message: StoredMessage) => Features {
  // A message that has no vector is taken to be ordinary.
  const usual = [...similarity.values()].sort((a, b) => a - b)[similarity.size >> 1] ?? 0;
  const of = (message?: StoredMessage): number => (message ? (similarity.get(message.key) ?? usual) : -1);
  const sessions = new Map<string, number>();
  for (const message of messages)
    sessions.set(message.sessionId, Math.max(sessions.get(message.sessionId) ?? -1, of(message)));
  return (message) => ({
    meaning: of(message),
    meaningNearby: Math.max(...[0, -1, 1, -2].map((offset) => of(conversations.beside(message, offset)))),
    meaningOfQuestion: Math.max(0, of(conversations.questionBefore(message)) - of(message)),
    meaningOfSession: focus * (sessions.get(message.sessionId) ?? 0),
  });
}
