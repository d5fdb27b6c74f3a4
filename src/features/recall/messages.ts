import { nearestInView } from '../../core/search/in-view.ts';
import { similarities } from '../../core/search/nearest.ts';
import { ranked, stagesOf, stagesWithAll } from '../../core/search/search.ts';
import { searchTerms } from '../../language/terms.ts';
import type { MessageFilter, TurnSpan } from '../../store/queries.ts';
import type { StoredMessage } from '../../store/records.ts';
import { contains, DAWN, DAY, overlaps } from '../../timeline/intervals.ts';
import { compareText } from '../../timeline/order.ts';
import { isInView } from '../../timeline/scope.ts';
import { Conversations } from './conversations.ts';
import { subjectTerms } from './question.ts';
import { type Features, type MessageResult, type Search, scoreOf } from './ranking.ts';
import { isNamed, possibleNames, type Speaker, speakersAmong, termsAbout } from './speakers.ts';

/**
 * How many hits are ranked at first; of how many the surroundings are read; and of how many the next place, which
 * tells whether an assistant had finished. `brief` reads only messages with every word, beside a fact that has them.
 */
const EFFORT = { full: { hits: 150, seeds: 20, checked: 60 }, brief: { hits: 20, seeds: 0, checked: 4 } } as const;
/** In places each way. Tools fill most places of a session. */
const REACH = 7;
/** A window with fewer messages than this is short enough that all somebody said in it bears on a question about them. */
const SHORT_WINDOW = 150;
/** A message that shares no word must be this like the query, and not far less than the likest. */
const PARAPHRASE = { from: 0.27, belowBest: 0.2 } as const;
/** About what a reply shows of a message, in characters. */
const SHOWN = 700;
/**
 * These are not fitted, as too few of the questions have their cases: a person whom the question names; a tool's output
 * or a withdrawn turn; and, when it asks how things are now, the logarithm of the days behind the latest match.
 */
const BY_RULE = { namedSpeaker: 3, aside: -2, age: -0.4 } as const;
const FIRST_FEW = 5;
/** In characters. A longer turn that ends in a question has said something first. */
const SHORT_TURN = 400;
const PRESCRIBES = /\b(?:should|must|never|always|instead of|rather than|don't|do not|let's|prefer)\b/i;
const REPORTS_CHANGE =
  /\b(?:removed?|replac(?:e[ds]?|ing)|renamed?|no longer|used to|previously|changed from|now uses?)\b/i;
/** How far into a message those are looked for. */
const CUES_READ = 5000;
const MAX_HELD_BACK = 1000;

/** What the search of the messages has read, which also tells about the facts that came from them. */
export interface Discussion {
  readonly conversations: Conversations;
  readonly speakers: readonly Speaker[];
  /** Cosines with the query, by message key and at their best by session. Empty without the embedder. */
  readonly similarity: ReadonlyMap<string, number>;
  readonly sessionSimilarity: ReadonlyMap<string, number>;
}

type Effort = keyof typeof EFFORT;

interface Pool extends Discussion {
  readonly candidates: readonly StoredMessage[];
}

/** Best first. `onRead` is called before the first result. */
export function searchMessages(
  search: Search,
  effort: Effort = 'full',
  onRead?: (read: Discussion) => void,
): AsyncGenerator<MessageResult> {
  const { view, query, scorer, messages: filter } = search;
  const required = search.subjects.length > 0 ? subjectTerms(search) : [[]];
  const isWanted = ({ terms, author }: StoredMessage): boolean =>
    required.some((all) => all.every((term) => terms.includes(term))) && isNamed(author, search.author ?? author);
  let speakers: readonly Speaker[] = [];

  const { messages: counts } = scorer.counts;
  const stages = effort === 'brief' ? stagesWithAll(query, counts) : stagesOf(query, counts, required);
  const results = ranked<StoredMessage, MessageResult>(stages, {
    block: EFFORT[effort].hits,
    fetch: (stage) => view.store.searchMessages(stage, filter),
    keyOf: ({ key }) => key,
    keyOfResult: ({ message }) => message.key,
    async rank(hits, isFirst) {
      const pool = isFirst ? await widePool(search, hits, effort) : poolOf(search, hits, speakers);
      ({ speakers } = pool);
      if (isFirst) onRead?.(pool);
      const usual = [...pool.similarity.values()].sort((a, b) => a - b)[pool.similarity.size >> 1] ?? 0;
      const latest = pool.candidates.reduce((most, { at }) => Math.max(most, at), DAWN);
      const scored = pool.candidates
        .filter(isWanted)
        .map((message) => resultOf(message, pool, { usual, latest }, search));
      return matchFirst(scored.sort(compareResults), search);
    },
  });
  return repeatsLast(results);
}

