import type { Flaw, Inspector, Repairer } from '../../store/integrity.ts';
import type { LogRecords } from '../../store/records.ts';
import type { Batch } from '../../store/store.ts';

export const PAGE = 200;

/** Where a page starts: after a record's number, or after a topic's name. */
export type Cursor = number | string;

/** What one page of a dataset showed. */
export interface Problems {
  /** Undefined after the last page. */
  readonly next: Cursor | undefined;
  readonly flaws: readonly Flaw[];
  /** Puts the page's index right, in the transaction that found it wrong. */
  readonly mend?: (repairer: Repairer) => Promise<void>;
}

/** Looks at the page after a cursor, or at the first. */
export type Pass = (store: Inspector, after?: Cursor) => Promise<Problems>;

export function flaw(part: Flaw['part'], what: string, ids: readonly string[]): Flaw[] {
  return ids.length > 0 ? [{ part, what, count: ids.length, examples: ids }] : [];
}

export async function logPage<Kind extends keyof LogRecords>(
  store: Inspector,
  kind: Kind,
  after: Cursor = 0,
): Promise<{ records: LogRecords[Kind][]; next: Cursor | undefined }> {
  const page = await store.scan(kind, Number(after), PAGE);
  return { records: page.map(({ record }) => record), next: page[PAGE - 1]?.seq };
}

/** Commits changes to the index alone. The dataset's clock stays, since nothing was learned. */
export function amend(repairer: Repairer, changes: Partial<Batch>): Promise<void> {
  const none = { drop: [], retime: [], add: [] };
  const log = { messages: [], facts: [], findings: [], rulings: [] };
  return repairer.commit({
    ...{ clock: repairer.clock, ...log, merges: [], entities: [], claims: [], rows: none, edges: none },
    ...changes,
  });
}

/** Those of `keys` that are neither among `found` nor noted as erased. */
export async function lost(store: Inspector, keys: readonly string[], found: Iterable<string>): Promise<Set<string>> {
  const missing = new Set(keys);
  for (const key of found) missing.delete(key);
  for (const { key } of await store.entries('erased', [...missing])) missing.delete(key);
  return missing;
}

/** Equal for values that are equal, whatever the order of their fields. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_, part) =>
    part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}
