import { nearestInView } from '../../core/search/in-view.ts';
import { type Meaning, similarities } from '../../core/search/nearest.ts';
import type { Query } from '../../core/search/query.ts';
import type { Scorer } from '../../core/search/search.ts';
import { searchTerms } from '../../language/terms.ts';
import type { MessageFilter } from '../../store/queries.ts';
import type { StoredMessage } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { contains, overlaps } from '../../timeline/intervals.ts';
import { compareText } from '../../timeline/order.ts';
import { isInView } from '../../timeline/scope.ts';
import { Conversations } from './conversation.ts';
import type { Evidence } from './message-features.ts';
import { possibleNames, type Speaker, speakersAmong, termsAbout } from './speakers.ts';

/** The best hits, whose surroundings are read, and how many places each way. */
const SEEDS = 30;
const REACH = 4;
/** A window with fewer messages than this is an occasion, and what somebody said on it bears on any question about them. */
const OCCASION = 150;
/** A message that shares no word must be this like the query, and not far less than the likest. A speaker's needs half. */
const PARAPHRASE = { from: 0.27, belowBest: 0.2 } as const;
const QUESTION = /\?|^\W*(?:what|which|who|whose|why|where|when|how)\b/i;

export interface MessageSearch {
  readonly store: Reader;
  readonly filter: MessageFilter;
  readonly query: Query;
  readonly scorer: Scorer;
  readonly meaning?: Meaning;
}

/** The messages that may be given, with what is known of them and of those around them. */
export interface Pool extends Evidence {
  readonly candidates: StoredMessage[];
}

/** The hits alone. */
export function poolOf(search: MessageSearch, hits: readonly StoredMessage[], speakers: readonly Speaker[]): Pool {
  const { query } = search;
  const messages = distinct(hits);
  const names = speakers.flatMap(({ terms }) => terms);
  const candidates = messages.filter((message) => query.admits(termsAbout(message, speakers), names));
  return { query, speakers, candidates, conversations: conversationsOf(search, messages, speakers) };
}

/** The hits, and what shares no word with the query but may answer it: by its place, its author or its meaning. */
export async function widePoolOf(search: MessageSearch, hits: readonly StoredMessage[]): Promise<Pool> {
  const { store, filter, query, meaning } = search;
  const names = query.isLong ? [] : possibleNames(query.text);
  const onlyNames = query.wordsIn(names.flatMap(searchTerms)).length === query.words.length;
  const listed =
    names.length > 0 && (filter.window || onlyNames)
      ? await store.listMessages(filter, { order: 'newest', limit: OCCASION })
      : [];
  const near = meaning ? await nearestMessages(search, meaning) : [];
  const speakers = speakersAmong([...hits, ...listed, ...near], names);
  const spoke = ({ role, author }: StoredMessage): boolean =>
    role === 'user' && speakers.some((speaker) => speaker.author === author);
  const theirs = listed.length < OCCASION || onlyNames ? listed.filter(spoke) : [];

  const worded = poolOf(search, hits, speakers);
  const strength = (message: StoredMessage): number =>
    worded.conversations.inContext(message) * (spoke(message) ? 2 : 1);
  const nearness = await likeness(search, near);
  const floor = Math.max(PARAPHRASE.from, Math.max(...nearness.values()) - PARAPHRASE.belowBest);
  const paraphrases = near.filter(
    (message) => (nearness.get(message.key) ?? 0) >= (spoke(message) ? floor / 2 : floor),
  );
  const seeds = [
    ...strongest(worded.candidates, strength, SEEDS),
    ...strongest(paraphrases, ({ key }) => nearness.get(key) ?? 0, SEEDS / 3),
  ];
  const spans = seeds.map(({ sessionId, place }) => ({
    sessionId,
    first: place - REACH,
    last: place + REACH,
  }));
  // Bare keywords ask for the places where they occur, and not for an answer.
  const wantsAnswer = !query.isLong && QUESTION.test(query.text) && spans.length > 0;
  const around = wantsAnswer ? (await store.turns(spans)).filter((turn) => passes(turn, filter)) : [];

  const messages = distinct([...hits, ...theirs, ...near, ...around]);
  const spoken = around.filter(({ role }) => role !== 'tool');
  const wanted = new Set([...worded.candidates, ...theirs, ...paraphrases, ...spoken].map(({ key }) => key));
  const candidates = messages.filter(({ key }) => wanted.has(key));
  const unmeasured = candidates.filter(({ key }) => !nearness.has(key));
  return {
    query,
    speakers,
    candidates,
    conversations: conversationsOf(search, messages, speakers),
    similarity: meaning && new Map([...nearness, ...(await likeness(search, unmeasured))]),
  };
}

function conversationsOf(
  { scorer }: MessageSearch,
  messages: readonly StoredMessage[],
  speakers: readonly Speaker[],
): Conversations {
  return new Conversations(new Map(messages.map((message) => [message, scorer.weigh(termsAbout(message, speakers))])));
}

function nearestMessages({ store, filter }: MessageSearch, meaning: Meaning): Promise<StoredMessage[]> {
  return nearestInView<StoredMessage>(store, meaning, 'messages', {
    keysOf: ({ key }) => [key],
    list: (limit) => store.listMessages(filter, { order: 'newest', limit }),
    load: async (keys) => (await store.messages(keys)).filter((message) => passes(message, filter)),
  });
}

async function likeness(
  { store, meaning }: MessageSearch,
  messages: readonly StoredMessage[],
): Promise<Map<string, number>> {
  return meaning
    ? similarities(
        store,
        meaning,
        'messages',
        messages.map(({ key }) => key),
      )
    : new Map();
}

/** The stores' own filter, for messages that were read by key or by place. */
function passes({ at, scope, periods }: StoredMessage, { knownAt, viewer, window }: MessageFilter): boolean {
  if (at > knownAt || !isInView(scope, viewer)) return false;
  return !window || contains(window, at) || periods.some((period) => overlaps(period, window));
}

function strongest(
  messages: readonly StoredMessage[],
  strength: (message: StoredMessage) => number,
  count: number,
): StoredMessage[] {
  return messages
    .map((message) => ({ message, score: strength(message) }))
    .sort((a, b) => b.score - a.score || compareText(a.message.key, b.message.key))
    .slice(0, count)
    .map(({ message }) => message);
}

/** In an order that does not depend on the store's. */
function distinct(messages: readonly StoredMessage[]): StoredMessage[] {
  const byKey = new Map(messages.map((message) => [message.key, message]));
  return [...byKey.values()].sort((a, b) => b.at - a.at || compareText(a.key, b.key));
}
