import type { Interval } from './intervals.ts';
import type { Basis, Finding } from './log.ts';
import type { Scope } from './scope.ts';

/** Why two facts cannot both hold. */
export type Clash =
  { readonly ground: 'values' | 'denial' | 'replaces' } | { readonly ground: 'text'; readonly verdict: Finding };

/** Why one side of a clash won with no ruling. */
export type WinRule = 'replaces' | 'corrects' | 'announced' | 'same author' | 'stated';

export interface ScopedInterval extends Interval {
  readonly scope: Scope;
  /** Set if it applies on this branch only. */
  readonly branch?: string;
}

/**
 * One unbroken period of one claim, with its restatements merged.
 * A fact that never held has an empty row, so that edges and histories can still name it.
 */
export interface Row extends Interval {
  /** Unique among the rows known at any one moment. */
  readonly key: string;
  /** The earliest statement's id. */
  readonly id: string;
  readonly scope: Scope;
  readonly claims: readonly string[];
  /** Restatements that add a structure or a reason which the earliest statement lacks. */
  readonly supplements: readonly string[];
  readonly authors: readonly string[];
  readonly basis: Basis;
  readonly confidence: number;
  /** When it was in dispute, by the scope in which the dispute lies. */
  readonly disputed: readonly ScopedInterval[];
  /** When a narrower scope's or a branch's fact takes its place there. In its own scope: when it only repeats one. */
  readonly overridden: readonly ScopedInterval[];
  /** The row that it took over from. */
  readonly previous?: string;
  /** The row that it wiped out or expressly corrected. */
  readonly corrected?: string;
  /** Another row takes over where this one ends. */
  readonly followed: boolean;
  /** It holds on this branch only. */
  readonly branch?: string;
  /** It ended because its branch did. */
  readonly branchEnd?: 'merged' | 'dropped';
  /** For a working rule or gotcha of a branch: from when it clashes with nothing, and so applies off the branch too. */
  readonly portableFrom?: number;
  /** It began when this branch was merged. */
  readonly mergedFrom?: string;
}

export type ClosedStatus = 'superseded' | 'lapsed' | 'resolved' | 'dismissed';

/** A CONTRADICTS edge between two rows. */
export interface Edge {
  readonly key: string;
  readonly first: string;
  readonly second: string;
  /** The narrower side's scope, and the other's. */
  readonly scope: Scope;
  readonly otherScope: Scope;
  /** Where on the valid clock the two meet. */
  readonly at: number;
  readonly learnedAt: number;
  /** Its status is `open` before this moment, and `closedAs` from then on. */
  readonly openUntil: number;
  readonly closedAs: ClosedStatus;
  readonly clash: Clash;
  readonly confidence: number;
  readonly winner?: string;
  readonly rule?: WinRule;
  /** The id of the ruling in force. */
  readonly ruling?: string;
}

export type ChangeType = 'started' | 'replaced' | 'ended' | 'corrected';

/** The time during which a row or an edge was the team's belief. */
export interface Known {
  readonly knownFrom: number;
  readonly knownTo: number;
}

export interface RowVersion extends Row, Known {
  /** What the team learned at `knownFrom`, if the period is what changed. */
  readonly news?: ChangeType;
}

export interface EdgeVersion extends Edge, Known {}
