import type { Interval } from '../timeline/intervals.ts';
import type { Statement } from '../timeline/log.ts';
import type { EdgeVersion, Known, RowVersion } from '../timeline/resolved.ts';
import type { Scope } from '../timeline/scope.ts';

// What stores keep. These shapes are the stored format: changing one takes a migration.

export type Role = 'user' | 'assistant' | 'tool';
export type Kind = 'decision' | 'rule' | 'preference' | 'fact';

interface Recorded {
  readonly recordedAt: number;
  readonly recordedBy: string;
}

export interface StoredMessage extends Recorded {
  /** Its identity in the dataset; `id` is the caller's name for it. */
  readonly key: string;
  readonly id: string;
  readonly sessionId: string;
  readonly place: number;
  readonly role: Role;
  readonly text: string;
  readonly at: number;
  readonly author: string;
  readonly project?: string;
  readonly scope: Scope;
  /** The periods that its text names. */
  readonly periods: readonly Interval[];
  readonly terms: readonly string[];
}

export interface StoredFact extends Statement, Recorded {
  readonly text: string;
  /** The text without its date phrase, where it had one. */
  readonly gist?: string;
  readonly subject?: string;
  readonly predicate?: string;
  readonly object?: string;
  readonly kind: Kind;
  readonly project?: string;
  /** SOURCE: a message's key. */
  readonly source?: string;
  /** MENTIONS: entities' keys. */
  readonly mentions: readonly string[];
  /** RESTATES: a fact that said the same before this one arrived. */
  readonly restates?: string;
}

export interface Entity {
  readonly key: string;
  /** As first written. */
  readonly name: string;
}

/** What a fact and all its repeats say. It is the unit of search, so that repeats do not crowd out other facts. */
export interface Claim {
  readonly key: string;
  readonly topic: string;
  readonly scope: Scope;
  /** The first fact to arrive. */
  readonly fact: string;
  readonly question?: string;
  readonly answer?: string;
  /** Some fact of it is exclusive. */
  readonly exclusive: boolean;
  /** The distinct terms of all its facts. */
  readonly terms: readonly string[];
}

/** Names one version of a row or an edge. Equal digests mean equal content, `knownTo` aside. */
export interface VersionRef extends Known {
  readonly key: string;
  readonly digest: string;
}

export interface IndexedRow extends RowVersion, VersionRef {
  readonly topic: string;
  /** The keys of the entities that it is about. */
  readonly subjects: readonly string[];
}

export interface IndexedEdge extends EdgeVersion, VersionRef {
  readonly id: string;
  readonly topic: string;
  readonly firstText: string;
  readonly secondText: string;
  readonly reason: string;
  readonly detector: string;
}
