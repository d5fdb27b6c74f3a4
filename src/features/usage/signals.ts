import type { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { USES_COUNTED } from './activation.ts';
import type { Link, Signal, SignalsEntry } from './ledgers.ts';

/** An entry stays small however busy its claim is. */
const KEPT = { uses: USES_COUNTED + 8, eachPerson: 4, all: 120, links: 20 } as const;

export async function signalsOn(edits: LedgerEdits, claim: string, now: number): Promise<SignalsEntry> {
  return (await edits.get('signals', claim)) ?? { key: claim, at: now, signals: [], links: [] };
}

export async function addSignal(edits: LedgerEdits, claim: string, signal: Signal, now: number): Promise<void> {
  const entry = await signalsOn(edits, claim, now);
  // A restatement has one signal, so finding it to be an echo takes back what it had counted for.
  const others = entry.signals.filter(({ fact }) => fact === undefined || fact !== signal.fact);
  const signals = [...others, signal].sort((a, b) => a.at - b.at);
  const isUse = signal.type === 'used';
  const alike = signals.filter(({ type, user }) => type === signal.type && (isUse || user === signal.user));
  const dropped = alike.slice(0, -(isUse ? KEPT.uses : KEPT.eachPerson));
  edits.put('signals', { ...entry, signals: signals.filter((other) => !dropped.includes(other)).slice(-KEPT.all) });
}

/** False, and nothing is done, if the two were ever linked or either has no room. */
export async function link(edits: LedgerEdits, a: string, b: string, now: number): Promise<boolean> {
  const [first, second] = [await signalsOn(edits, a, now), await signalsOn(edits, b, now)];
  if (first.links.some(({ claim }) => claim === b)) return false;
  if (Math.max(first.links.length, second.links.length) >= KEPT.links) return false;
  edits.put('signals', { ...first, links: [...first.links, { claim: b, at: now }] });
  edits.put('signals', { ...second, links: [...second.links, { claim: a, at: now }] });
  return true;
}

export async function unlink(edits: LedgerEdits, a: string, b: string, now: number): Promise<void> {
  for (const [own, other] of [
    [a, b],
    [b, a],
  ] as const) {
    const entry = await signalsOn(edits, own, now);
    const ended = (made: Link): Link => (made.claim === other ? { ...made, until: now } : made);
    edits.put('signals', { ...entry, links: entry.links.map(ended) });
  }
}
