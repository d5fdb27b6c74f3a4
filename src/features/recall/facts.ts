import { nearestInView } from '../../core/search/in-view.ts';
import { type Meaning, similarities } from '../../core/search/nearest.ts';
import { type Matched, together } from '../../core/search/scorer.ts';
import { ranked, stagesOf, sumOf } from '../../core/search/search.ts';
import { wordingOf } from '../../core/view/headings.ts';
import { distinctRows, rowsOfFacts } from '../../core/view/view.ts';
import { indexTermsOf } from '../../core/write/compose.ts';
import { queryTerms, searchTerms } from '../../language/terms.ts';
import type { RowFilter } from '../../store/queries.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { compareText } from '../../timeline/order.ts';
import { isInView } from '../../timeline/scope.ts';
import { fallsIn, seenBy } from '../../timeline/view.ts';
import { periodsOf } from '../history/periods.ts';
import { weightOf } from '../usage/rank.ts';
import { loadRatings } from '../usage/ratings.ts';
import type { Discussion } from './messages.ts';
import { type FactResult, type Features, type Search, scoreOf } from './ranking.ts';
import { isNamed } from './speakers.ts';

/** How many hits are ranked at first. Beside a fact that has every word, a page's worth will do. */
const BLOCK = { full: 40, brief: 12 } as const;
/** The facts that came from so many of the best messages are candidates, whatever their own words. */
const SOURCES = 30;
/** The best hits, from which the search goes on: at most so many, each with nearly the words of the very best. */
const LEADERS = { count: 3, share: 0.8 } as const;
/** A thing that more facts than this mention links everything, and is not followed. */
const MAX_LINKS = 8;
/** What a fact borrows of the words of one that it is linked to. */
const LINK_SHARE = 0.5;
/** A fact that shares no word must be this like the query, and nearly as like it as the likest. */
const PARAPHRASE = { from: 0.27, belowBest: 0.15 } as const;
/** With no more terms than this, restatements have added too few to be worth finding out how many. */
const SHORT_CLAIM = 20;
/** In terms: the start of a fact's sentence. */
const OPENING = 8;
/** What holds only on somebody else's branch counts a little less. */
const OTHER_BRANCH = 0.9;
/** Keeps results in a given order without moving them past any other. */
const STEP = 1e-6;

export interface FactSearch extends Search {
  /** Only plain-text facts, with all the terms of one of these. */
  readonly required?: readonly (readonly string[])[];
  readonly discussion?: Discussion;
  /** What `firstHits` gave, if that answers, so that the store is not asked twice. */
  readonly first?: readonly Hit[];
}

export interface Hit {
  readonly row: IndexedRow;
  readonly terms: readonly string[];
}

type Place = keyof Pick<Features, 'factWords' | 'factOpening'>;

interface Scored extends FactResult, Hit {
  readonly head: StoredFact;
  readonly matched: Matched;
  readonly features: Features;
}

/** What the viewer sees of a row that passes the filter, latest first. */
export function partsSeen(row: IndexedRow, { viewer, window, match, subject, author }: RowFilter): IndexedRow[] {
  if (!isInView(row.scope, viewer) || (subject !== undefined && !row.subjects.includes(subject))) return [];
  if (author !== undefined && !row.authors.some((name) => isNamed(name, author))) return [];
  return seenBy(row, viewer)
    .filter((part) => fallsIn(part, window, match))
    .reverse();
}

/** The first lot of a search with no subject, to see whether a fact answers it. */
export async function firstHits({ view, query, scorer, facts: filter }: Search): Promise<Hit[]> {
  const [stage] = stagesOf(query, scorer.counts.claims);
  return stage ? view.store.searchRows({ ...stage, limit: BLOCK.brief }, filter) : [];
}

/** Best first. */
export function searchFacts(search: FactSearch): AsyncGenerator<FactResult> {
  const { view, query, scorer, required, facts: filter } = search;
  let { first } = search;
  return ranked<Hit, FactResult>(stagesOf(query, scorer.counts.claims, required), {
    block: first ? BLOCK.brief : BLOCK.full,
    async fetch(stage) {
      const hits = first
        ? [...first]
        : await view.store.searchRows({ ...stage, structured: required && false }, filter);
      first = undefined;
      return hits;
    },
    keyOf: ({ row }) => row.key,
    keyOfResult: ({ row }) => row.key,
    async rank(found, isFirst) {
      const hits = found.filter(({ terms }) => query.admits(terms));
      if (!isFirst || required) return scored(hits, search);
      const like = search.meaning ? await byMeaning(search, search.meaning) : [];
      const others = await hitsOf([...(await fromBestMessages(search)), ...like], hits, search);
      return withHistory(await withLinked(await scored([...hits, ...others], search), search), search);
    },
  });
}

