import type { Page, Position } from '../../store/queries.ts';
import type { Ledgers, LogRecords } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { walk } from './paging.ts';

// Whole-dataset passes, for erasure and export only.

const PAGE = 200;

export async function* scanLog<Kind extends keyof LogRecords>(
  store: Reader,
  kind: Kind,
  start = 0,
): AsyncGenerator<{ seq: number; record: LogRecords[Kind] }> {
  for (let after: number | undefined = start; after !== undefined; ) {
    const page: { seq: number; record: LogRecords[Kind] }[] = await store.scan(kind, after, PAGE);
    yield* page;
    after = page[PAGE - 1]?.seq;
  }
}

export async function* scanLedger<Name extends keyof Ledgers>(
  store: Reader,
  ledger: Name,
): AsyncGenerator<Ledgers[Name]> {
  for await (const { record } of walkLedger(store, ledger, { order: 'oldest', limit: PAGE })) yield record;
}

export function walkLedger<Name extends keyof Ledgers>(
  store: Reader,
  ledger: Name,
  first: Page,
): AsyncGenerator<{ record: Ledgers[Name]; position: Position }> {
  return walk(
    (page) => store.listEntries(ledger, page),
    ({ at, key }) => ({ at, key }),
    first,
  );
}
