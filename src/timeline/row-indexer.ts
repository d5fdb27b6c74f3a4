import { edgeOf, type Link, linksOf } from './edges.ts';
import type { Entry, Period } from './entry.ts';
import { type Periods, touches } from './periods.ts';
import type { Edge, Row } from './resolved.ts';
import { survey } from './survey.ts';

export interface Difference<Item> {
  readonly removed: Item[];
  readonly added: Item[];
}

interface Drawing {
  readonly row: Row;
  readonly links: readonly Link[];
}

/** The rows and edges of one topic, redrawn only around the periods that changed. */
export class RowIndexer {
  private readonly periods: Periods;
  private readonly drawings = new Map<Period, Drawing>();
  /** For each entry, the periods whose links point at one of its periods. */
  private readonly watchers = new Map<Entry, Set<Period>>();
  private readonly links = new Map<string, Set<Link>>();
  private readonly rows = new Map<string, Row>();
  private readonly edges = new Map<string, Edge>();

  constructor(periods: Periods) {
    this.periods = periods;
  }

  redraw(): { rows: Difference<Row>; edges: Difference<Edge> } {
    const { added, removed } = this.periods.takeChanges();
    const rows = new Map<string, Row | undefined>();
    const edgeKeys = new Set<string>();
    const outdated = this.disturbedBy([...added, ...removed], added);

    for (const period of [...removed, ...outdated]) {
      const drawing = this.drawings.get(period);
      if (!drawing) continue;
      this.drawings.delete(period);
      rows.set(drawing.row.key, undefined);
      for (const link of drawing.links) {
        this.links.get(link.key)?.delete(link);
        edgeKeys.add(link.key);
      }
    }
    for (const period of outdated) {
      if (removed.has(period)) continue;
      const { row, links } = this.draw(period);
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
    return { rows: update(this.rows, rows), edges: update(this.edges, edges) };
  }

  private draw(period: Period): Drawing {
    const { row, disputes } = survey(period, this.periods);
    const links = linksOf(period, disputes, (entry, at) => {
      this.watchers.set(entry, (this.watchers.get(entry) ?? new Set<Period>()).add(period));
      return this.periods.near(entry, at);
    });
    const drawing = { row, links };
    this.drawings.set(period, drawing);
    return drawing;
  }

  private disturbedBy(changed: readonly Period[], added: ReadonlySet<Period>): Set<Period> {
    const disturbed = new Set(added);
    const start = changed.reduce((earliest, { from }) => Math.min(earliest, from), Number.POSITIVE_INFINITY);
    for (const period of this.periods.solid) {
      if (period.to < start || disturbed.has(period)) continue;
      if (changed.some((other) => touches(other, period))) disturbed.add(period);
    }
    for (const { pieces } of changed) {
      for (const { entry } of pieces) {
        for (const watcher of this.watchers.get(entry) ?? []) if (this.drawings.has(watcher)) disturbed.add(watcher);
        this.watchers.delete(entry);
      }
    }
    return disturbed;
  }
}

function update<Item>(current: Map<string, Item>, next: Iterable<[string, Item | undefined]>): Difference<Item> {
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
