import { loadAliases } from '../../core/search/aliases.ts';
import { leadsOf, Query } from '../../core/search/query.ts';
import { countTerms, stagesFor } from '../../core/search/search.ts';
import { type ReadView, visibleFacts } from '../../core/view/view.ts';
import { indexTermsOf } from '../../core/write/compose.ts';
import { findEntities } from '../../language/entities.ts';
import { queryTerms, searchTerms } from '../../language/terms.ts';
import { EVENT_WORDS, type EventPhrase } from '../../language/time/question-history.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { ALWAYS, DAWN, FOREVER, type Interval, instant } from '../../timeline/intervals.ts';
import { compareText } from '../../timeline/order.ts';
import { READER } from '../sessions/undo.ts';

// When an event of a question happened, by the fact that records it or else by the first message that names it.

const MAX_CANDIDATES = 100;
/** The search for a first mention goes back through at most so many pages of messages. */
const MENTIONS = { page: 200, pages: 10 } as const;
/** What a change left behind comes after these words: "we switched from Jest to Vitest". */
const LEFT_BEHIND =
  /\b(?:from|instead of|rather than|replac(?:ed|es|ing)|supersed(?:es|ing)|formerly|dropped|no longer(?: uses?)?|off) ([^,;]+?)(?= (?:to|with|by|for|as|in)\b|[,;]|$)/i;

const TELLS_OF_CHANGE = /\b(?:instead of|formerly|no longer|replac|renam|supersed|remov|drop|mov|switch)/i;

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
  /** It also says what that took the place of. Without this, the change may be of something else that it mentions. */
  readonly namesOldWay: boolean;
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
  const fitOf = ({ row, fact, terms, isLeft, isArrival, namesOldWay }: Mention): number => {
    if (phrase.relation === 'while') return -Number(isLeft);
    if (phrase.isEnding) return isLeft ? 3 : row.to < FOREVER ? 4 : 0;
    const asksChange = verbs.length > 0 && isChange(row, fact);
    const hasVerb = verbs.some((verb) => terms.includes(verb));
    return Number(isArrival) + Number(asksChange) + Number(hasVerb) + Number(namesOldWay) / 2;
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
  const facts = await visibleFacts(
    view,
    hits.map(({ row }) => row.id),
  );
  // A search takes most of a name for the name. A date needs all of it, and in the fact as it was first said.
  const spellings = query.text.replaceAll('`', '').match(PATH_OR_SYMBOL) ?? [];
  const names = wholeTerms(spellings);
  const naming = hits.flatMap(({ row, terms }) => {
    const fact = facts.get(row.id);
    const own = searchTerms([fact?.text, fact?.subject, fact?.object].join('\n'));
    if (!fact || !names.every((name) => own.includes(name))) return [];
    // Keywords say what a fact is near, and not that it happened.
    return fact.keywords && !query.isCoveredBy(indexTermsOf({ ...fact, keywords: [] })) ? [] : { fact, row, terms };
  });
  // `app.log` and `app/logs` have the same terms, so the letters decide where they can.
  const spells = (text: string): boolean => spellings.every((name) => text.toLowerCase().includes(name.toLowerCase()));
  const exact = naming.filter(({ fact }) => spells(fact.text));
  const kept = exact.length > 0 ? exact : naming;
  const ids = (exact.length > 0 && spellings.length > 0 ? exact : hits).map(({ row }) => row.id);
  return kept.map(({ fact, row, terms }) => {
    const oldWay = isChange(row, fact) ? LEFT_BEHIND.exec(fact.text)?.[1] : undefined;
    const isLeft = oldWay !== undefined && query.isCoveredBy(searchTerms(oldWay)) && (kept !== exact || spells(oldWay));
    const isArrival = isChange(row, fact) && !isLeft && !ids.includes(row.previous ?? '');
    return { fact, row, terms, isLeft, isArrival, namesOldWay: isArrival && oldWay !== undefined };
  });
}

/** Every fact of a reader counts as announced, so for those the words have to tell. */
function isChange({ previous }: IndexedRow, { announces, extractor, text }: StoredFact): boolean {
  if (previous !== undefined) return true;
  return extractor === READER ? TELLS_OF_CHANGE.test(text) : announces === true;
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
