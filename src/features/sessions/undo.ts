import type { Context } from '../../core/call/operation.ts';
import type { Additions } from '../../core/write/append.ts';
import { isDocument, keyOf, newId } from '../../shared/ids.ts';
import type { LedgerWrite, StoredFact } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { factsNamedBy, type RetireRuling, type Ruling } from '../../timeline/log.ts';

// Undoing a session, and what that means for facts that are found in it afterwards.

/** The `by` of the rulings that withdraw the rules' guesses once a reader has read their turns. */
export const READER = 'reader';
export const WITHDRAWN = 'A reader has read the turn that this was guessed from.';
const REWOUND = 'The prompt that this came from was rewound.';

/** The built-in rules picked it out of a turn. Before facts named their extractor, all but a document's came so. */
export function isGuess({ extractor, source, sessionId, erased }: StoredFact): boolean {
  if (erased || source === undefined) return false;
  return extractor === 'rules' || (extractor === undefined && !isDocument(sessionId));
}

export function isWithdrawal(ruling: Ruling): boolean {
  return ruling.by === READER && (ruling.note === WITHDRAWN || ruling.note === REWOUND);
}

/** Hooks send a prompt at once, and learn only later that it was rewound. Whoever stored it can then take it back. */
export async function takeBack(
  { store, caller, calendar: { now } }: Context,
  keys: readonly string[],
): Promise<{ rulings: RetireRuling[]; marks: LedgerWrite[] }> {
  if (keys.length === 0) return { rulings: [], marks: [] };
  const marked = new Set((await store.entries('rewound', keys)).map(({ key }) => key));
  const sources = (await store.messages(keys))
    .filter(({ key, withdrawn }) => !withdrawn && !marked.has(key))
    .flatMap(({ key, recordedBy }) => (recordedBy.toLowerCase() === caller.user.toLowerCase() ? key : []));
  const facts = (await store.facts({ sources })).filter((fact) => isGuess(fact) || fact.extractor === READER);
  const act = { type: 'retire', how: 'wrong', alone: true, by: READER, note: REWOUND, learnedAt: now } as const;
  return {
    rulings: (await withoutWithdrawn(store, facts)).map(({ id }) => ({ ...act, id: newId('r'), fact: id })),
    marks: sources.map((key) => ({ ledger: 'rewound', entry: { key, at: now } })),
  };
}

/** For each fact, the rulings that name it, oldest first. */
export async function rulingsOn(store: Reader, facts: readonly StoredFact[]): Promise<(fact: StoredFact) => Ruling[]> {
  const claims = facts.length === 0 ? [] : await store.claims([...new Set(facts.map(({ claim }) => claim))]);
  const logs = claims.length === 0 ? [] : (await store.logs([...new Set(claims.map(({ topic }) => topic))])).values();
  const rulings = [...logs].flatMap((log) => log.rulings).sort((a, b) => a.learnedAt - b.learnedAt);
  return ({ id }) => rulings.filter((ruling) => factsNamedBy(ruling).includes(id));
}

/** Undoing or restoring a session leaves alone what was withdrawn by a reader or a rewind. */
export async function withoutWithdrawn(store: Reader, facts: readonly StoredFact[]): Promise<StoredFact[]> {
  const rulings = await rulingsOn(store, facts);
  return facts.filter((fact) => !rulings(fact).slice(-1).some(isWithdrawal));
}

/** Notes that a session was undone or restored. One with no facts yet has no ruling to show it. */
export function noteUndo(
  { caller, calendar }: Context,
  sessionId: string,
  { how, at }: Pick<RetireRuling, 'how' | 'at'>,
): Required<Pick<Additions, 'ledgerWrites' | 'removals'>> {
  const key = keyOf([sessionId]);
  if (how === 'restore') return { ledgerWrites: [], removals: [{ ledger: 'undone', key }] };
  const entry = { key, at: calendar.now, sessionId, by: caller.user, how, endsAt: at, projects: caller.projects };
  return { ledgerWrites: [{ ledger: 'undone', entry }], removals: [] };
}

export type Undo = Pick<RetireRuling, 'by' | 'how' | 'at' | 'learnedAt'> & { readonly projects?: readonly string[] };

/** The undo that stands on a session. It covers the messages that were stored by then. */
export async function undoOf(store: Reader, sessionId: string): Promise<Undo | undefined> {
  const [noted] = await store.entries('undone', [keyOf([sessionId])]);
  if (noted) return { by: noted.by, how: noted.how, at: noted.endsAt, learnedAt: noted.at, projects: noted.projects };
  // An undo by an earlier release shows only in its rulings, which cover the session's oldest fact too.
  const oldest = (await store.facts({ sessionId })).sort((a, b) => a.recordedAt - b.recordedAt).slice(0, 1);
  const last = oldest.flatMap(await rulingsOn(store, oldest)).at(-1);
  // A withdrawn guess and a corrected fact are also retired alone.
  if (last?.type !== 'retire' || isWithdrawal(last) || last.note === 'Corrected') return undefined;
  return last.alone && last.how !== 'restore' ? last : undefined;
}
