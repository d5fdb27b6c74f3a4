import { type Asked, askedBy, type TimeArguments } from '../../core/call/times.ts';
import { loadAliases } from '../../core/search/aliases.ts';
import { leadsOf, Query } from '../../core/search/query.ts';
import { countTerms, stagesFor } from '../../core/search/search.ts';
import { inline, when } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import { type ReadView, requireFacts, rowOfEach, visibleFacts } from '../../core/view/view.ts';
import { searchTerms } from '../../language/terms.ts';
import type { Calendar } from '../../language/time/calendar.ts';
import { textWithout } from '../../language/time/extents.ts';
import { findMatchVerb } from '../../language/time/question-cues.ts';
import { type EventPhrase, findEvent, findUnplaceableTime } from '../../language/time/question-history.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { ALWAYS, DAWN, FOREVER, type Interval } from '../../timeline/intervals.ts';
import { compareText } from '../../timeline/order.ts';

// The window that a read asks about, where it takes the memory to say: "before the Postgres migration", or a fact's id.

const FACT_ID = /^f_[0-9a-z]{12}$/;
const MAX_CANDIDATES = 100;
/** They say that something happened, and not what. */
const EVENT_WORDS =
  /\b(?:migrat\w+|mov(?:e|ed|ing)|switch\w*|adopt\w*|chang\w+|introduc\w+|upgrad\w+|replac\w+|renam\w+|rewr\w+|drop\w*|stop\w*|remov\w+|retired|abandoned|deprecated|ditched|start\w*|began|chose|picked|decided|us(?:e|ed|ing)|went|g[ao](?:t|ve)|rid|left|off|away|up|came|still|era|days)\b(?![-./]\w)/gi;

export interface Placed extends Asked {
  /** The fact that a phrase of the query was taken to mean. */
  readonly event?: { readonly row: IndexedRow; readonly text: string; readonly phrase: EventPhrase };
  /** The query names a time that could not be placed, so all times are in question. */
  readonly isUnplaced?: boolean;
  /** For the reply: how the window was arrived at. */
  readonly notes: readonly string[];
}

/** `view` is the present one. An event is dated by what is known at the `knownAt` that was asked for. */
export async function placeWindow(input: TimeArguments, calendar: Calendar, view: ReadView): Promise<Placed> {
  const { before, after, between = [] } = input;
  const named = await factsNamed(view, { before: [before], after: [after], between });
  const asked = askedBy(input, calendar, new Map(named.map(({ fact, row }) => [fact.id, row.from])));
  if (asked.window) return { ...asked, notes: named.map(({ fact, row }) => `Dated by ${datedLine(fact, row.from)}`) };

  const { words } = asked;
  const unplaced = (phrase: string, why: string): Placed => ({
    ...asked,
    isUnplaced: true,
    notes: [
      `Could not place "${inline(phrase, 100)}": ${why}. This covers all times; to narrow it, give at, before or after.`,
    ],
  });
  const vague = findUnplaceableTime(words);
  if (vague) return { ...unplaced(vague, 'its dates are not known'), words: words.replace(vague, '') };
  const phrase = findEvent(words);
  if (!phrase) return { ...asked, notes: [] };

  const said = words.slice(phrase.start, phrase.end);
  const found = await factOfEvent({ ...view, knownAt: asked.knownAt ?? view.knownAt }, phrase);
  if (!found) return unplaced(said, 'no fact records it');
  const { fact, row } = found;
  const at = phrase.isEnding && row.to < FOREVER ? row.to : row.from;
  const windows: Record<EventPhrase['relation'], Interval> = {
    before: { from: DAWN, to: at },
    after: { from: at + 1, to: FOREVER },
    while: { from: row.from, to: row.to },
  };
  const rest = textWithout(words, [phrase]);
  const verb = findMatchVerb({ start: 0, end: rest.length, text: rest });
  return {
    ...asked,
    window: windows[phrase.relation],
    words: textWithout(rest, verb ? [verb] : []),
    match: input.match ?? verb?.match ?? 'held',
    event: { row, text: fact.text, phrase },
    notes: [`"${inline(said, 100)}" is dated by ${datedLine(fact, at, at === row.from ? 'from' : 'ended')}`],
  };
}

interface Dated {
  readonly fact: StoredFact;
  readonly row: IndexedRow;
}

function datedLine({ id, text }: StoredFact, at: number, bound = 'from'): string {
  return `[${id}] ${inline(text, 300)} (${bound} ${when(iso(at))})`;
}

async function factsNamed(view: ReadView, given: Record<string, readonly (string | undefined)[]>): Promise<Dated[]> {
  const facts: StoredFact[] = [];
  for (const [argument, values] of Object.entries(given)) {
    const ids = values.filter((value): value is string => FACT_ID.test(value ?? ''));
    facts.push(...(await requireFacts(view, argument, ids)));
  }
  const rows = await rowOfEach(view, facts);
  return facts.flatMap((fact) => (rows.has(fact.id) ? { fact, row: rows.get(fact.id) as IndexedRow } : []));
}

/** Of the facts that have all of the event's words, the earliest; for a change, the earliest that records one. */
async function factOfEvent(view: ReadView, { words, relation, isEnding }: EventPhrase): Promise<Dated | undefined> {
  const { store, viewer, knownAt } = view;
  const name = words.replace(EVENT_WORDS, ' ');
  const query = new Query(name, await loadAliases(store));
  const counts = await countTerms(store, 'claims', query.terms);
  const [stage] = stagesFor(leadsOf(query.words, counts), counts);
  if (!stage) return undefined;
  const filter = { knownAt, viewer, window: ALWAYS, match: 'held' } as const;
  const hits = (await store.searchRows({ ...stage, limit: MAX_CANDIDATES }, filter)).filter(({ terms }) =>
    query.isCoveredBy(terms),
  );
  const facts = await visibleFacts(
    view,
    hits.map(({ row }) => row.id),
  );
  const verbs = searchTerms((words.match(EVENT_WORDS) ?? []).join(' '));
  const fitOf = ({ row, terms }: (typeof hits)[number]): number => {
    if (relation === 'while') return 0;
    if (isEnding && row.to < FOREVER) return 3;
    const isChange = row.previous !== undefined || facts.get(row.id)?.announces === true;
    // With no verb, as in "before Valkey", the thing's first mention is the event.
    return verbs.length === 0 ? 0 : Number(isChange) + Number(verbs.some((verb) => terms.includes(verb)));
  };
  const [best] = hits.sort(
    (a, b) => fitOf(b) - fitOf(a) || a.row.from - b.row.from || compareText(a.row.key, b.row.key),
  );
  const fact = best && facts.get(best.row.id);
  return fact && { fact, row: best.row };
}