async function scored(hits: readonly Hit[], search: FactSearch, leaders: readonly Scored[] = []): Promise<Scored[]> {
  const { view, query, scorer, meaning, discussion } = search;
  if (hits.length === 0) return [];
  const rows = hits.map(({ row }) => row);
  const claims = rows.flatMap((row) => row.claims);
  const [rate, cosines] = await Promise.all([
    loadRatings(view, rows),
    meaning && similarities(view.store, meaning, 'claims', claims),
  ]);

  const results = withoutMerged(hits, search).map(({ row, terms }): Scored => {
    const rated = rate(row);
    const { head } = rated;
    const matched = scorer.match(terms, 'claims', terms.length > SHORT_CLAIM ? indexTermsOf(head).length : undefined);
    const standing = weightOf(rated) * (row.branch && row.branch !== view.viewer.branch ? OTHER_BRANCH : 1);
    const words = (query.terms.length === 0 ? 1 : sumOf(matched.values())) * standing;
    const places = query.isQuestion && !search.isAnswered ? placesOfWords(head, terms, search) : undefined;
    const wordsAt = (place: Place): number => (places ? places[place] * standing : words);
    const sources = [head.source, ...(head.cites ?? [])].flatMap(
      (key) => discussion?.conversations.get(key ?? '') ?? [],
    );
    const beside = [
      ...sources.flatMap((source) => discussion?.conversations.surroundings(source) ?? []),
      ...leaders
        .filter((leader) => areLinked(head, leader.head, search))
        .map((leader) => [leader.matched, LINK_SHARE] as const),
    ];
    // One that still waits for its vector should not sink for that.
    const cosine = cosines && Math.max(...row.claims.map((claim) => cosines.get(claim) ?? PARAPHRASE.from));
    const features: Features = {
      words,
      context: together([[matched, 1], ...beside]) * standing,
      session: Math.max(words, discussion?.conversations.bestOfSession(head.sessionId) ?? 0),
      coverage: scorer.coverage(matched),
      fact: 1,
      factWords: wordsAt('factWords'),
      factOpening: wordsAt('factOpening'),
      ...(cosine !== undefined && {
        meaning: cosine * standing,
        sessionMeaning: Math.max(cosine, discussion?.sessionSimilarity.get(head.sessionId ?? '') ?? 0),
      }),
    };
    return { kind: 'fact', row, terms, head, matched, features, score: scoreOf(features, search) };
  });
  return results.sort(compareResults);
}

/**
 * Where a fact has the question's words. They count for little in its headings, for most at its start, which names
 * its subject, and again where its reason and keywords come back to them.
 */
function placesOfWords(fact: StoredFact, terms: readonly string[], { scorer }: Search): Record<Place, number> {
  const { headings, body } = wordingOf(fact);
  const structure = fact.triple ? [fact.subject, fact.predicate, fact.object] : [];
  const sentence = [...new Set(searchTerms([...structure, body].join('\n')))];
  const own = [...sentence, ...searchTerms([fact.reason, ...(fact.keywords ?? [])].join('\n'))];
  const placed = new Set([...own, ...searchTerms(headings)]);
  const share = (some: readonly string[]): number => sumOf(scorer.match(some, 'claims').values());
  return {
    factOpening: share(sentence.slice(0, OPENING)),
    factWords: share([...own, ...terms.filter((term) => !placed.has(term))]),
  };
}

/** A fact that was merged has a row on its branch and one from the merge on. Where both are found, the later is enough. */
function withoutMerged(hits: readonly Hit[], { facts: filter }: FactSearch): Hit[] {
  const goesOn = ({ id, to }: IndexedRow): boolean =>
    hits.some(({ row }) => row.id === id && row.from === to && partsSeen(row, filter).length > 0);
  return hits.filter(({ row }) => row.branchEnd !== 'merged' || !goesOn(row));
}

function compareResults(a: FactResult, b: FactResult): number {
  return b.score - a.score || b.row.from - a.row.from || compareText(a.row.key, b.row.key);
}

/** Those of the rows that pass the filter and are not yet among `known`, with their terms. */
async function hitsOf(rows: readonly IndexedRow[], known: readonly Hit[], search: FactSearch): Promise<Hit[]> {
  const keys = new Set(known.map(({ row }) => row.key));
  const fresh = distinctRows(rows).filter((row) => !keys.has(row.key) && partsSeen(row, search.facts).length > 0);
  const claims = fresh.length === 0 ? [] : await search.view.store.claims(fresh.flatMap((row) => row.claims));
  const terms = new Map(claims.map((claim) => [claim.key, claim.terms]));
  return fresh.map((row) => ({ row, terms: [...new Set(row.claims.flatMap((claim) => terms.get(claim) ?? []))] }));
}

/** A fact is in other words than its source, and the question may have the source's. */
async function fromBestMessages({ view, query, discussion }: FactSearch): Promise<IndexedRow[]> {
  if (!discussion || !query.isQuestion) return [];
  const { conversations } = discussion;
  const sources = conversations.messages
    .map((message) => ({ key: message.key, score: conversations.inContext(message) }))
    .sort((a, b) => b.score - a.score || compareText(a.key, b.key))
    .slice(0, SOURCES)
    .map(({ key }) => key);
  const facts = sources.length === 0 ? [] : await view.store.facts({ sources });
  // A section of a document states many facts, and its words say nothing for any one of them.
  const said = facts.filter(({ source }) => facts.filter((other) => other.source === source).length <= LEADERS.count);
  return [...(await rowsOfFacts(view, said)).values()].flat();
}

