import { DAWN, FOREVER } from './intervals.ts';
import { type Finding, SURE, type TopicLog } from './log.ts';
import { newsOf } from './news.ts';
import { compareStatements, compareText } from './order.ts';
import type { Edge, EdgeVersion, Known, Row, RowVersion } from './resolved.ts';
import { type Difference, RowIndexer } from './row-indexer.ts';
import { type LogBatch, TopicState } from './topic-state.ts';

/** How rows or edges developed from some moment on. */
export interface History<Version> {
  /** Those known before that moment which later gave way: key to `knownTo`. */
  readonly closed: ReadonlyMap<string, number>;
  /** Every version since. */
  readonly versions: readonly Version[];
}

export interface Timeline {
  readonly rows: History<RowVersion>;
  readonly edges: History<EdgeVersion>;
}

/**
 * The timeline of one topic at every moment of knowledge from `since` on. What was learned before is taken in as one
 * step, so appending to a long topic costs one pass over it.
 */
export function replay(log: TopicLog, since: number = DAWN): Timeline {
  return new Replayer().replay(log, since);
}

/** Gives what `replay` gives. It skips the pass over the past if that is just what it was given the last time. */
export class Replayer {
  private last: { batches: readonly LogBatch[]; erasures: boolean; state: TopicState; indexer: RowIndexer } | undefined;

  replay(log: TopicLog, since: number): Timeline {
    const batches = batchesOf(log);
    const erasures = log.facts.some(({ erased }) => erased);
    const past = batches.filter(([at]) => at < since).map(([, batch]) => batch);
    const { last } = this;
    // Taken away while it changes, so that a failure leaves nothing half learned.
    this.last = undefined;
    const resumes = last?.erasures === erasures && areSame(last.batches, past, isSameBatch);
    const { state, indexer } = resumes ? last : stateAfter(past, erasures);

    const [rows, edges] = [new Recorder<Row, RowVersion>(), new Recorder<Edge, EdgeVersion>()];
    for (const [at, batch] of batches.slice(past.length)) {
      state.learn(batch);
      state.recompute();
      const change = indexer.update();
      rows.record(at, change.rows, (row, known) => Object.assign(known, row, { news: newsOf(row, change.rows) }));
      edges.record(at, change.edges, (edge, known) => Object.assign(known, edge));
    }
    const all = [...(resumes ? last.batches : past), ...batches.slice(past.length).map(([, batch]) => batch)];
    this.last = { batches: all, erasures, state, indexer };
    return { rows: rows.history(), edges: edges.history() };
  }
}

function stateAfter(batches: readonly LogBatch[], erasures: boolean): { state: TopicState; indexer: RowIndexer } {
  const state = new TopicState(erasures);
  const indexer = new RowIndexer(state.shown);
  for (const batch of batches) state.learn(batch);
  state.recompute();
  indexer.update();
  return { state, indexer };
}

function areSame<Item>(a: readonly Item[], b: readonly Item[], isSame: (a: Item, b: Item) => boolean): boolean {
  return a.length === b.length && a.every((item, index) => isSame(item, b[index] as Item));
}

/** A fact or a ruling never changes under its id, except by erasure. */
function isSameBatch(a: LogBatch, b: LogBatch): boolean {
  return (
    areSame(a.facts, b.facts, (x, y) => x.id === y.id && x.erased === y.erased && x.claim === y.claim) &&
    areSame(a.placements, b.placements, (x, y) => x.key === y.key && x.line === y.line) &&
    areSame(
      a.branchEnds,
      b.branchEnds,
      (x, y) => x.key === y.key && x.end?.how === y.end?.how && x.end?.at === y.end?.at,
    ) &&
    areSame(a.rulings, b.rulings, (x, y) => x.id === y.id && x.learnedAt === y.learnedAt) &&
    areSame(a.findings, b.findings, (x, y) =>
      Object.entries(x).every(([field, value]) => y[field as keyof Finding] === value),
    )
  );
}

function batchesOf(log: TopicLog): [number, LogBatch][] {
  const [{ facts, rulings }, findings] = [log, findingsInForce(log)];
  const batches = new Map<number, LogBatch>();
  const at = (learnedAt: number): LogBatch => {
    const batch = batches.get(learnedAt) ?? { facts: [], findings: [], rulings: [], placements: [], branchEnds: [] };
    batches.set(learnedAt, batch);
    return batch;
  };
  const placements = new Map(log.placements?.map((placement) => [placement.key, placement]));
  for (const fact of facts.toSorted(compareStatements)) {
    at(fact.learnedAt).facts.push(fact);
    const placement = placements.get(fact.id);
    if (placement) at(fact.learnedAt).placements.push(placement);
    if (placement?.end) at(placement.end.at).branchEnds.push(placement);
  }
  for (const finding of findings.toSorted((a, b) => compareText(a.first + a.second, b.first + b.second))) {
    at(finding.learnedAt).findings.push(finding);
  }
  for (const ruling of rulings.toSorted((a, b) => compareText(a.id, b.id))) at(ruling.learnedAt).rulings.push(ruling);
  return [...batches].sort(([a], [b]) => a - b);
}

class Recorder<Item extends { readonly key: string }, Version extends Item & Known> {
  private readonly closed = new Map<string, number>();
  private readonly past: Version[] = [];
  private readonly current = new Map<string, Version>();

  record(at: number, { removed, added }: Difference<Item>, versionOf: (item: Item, known: Known) => Version): void {
    for (const { key } of removed) {
      const version = this.current.get(key);
      if (version) this.past.push(Object.assign(version, { knownTo: at }));
      else this.closed.set(key, at);
      this.current.delete(key);
    }
    for (const item of added) this.current.set(item.key, versionOf(item, { knownFrom: at, knownTo: FOREVER }));
  }

  history(): History<Version> {
    return { closed: this.closed, versions: [...this.past, ...this.current.values()] };
  }
}

/** The findings that count: an unsure clash gives way to a finding, learned no later, that both claims can hold. */
function findingsInForce({ facts, findings }: TopicLog): readonly Finding[] {
  if (!findings.some(({ relation }) => relation === 'compatible')) return findings;
  const claimOf = new Map(facts.map(({ id, claim }) => [id, claim]));
  const pairOf = ({ first, second }: Finding): string => [claimOf.get(first), claimOf.get(second)].sort().join();
  const cleared = new Map<string, number>();
  for (const finding of findings) {
    if (finding.relation !== 'compatible') continue;
    cleared.set(pairOf(finding), Math.min(finding.learnedAt, cleared.get(pairOf(finding)) ?? Infinity));
  }
  return findings.filter((finding) => {
    if (finding.relation !== 'clash') return finding.relation === 'same';
    return finding.confidence >= SURE || finding.learnedAt < (cleared.get(pairOf(finding)) ?? Infinity);
  });
}
