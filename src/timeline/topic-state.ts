import { copyAtEnd, pairsOf, retiredBy, withinBranch } from './branch-end.ts';
import { contest } from './contest.ts';
import { compareEntries, type Entry, type Group, type OnBranch, type Piece } from './entry.ts';
import { DAWN, union } from './intervals.ts';
import type { Finding, Placement, Ruling, Statement } from './log.ts';
import { indexAfter, insertSorted } from './order.ts';
import { Periods } from './periods.ts';
import { cutByWinners, timeInForce, windowWon } from './pieces.ts';
import { inheritDismissals, resolve, retire } from './rulings.ts';

/** What was learned at one moment. */
export interface LogBatch {
  readonly facts: Statement[];
  readonly findings: Finding[];
  readonly rulings: Ruling[];
  /** Of this batch's facts. */
  readonly placements: Placement[];
  /** Of the facts whose branch ended at this moment. */
  readonly branchEnds: Placement[];
}

/** One topic as known so far. Batches come in the order learned; `recompute` redoes only what they could have moved. */
export class TopicState {
  /** What is shown. Rulings cover what they covered before an erasure, so they see periods that include the erased. */
  readonly shown: Periods;
  private readonly periods = new Periods();
  private readonly ordered: Entry[] = [];
  private readonly byId = new Map<string, Entry>();
  private readonly groups = new Map<string, Group>();
  /** Entries that may win over later ones: replacers by the claim they name, then corrections and ruled changes. */
  private readonly replacers = new Map<string, Entry[]>();
  private readonly overruling = new Set<Entry>();
  private readonly changed = new Set<Entry>();

  constructor(hasErasures: boolean) {
    this.shown = hasErasures ? new Periods() : this.periods;
  }

  learn({ facts, findings, rulings, placements, branchEnds }: LogBatch): void {
    const placed = new Map(placements.map(({ key, line, portable }) => [key, { line, portable, held: [] }]));
    const entries = facts.map((statement) => this.addFact(statement, { branch: placed.get(statement.id) }));
    for (const finding of findings) this.addFinding(finding);
    for (const entry of entries) inheritDismissals(entry);
    if (branchEnds.length > 0) this.endBranches(branchEnds);
    for (const ruling of rulings) this.addRuling(ruling);
  }

  /** Brings the periods up to date. */
  recompute(): void {
    // A second round follows only if a branch's entry changed after the merge: its copy depends on it.
    while (this.changed.size > 0) for (const copy of this.recomputeChanged()) this.changed.add(copy);
  }

  private recomputeChanged(): Entry[] {
    const copies: Entry[] = [];
    for (const entry of this.changed) entry.inForce = timeInForce(entry);
    const gone = new Set<Piece>();
    const fresh: Piece[] = [];
    for (const entry of this.staleEntries()) {
      const { pieces, winners } = cutByWinners(entry, this.after(entry), this.overrulersOf(entry));
      for (const winner of entry.winners) winner.losers.delete(entry);
      for (const winner of winners) winner.losers.add(entry);
      entry.winners = winners;
      entry.reach = Math.max(pieces.at(-1)?.to ?? DAWN, entry.inForce[0]?.from ?? entry.statement.validFrom);

      const before = new Map(this.changed.has(entry) ? [] : entry.pieces.map((piece) => [piece.from, piece]));
      for (const piece of entry.pieces) gone.add(piece);
      if (entry.branch) entry.branch.held = union(pieces);
      if (entry.branch?.copy) copies.push(entry.branch.copy);
      entry.pieces = withinBranch(entry, pieces).map((piece) => {
        const old = before.get(piece.from);
        if (old && isSamePiece(old, piece) && !(old.loss && this.changed.has(old.loss.winner))) {
          gone.delete(old);
          return old;
        }
        fresh.push(piece);
        return piece;
      });
    }
    this.changed.clear();
    this.periods.exchange(gone, fresh);
    if (this.shown !== this.periods) this.shown.exchange(new Set([...gone].filter(isShown)), fresh.filter(isShown));
    return copies;
  }

  private endBranches(placements: readonly Placement[]): void {
    this.recompute();
    // All are decided before any is added, so that their order cannot matter.
    const ending = placements.map(({ key, end }) => {
      const origin = this.byId.get(key) as Entry;
      const branch = origin.branch as OnBranch;
      branch.end = end;
      return { origin, branch, statement: copyAtEnd(origin, this.periods.solid) };
    });
    for (const { origin, branch, statement } of ending) {
      this.changed.add(origin);
      if (!statement) continue;
      branch.copy = this.addFact(statement, { origin });
      inheritDismissals(branch.copy);
    }
  }

