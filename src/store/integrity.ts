import type { Claim, IndexedEdge, IndexedRow, StoredMessage } from './records.ts';
import type { Reader, Writer } from './store.ts';

/** One kind of damage. It names records by id, and never quotes them. */
export interface Flaw {
  /** Only an `index` can be made again. */
  readonly part: 'file' | 'log' | 'index';
  readonly what: string;
  readonly count: number;
  readonly examples?: readonly string[];
  /** Nothing further can be checked until it is put right. */
  readonly blocking?: boolean;
}

/**
 * A store as `check` sees it: the port's own reads and commits with the same guarantees, and what lies beneath them.
 * It is safe beside running servers. Every repair is atomic, and can be run again.
 */
export interface Integrity {
  /** What is wrong with the store as a whole: its file, its schema and its search indexes. */
  inspectStore(): Promise<Flaw[]>;
  mendStore(): Promise<void>;
  datasets(): Promise<string[]>;
  /** What is wrong with the counts, links and copies that the back end derives from a dataset's records. */
  inspect(dataset: string): Promise<Flaw[]>;
  mend(dataset: string): Promise<void>;
  read<T>(dataset: string, work: (reader: CheckReader) => Promise<T>): Promise<T>;
  write<T>(dataset: string, work: (repairer: Repairer) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

export interface Derived {
  readonly claims: readonly Claim[];
  readonly rows: readonly IndexedRow[];
  readonly edges: readonly IndexedEdge[];
}

export interface Filings {
  /** In order of name, every topic that anything is filed under. */
  topicsAfter(name: string, limit: number): Promise<string[]>;
  /** By fact id. */
  topicsOfFacts(ids: readonly string[]): Promise<Map<string, string>>;
  /** With every version of each row and edge. */
  derivedUnder(topics: readonly string[]): Promise<Derived>;
}

export interface Repairs {
  removeClaims(keys: readonly string[]): Promise<void>;
  setTerms(messages: readonly Pick<StoredMessage, 'key' | 'terms'>[]): Promise<void>;
}

export interface CheckReader extends Reader, Filings {}

/** Repairs take effect with the commit that must follow them. */
export interface Repairer extends CheckReader, Repairs, Pick<Writer, 'commit'> {}