async function byMeaning({ view: { store }, facts: filter }: FactSearch, meaning: Meaning): Promise<IndexedRow[]> {
  const near = await nearestInView<IndexedRow>(store, meaning, 'claims', {
    keysOf: ({ claims }) => claims,
    list: (limit) => store.listRows(filter, { order: 'newest', limit }),
    load: async (claims) =>
      (await store.rows({ claims }, filter.knownAt)).filter((row) => partsSeen(row, filter).length > 0),
  });
  const claims = near.flatMap((row) => row.claims);
  const cosines = await similarities(store, meaning, 'claims', claims);
  const floor = Math.max(PARAPHRASE.from, Math.max(...cosines.values()) - PARAPHRASE.belowBest);
  return near.filter((row) => row.claims.some((claim) => (cosines.get(claim) ?? 0) >= floor));
}

function leadersOf(results: readonly Scored[]): Scored[] {
  const floor = LEADERS.share * (results[0]?.features.words ?? 0);
  return results.slice(0, LEADERS.count).filter(({ features: { words = 0 } }) => words > 0 && words >= floor);
}

/** What a fact mentions, less what the query names: that has had its say already. */
function thingsOf({ mentions }: StoredFact, { query }: FactSearch): string[] {
  return mentions.filter((key) => !queryTerms(key).every((term) => query.terms.includes(term)));
}

function areLinked(fact: StoredFact, leader: StoredFact, search: FactSearch): boolean {
  return thingsOf(leader, search).some((key) => fact.mentions.includes(key));
}

/**
 * The second hop. Where the best fact has only part of the query, the rest may be in one that mentions the same thing:
 * "who looks after whatever sends invoices?" leads from the mailer to its owner. None passes the fact that led to it.
 */
async function withLinked(results: Scored[], search: FactSearch): Promise<Scored[]> {
  const { view, query, facts: filter } = search;
  const leaders = leadersOf(results);
  const things = [...new Set(leaders.flatMap(({ head }) => thingsOf(head, search)))];
  if (things.length === 0 || query.isLong || leaders.some(({ terms }) => query.isCoveredBy(terms))) return results;

  const rows = await view.store.rowsMentioning(things, filter, MAX_LINKS + 1);
  const heads = await view.store.facts({ ids: [...new Set(rows.map(({ id }) => id))] });
  const mentioning = things.map((key) => heads.filter(({ mentions }) => mentions.includes(key)));
  const ids = new Set(mentioning.flatMap((facts) => (facts.length > MAX_LINKS ? [] : facts.map(({ id }) => id))));
  const linked = rows.filter(({ id }) => ids.has(id));
  const known = results.filter((result) => ids.has(result.row.id) && !leaders.includes(result));
  const fresh = query.isQuestion ? await hitsOf(linked, results, search) : [];
  const ceiling = (leaders.at(-1) as Scored).score - STEP;
  const lifted = (await scored([...known, ...fresh], search, leaders)).map((result, place) => ({
    ...result,
    score: Math.min(result.score, ceiling - place * STEP),
  }));
  return [...results.filter((result) => !known.includes(result)), ...lifted].sort(compareResults);
}

/** For a question about history, each of the best facts brings the periods before and after it, in the order asked for. */
async function withHistory(results: Scored[], search: FactSearch): Promise<FactResult[]> {
  const { view, retrospect, event, facts: filter } = search;
  const placed = new Map<string, FactResult>();
  const place = (rows: readonly IndexedRow[], score: number): void => {
    for (const row of rows.filter((row) => partsSeen(row, filter).length > 0))
      if (!placed.has(row.key)) placed.set(row.key, { kind: 'fact', row, score: score - placed.size * STEP });
  };
  for (const { row, score } of retrospect ? leadersOf(results) : []) {
    const { earlier, later } = await periodsOf(view, row);
    const oldestFirst = [...earlier, row, ...later];
    const ended = oldestFirst.filter(({ to }) => to <= view.knownAt).reverse();
    const order = {
      first: oldestFirst,
      earlier: [...ended, ...oldestFirst],
      change: [row, ...later.slice(0, 1)],
      ending: [...later.slice(0, 1), row, ...later],
    };
    place(order[retrospect ?? 'change'], score);
  }
  if (event) {
    const { earlier, later } = await periodsOf(view, event);
    // The fact that dates the window may be about something else, so its neighbours come after the best match.
    place(
      [...earlier.reverse(), ...later].filter(({ key }) => key !== results[0]?.row.key),
      (results[0]?.score ?? scoreOf(FULL_MATCH, search)) - STEP,
    );
  }
  return [...placed.values(), ...results.filter(({ row }) => !placed.has(row.key))].sort(compareResults);
}

const FULL_MATCH: Features = {
  words: 1,
  coverage: 1,
  context: 1,
  session: 1,
  fact: 1,
  factWords: 1,
  factOpening: 1,
};
