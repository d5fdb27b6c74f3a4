import { scanLedger } from '../../core/view/scan.ts';
import type { ReadView } from '../../core/view/view.ts';
import type { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { keyOf } from '../../shared/ids.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { DAY } from '../../timeline/intervals.ts';
import { isInView, projectsInView, type Scope } from '../../timeline/scope.ts';
import type { ShelfEntry } from './ledgers.ts';

// A brief cannot appraise every fact, so each scope keeps a short list of the claims that have earned a look.

const MAX_WANTED = 150;
const HALF_LIFE = 30 * DAY;

type Wanted = ShelfEntry['wanted'][number];

export function shelfKey(scope: Scope): string {
  return keyOf([scope]);
}

export async function shelfOf(edits: LedgerEdits, scope: Scope, now: number): Promise<ShelfEntry> {
  const key = shelfKey(scope);
  return (await edits.get('shelves', key)) ?? { key, at: now, scope, pins: [], wanted: [] };
}

export async function shelve(
  edits: LedgerEdits,
  { scope, claim }: StoredFact,
  worth: number,
  now: number,
): Promise<void> {
  const shelf = await shelfOf(edits, scope, now);
  const before = shelf.wanted.find((other) => other.claim === claim);
  const heat = Math.round((worth + (before ? heatOf(before, now) : 0)) * 1000) / 1000;
  const others = shelf.wanted.filter((other) => other !== before);
  edits.put('shelves', { ...shelf, wanted: hottest([{ claim, heat, at: now }, ...others], MAX_WANTED, now) });
}

export async function shelvesInView({ store, viewer }: ReadView): Promise<ShelfEntry[]> {
  const projects = projectsInView(viewer);
  if (projects && !viewer.seesEveryPerson)
    return store.entries('shelves', ['dataset' as const, ...projects, viewer.person].map(shelfKey));
  const shelves: ShelfEntry[] = [];
  for await (const shelf of scanLedger(store, 'shelves')) if (isInView(shelf.scope, viewer)) shelves.push(shelf);
  return shelves;
}

/** Every pinned claim, and the most wanted. */
export function claimsOn(shelves: readonly ShelfEntry[], limit: number, now: number): string[] {
  const wanted = hottest(
    shelves.flatMap((shelf) => shelf.wanted),
    limit,
    now,
  );
  return [...new Set([...shelves.flatMap(({ pins }) => pins), ...wanted.map(({ claim }) => claim)])];
}

export function isPinned({ claims }: IndexedRow, shelves: readonly ShelfEntry[]): boolean {
  return shelves.some(({ pins }) => pins.some((claim) => claims.includes(claim)));
}

function hottest(wanted: readonly Wanted[], limit: number, now: number): Wanted[] {
  return wanted.toSorted((a, b) => heatOf(b, now) - heatOf(a, now)).slice(0, limit);
}

function heatOf({ heat, at }: Wanted, now: number): number {
  return heat * 0.5 ** ((now - at) / HALF_LIFE);
}
