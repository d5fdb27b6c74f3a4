import { DEFAULT_LIMIT } from '../../core/call/fields.ts';
import type { Meaning } from '../../core/search/nearest.ts';
import { Scorer } from '../../core/search/scorer.ts';
import { listed, type Source, walk } from '../../core/view/paging.ts';
import { foldName } from '../../language/names.ts';
import { keyOf } from '../../shared/ids.ts';
import { keepRecent } from '../../shared/recent.ts';
import type { RowFilter } from '../../store/queries.ts';
import type { IndexedRow, StoredMessage } from '../../store/records.ts';
import { SURE } from '../../timeline/log.ts';
import { type FactSearch, firstHits, type Hit, partsSeen, searchFacts } from './facts.ts';
import { type Discussion, searchMessages } from './messages.ts';
import { type Question, subjectTerms } from './question.ts';
import type { FactResult, Result, Search } from './ranking.ts';
import { isNamed } from './speakers.ts';

const MAX_SEARCHES = 1000;
const MAX_DEPTH = 2000;

/** For each of the latest searches, the keys of what it has given, in order. */
const GIVEN = new Map<string, string[]>();

export interface Reading {
  readonly dataset: string;
  /** The moment that the cursor pins. */
  readonly now: number;
  /** A hint for how much to fetch at a time. */
  readonly limit: number;
  readonly meaning?: Meaning;
}

export interface Results {
  /** One after the other. */
  readonly sources: Source<Result>[];
  readonly scorer: Scorer;
  readonly isAnswered: boolean;
}

/** With words, one list of facts and messages, best first. Without, the facts and then the messages, newest first. */
export async function resultsOf(question: Question, { dataset, now, limit, meaning }: Reading): Promise<Results> {
  const { view, query, subjects, author, include, facts, messages } = question;
  const scorer = await Scorer.of(view.store, query);
  const hasWords = query.terms.length > 0;
  const first = mayBeSettled(question) ? await firstHits({ ...question, scorer }) : undefined;
  const isAnswered = first?.some((hit) => answers(hit, question)) ?? false;
  // Once the words have found the answer, vectors would only cost more reads.
  const search = { ...question, scorer, meaning: isAnswered ? undefined : meaning, isAnswered };
  const name = keyOf([dataset, now, facts, messages, query.text, subjects, include]);
  if (hasWords)
    return { scorer, isAnswered, sources: [resumable(name, () => bestFirst(search, isAnswered ? first : undefined))] };

  const sources: Source<Result>[] = [];
  if (include !== 'messages') {
    sources.push(...subjectFilters(question).map((_, index) => newestFacts(question, index, limit)));
    if (subjects.length > 0) sources.push(resumable(`${name}/facts`, () => mentionsOfSubject(search)));
  }
  // With nothing to go by, the latest messages are only noise beside the facts.
  const isFocused = subjects.length > 0 || messages.window !== undefined || author !== undefined;
  if (include === 'messages' || (include === 'all' && isFocused)) {
    const about = (): AsyncIterable<Result> => searchMessages(search);
    sources.push(subjects.length > 0 ? resumable(`${name}/messages`, about) : newestMessages(question, limit));
  }
  return { scorer, isAnswered, sources };
}

/** A sure fact with every word settles a plain question. One about why or the past needs the messages too. */
function mayBeSettled({ query, asksForGrounds, include, subjects }: Question): boolean {
  return !asksForGrounds && query.ownTerms.length > 1 && include !== 'messages' && subjects.length === 0;
}

function answers({ row, terms }: Hit, { query, facts }: Question): boolean {
  return row.confidence >= SURE && query.isCoveredBy(terms) && partsSeen(row, facts).length > 0;
}

