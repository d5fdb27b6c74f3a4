import type { LedgerEdits } from '../../core/write/ledger-edits.ts';
import type { StoredFact } from '../../store/records.ts';
import { DAY } from '../../timeline/intervals.ts';
import type { Delivery } from './ledgers.ts';
import { addSignal } from './signals.ts';

const KEPT = { eachPerson: 3, all: 120 } as const;
/** How long an agent is taken to have a fact in its context. */
const ECHO_WINDOW = DAY;

/** Notes that people were given facts. By itself that is no evidence of use. */
export async function recordDeliveries(
  edits: LedgerEdits,
  heard: readonly { readonly claim: string; readonly delivery: Delivery }[],
  now: number,
): Promise<void> {
  const claims = heard.map(({ claim }) => claim);
  await edits.load('audiences', claims);
  await edits.load('signals', claims);
  for (const { claim, delivery } of heard) {
    const entry = (await edits.get('audiences', claim)) ?? { key: claim, at: now, recalls: 0, hearings: [] };
    const hearings = [...entry.hearings, delivery].sort((a, b) => a.at - b.at);
    const dropped = hearings.filter(({ user }) => user === delivery.user).slice(0, -KEPT.eachPerson);
    edits.put('audiences', {
      ...entry,
      recalls: entry.recalls + Number(delivery.by === 'answer'),
      hearings: hearings.filter((other) => !dropped.includes(other)).slice(-KEPT.all),
    });
    await markEchoes(edits, claim, delivery, now);
  }
}

/** Whether an agent, and not a person, may be speaking. A person's turn in a session is never an echo. */
export function mayEcho({ basis, source, author, recordedBy }: StoredFact): boolean {
  return basis === 'inferred' || (source === undefined && author.toLowerCase() === recordedBy.toLowerCase());
}

export function echoes(fact: StoredFact, { user, at }: Delivery): boolean {
  const delay = fact.learnedAt - at;
  return mayEcho(fact) && user === fact.recordedBy.toLowerCase() && delay >= 0 && delay < ECHO_WINDOW;
}

/** A hook or another replica reports a little late, so the echo may be in before its delivery. */
async function markEchoes(edits: LedgerEdits, claim: string, delivery: Delivery, now: number): Promise<void> {
  const { signals = [] } = (await edits.get('signals', claim)) ?? {};
  const known = new Set(signals.flatMap(({ type, fact }) => (type === 'echoed' ? fact : [])));
  const ids = signals.flatMap(({ at, fact }) => (fact && at >= delivery.at && !known.has(fact) ? fact : []));
  for (const fact of ids.length === 0 ? [] : await edits.store.facts({ ids })) {
    if (!echoes(fact, delivery)) continue;
    const signal = { type: 'echoed', user: fact.author.toLowerCase(), at: fact.learnedAt, fact: fact.id } as const;
    await addSignal(edits, claim, signal, now);
  }
}
