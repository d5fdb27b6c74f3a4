import type { Scope } from './scope.ts';

/** Below this, a fact or a detector is unsure and cannot retire anything. */
export const SURE = 0.8;

export type Basis = 'stated' | 'inferred';

/** Subject, predicate and object as opaque keys. */
export interface Triple {
  /** Equal for the same subject and predicate, in any scope. */
  readonly question: string;
  /** Equal for the same object. */
  readonly answer: string;
  readonly negated: boolean;
  readonly exclusive?: boolean;
}

/** What the rules of time need to know of a fact. */
export interface Statement {
  readonly id: string;
  readonly scope: Scope;
  /** Equal for statements of one scope that certainly say the same. */
  readonly claim: string;
  readonly triple?: Triple;
  readonly validFrom: number;
  readonly validTo: number;
  /** False when `validFrom` merely defaulted to `learnedAt`. */
  readonly startGiven: boolean;
  readonly learnedAt: number;
  readonly sessionId?: string;
  /** Position in the session. */
  readonly place: number;
  readonly author: string;
  readonly basis: Basis;
  readonly confidence: number;
  /** Its words announce a change ("we moved to"). */
  readonly announces: boolean;
  /** Its words correct what was said before ("correction:"). */
  readonly corrects: boolean;
  readonly replaces: readonly { readonly id: string; readonly claim: string }[];
  readonly reason?: string;
  /** The git branch that it was said on. It counts only if the log has a placement for it. */
  readonly branch?: string;
  /** All that is left of an erased fact: it shows nowhere, and still ends what it had replaced. */
  readonly erased?: boolean;
}

/** A detector's finding on two facts. It covers their restatements too. */
export interface Finding {
  readonly first: string;
  readonly second: string;
  /** `compatible` is a second opinion. It withdraws the unsure clashes of the same two claims, and nothing else. */
  readonly relation: 'clash' | 'same' | 'compatible';
  readonly confidence: number;
  readonly reason: string;
  readonly detector: string;
  /** The later of the two facts' `learnedAt`. */
  readonly learnedAt: number;
  /** Set when it is stored. */
  readonly recordedAt?: number;
}

interface Act {
  readonly id: string;
  readonly by: string;
  readonly learnedAt: number;
  /** Set when it is stored. */
  readonly recordedAt?: number;
  readonly at?: number;
  readonly note?: string;
}

export interface RetireRuling extends Act {
  readonly type: 'retire';
  readonly fact: string;
  readonly how: 'ended' | 'wrong' | 'restore';
  /** Covers this one statement, not the restatements in its row. */
  readonly alone: boolean;
  /** For `restore`: undoes only the latest retirement. */
  readonly last?: boolean;
  /** For `ended`: what a fact with an end of its own had paused resumes now. Rulings of version 0.1 lack it. */
  readonly resumes?: boolean;
}

export interface ResolveRuling extends Act {
  readonly type: 'resolve';
  readonly first: string;
  readonly second: string;
  readonly verdict: 'changed' | 'wrong' | 'both' | 'reopen';
  /** `first` or `second`; set for `changed` and `wrong`. */
  readonly keep?: string;
}

export type Ruling = RetireRuling | ResolveRuling;

/** Says that a statement belongs to a branch other than the default one, and how that branch ended. */
export interface Placement {
  /** The statement's id. */
  readonly key: string;
  /** Equal for the statements of one branch of one project. A name that is used again is another line. */
  readonly line: string;
  /** It is a working rule or a gotcha, and not about the branch's code. */
  readonly portable: boolean;
  readonly end?: { readonly how: 'merged' | 'abandoned'; readonly at: number };
}

/** Everything ever learned on one topic, in any order. */
export interface TopicLog<Fact extends Statement = Statement> {
  readonly facts: readonly Fact[];
  readonly findings: readonly Finding[];
  readonly rulings: readonly Ruling[];
  readonly placements?: readonly Placement[];
}

export function factsNamedBy(ruling: Ruling): string[] {
  return ruling.type === 'retire' ? [ruling.fact] : [ruling.first, ruling.second];
}

/** It gives no sign of changing anything. */
export function isPlain({ announces, startGiven, corrects, replaces }: Statement): boolean {
  return !announces && !startGiven && !corrects && replaces.length === 0;
}
