import type { Fact } from '../../core/call/shapes.ts';
import { BYTES_PER_TOKEN, moreAt, withinBudget } from '../../core/view/budget.ts';
import { excerpt } from '../../core/view/excerpt.ts';
import { headingShortener, withFewHeadings } from '../../core/view/headings.ts';
import { factLine, inline, rulingLine, speakerOf, when, windowPhrase } from '../../core/view/lines.ts';
import type { Paged } from '../../core/view/paging.ts';
import { iso, presentRows, presentRuling, presentWindow } from '../../core/view/present.ts';
import { type ReadView, rowsOfFacts, visibleFacts } from '../../core/view/view.ts';
import { searchTerms } from '../../language/terms.ts';
import { isDocument } from '../../shared/ids.ts';
import type { IndexedRow, StoredMessage } from '../../store/records.ts';
import { isEmpty } from '../../timeline/intervals.ts';
import { isInView } from '../../timeline/scope.ts';
import { periodsOf, rulingsThatEnded } from '../history/periods.ts';
import { isWithdrawal, rulingsOn } from '../sessions/undo.ts';
import type { MessageResult, Result, Search } from './ranking.ts';

// The text of a recall: one result to a line, with the tokens spent where the answer most likely is.

/** The first results get `share` times the room of the others. */
const TOP = { count: 3, share: 2.5 } as const;
/** In characters. */
const PASSAGE = { least: 240, most: 1500, overhead: 90 } as const;
const QUOTED = 240;
/** So many facts come with their source and what they replaced. */
const EXPLAINED = 3;
/** A reply that means little without the turn before it. */
const VERDICT =
  /^\W*(?:y|yes|yeah|yep|yup|sure|ok|okay|agreed?|approved?|sounds good|lgtm|go ahead|go for|(?:let'?s |please )?(?:do (?:it|that|this|both)|go with)|option \w|\d\b|no|nope|nah)\b/i;
const MAX_VERDICT = 200;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

export interface Answer {
  readonly page: Paged<Result>;
  /** The page's facts, in its order. */
  readonly facts: readonly Fact[];
  readonly notes: readonly string[];
  readonly isFirst: boolean;
  readonly maxTokens: number;
}

/** Reads what the text needs now, and writes it only if it is asked for. */
export async function replyText(search: Search, answer: Answer): Promise<() => string> {
  const { page, facts, notes, maxTokens } = answer;
  const rows = page.items.flatMap((result) => (result.kind === 'fact' ? result.row : []));
  const messages = page.items.flatMap((result) => (result.kind === 'message' ? result.message : []));
  const [outdated, grounds] = await Promise.all([
    outdatedAmong(search.view, messages),
    search.asksForGrounds ? groundsOf(search.view, rows.slice(0, EXPLAINED), rows) : [],
  ]);

  return () => {
    const projects = new Set(facts.flatMap(({ project, personal }) => (personal ? [] : [project])));
    const project = facts.length > 1 && projects.size === 1 ? [...projects][0] : undefined;
    const heading = [headingOf(search, answer, project), ...notes].join('\n');
    const shorten = headingShortener();
    const factLines = facts.map((fact, place) => {
      const shown = { ...fact, text: shorten(fact), project: project ? undefined : fact.project };
      return `- ${factLine(shown)}${grounds[place] ?? ''}`;
    });
    const room = maxTokens * BYTES_PER_TOKEN - Buffer.byteLength([heading, ...factLines].join('\n')) - QUOTED;
    const messageLines = passageLines(page.items, search, outdated, room);
    const lines = page.items
      .map(({ kind }, place) => ({ place, text: (kind === 'fact' ? factLines : messageLines).shift() }))
      .filter(({ text }) => text);
    const entries = lines.map(({ text }) => text as string);
    const more = (shown: number): string | undefined =>
      moreAt(page.cursorAfter(lines[shown]?.place ?? page.items.length));
    return withinBudget(heading, entries, more, maxTokens);
  };
}

function headingOf(search: Search, { page, facts, isFirst }: Answer, project: string | undefined): string {
  const { match, window } = search.facts;
  const by = search.author === undefined ? '' : `, by ${inline(search.author)}`;
  const limits = `${by}${search.knownAt === undefined ? '' : `, as known at ${when(iso(search.knownAt))}`}`;
  const span = `${windowPhrase(presentWindow(window))}${limits}`;
  const messages = 'as said then; they may be out of date';
  if (page.items.length === 0) return `Nothing recorded that ${match} ${span}.`;
  if (facts.length > 0) {
    const mixed = facts.length < page.items.length ? `, and messages (${messages})` : '';
    return `Facts that ${match} ${span}${project ? `, in project ${inline(project)}` : ''}${mixed}:`;
  }
  const said = search.messages.window ? ` ${windowPhrase(presentWindow(search.messages.window))}` : '';
  if (search.include === 'messages' || !isFirst || page.cursorAfter(page.items.length))
    return `Messages${said}${limits} (${messages}):`;
  return `No facts found that ${match} ${span}. Messages (${messages}):`;
}

/** One for each message among the results; empty if an earlier line has it already. What one leaves, the next may use. */
function passageLines(results: readonly Result[], search: Search, outdated: Set<unknown>, bytes: number): string[] {
  const passages = results.flatMap((result, place) =>
    result.kind === 'message' ? { result, share: place < TOP.count && result.score !== 0 ? TOP.share : 1 } : [],
  );
  const [told, sessions] = [new Set<string>(), new Set<string>()];
  let [room, shares] = [bytes, passages.reduce((sum, { share }) => sum + share, 0)];
  return passages.map(({ result, share }) => {
    const { key, at, sessionId, branch, url, withdrawn } = result.message;
    const length = Math.min(PASSAGE.most, Math.max(PASSAGE.least, (room * share) / shares - PASSAGE.overhead));
    shares -= share;
    if (told.has(key)) return '';
    const where = branch && !sessions.has(sessionId) ? `, branch ${inline(branch)}` : '';
    sessions.add(sessionId);
    const marks = [
      url && inline(url),
      withdrawn && 'withdrawn',
      outdated.has(key) && 'OUTDATED: its fact no longer holds',
    ];
    const notes = marks.filter(Boolean).join('; ');
    const said = exchangeOf(result, search, length, told);
    const line = `- ${when(iso(at))} ${speakerOf(result.message)}, ${originOf(sessionId)}${where}: ${said}${notes && ` (${notes})`}`;
    room -= Buffer.byteLength(line) + 1;
    return line;
  });
}

/** Where a message is from, in a few characters. The structured reply has the session's whole id. */
function originOf(sessionId: string): string {
  if (isDocument(sessionId)) return `file ${inline(sessionId.slice(sessionId.lastIndexOf(':') + 1))}`;
  if (sessionId.startsWith('git:')) return 'commit';
  return `session ${UUID.test(sessionId) ? sessionId.slice(0, 8) : inline(sessionId)}`;
}

/** A message's best passage. A short "yes" comes with what it accepted, and a person's short turn with its reply. */
function exchangeOf(
  { message, before, after }: MessageResult,
  search: Search,
  length: number,
  told: Set<string>,
): string {
  const quote = (turn: StoredMessage, most: number): string => {
    if (turn.text.length <= most) told.add(turn.key);
    return inline(excerpt(turn.text, search.scorer.weights, most), most + 2);
  };
  const isNew = (turn?: StoredMessage): turn is StoredMessage => turn !== undefined && !told.has(turn.key);
  const rest = length - message.text.length;
  if (isVerdict(message) && isNew(before)) {
    const own = quote(message, MAX_VERDICT);
    const hasMatch = before.terms.some((term) => search.scorer.weights.has(term));
    // What is put to somebody tends to come last.
    const proposal = hasMatch ? quote(before, Math.max(rest, QUOTED)) : endOf(before.text, Math.max(rest, QUOTED));
    return `${own} ← in reply to ${speakerOf(before)}: ${proposal}`;
  }
  if (isNew(after) && isVerdict(after))
    return `${quote(message, Math.max(PASSAGE.least, length - after.text.length))} → ${speakerOf(after)}: ${quote(after, MAX_VERDICT)}`;
  if (message.role === 'user' && rest >= QUOTED && isNew(after) && after.role === 'assistant')
    return `${quote(message, length)} → ${speakerOf(after)}: ${quote(after, rest)}`;
  if (message.role === 'assistant' && isNew(before) && before.role === 'user' && before.text.length <= rest)
    return `${quote(message, length)} ← in reply to ${speakerOf(before)}: ${quote(before, rest)}`;
  return quote(message, length);
}

function isVerdict({ role, text }: StoredMessage): boolean {
  return role === 'user' && text.length <= MAX_VERDICT && VERDICT.test(text);
}

function endOf(text: string, length: number): string {
  return text.length <= length ? inline(text, length) : `…${inline(text.slice(-length).replace(/^\S*\s/, ''), length)}`;
}

/** For each row: what it replaced, who ended it, and the words that it rests on. Facts on the page are only named. */
async function groundsOf(view: ReadView, rows: readonly IndexedRow[], page: readonly IndexedRow[]): Promise<string[]> {
  const facts = await visibleFacts(
    view,
    rows.flatMap(({ id, previous }) => [id, previous ?? []].flat()),
  );
  const keys = rows.flatMap(({ id }) => facts.get(id)?.source ?? []);
  const sources = keys.length === 0 ? [] : await view.store.messages(keys);
  const endings = await rulingsThatEnded(view, rows);
  const successors = await successorsOf(view, rows, page);
  return rows.map((row) => {
    const [fact, previous, ending] = [facts.get(row.id), facts.get(row.previous ?? ''), endings.get(row.key)];
    const source = sources.find(({ key, scope }) => key === fact?.source && isInView(scope, view.viewer));
    const words = fact && source && (fact.quotes?.join(' … ') ?? excerpt(source.text, searchTerms(fact.text), QUOTED));
    const replaced =
      previous && (page.some(({ id }) => id === previous.id) ? '' : ` ${inline(withFewHeadings(previous), QUOTED)}`);
    return [
      previous && ` Replaced: [${previous.id}]${replaced}`,
      successors.has(row.key) && ` Replaced by: ${successors.get(row.key)}`,
      ending && ` Ended: ${rulingLine(presentRuling(ending))}.`,
      source && ` Source: ${originOf(source.sessionId)}`,
      words && words !== fact?.text && `, "${inline(words, QUOTED + 2)}"`,
    ]
      .filter(Boolean)
      .join('');
  });
}

/** By a row's key, the line of the fact that took over from it, unless that is on the page. */
async function successorsOf(
  view: ReadView,
  rows: readonly IndexedRow[],
  page: readonly IndexedRow[],
): Promise<Map<string, string>> {
  const lines = new Map<string, string>();
  for (const row of rows.filter(({ id, followed }) => followed && !page.some(({ previous }) => previous === id))) {
    const [next] = await presentRows(view, (await periodsOf(view, row)).later.slice(0, 1));
    if (next) lines.set(row.key, factLine({ ...next, text: withFewHeadings(next) }));
  }
  return lines;
}

/** The keys of the messages that gave a fact which holds neither now nor later. A guess that was withdrawn is no such fact. */
async function outdatedAmong(view: ReadView, messages: readonly StoredMessage[]): Promise<Set<string | undefined>> {
  const facts = messages.length === 0 ? [] : await view.store.facts({ sources: messages.map(({ key }) => key) });
  const rows = await rowsOfFacts(view, facts);
  const stands = (row: IndexedRow): boolean => !isEmpty(row) && row.to > view.knownAt;
  const gone = facts.filter(({ id }) => !rows.get(id)?.some(stands));
  const rulings = await rulingsOn(view.store, gone);
  return new Set(gone.filter((fact) => !rulings(fact).some(isWithdrawal)).map(({ source }) => source));
}
