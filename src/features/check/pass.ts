import type { CheckReader, Flaw, Repairer } from '../../store/integrity.ts';
import type { TextQuery } from '../../store/queries.ts';
import type { LogRecords } from '../../store/records.ts';
import type { Batch } from '../../store/store.ts';

// A check is a series of passes, each of which goes through a dataset a page at a time. This is what they share.

export const PAGE = 200;
const PROBES_PER_PAGE = 3;
const PROBE_TERMS = 16;
const PROBE_LIMIT = 50;

/** Where a page starts: after a record's number, or after a topic's name. */
export type Cursor = number | string;

/** What one page of a dataset showed. */
export interface PageResult {
  /** Undefined after the last page. */
  readonly next: Cursor | undefined;
  readonly flaws: readonly Flaw[];
  /** Puts the page's index right, in the transaction that found it wrong. */
  readonly mend?: (repairer: Repairer) => Promise<void>;
}

/** Looks at the page after a cursor, or at the first. */
export type Pass = (store: CheckReader, after?: Cursor) => Promise<PageResult>;

export function flaw(part: Flaw['part'], what: string, ids: readonly string[]): Flaw[] {
  return ids.length > 0 ? [{ part, what, count: ids.length, examples: ids }] : [];
}

export async function logPage<Kind extends keyof LogRecords>(
  store: CheckReader,
  kind: Kind,
  after: Cursor = 0,
): Promise<{ records: LogRecords[Kind][]; next: Cursor | undefined }> {
  const page = await store.scan(kind, Number(after), PAGE);
  return { records: page.map(({ record }) => record), next: page[PAGE - 1]?.seq };
}

/** Commits changes to the index alone. The dataset's clock stays, since nothing was learned. */
export function amendIndex(repairer: Repairer, changes: Partial<Batch>): Promise<void> {
  const none = { drop: [], retime: [], add: [] };
  const log = { messages: [], facts: [], findings: [], rulings: [] };
  return repairer.commit({
    ...{ clock: repairer.clock, ...log, merges: [], entities: [], claims: [], rows: none, edges: none },
    ...changes,
  });
}

/** Those of `keys` that are neither among `found` nor noted as erased. */
export async function missingAmong(
  store: CheckReader,
  keys: readonly string[],
  found: Iterable<string>,
): Promise<Set<string>> {
  const missing = new Set(keys);
  for (const key of found) missing.delete(key);
  for (const { key } of await store.entries('erased', [...missing])) missing.delete(key);
  return missing;
}

/** Searches for a few of a page's documents by their own terms, and gives those that do not come back. */
export async function missedBySearch<Document extends { readonly key: string; readonly terms: readonly string[] }>(
  documents: readonly Document[],
  search: (query: TextQuery) => Promise<readonly { key: string }[]>,
): Promise<Document[]> {
  // Those with the most terms have the fewest rivals.
  const probes = documents.filter(({ terms }) => terms.length > 0).sort((a, b) => b.terms.length - a.terms.length);
  const missed: Document[] = [];
  for (const probe of probes.slice(0, PROBES_PER_PAGE)) {
    const allOf = [...new Set(probe.terms)].slice(0, PROBE_TERMS);
    const found = await search({ allOf, anyOf: [], order: 'arrival', limit: PROBE_LIMIT });
    if (found.length < PROBE_LIMIT && !found.some(({ key }) => key === probe.key)) missed.push(probe);
  }
  return missed;
}

/** Equal for values that are equal, whatever the order of their fields. */
export function canonical(value: unknown): string {
  return JSON.stringify(value, (_, part) =>
    part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}
