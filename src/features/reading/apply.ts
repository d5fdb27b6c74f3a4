import type { Context } from '../../core/call/operation.ts';
import { inline } from '../../core/view/lines.ts';
import { readViewOf, rowsOfFacts } from '../../core/view/view.ts';
import type { Additions } from '../../core/write/append.ts';
import { compose, type NewFact, withIndexTerms } from '../../core/write/compose.ts';
import { isDocument, newId } from '../../shared/ids.ts';
import type { EntryRef, LedgerWrite, StoredFact } from '../../store/records.ts';
import { DAY } from '../../timeline/intervals.ts';
import type { Finding, RetireRuling, TopicLog } from '../../timeline/log.ts';
import { PLACES_PER_MESSAGE } from '../sessions/found.ts';
import { withoutEchoes } from '../sessions/told.ts';
import { isGuess, READER, rulingsOn, undoOf, WITHDRAWN } from '../sessions/undo.ts';
import { carriedFindings } from './carried.ts';
import { overlap } from './grounding.ts';
import { summaryKey } from './ledgers.ts';
import { dayOf, documentOf, type LoadedTask } from './prompt.ts';
import { isAfter, turnsIn, unreadEntry } from './queue.ts';
import type { CheckedFact, Link, Reading } from './reply.ts';
import { PASTED_FROM, speakerOf } from './turns.ts';

// From a checked reply to what is stored. The reader says how facts bear on each other, and the timeline says who wins.

/** A clash under 0.8 ends nothing and opens a dispute. */
const CONFIDENCE = { stated: 0.9, inferred: 0.85, doubtful: 0.6, clash: 0.9, dispute: 0.7 } as const;
/** A new fact is a rewording of a guess if it and its quotes have this share of the guess's words. */
const REWORDED = 0.6;

export interface Outcome extends Additions {
  readonly facts: readonly NewFact[];
  readonly ledgerWrites: readonly LedgerWrite[];
  readonly withdrawn: number;
}

/** All that ends a task, to be committed as one. */
export async function outcomeOf(context: Context, task: LoadedTask, reading: Reading): Promise<Outcome> {
  const read = new Map<CheckedFact, NewFact>();
  for (const [index, said] of reading.facts.entries()) {
    const { sessionId, recordedBy } = said.source.message;
    const asRecorder = { ...context, caller: { ...context.caller, user: recordedBy } };
    const [fresh] = await withoutEchoes([factOf(said, index, task, context)], sessionId, asRecorder);
    if (fresh) read.set(said, fresh);
  }
  const facts = [...read.values()];
  const { guesses, ledgerWrites, removals } = await markRead(context, task);
  const standing = await standingOf(context, [...task.facts.values(), ...guesses]);
  const withdrawals = guesses.flatMap((guess) =>
    standing.isConfirmed(guess) ? [] : retirement(guess, { by: READER, how: 'wrong', note: WITHDRAWN }, context),
  );
  const links = linkFindings(read, task, standing);
  const known = [...standing.logs.flatMap((log) => log.facts), ...facts.map(({ fact }) => fact)];
  const stored = standing.logs.flatMap((log) => log.findings);
  const carried = carriedFindings(links, stored, new Map(known.map((fact) => [fact.id, fact])));
  return {
    facts,
    findings: [...links, ...carried, ...conflictFindings(reading, task)],
    rulings: [...withdrawals, ...(await inheritedRulings(context, read, guesses))],
    origin: 'said',
    withdrawn: withdrawals.length,
    ledgerWrites: [...ledgerWrites, ...summariesOf(reading, task)],
    removals: [...removals, { ledger: 'tasks', key: task.task.key }],
  };
}

function factOf(said: CheckedFact, index: number, { facts }: LoadedTask, context: Context): NewFact {
  const { message } = said.source;
  const basis = said.decided ? 'stated' : 'inferred';
  const corrected = (said.links ?? [])
    .flatMap(({ type, fact }) => (type === 'corrects' ? (facts.get(fact) ?? []) : []))
    .filter(({ learnedAt }) => learnedAt <= message.at);
  const end = said.until ? Date.parse(said.until) + DAY : undefined;
  const { fact } = compose(
    {
      text: said.text,
      reason: said.reason ?? undefined,
      kind: said.kind,
      project: message.project,
      branch: message.branch,
      portable: said.holds ? said.holds === 'anywhere' : undefined,
      author: message.author,
      basis,
      confidence: said.certain && !mayBePlanted(said) ? CONFIDENCE[basis] : CONFIDENCE.doubtful,
      learnedAt: message.at,
      validity: {
        validFrom: corrected.length > 0 ? Math.min(...corrected.map(({ validFrom }) => validFrom)) : undefined,
        validTo: end !== undefined && end > message.at ? end : undefined,
        rest: said.text,
      },
      source: {
        key: message.key,
        // A document's next version ends whatever is filed under its session and is not in its layout.
        sessionId: isDocument(message.sessionId) ? `read:${message.sessionId}` : message.sessionId,
        place: message.place * PLACES_PER_MESSAGE + Math.min(index, PLACES_PER_MESSAGE - 1),
      },
      extractor: READER,
      quotes: said.cited.map(({ quote }) => quote),
      cites: said.cited.map(({ turn }) => turn.message.key),
      things: said.about ?? undefined,
      keywords: said.keywords ?? undefined,
    },
    context,
  );
  // The relation is for walking the graph. As the claim's key it would merge different facts about the same two things.
  // Every fact announces, so that of two that a reader links as a change the later wins, whichever was read first.
  return withIndexTerms({ ...fact, ...said.relation, announces: true, corrects: corrected.length > 0 });
}

