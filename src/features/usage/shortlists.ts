import { scanLedger } from '../../core/view/scan.ts';
import type { ReadView } from '../../core/view/view.ts';
import type { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { keyOf } from '../../shared/ids.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { DAY } from '../../timeline/intervals.ts';
import { isInView, projectsInView, type Scope } from '../../timeline/scope.ts';
import type { ShortlistEntry } from './ledgers.ts';

// A brief cannot rate every fact, so each scope keeps a short list of the claims that have earned a look.

const MAX_WANTED = 150;
const HALF_LIFE = 30 * DAY;

type Wanted = ShortlistEntry['wanted'][number];

export function shortlistKey(scope: Scope): string {
  return keyOf([scope]);
}

export async function shortlistOf(edits: LedgerEdits, scope: Scope, now: number): Promise<ShortlistEntry> {
  const key = shortlistKey(scope);
  return (await edits.get('shelves', key)) ?? { key, at: now, scope, pins: [], wanted: [] };
}

export async function addToShortlist(
  edits: LedgerEdits,
  { scope, claim }: StoredFact,
  worth: number,
  now: number,
): Promise<void> {
  const shortlist = await shortlistOf(edits, scope, now);
  const before = shortlist.wanted.find((other) => other.claim === claim);
  const heat = Math.round((worth + (before ? heatOf(before, now) : 0)) * 1000) / 1000;
  const others = shortlist.wanted.filter((other) => other !== before);
  edits.put('shelves', { ...shortlist, wanted: hottest([{ claim, heat, at: now }, ...others], MAX_WANTED, now) });
}

export async function shortlistsInView({ store, viewer }: ReadView): Promise<ShortlistEntry[]> {
  const projects = projectsInView(viewer);
  if (projects && !viewer.seesEveryPerson)
    return store.entries('shelves', ['dataset' as const, ...projects, viewer.person].map(shortlistKey));
  const shortlists: ShortlistEntry[] = [];
  for await (const shortlist of scanLedger(store, 'shelves'))
    if (isInView(shortlist.scope, viewer)) shortlists.push(shortlist);
  return shortlists;
}

/** Every pinned claim, and the most wanted. */
export function claimsOn(shortlists: readonly ShortlistEntry[], limit: number, now: number): string[] {
  const wanted = hottest(
    shortlists.flatMap((shortlist) => shortlist.wanted),
    limit,
    now,
  );
  return [...new Set([...shortlists.flatMap(({ pins }) => pins), ...wanted.map(({ claim }) => claim)])];
}

export function isPinned({ claims }: IndexedRow, shortlists: readonly ShortlistEntry[]): boolean {
  return shortlists.some(({ pins }) => pins.some((claim) => claims.includes(claim)));
}

function hottest(wanted: readonly Wanted[], limit: number, now: number): Wanted[] {
  return wanted
    .map((one) => ({ one, heat: heatOf(one, now) }))
    .sort((a, b) => b.heat - a.heat)
    .slice(0, limit)
    .map(({ one }) => one);
}

function heatOf({ heat, at }: Wanted, now: number): number {
  return heat * 0.5 ** ((now - at) / HALF_LIFE);
}