  private addFact(statement: Statement, place: Pick<Entry, 'branch' | 'origin'>): Entry {
    const { claim, triple } = statement;
    const group: Group = this.groups.get(claim) ?? {
      entries: [],
      claims: new Set([claim]),
      triple,
      clashes: new Map(),
      dismissals: new Set(),
    };
    const entry: Entry = {
      statement,
      person: statement.author.toLowerCase(),
      group,
      retirements: [],
      resolutions: [],
      inForce: [],
      pieces: [],
      reach: statement.validFrom,
      winners: [],
      losers: new Set(),
      branch: place.branch,
      origin: place.origin,
    };
    group.entries.push(entry);
    this.groups.set(claim, group);
    if (!place.origin) this.byId.set(statement.id, entry);
    insertSorted(this.ordered, entry, compareEntries);
    for (const named of statement.replaces) {
      this.replacers.set(named.claim, [...(this.replacers.get(named.claim) ?? []), entry]);
    }
    if (statement.corrects) this.overruling.add(entry);
    this.changed.add(entry);
    return entry;
  }

  private addFinding(finding: Finding): void {
    const [a, b] = [this.byId.get(finding.first)?.group, this.byId.get(finding.second)?.group];
    if (!a || !b || a === b) return;
    for (const entry of [...a.entries, ...b.entries]) this.changed.add(entry);
    if (finding.relation === 'clash') noteClash(a, b, finding);
    else this.mergeGroups(a, b);
  }

  private mergeGroups(into: Group, other: Group): void {
    for (const entry of other.entries) {
      entry.group = into;
      into.entries.push(entry);
    }
    for (const claim of other.claims) {
      into.claims.add(claim);
      this.groups.set(claim, into);
    }
    for (const [rival, finding] of other.clashes) {
      rival.clashes.delete(other);
      if (rival !== into) noteClash(into, rival, finding);
    }
    for (const dismissal of other.dismissals) into.dismissals.add(dismissal);
    into.triple ??= other.triple;
  }

  private addRuling(ruling: Ruling): void {
    // Only a ruling on a row has to see the rows first.
    if (ruling.type === 'resolve' || !ruling.alone) this.recompute();
    for (const entry of this.apply(ruling)) {
      this.changed.add(entry);
      if (ruling.type === 'resolve' && ruling.verdict === 'changed') this.overruling.add(entry);
    }
  }

  private apply(ruling: Ruling): Iterable<Entry> {
    if (ruling.type === 'retire') {
      const entry = this.byId.get(ruling.fact);
      return entry ? retiredBy(ruling, entry).flatMap((each) => [...retire(ruling, each, this.periods)]) : [];
    }
    const [first, second] = [this.byId.get(ruling.first), this.byId.get(ruling.second)];
    return first && second ? pairsOf(first, second).flatMap(([a, b]) => [...resolve(ruling, a, b, this.periods)]) : [];
  }

  /** The changed entries, those that they used to cut, and those that they may cut now. */
  private staleEntries(): Set<Entry> {
    const stale = new Set(this.changed);
    for (const { losers } of this.changed) for (const loser of losers) stale.add(loser);
    let earliest = Number.POSITIVE_INFINITY;
    for (const { inForce } of this.changed) earliest = Math.min(earliest, inForce[0]?.from ?? earliest);

    for (const entry of this.ordered) {
      if (entry.reach < earliest || stale.has(entry)) continue;
      for (const rival of this.changed) {
        if (!windowWon(contest(rival, entry), rival, entry)) continue;
        stale.add(entry);
        break;
      }
    }
    return stale;
  }

  private *after(entry: Entry): Iterable<Entry> {
    for (let index = indexAfter(this.ordered, entry, compareEntries); index < this.ordered.length; index++) {
      const later = this.ordered[index] as Entry;
      // Repeats cannot beat each other, unless one replaces the other.
      if (later.group !== entry.group || this.replacers.size > 0) yield later;
    }
  }

  private *overrulersOf(entry: Entry): Iterable<Entry> {
    for (const claim of entry.group.claims) yield* this.replacers.get(claim) ?? [];
    for (const rival of this.overruling) {
      // The walk through later entries finds the rest, unless a ruling moved their start.
      const startMoved = (rival.inForce[0]?.from ?? Number.POSITIVE_INFINITY) < rival.statement.validFrom;
      if (startMoved || (compareEntries(rival, entry) < 0 && mayReachBack(rival, entry))) yield rival;
    }
  }
}

function mayReachBack(rival: Entry, entry: Entry): boolean {
  if (rival.statement.corrects && rival.statement.learnedAt >= entry.statement.learnedAt) return true;
  return entry.resolutions.some(({ first, second }) => first.covers.has(rival) || second.covers.has(rival));
}

function noteClash(a: Group, b: Group, finding: Finding): void {
  if (finding.confidence <= (a.clashes.get(b)?.confidence ?? 0)) return;
  a.clashes.set(b, finding);
  b.clashes.set(a, finding);
}

function isSamePiece(a: Piece, b: Piece): boolean {
  return a.to === b.to && a.loss?.winner === b.loss?.winner;
}

function isShown({ entry }: Piece): boolean {
  return !entry.statement.erased;
}