/** Only people make rules. One that the agent alone voiced, or that stands in a long paste, waits for a reviewer. */
function mayBePlanted({ kind, decided, source: { message } }: CheckedFact): boolean {
  if (kind !== 'rule' && kind !== 'preference') return false;
  return !decided || (speakerOf(message) === 'person' && message.text.length > PASTED_FROM);
}

interface Standing {
  readonly logs: readonly TopicLog<StoredFact>[];
  /** Who else vouches for it, so that no session may end it: a document's path, or a pin. */
  guardOf(fact: StoredFact): string | undefined;
  /** A person has pinned it, said it again through `remember` or a review, or ruled on it. */
  isConfirmed(fact: StoredFact): boolean;
}

async function standingOf(context: Context, facts: readonly StoredFact[]): Promise<Standing> {
  const { store } = context;
  const rows = await rowsOfFacts(readViewOf(context), facts);
  const logs = await store.logs([...new Set([...rows.values()].flat().map(({ topic }) => topic))]);
  const shelves = await store.listEntries('shelves', { order: 'oldest', limit: 100_000 });
  const pins = new Set(shelves.flatMap((shelf) => shelf.pins));
  const rulings = await rulingsOn(store, facts.filter(isGuess));
  const statementsOf = ({ id }: StoredFact): StoredFact[] =>
    (rows.get(id) ?? []).flatMap(
      (row) => logs.get(row.topic)?.facts.filter(({ claim }) => row.claims.includes(claim)) ?? [],
    );
  const isPinned = (fact: StoredFact): boolean => statementsOf(fact).some(({ claim }) => pins.has(claim));
  return {
    logs: [...logs.values()],
    guardOf: (fact) =>
      statementsOf(fact)
        .map(({ sessionId }) => documentOf(sessionId))
        .find(Boolean) ?? (isPinned(fact) ? 'A pinned fact' : undefined),
    isConfirmed: (fact) =>
      isPinned(fact) ||
      rulings(fact).length > 0 ||
      statementsOf(fact).some(
        ({ extractor, source, basis }) => extractor === 'person' || (!extractor && !source && basis === 'stated'),
      ),
  };
}

function linkFindings(read: ReadonlyMap<CheckedFact, NewFact>, task: LoadedTask, standing: Standing): Finding[] {
  const fresh = new Map([...read].map(([{ id }, { fact }]) => [id, fact]));
  return [...read].flatMap(([{ links }, { fact }]) =>
    (links ?? []).flatMap((link) => {
      const other = task.facts.get(link.fact) ?? fresh.get(link.fact);
      if (!other || other.claim === fact.claim) return [];
      if (link.type !== 'repeats') return findingOn(other, fact, clashOf(link, other, fact, standing.guardOf(other)));
      // Joined to a guess, it would be shown in the guess's words.
      const mayJoin = other.scope === fact.scope && !isGuess(other);
      return mayJoin ? findingOn(other, fact, { relation: 'same', confidence: 1, reason: 'they say the same' }) : [];
    }),
  );
}

type Judgement = Pick<Finding, 'relation' | 'confidence' | 'reason'>;

function clashOf({ type, why }: Link, other: StoredFact, fact: StoredFact, guard: string | undefined): Judgement {
  const reason = why ?? 'a reader found that they cannot both hold';
  // A project's fact never ends one of the whole dataset: it overrides it in that project, which takes a sure clash.
  const isException = other.project === undefined && fact.project !== undefined;
  if (guard && other.learnedAt <= fact.learnedAt && !isException) {
    const said = `on ${dayOf(fact.learnedAt)} ${fact.basis === 'stated' ? 'the team decided' : 'an agent said'}`;
    const both = `${guard} says "${inline(other.text, 200)}"; ${said} "${inline(fact.text, 200)}"`;
    return { relation: 'clash', confidence: CONFIDENCE.dispute, reason: `${both} ${reason}` };
  }
  return { relation: 'clash', confidence: type === 'contradicts' ? CONFIDENCE.dispute : CONFIDENCE.clash, reason };
}