async function* bestFirst(search: Search, first?: readonly Hit[]): AsyncGenerator<Result> {
  const { include, isAnswered, subjects } = search;
  const heads: { stream: AsyncIterator<Result>; result: Result }[] = [];
  const advance = async (stream: AsyncIterator<Result>): Promise<void> => {
    const next = await stream.next();
    if (!next.done) heads.push({ stream, result: next.value });
  };
  // What the messages say tells which facts are meant, so they are read first.
  let discussion: Discussion | undefined;
  const keep = (read: Discussion): void => {
    discussion = read;
  };
  if (include !== 'facts')
    await advance(isAnswered ? searchMessages(search, 'brief') : searchMessages(search, 'full', keep));
  if (include !== 'messages') {
    for (const [index, facts] of subjectFilters(search).entries())
      await advance(seenParts({ ...search, facts, discussion, first }, index));
    if (subjects.length > 0) await advance(mentionsOfSubject({ ...search, discussion }));
  }

  let isNarrowed = isAnswered && include === 'all';
  for (let given = 0; ; given++) {
    // The messages with fewer of the words join in when there is room on the first page, or after it.
    if (isNarrowed && (heads.length === 0 || given > DEFAULT_LIMIT)) {
      isNarrowed = false;
      await advance(searchMessages(search));
    }
    if (heads.length === 0) return;
    const best = heads.reduce((a, b) => (b.result.score > a.result.score ? b : a));
    heads.splice(heads.indexOf(best), 1);
    yield best.result;
    await advance(best.stream);
  }
}

function subjectKeys({ subjects }: Question): string[] {
  return [...new Set(subjects.map(foldName))];
}

/** One for each name of the subject, or just one if there is no subject. */
function subjectFilters(question: Question): RowFilter[] {
  const keys = subjectKeys(question);
  return keys.length > 0 ? keys.map((subject) => ({ ...question.facts, subject })) : [question.facts];
}

/** A row belongs to the first name of the subject that it has. `index` is the place of the name that found it. */
function partsFor(question: Question, index: number, row: IndexedRow): IndexedRow[] {
  const isTaken = subjectKeys(question).some((key, place) => place < index && row.subjects.includes(key));
  return isTaken ? [] : partsSeen(row, question.facts);
}

async function* seenParts(search: FactSearch, index: number): AsyncGenerator<FactResult> {
  for await (const result of searchFacts(search))
    for (const row of partsFor(search, index, result.row)) yield { ...result, row };
}

/** Plain text can speak of a subject without naming it as an entity. */
async function* mentionsOfSubject(search: FactSearch): AsyncGenerator<FactResult> {
  const required = subjectTerms(search);
  if (required.length > 0) yield* seenParts({ ...search, required }, Infinity);
}

function newestFacts(question: Question, index: number, limit: number): Source<Result> {
  const filter = subjectFilters(question)[index] as RowFilter;
  return listed<IndexedRow, Result>(
    (start) =>
      walk(
        (page) => question.view.store.listRows(filter, page),
        ({ from, to, key }) => ({ at: filter.match === 'ended' ? to : from, key }),
        { order: 'newest', start, limit: limit + 1 },
      ),
    (whole) => partsFor(question, index, whole).map((row) => ({ kind: 'fact', row, score: 0 })),
  );
}

function newestMessages({ view, messages: filter, author }: Question, limit: number): Source<Result> {
  return listed<StoredMessage, Result>(
    (start) =>
      walk(
        (page) => view.store.listMessages(filter, page),
        ({ at, key }) => ({ at, key }),
        { order: 'newest', start, limit: limit + 1 },
      ),
    (message) => (isNamed(message.author, author ?? message.author) ? [{ kind: 'message', message, score: 0 }] : []),
  );
}

/**
 * Scores move with every write, and a model may answer for one page and not for the next. So what a search gave is
 * remembered, by key alone. A process that does not remember it resumes by counting, which is right if nothing moved.
 * `name` tells this search, by this viewer at this moment, from all others.
 */
function resumable(name: string, results: () => AsyncIterable<Result>): Source<Result> {
  return async function* (from) {
    const earlier = GIVEN.get(name) ?? [];
    const order = earlier.length >= from.skip ? earlier.slice(0, from.skip) : [];
    const given = new Set(order);
    if (from.skip < MAX_DEPTH) keepRecent(GIVEN, name, order, MAX_SEARCHES);
    else GIVEN.delete(name);
    for await (const item of results()) {
      const key = item.kind === 'fact' ? `${item.row.key}/${item.row.from}` : item.message.key;
      if (given.has(key)) continue;
      const skip = order.push(key) - 1;
      if (skip >= from.skip) yield { item, place: { skip } };
    }
  };
}
