import { type Query, termsOf } from '../../core/search/query.ts';
import { ranked, scorerFor, sumOf } from '../../core/search/search.ts';
import type { MessageFilter } from '../../store/queries.ts';
import type { StoredMessage } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { type Features, featuresOf } from './message-features.ts';
import { type Pool, poolOf, widePoolOf } from './message-pool.ts';
import { BY_MEANING, BY_WORDS, RERANK_WEIGHT } from './message-weights.ts';
import { type Hints, type Sought, stagesOf, subjectTerms } from './sought.ts';
import type { Speaker } from './speakers.ts';

const BLOCK = 150;
/** What a tool printed ranks like a turn with about half its words. */
const TOOL_PENALTY = 2;
const OPENING = 5;
const MAX_HELD_BACK = 1000;

export interface Candidate {
  readonly message: StoredMessage;
  readonly features: Features;
  readonly score: number;
}

/** The first lot of a search, best first: what a model can improve on. */
export interface Shortlist {
  readonly speakers: readonly Speaker[];
  readonly candidates: readonly Candidate[];
}

export async function* searchMessages(
  store: Reader,
  filter: MessageFilter,
  sought: Sought,
  { messages: meaning, logits }: Hints,
  onShortlist: (shortlist: Shortlist) => void,
): AsyncGenerator<StoredMessage> {
  const { query } = sought;
  const required = sought.subjects.length > 0 ? subjectTerms(sought) : [[]];
  const isAbout = ({ terms }: StoredMessage): boolean =>
    required.some((all) => all.every((term) => terms.includes(term)));
  const scorer = await scorerFor(store, 'messages', query.terms, termsOf(query.focus));
  const search = { store, filter, query, meaning, scorer };
  let speakers: readonly Speaker[] = [];

  const hits = ranked<StoredMessage>(stagesOf(query, scorer, required), {
    block: BLOCK,
    fetch: (stage) => store.searchMessages(stage, filter),
    keyOf: ({ key }) => key,
    async rank(found, isFirst) {
      const pool = isFirst ? await widePoolOf(search, found) : poolOf(search, found, speakers);
      const candidates = scored(pool).filter(({ message }) => isAbout(message));
      ({ speakers } = pool);
      if (isFirst) onShortlist({ speakers, candidates });
      const order = isFirst && logits ? reranked(candidates, logits) : candidates;
      return matchFirst(
        order.map(({ message }) => message),
        query,
      );
    },
  });
  yield* repeatsLast(hits);
}

function scored(pool: Pool): Candidate[] {
  const { candidates, query, similarity } = pool;
  // With a subject alone there is nothing to answer, and the latest come first.
  const weights = query.terms.length === 0 ? [] : Object.entries(similarity?.size ? BY_MEANING : BY_WORDS);
  return featuresOf(candidates, pool)
    .map((features, index) => {
      const message = candidates[index] as StoredMessage;
      const score = sumOf(weights.map(([name, weight]) => weight * (features[name] ?? 0)));
      return { message, features, score: score - (message.role === 'tool' ? TOOL_PENALTY : 0) };
    })
    .sort((a, b) => b.score - a.score);
}

/** Those that the reranker has read change places among themselves. */
function reranked(candidates: readonly Candidate[], logits: ReadonlyMap<string, number>): Candidate[] {
  const total = ({ message, score }: Candidate): number => score + RERANK_WEIGHT * (logits.get(message.key) ?? 0);
  const read = candidates.filter(({ message }) => logits.has(message.key)).sort((a, b) => total(b) - total(a));
  return candidates.map((candidate) => (logits.has(candidate.message.key) ? (read.shift() as Candidate) : candidate));
}

/** A turn that owes its place to a match beside it makes little sense before that match has been read. */
function matchFirst(messages: StoredMessage[], query: Query): StoredMessage[] {
  const top = messages.slice(0, OPENING);
  const match = top.find(({ sessionId, terms }) => sessionId === top[0]?.sessionId && query.admits(terms));
  return match ? [match, ...messages.filter((message) => message !== match)] : messages;
}

/** A message that was given word for word already waits behind the others. */
async function* repeatsLast(messages: AsyncIterable<StoredMessage>): AsyncGenerator<StoredMessage> {
  const said = new Set<string>();
  const held: StoredMessage[] = [];
  for await (const message of messages) {
    const wording = message.text.trim();
    if (!said.has(wording)) yield message;
    else if (held.push(message) > MAX_HELD_BACK) yield held.shift() as StoredMessage;
    said.add(wording);
  }
  yield* held;
}