function conflictFindings({ conflicts }: Reading, { facts }: LoadedTask): Finding[] {
  return conflicts.flatMap(({ first, second, why: reason }) => {
    const [one, other] = [facts.get(first), facts.get(second)] as [StoredFact, StoredFact];
    if (one.claim === other.claim) return [];
    return findingOn(one, other, { relation: 'clash', confidence: CONFIDENCE.dispute, reason });
  });
}

function findingOn(first: StoredFact, second: StoredFact, judgement: Judgement): Finding {
  const learnedAt = Math.max(first.learnedAt, second.learnedAt);
  return { first: first.id, second: second.id, ...judgement, detector: READER, learnedAt };
}

function retirement(
  { id }: StoredFact,
  { by, how, at, note }: Pick<RetireRuling, 'by' | 'how' | 'at' | 'note'>,
  { calendar }: Context,
): RetireRuling {
  return { type: 'retire', id: newId('r'), fact: id, alone: true, learnedAt: calendar.now, by, how, at, note };
}

/** New wording must not bring back what a person retired: a session, or a guess from the same words. */
async function inheritedRulings(
  context: Context,
  read: ReadonlyMap<CheckedFact, NewFact>,
  guesses: readonly StoredFact[],
): Promise<RetireRuling[]> {
  const rulings = await rulingsOn(context.store, guesses);
  const inherited: RetireRuling[] = [];
  for (const [{ source }, { fact }] of read) {
    const { sessionId, recordedAt, project = '' } = source.message;
    const undo = await undoOf(context.store, sessionId);
    const reaches = undo?.projects?.some((name) => name.toLowerCase() === project.toLowerCase()) ?? true;
    const words = [fact.text, ...(fact.quotes ?? [])].join('\n');
    const ruling =
      undo && reaches && undo.learnedAt > recordedAt
        ? undo
        : guesses
            .filter((guess) => fact.cites?.includes(guess.source as string) && overlap(guess.text, words) >= REWORDED)
            .flatMap((guess) => rulings(guess).slice(-1))
            .filter((last) => last.type === 'retire')
            .find(({ how }) => how !== 'restore');
    if (!ruling) continue;
    const at = ruling.how === 'ended' ? (ruling.at ?? ruling.learnedAt) : undefined;
    inherited.push(retirement(fact, { by: ruling.by, how: ruling.how, at }, context));
  }
  return inherited;
}

/** Moves each session's mark past the task's turns, and finds what the rules had guessed from them. */
async function markRead(
  { store, calendar }: Context,
  { task }: LoadedTask,
): Promise<{ guesses: StoredFact[]; ledgerWrites: LedgerWrite[]; removals: EntryRef[] }> {
  const [sources, ledgerWrites, removals]: [string[], LedgerWrite[], EntryRef[]] = [[], [], []];
  for (const { key, sessionId, first, upTo } of task.parts) {
    const [waiting] = await store.entries('unread', [key]);
    if (!waiting) continue;
    const turns = await turnsIn(store, { ...waiting, first: Math.min(first, waiting.first) });
    const rest = turns.filter((turn) => isAfter(turn, upTo));
    sources.push(...turns.flatMap((turn) => (isAfter(turn, upTo) ? [] : turn.key)));
    ledgerWrites.push({ ledger: 'read', entry: { key, at: calendar.now, sessionId, user: waiting.user, ...upTo } });
    if (rest.length > 0) ledgerWrites.push({ ledger: 'unread', entry: unreadEntry(rest) });
    else removals.push({ ledger: 'unread', key });
  }
  return { guesses: (await store.facts({ sources })).filter(isGuess), ledgerWrites, removals };
}

function summariesOf({ summaries }: Reading, { task: { scope }, sessions }: LoadedTask): LedgerWrite[] {
  return summaries.flatMap(({ session, title, done, open }): LedgerWrite[] => {
    const { part, turns, summary } = sessions[session - 1] as LoadedTask['sessions'][number];
    const [{ sessionId }, at] = [part, turns.at(-1)?.message.at];
    if (at === undefined) return [];
    const sources = [...new Set([...(summary?.sources ?? []), ...part.turns])];
    const entry = {
      key: summaryKey(sessionId, scope),
      at,
      sessionId,
      scope,
      title,
      done,
      open: open ?? undefined,
      sources,
    };
    return [{ ledger: 'summaries', entry }];
  });
}