function compareResults(a: MessageResult, b: MessageResult): number {
  return b.score - a.score || b.message.at - a.message.at || compareText(a.message.key, b.message.key);
}

/** The hits alone. */
function poolOf({ query, scorer }: Search, hits: readonly StoredMessage[], speakers: readonly Speaker[]): Pool {
  const conversations = new Conversations((message) => scorer.match(termsAbout(message, speakers), 'messages'));
  conversations.add(hits);
  const names = speakers.flatMap(({ terms }) => terms);
  const candidates = conversations.messages.filter((message) => query.admits(termsAbout(message, speakers), names));
  return { conversations, speakers, candidates, similarity: new Map(), sessionSimilarity: new Map() };
}

/** The hits, and what shares no word with the query but may answer it: by its place, its author or its meaning. */
async function widePool(search: Search, hits: readonly StoredMessage[], effort: Effort): Promise<Pool> {
  const { seeds: count, checked } = EFFORT[effort];
  const { view, query, messages: filter } = search;
  const near = await nearestMessages(search);
  const { speakers, theirs } = await namedSpeakers(search, [...hits, ...near]);
  const { conversations, candidates: worded } = poolOf(search, hits, speakers);
  const nearness = await similarityOf(near, search);
  const floor = Math.max(PARAPHRASE.from, Math.max(...nearness.values()) - PARAPHRASE.belowBest);
  const paraphrases = near.filter(({ key }) => (nearness.get(key) ?? 0) >= floor);

  const best = strongest(worded, (message) => conversations.words(message) * (spoke(message, speakers) ? 2 : 1));
  const likest = strongest(paraphrases, ({ key }) => nearness.get(key) ?? 0);
  const seeds = query.isQuestion ? [...best.slice(0, count), ...likest.slice(0, count / 2)] : [];
  const spans = [
    ...seeds.map((seed) => spanAround(seed, REACH, REACH)),
    ...[...best.slice(0, checked), ...likest.slice(0, checked / 2)]
      .filter((hit) => !seeds.includes(hit))
      .map((hit) => spanAround(hit, 1, 1)),
  ];
  const around = spans.length === 0 ? [] : (await view.store.turns(spans)).filter((turn) => passes(turn, filter));
  conversations.add([...theirs, ...paraphrases, ...around]);

  const isBesideSeed = ({ role, sessionId, place }: StoredMessage): boolean =>
    role !== 'tool' && seeds.some((seed) => seed.sessionId === sessionId && Math.abs(seed.place - place) <= REACH);
  const wanted = new Set([...worded, ...theirs, ...paraphrases, ...around.filter(isBesideSeed)].map(({ key }) => key));
  const candidates = conversations.messages.filter(({ key }) => wanted.has(key));
  const unmeasured = candidates.filter(({ key }) => !nearness.has(key));
  const similarity = new Map([...nearness, ...(await similarityOf(unmeasured, search))]);
  const sessionSimilarity = new Map<string, number>();
  for (const { key, sessionId } of search.meaning ? candidates : [])
    sessionSimilarity.set(sessionId, Math.max(sessionSimilarity.get(sessionId) ?? 0, similarity.get(key) ?? 0));
  return { conversations, speakers, candidates, similarity, sessionSimilarity };
}

/** The authors whom the query names, and all that they said if the window is short or the query has only names. */
async function namedSpeakers(
  { view, query, messages: filter }: Search,
  found: readonly StoredMessage[],
): Promise<{ speakers: Speaker[]; theirs: StoredMessage[] }> {
  const names = query.isLong ? [] : possibleNames(query.text);
  const onlyNames = query.wordsIn(names.flatMap(searchTerms)).length === query.words.length;
  const listed =
    names.length > 0 && (filter.window || onlyNames)
      ? await view.store.listMessages(filter, { order: 'newest', limit: SHORT_WINDOW })
      : [];
  const speakers = speakersAmong([...found, ...listed], names);
  const isWhole = listed.length < SHORT_WINDOW || onlyNames;
  return { speakers, theirs: isWhole ? listed.filter((message) => spoke(message, speakers)) : [] };
}

