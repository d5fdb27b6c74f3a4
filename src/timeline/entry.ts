import type { Interval } from './intervals.ts';
import type { Finding, Placement, ResolveRuling, Statement, Triple } from './log.ts';
import { compareStatements } from './order.ts';
import type { Clash, WinRule } from './resolved.ts';

// The working state of a replay, which README.md beside this file walks through. Nothing here leaves the folder.

/** Statements of one scope that say the same. */
export interface Group {
  readonly entries: Entry[];
  readonly claims: Set<string>;
  /** Lent to the plain-text statements in the group. */
  triple?: Triple;
  readonly clashes: Map<Group, Finding>;
  readonly dismissals: Set<Resolution>;
}

/** A known statement, and what currently becomes of it. */
export interface Entry {
  readonly statement: Statement;
  readonly person: string;
  group: Group;
  retirements: Retirement[];
  readonly resolutions: Resolution[];
  /** When it can hold and can beat others: its own interval, less what was ruled never true. */
  inForce: Interval[];
  pieces: Piece[];
  /** No later change can touch its pieces. Kept as a number, because every batch checks every entry. */
  reach: number;
  /** The winners that its pieces were cut by, and the reverse. */
  winners: Entry[];
  readonly losers: Set<Entry>;
  /** Set if it holds on a branch only. */
  readonly branch?: OnBranch;
  /** Set if it is the default branch's copy of this entry, which has the same id. */
  readonly origin?: Entry;
}

export interface OnBranch extends Pick<Placement, 'line' | 'portable'> {
  /** Set once the replay has reached it. */
  end?: Placement['end'];
  /** When the entry would hold if its branch went on for ever. */
  held: Interval[];
  /** The entry that carries it on in the default branch. */
  copy?: Entry;
}

export interface Retirement {
  readonly covers: ReadonlySet<Entry>;
  readonly alone: boolean;
  readonly voids?: Interval;
  readonly endsAt?: number;
  readonly resumes?: boolean;
}

/** A `resolve` ruling, with the statements that it covers on each side. */
export interface Resolution {
  readonly ruling: ResolveRuling;
  readonly first: Side;
  readonly second: Side;
  readonly kept?: Side;
  readonly clash: Clash;
  /** For `changed`, when the kept side takes over. */
  readonly at: number;
  /** For `wrong`, what the other side loses. */
  readonly voids?: Interval;
  /** The resolution that comes back if this one is reopened. */
  readonly replaced?: Resolution;
  active: boolean;
}

export interface Side {
  readonly named: Entry;
  /** What it covered when the resolution was given, in order. */
  readonly ruled: readonly Entry[];
  readonly covers: Set<Entry>;
}

export interface Loss {
  readonly winner: Entry;
  readonly clash: Clash;
  readonly rule: WinRule;
}

/** A stretch in which one statement holds. An empty one marks where it lost its start, or that it never held. */
export interface Piece extends Interval {
  readonly entry: Entry;
  /** The automatic win that ends it. */
  readonly loss?: Loss;
}

/** Touching pieces of one group: a row in the making. */
export interface Period extends Interval {
  readonly group: Group;
  readonly head: Entry;
  readonly pieces: readonly Piece[];
}

export function compareEntries(a: Entry, b: Entry): number {
  return compareStatements(a.statement, b.statement);
}

export function earliestOf(entries: Iterable<Entry>): Entry {
  return [...entries].reduce((best, entry) => (compareEntries(entry, best) < 0 ? entry : best));
}
