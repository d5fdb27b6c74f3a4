import type { Context, Use } from '../../core/call/operation.ts';
import { append } from '../../core/write/append.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import type { Reader, Writer } from '../../store/store.ts';
import { DAY } from '../../timeline/intervals.ts';
import { WORTH } from './activation.ts';
import { recordDeliveries } from './deliveries.ts';
import { addToShortlist } from './shortlists.ts';
import { addSignal, signalsOn } from './signals.ts';

/** Further down a reply, a fact was only near what was asked for. */
const PLACES_THAT_COUNT = 3;

/** Records what replies gave. Ids that have been erased since are passed over. */
export async function recordUses(context: Context<Writer>, uses: readonly Use[]): Promise<void> {
  const { store, calendar } = context;
  const { now } = calendar;
  const found = await store.facts({ ids: [...new Set(uses.map(({ id }) => id))] });
  const facts = new Map(found.filter(({ erased }) => !erased).map((fact) => [fact.id, fact]));
  const places = new Map<string, number>();
  const heard = uses.flatMap(({ id, at, shown, ...use }) => {
    const [user, fact] = [use.user.toLowerCase(), facts.get(id)];
    const reply = [at, Boolean(shown), user].join();
    const place = (places.get(reply) ?? 0) + 1;
    places.set(reply, place);
    // The machine's clock may be behind the dataset's.
    const delivery = { user, at: Math.max(at, fact?.recordedAt ?? at), by: shown ? 'list' : 'answer' } as const;
    return fact ? { fact, claim: fact.claim, delivery, place } : [];
  });
  if (heard.length === 0) return;

  const edits = new LedgerEdits(store);
  await recordDeliveries(edits, heard, now);
  for (const { fact, delivery, place } of heard) {
    if (delivery.by !== 'answer' || place > PLACES_THAT_COUNT) continue;
    const { signals } = await signalsOn(edits, fact.claim, now);
    const today = signals.filter(({ type, user, at }) => type === 'used' && user === delivery.user && now - at < DAY);
    if (today.some((signal) => (signal.place ?? 1) <= place)) continue;
    // Dated by this write, so that a cursor from before it does not see it.
    await addSignal(edits, fact.claim, { type: 'used', user: delivery.user, at: now, place }, now);
    await addToShortlist(edits, fact, WORTH.used / place, now);
  }
  await append(context, edits.changes);
}

/** How often each claim was in a reply that somebody asked for. One that never was is left out. */
export async function recallCounts(store: Reader, claimKeys: readonly string[]): Promise<Map<string, number>> {
  const entries = claimKeys.length === 0 ? [] : await store.entries('audiences', [...new Set(claimKeys)]);
  return new Map(entries.flatMap(({ key, recalls }): [string, number][] => (recalls > 0 ? [[key, recalls]] : [])));
}
