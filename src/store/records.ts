import type { Interval } from '../timeline/intervals.ts';
import type { Finding, Ruling, Statement } from '../timeline/log.ts';
import type { EdgeVersion, Known, RowVersion } from '../timeline/resolved.ts';
import type { Scope } from '../timeline/scope.ts';
import type { ModelLedgers } from './model-records.ts';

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
  /** TOUCHES: the keys of the files that an action was on. Storing it makes their entities. */
  readonly files?: readonly string[];
  /** The git branch that its session was on. */
  readonly branch?: string;
  /** Where it can be read in the service that it was imported from. */
  readonly url?: string;
  /** Its prompt was rewound or edited. It can be searched, and gives no fact. */
  readonly withdrawn?: boolean;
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
  /** What found it in its source: `rules` or `reader`. Unset if it was given whole, or stored before this field. */
  readonly extractor?: string;
  /** The words that a reader rests it on, and for each the key of the message that holds them. */
  readonly quotes?: readonly string[];
  readonly cites?: readonly string[];
  /** The git branch that it was said on. */
  readonly branch?: string;
  /** A reader found that it holds anywhere (true), or is about its branch's code (false). */
  readonly portable?: boolean;
  /** Things, files and symbols that a reader says it is about, beside those that its text names. */
  readonly things?: readonly string[];
  /** Other words that a reader expects it to be asked for by. They are searched, and never shown to an agent. */
  readonly keywords?: readonly string[];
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
  /** The first fact to arrive that is not erased, if there is one. */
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

/** Each may do all that the ones before it may. */
export const ROLES = ['reader', 'writer', 'reviewer', 'admin'] as const;
export type AccessRole = (typeof ROLES)[number];

export interface StoredToken extends LedgerEntry {
  /** SHA-256 of the whole secret. */
  readonly hash: string;
  readonly user: string;
  readonly role: AccessRole;
  /** Without these lists, every dataset and every project. */
  readonly datasets?: readonly string[];
  readonly projects?: readonly string[];
  readonly expiresAt?: number;
  readonly revokedAt?: number;
}

/** Who did what. It holds ids and counts, and never what was said. */
export interface AuditEntry extends LedgerEntry {
  readonly by: string;
  readonly token?: string;
  readonly action: string;
  readonly detail?: string;
  readonly ids?: readonly string[];
  readonly sessionId?: string;
}

/** A team's own other name for something. `key` is the alias, folded. */
export interface AliasEntry extends LedgerEntry {
  readonly alias: string;
  readonly name: string;
}

/** The place in a repository of a file or a symbol that a fact names. */
export interface Anchor {
  /** Its path now, or its last one. */
  readonly file: string;
  readonly symbol?: string;
  readonly gone?: { readonly commit: string; readonly at: number };
}

/** `key` is the fact's id. */
export interface AnchorEntry extends LedgerEntry {
  /** A hash of the project and the repository. */
  readonly repository: string;
  readonly anchors: readonly Anchor[];
}

export interface LedgerEntry {
  readonly key: string;
  readonly at: number;
}

/** Small records beside the graph, found by key or listed by time. Each feature adds its own, in `ledgers.ts`. */
export interface Ledgers extends ModelLedgers {
  readonly tokens: StoredToken;
  readonly audit: AuditEntry;
  readonly aliases: AliasEntry;
  readonly anchors: AnchorEntry;
  /** The keys of erased messages and the ids of erased facts. */
  readonly erased: LedgerEntry;
}

export type LedgerWrite = {
  [Name in keyof Ledgers]: { readonly ledger: Name; readonly entry: Ledgers[Name] };
}[keyof Ledgers];

export interface EntryRef {
  readonly ledger: keyof Ledgers;
  readonly key: string;
}

export interface Backlog {
  readonly dataset: string;
  readonly jobs: number;
  /** The earliest `at` among them. */
  readonly due: number;
}

export interface LogRecords {
  readonly messages: StoredMessage;
  readonly facts: StoredFact;
  readonly findings: Finding;
  readonly rulings: Ruling;
}

export interface DatasetSummary {
  readonly name: string;
  readonly clock: number;
  readonly claims: number;
  readonly messages: number;
}
