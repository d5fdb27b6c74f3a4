import { scanLedger } from '../../core/view/scan.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import type { EntryRef, LedgerWrite } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { ERASED_NAME } from './cut.ts';
import type { Matcher } from './target.ts';

interface Erased {
  readonly facts: ReadonlySet<string>;
  /** Those of which no statement is left. A claim's key is a hash of its words, so it could confirm a guess at them. */
  readonly claims: ReadonlySet<string>;
  readonly sessions: ReadonlySet<string>;
}

/** The changes that take erased facts, sessions and names out of what curation keeps. */
export async function withoutTraces(
  store: Reader,
  { facts, claims, sessions }: Erased,
  { isName, isIn }: Matcher,
): Promise<{ ledgerWrites: LedgerWrite[]; removals: EntryRef[] }> {
  const edits = new LedgerEdits(store);
  const stays = ({ claim }: { claim: string }): boolean => !claims.has(claim);

  for await (const entry of scanLedger(store, 'signals')) {
    const signals = entry.signals.filter(({ user, fact = '' }) => !isName(user) && !facts.has(fact));
    const links = entry.links.filter(stays);
    if (claims.has(entry.key)) edits.remove('signals', entry.key);
    else if (signals.length + links.length < entry.signals.length + entry.links.length)
      edits.put('signals', { ...entry, signals, links });
  }
  for await (const entry of scanLedger(store, 'audiences')) {
    const hearings = entry.hearings.filter(
      ({ user, sessionId }) => !isName(user) && !isIn([sessionId]) && !sessions.has(sessionId ?? ''),
    );
    if (claims.has(entry.key)) edits.remove('audiences', entry.key);
    else if (hearings.length < entry.hearings.length) edits.put('audiences', { ...entry, hearings });
  }
  for await (const shelf of scanLedger(store, 'shelves')) {
    const [pins, wanted] = [shelf.pins.filter((claim) => stays({ claim })), shelf.wanted.filter(stays)];
    // An empty shelf would still name its project or person.
    if (pins.length + wanted.length === 0) edits.remove('shelves', shelf.key);
    else if (pins.length + wanted.length < shelf.pins.length + shelf.wanted.length)
      edits.put('shelves', { ...shelf, pins, wanted });
  }
  for await (const proposal of scanLedger(store, 'proposals')) {
    if (proposal.facts.every((id) => facts.has(id))) edits.remove('proposals', proposal.key);
  }
  for await (const step of scanLedger(store, 'steps')) {
    if (isName(step.by)) edits.put('steps', { ...step, by: ERASED_NAME });
  }
  return edits.changes;
}
