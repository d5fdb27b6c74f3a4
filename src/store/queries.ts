import type { Interval } from '../timeline/intervals.ts';
import type { Scope, Viewer } from '../timeline/scope.ts';
import type { Match, Status } from '../timeline/view.ts';
import type { Kind } from './records.ts';

export type Corpus = 'claims' | 'messages';

/** Terms hold only letters and digits. At least one list is not empty. */
export interface TextQuery {
  readonly anyOf: readonly string[];
  readonly allOf: readonly string[];
  /** They add to the relevance of what the other lists find, and find nothing themselves. So they may be common. */
  readonly favoured?: readonly string[];
  /** `relevance` is the store's own rough score and reads every match; `arrival` is newest first and need not. */
  readonly order: 'relevance' | 'arrival';
  /** Applied after every filter. */
  readonly limit: number;
}

export interface TermCounts {
  readonly documents: number;
  /** How many documents hold each term, counted up to the cap. */
  readonly counts: ReadonlyMap<string, number>;
}

export interface ClaimQuery extends TextQuery {
  /** Without it, every scope. */
  readonly scopes?: readonly Scope[];
  readonly structured?: boolean;
}

/** A place in a list that is sorted by a time and then a key. */
export interface Position {
  readonly at: number;
  readonly key: string;
}

export interface Page {
  readonly order: 'oldest' | 'newest';
  /** Inclusive. */
  readonly start?: Position;
  readonly limit: number;
}

/**
 * Non-empty rows. `held` overlaps the window; `started` and `ended` have that bound in it, or else are overridden
 * somewhere and reach into it, since what is left of those for a viewer has other bounds.
 */
export interface RowFilter {
  readonly knownAt: number;
  readonly viewer: Viewer;
  readonly window: Interval;
  readonly match: Match;
  readonly subject?: string;
  readonly topics?: readonly string[];
  /** The name of one of its authors begins with this, in any case. */
  readonly author?: string;
}

/** Row versions with news whose `knownFrom` is in the window. */
export type NewsFilter = Omit<RowFilter, 'knownAt' | 'match'>;

export interface MessageFilter {
  readonly knownAt: number;
  readonly viewer: Viewer;
  /** Holds the message's own time, or overlaps a period that it names. */
  readonly window?: Interval;
  /** The name of its author begins with this, in any case. */
  readonly author?: string;
}

export interface EdgeFilter {
  readonly knownAt: number;
  readonly viewer: Viewer;
  /** `open` is `knownAt < openUntil`; otherwise the status is `closedAs`. */
  readonly status?: Status;
}

export type FactSelector =
  | { readonly ids: readonly string[] }
  | { readonly sessionId: string }
  | { readonly sources: readonly string[] }
  /** The latest of a kind to arrive. */
  | { readonly kind: Kind; readonly limit: number; readonly viewer: Viewer }
  /** The latest to arrive, for each entity. */
  | { readonly mentions: readonly string[]; readonly each: number; readonly viewer?: Viewer };

export type RowSelector =
  { readonly ids: readonly string[] } | { readonly claims: readonly string[] } | { readonly topic: string };

/** By `id` it gives the last version known by then, even if the edge has since given way to another. */
export type EdgeSelector = { readonly id: string } | { readonly facts: readonly string[] };

/** The versions of these topics that began or ended from `since` on, and the current ones with these keys. */
export interface VersionQuery {
  readonly topics: readonly string[];
  readonly since: number;
  readonly rowKeys: readonly string[];
  readonly edgeKeys: readonly string[];
}

/** The places from `first` to `last` in a session, both included. */
export interface TurnSpan {
  readonly sessionId: string;
  readonly first: number;
  readonly last: number;
}
