import type { Appended, Context } from '../../core/call/operation.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import type { LedgerWrite, StoredFact } from '../../store/records.ts';
import { echoes, mayEcho } from './deliveries.ts';
import type { Delivery, Signal } from './ledgers.ts';
import { addToShortlist } from './shortlists.ts';
import { addSignal } from './signals.ts';

/** What the restatements among these new facts add to their claims' signals, to be committed with them. */
export async function restatementSignals(context: Context, { facts, origin }: Appended): Promise<LedgerWrite[]> {
  const { store, calendar } = context;
  const repeats = facts.filter(({ restates }) => restates !== undefined);
  if (repeats.length === 0 || origin !== 'said') return [];
  const originals = await store.facts({ ids: [...new Set(repeats.map(({ restates }) => restates as string))] });
  const claimOf = new Map(originals.map(({ id, claim }) => [id, claim]));
  // A rewording is a claim of its own. Its signal goes on the original too, where a late delivery will look for it.
  const claimsOf = ({ claim, restates = '' }: StoredFact): string[] => [
    ...new Set([claim, claimOf.get(restates) ?? claim]),
  ];

  const edits = new LedgerEdits(store);
  await edits.load('signals', repeats.flatMap(claimsOf));
  const deliveriesOf = await deliveryFinder(context, repeats.filter(mayEcho).flatMap(claimsOf));
  for (const fact of repeats) {
    const signal = signalFor(fact, claimsOf(fact).flatMap(deliveriesOf));
    for (const claim of claimsOf(fact)) await addSignal(edits, claim, signal, calendar.now);
    if (signal.type === 'said') await addToShortlist(edits, fact, 1, calendar.now);
  }
  return edits.changes.ledgerWrites;
}

function signalFor(fact: StoredFact, hearings: readonly Delivery[]): Signal {
  const signal = { user: fact.author.toLowerCase(), at: fact.learnedAt, fact: fact.id };
  if (hearings.some((delivery) => echoes(fact, delivery))) return { type: 'echoed', ...signal };
  if (fact.basis === 'inferred') return { type: 'inferred', ...signal };
  return { type: 'said', ...signal, lasting: fact.kind !== 'fact' || undefined };
}

/** Who was given a claim, in any wording that shares a row with it. */
async function deliveryFinder(
  { store, calendar, waitingUses = [] }: Context,
  claims: readonly string[],
): Promise<(claim: string) => Delivery[]> {
  if (claims.length === 0) return () => [];
  const rows = await store.rows({ claims: [...new Set(claims)] }, calendar.now);
  const audiences = await store.entries('audiences', [...new Set(rows.flatMap((row) => row.claims))]);
  const ids = new Set(rows.map(({ id }) => id));
  const waiting = waitingUses.flatMap((uses) => uses.filter(({ id }) => ids.has(id)));
  return (claim) =>
    rows
      .filter((row) => row.claims.includes(claim))
      .flatMap((row): Delivery[] => [
        ...audiences.flatMap(({ key, hearings }) => (row.claims.includes(key) ? hearings : [])),
        ...waiting
          .filter(({ id }) => id === row.id)
          .map(({ user, at, shown }) => ({ user: user.toLowerCase(), at, by: shown ? 'list' : 'answer' }) as const),
      ]);
}
