import { compareEntries, type Entry, earliestOf, type Group, type Period, type Piece } from './entry.ts';
import { type Interval, isEmpty } from './intervals.ts';
import { insertSorted } from './order.ts';

export function touches(a: Interval, b: Interval): boolean {
  return a.from <= b.to && b.from <= a.to;
}

export function comparePeriods(a: Period, b: Period): number {
  return a.from - b.from || compareEntries(a.head, b.head) || a.to - b.to;
}

/** The periods of one topic, kept up to date as pieces come and go. */
export class Periods {
  /** Those that hold for some time, in order. */
  readonly solid: Period[] = [];
  private readonly byGroup = new Map<Group, Set<Period>>();
  private readonly byPiece = new Map<Piece, Period>();
  private added = new Set<Period>();
  private removed = new Set<Period>();

  of(piece: Piece): Period {
    return this.byPiece.get(piece) as Period;
  }

  /** The entry's period at a moment, or else the first in which it holds. A merge may leave an entry none. */
  near(entry: Entry, at: number): Period | undefined {
    const solid = entry.pieces.filter((piece) => !isEmpty(piece));
    const piece = solid.find(({ from, to }) => from <= at && at <= to) ?? solid[0] ?? entry.pieces[0];
    return piece && this.of(piece);
  }

  /** Merges again only the periods that the changed pieces were in or now touch. */
  exchange(gone: ReadonlySet<Piece>, fresh: readonly Piece[]): void {
    const loose = new Map<Group, Piece[]>();
    const loosen = (piece: Piece): void => {
      const pieces = loose.get(piece.entry.group);
      if (pieces) pieces.push(piece);
      else loose.set(piece.entry.group, [piece]);
    };
    const broken = new Set<Period>();
    for (const piece of [...gone, ...fresh]) {
      if (gone.has(piece)) broken.add(this.of(piece));
      for (const period of this.byGroup.get(piece.entry.group) ?? []) if (touches(period, piece)) broken.add(period);
    }
    for (const period of broken) {
      this.remove(period);
      for (const piece of period.pieces) if (!gone.has(piece)) loosen(piece);
    }
    for (const piece of fresh) loosen(piece);
    for (const [group, pieces] of loose) {
      for (const line of new Set(pieces.map(({ entry }) => entry.branch?.line))) {
        const onLine = pieces.filter(({ entry }) => entry.branch?.line === line);
        for (const period of merge(group, onLine)) this.add(period);
      }
    }
  }

  /** What came and went since the last call. */
  takeChanges(): { added: ReadonlySet<Period>; removed: ReadonlySet<Period> } {
    const { added, removed } = this;
    [this.added, this.removed] = [new Set(), new Set()];
    return { added, removed };
  }

  private add(period: Period): void {
    if (!isEmpty(period)) insertSorted(this.solid, period, comparePeriods);
    this.byGroup.set(period.group, (this.byGroup.get(period.group) ?? new Set<Period>()).add(period));
    for (const piece of period.pieces) this.byPiece.set(piece, period);
    this.added.add(period);
  }

  private remove(period: Period): void {
    if (!isEmpty(period)) this.solid.splice(this.solid.lastIndexOf(period), 1);
    this.byGroup.get(period.group)?.delete(period);
    for (const piece of period.pieces) this.byPiece.delete(piece);
    if (!this.added.delete(period)) this.removed.add(period);
  }
}

interface Draft {
  from: number;
  to: number;
  pieces: Piece[];
}

function merge(group: Group, pieces: Piece[]): Period[] {
  pieces.sort((a, b) => a.from - b.from || compareEntries(a.entry, b.entry));
  const drafts: Draft[] = [];
  for (const piece of pieces.filter((piece) => !isEmpty(piece))) {
    const last = drafts.at(-1);
    if (last && continues(last, piece)) {
      last.to = Math.max(last.to, piece.to);
      last.pieces.push(piece);
    } else drafts.push({ from: piece.from, to: piece.to, pieces: [piece] });
  }
  // The empty piece of a repeat that lost joins the period that it touches, so that a ruling on that row covers it.
  // That of a repeat which was retired as wrong gets a period of its own, since it no longer supports the row.
  const retired: Draft[] = [];
  for (const piece of pieces.filter(isEmpty)) {
    const host = piece.loss && drafts.find((draft) => touches(draft, piece));
    if (host) host.pieces.push(piece);
    else (piece.loss ? drafts : retired).push({ from: piece.from, to: piece.to, pieces: [piece] });
  }
  return [...drafts, ...retired].map((draft) => {
    const { from, to, pieces } = draft;
    return { from, to, pieces, group, head: earliestOf(membersOf(draft)) };
  });
}

/** A fact that replaces its own claim, say to reword it, starts a period of its own. */
function continues(draft: Draft, piece: Piece): boolean {
  if (piece.from !== draft.to) return piece.from < draft.to;
  return !draft.pieces.some(({ to, loss, entry }) => to === draft.to && loss?.winner.group === entry.group);
}

/** A period's statements: those that hold in it, or all of them if it is empty. */
export function membersOf(period: Interval & { readonly pieces: readonly Piece[] }): Entry[] {
  return period.pieces.filter((piece) => isEmpty(period) || !isEmpty(piece)).map(({ entry }) => entry);
}
