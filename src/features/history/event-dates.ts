import { loadAliases } from '../../core/search/aliases.ts';
import { leadsOf, Query } from '../../core/search/query.ts';
import { countTerms, stagesFor } from '../../core/search/search.ts';
import { type ReadView, visibleFacts } from '../../core/view/view.ts';
import { findEntities } from '../../language/entities.ts';
import { queryTerms, searchTerms } from '../../language/terms.ts';
import { EVENT_WORDS, type EventPhrase } from '../../language/time/question-history.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { ALWAYS, DAWN, FOREVER, type Interval, instant } from '../../timeline/intervals.ts';
import { compareText } from '../../timeline/order.ts';

// When an event of a question happened, by the fact that records it or else by the first message that names it.

const MAX_CANDIDATES = 100;
/** The search for a first mention goes back through at most so many pages of messages. */
const MENTIONS = { page: 200, pages: 10 } as const;
/** What a change left behind comes after these words: "we switched from Jest to Vitest". */
const LEFT_BEHIND =
  /\b(?:from|instead of|rather than|replac(?:ed|es|ing)|dropped|no longer(?: uses?)?|off) ([^,;]+?)(?= (?:to|with|by|for|as|in)\b|[,;]|$)/i;

const PATH_OR_SYMBOL = /\S*[a-z][./_]\w\S*/gi;

export interface DatedEvent {
  readonly phrase: EventPhrase;
  readonly at: number;
  readonly window: Interval;
  /** Unset if only messages name it. */
  readonly fact?: StoredFact;
  readonly row?: IndexedRow;
}

interface Mention {
  readonly fact: StoredFact;
  readonly row: IndexedRow;
  readonly terms: readonly string[];
  /** The fact names it only as what was given up. */
  readonly isLeft: boolean;
  /** The fact is the change that brought it in. */
  readonly isArrival: boolean;
}

export async function dateEvent(view: ReadView, phrase: EventPhrase): Promise<DatedEvent | undefined> {
  const aliases = await loadAliases(view.store);
  const subject = phrase.words.replace(EVENT_WORDS, ' ');
  const isNameless = queryTerms(subject).length === 0;
  const query = new Query(isNameless ? phrase.words : subject, aliases);
  let mentions = await mentionsOf(view, query);
  // "The big Postgres migration" has a word that its fact need not have.
  const names = mentions.length === 0 && subject !== phrase.words ? findEntities(subject) : [];
  if (names.length > 0) mentions = await mentionsOf(view, new Query(names.join(' '), aliases));

  const verbs = searchTerms((phrase.words.match(EVENT_WORDS) ?? []).join(' '));
  const fitOf = ({ row, fact, terms, isLeft, isArrival }: Mention): number => {
    if (phrase.relation === 'while') return -Number(isLeft);
    if (phrase.isEnding) return isLeft ? 3 : row.to < FOREVER ? 4 : 0;
    const isChange = verbs.length > 0 && (row.previous !== undefined || fact.announces === true);
    return Number(isArrival) + Number(isChange) + Number(verbs.some((verb) => terms.includes(verb)));
  };
  // "The migration", with no more said, is the latest one.
  const direction = isNameless ? -1 : 1;
  const [best] = mentions.sort(
    (a, b) => fitOf(b) - fitOf(a) || direction * (a.row.from - b.row.from) || compareText(a.row.key, b.row.key),
  );
  if (phrase.isTentative && !best?.isArrival) return undefined;
  if (!best) return byFirstMessage(view, phrase, query);

  const { fact, row, isLeft } = best;
  // "After Jest" is when Jest was over, and "since Jest" from when it came.
  const isOver = phrase.isEnding || (phrase.relation === 'after' && verbs.length === 0);
  const at = isOver && !isLeft && row.to < FOREVER ? row.to : row.from;
  if (phrase.relation !== 'while') return { phrase, at, window: windowOf(phrase, at), fact, row };
  return { phrase, at, window: isLeft ? { from: DAWN, to: at } : { from: at, to: row.to }, fact, row };
}

function windowOf({ relation }: EventPhrase, at: number): Interval {
  if (relation === 'at') return instant(at);
  return relation === 'before' ? { from: DAWN, to: at } : { from: at + 1, to: FOREVER };
}

/** The facts, of any time, that have all of the query's words. */
async function mentionsOf(view: ReadView, query: Query): Promise<Mention[]> {
  const { store, viewer, knownAt } = view;
  const counts = await countTerms(store, 'claims', query.terms);
  const [stage] = stagesFor(leadsOf(query.words, counts), counts);
  if (!stage) return [];
  const filter = { knownAt, viewer, window: ALWAYS, match: 'held' } as const;
  const found = await store.searchRows({ ...stage, limit: MAX_CANDIDATES }, filter);
  const hits = found.filter(({ terms }) => query.isCoveredBy(terms));
  const ids = hits.map(({ row }) => row.id);
  const facts = await visibleFacts(view, ids);
  // A search takes most of a name for the name. A date needs all of it, and in the fact as it was first said.
  const names = wholeTerms(query.text.match(PATH_OR_SYMBOL) ?? []);
  return hits.flatMap(({ row, terms }) => {
    const fact = facts.get(row.id);
    const own = searchTerms([fact?.text, fact?.subject, fact?.object].join('\n'));
    if (!fact || !names.every((name) => own.includes(name))) return [];
    const isChange = row.previous !== undefined || fact.announces === true;
    const isLeft = isChange && query.isCoveredBy(searchTerms(LEFT_BEHIND.exec(fact.text)?.[1] ?? ''));
    return { fact, row, terms, isLeft, isArrival: isChange && !isLeft && !ids.includes(row.previous ?? '') };
  });
}

function wholeTerms(names: readonly string[]): string[] {
  return names.flatMap((name) => queryTerms(name).slice(0, 1));
}

/** Only for a name. Ordinary words meet in some early message by chance. */
async function byFirstMessage(view: ReadView, phrase: EventPhrase, query: Query): Promise<DatedEvent | undefined> {
  const { store, viewer, knownAt } = view;
  if (!query.isLiteral || phrase.isEnding || phrase.relation === 'while' || phrase.relation === 'at') return undefined;
  const allOf = wholeTerms(query.text.split(/\s+/));
  let at = FOREVER;
  for (let pages = 0; allOf.length > 0 && pages < MENTIONS.pages; pages++) {
    const search = { anyOf: [], allOf, order: 'arrival', limit: MENTIONS.page } as const;
    const found = await store.searchMessages(search, { viewer, knownAt: Math.min(knownAt, at - 1) });
    at = Math.min(at, ...found.map((message) => message.at));
    if (found.length < MENTIONS.page) return at < FOREVER ? { phrase, at, window: windowOf(phrase, at) } : undefined;
  }
  return undefined;
}
