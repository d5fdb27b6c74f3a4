import { type Asked, askedBy, type TimeArguments } from '../../core/call/times.ts';
import { withFewHeadings } from '../../core/view/headings.ts';
import { inline, when } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import { type ReadView, requireFacts, rowOfEach } from '../../core/view/view.ts';
import type { Calendar } from '../../language/time/calendar.ts';
import { textWithout } from '../../language/time/extents.ts';
import { findMatchVerb } from '../../language/time/question-cues.ts';
import { type EventPhrase, findEvents, findUnplaceableTime } from '../../language/time/question-history.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { intersect, isEmpty } from '../../timeline/intervals.ts';
import { type DatedEvent, dateEvent } from './event-dates.ts';

// The window that a read asks about, where it takes the memory to say: "before the Postgres migration", or a fact's id.

const FACT_ID = /^f_[0-9a-z]{12}$/;

export interface Placed extends Asked {
  /** What a phrase of the query was taken to mean. */
  readonly event?: DatedEvent;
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

  const phrases = findEvents(words);
  const said = ({ start, end }: Pick<EventPhrase, 'start' | 'end'>): string => words.slice(start, end);
  const events: DatedEvent[] = [];
  for (const phrase of phrases) {
    const event = await dateEvent({ ...view, knownAt: asked.knownAt ?? view.knownAt }, phrase);
    if (event) events.push(event);
    else if (!phrase.isTentative) return unplaced(said(phrase), 'no fact records it');
  }
  if (events.length === 0) return { ...asked, notes: [] };
  const window = events.map((event) => event.window).reduce(intersect);
  if (isEmpty(window)) return unplaced(phrases.map(said).join(' '), 'they came in the other order');

  const rest = textWithout(words, phrases);
  const verb = findMatchVerb({ start: 0, end: rest.length, text: rest });
  return {
    ...asked,
    window,
    words: textWithout(rest, verb ? [verb] : []),
    match: input.match ?? verb?.match ?? 'held',
    event: events[0],
    notes: events.map((event) => `"${inline(said(event.phrase), 100)}" is dated by ${evidenceFor(event)}`),
  };
}

function evidenceFor({ at, fact, row }: DatedEvent): string {
  if (!fact) return `the first message that names it (${when(iso(at))}), as no fact records it.`;
  return datedLine(fact, at, at === row?.from ? 'from' : 'ended');
}

interface Dated {
  readonly fact: StoredFact;
  readonly row: IndexedRow;
}

function datedLine(fact: StoredFact, at: number, bound = 'from'): string {
  return `[${fact.id}] ${inline(withFewHeadings(fact), 300)} (${bound} ${when(iso(at))})`;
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