/** `usual` is the cosine that a message with no vector is taken to have, and `latest` the time of the pool's last. */
function resultOf(
  message: StoredMessage,
  pool: Pool,
  { usual, latest }: { usual: number; latest: number },
  search: Search,
): MessageResult {
  // With a subject alone there is nothing to answer, and the latest come first.
  if (search.query.terms.length === 0) return { kind: 'message', message, score: 0 };
  const { conversations, speakers, similarity, sessionSimilarity } = pool;
  const { key, role, text, terms, sessionId } = message;
  const next = conversations.next(message);
  const start = text.slice(0, CUES_READ);
  const features: Features = {
    words: conversations.words(message),
    closeness: search.scorer.closeness(terms),
    opening: search.scorer.opening(terms),
    context: conversations.inContext(message),
    coverage: search.scorer.coverage(conversations.matched(message)),
    session: conversations.bestOfSession(sessionId),
    length: Math.log(1 + (14 * Math.min(text.length, SHOWN)) / SHOWN),
    excess: Math.log(Math.max(1, text.length / SHOWN)),
    working: role === 'user' ? 0 : role === 'tool' || next?.role === 'tool' ? 1 : next ? 0 : 0.5,
    asks: Number(text.length < SHORT_TURN && text.trimEnd().endsWith('?')),
    prescribes: Number(PRESCRIBES.test(start)),
    reportsChange: Number(REPORTS_CHANGE.test(start)),
    ...(search.meaning && { meaning: similarity.get(key) ?? usual, sessionMeaning: sessionSimilarity.get(sessionId) }),
  };
  const byRule =
    (spoke(message, speakers) ? BY_RULE.namedSpeaker : 0) +
    (role === 'tool' || message.withdrawn ? BY_RULE.aside : 0) +
    (search.asksNow ? BY_RULE.age * Math.log1p((latest - message.at) / DAY) : 0);
  const [before, after] = [conversations.beside(message, -1), conversations.beside(message, 1)];
  return { kind: 'message', message, score: scoreOf(features, search) + byRule, features, before, after };
}

function spoke({ role, author }: StoredMessage, speakers: readonly Speaker[]): boolean {
  return role === 'user' && speakers.some((speaker) => speaker.author === author);
}

function spanAround({ sessionId, place }: StoredMessage, back: number, ahead: number): TurnSpan {
  return { sessionId, first: place - back, last: place + ahead };
}

async function nearestMessages({ view: { store }, messages: filter, meaning }: Search): Promise<StoredMessage[]> {
  if (!meaning) return [];
  return nearestInView<StoredMessage>(store, meaning, 'messages', {
    keysOf: ({ key }) => [key],
    list: (limit) => store.listMessages(filter, { order: 'newest', limit }),
    load: async (keys) => (await store.messages(keys)).filter((message) => passes(message, filter)),
  });
}

async function similarityOf(messages: readonly StoredMessage[], search: Search): Promise<Map<string, number>> {
  const keys = messages.map(({ key }) => key);
  return search.meaning && keys.length > 0
    ? similarities(search.view.store, search.meaning, 'messages', keys)
    : new Map();
}

/** The stores' own filter, less the author, for messages that were read by key or by place. */
function passes({ at, scope, periods }: StoredMessage, { knownAt, viewer, window }: MessageFilter): boolean {
  if (at > knownAt || !isInView(scope, viewer)) return false;
  return !window || contains(window, at) || periods.some((period) => overlaps(period, window));
}

/** Best first, in an order that does not depend on the store's. */
function strongest(messages: readonly StoredMessage[], strength: (message: StoredMessage) => number): StoredMessage[] {
  return messages
    .map((message): MessageResult => ({ kind: 'message', message, score: strength(message) }))
    .sort(compareResults)
    .map(({ message }) => message);
}

/** A turn that owes its place to a match beside it makes little sense before that match has been read. */
function matchFirst(results: MessageResult[], { query }: Search): MessageResult[] {
  const [first] = results;
  const match = results
    .slice(0, FIRST_FEW)
    .find(({ message }) => message.sessionId === first?.message.sessionId && query.admits(message.terms));
  return first && match ? [{ ...match, score: first.score }, ...results.filter((other) => other !== match)] : results;
}

/** A message that was given word for word already waits behind all else. */
async function* repeatsLast(results: AsyncIterable<MessageResult>): AsyncGenerator<MessageResult> {
  const said = new Set<string>();
  const held: MessageResult[] = [];
  for await (const result of results) {
    const wording = result.message.text.trim();
    if (!said.has(wording)) yield result;
    else if (held.push({ ...result, score: -Infinity }) > MAX_HELD_BACK) yield held.shift() as MessageResult;
    said.add(wording);
  }
  yield* held;
}
