import { edgeOf, type Link, linksOf } from './edges.ts';
import type { Entry, Period } from './entry.ts';
import { type Periods, touches } from './periods.ts';
import type { Edge, Row } from './resolved.ts';
import { buildRow } from './rows.ts';

export interface Difference<Item> {
  readonly removed: Item[];
  readonly added: Item[];
}

interface IndexedPeriod {
  readonly row: Row;
  readonly links: readonly Link[];
}

/** The rows and edges of one topic, rebuilt only around the periods that changed. */
export class RowIndexer {
  private readonly periods: Periods;
  private readonly indexed = new Map<Period, IndexedPeriod>();
  /** For each entry, the periods whose links point at one of its periods. */
  private readonly watchers = new Map<Entry, Set<Period>>();
  private readonly links = new Map<string, Set<Link>>();
  private readonly rows = new Map<string, Row>();
  private readonly edges = new Map<string, Edge>();

  constructor(periods: Periods) {
    this.periods = periods;
  }

  update(): { rows: Difference<Row>; edges: Difference<Edge> } {
    const { added, removed } = this.periods.takeChanges();
    const rows = new Map<string, Row | undefined>();
    const edgeKeys = new Set<string>();
    const outdated = this.affectedBy([...added, ...removed], added);

    for (const period of [...removed, ...outdated]) {
      const indexed = this.indexed.get(period);
      if (!indexed) continue;
      this.indexed.delete(period);
      rows.set(indexed.row.key, undefined);
      for (const link of indexed.links) {
        this.links.get(link.key)?.delete(link);
        edgeKeys.add(link.key);
      }
    }
    for (const period of outdated) {
      if (removed.has(period)) continue;
      const { row, links } = this.index(period);
      rows.set(row.key, row);
      for (const link of links) {
        this.links.set(link.key, (this.links.get(link.key) ?? new Set<Link>()).add(link));
        edgeKeys.add(link.key);
      }
    }

    const edges = [...edgeKeys].map((key): [string, Edge | undefined] => {
      const links = [...(this.links.get(key) ?? [])];
      return [key, links.length > 0 ? edgeOf(links) : undefined];
    });
    return { rows: applyTo(this.rows, rows), edges: applyTo(this.edges, edges) };
  }

  private index(period: Period): IndexedPeriod {
    const { row, disputes } = buildRow(period, this.periods);
    const links = linksOf(period, disputes, (entry, at) => {
      this.watchers.set(entry, (this.watchers.get(entry) ?? new Set<Period>()).add(period));
      return this.periods.near(entry, at);
    });
    const indexed = { row, links };
    this.indexed.set(period, indexed);
    return indexed;
  }

  private affectedBy(changed: readonly Period[], added: ReadonlySet<Period>): Set<Period> {
    const affected = new Set(added);
    const start = changed.reduce((earliest, { from }) => Math.min(earliest, from), Number.POSITIVE_INFINITY);
    for (const period of this.periods.solid) {
      if (period.to < start || affected.has(period)) continue;
      if (changed.some((other) => touches(other, period))) affected.add(period);
    }
    for (const { pieces } of changed) {
      for (const { entry } of pieces) {
        for (const watcher of this.watchers.get(entry) ?? []) if (this.indexed.has(watcher)) affected.add(watcher);
        this.watchers.delete(entry);
      }
    }
    return affected;
  }
}

function applyTo<Item>(current: Map<string, Item>, next: Iterable<[string, Item | undefined]>): Difference<Item> {
  const difference: Difference<Item> = { removed: [], added: [] };
  for (const [key, item] of next) {
    const old = current.get(key);
    if (old && item && JSON.stringify(old) === JSON.stringify(item)) continue;
    if (old) difference.removed.push(old);
    if (item) difference.added.push(item);
    if (item) current.set(key, item);
    else current.delete(key);
  }
  return difference;
}
