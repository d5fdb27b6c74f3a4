import type { Finding, Ruling, TopicLog, Triple } from '../timeline/log.ts';
import type { Viewer } from '../timeline/scope.ts';
import type {
  ClaimQuery,
  Corpus,
  EdgeFilter,
  EdgeSelector,
  FactSelector,
  MessageFilter,
  NewsFilter,
  Page,
  RowFilter,
  RowSelector,
  TermCounts,
  TextQuery,
  TurnSpan,
  VersionQuery,
} from './queries.ts';
import type {
  Backlog,
  Claim,
  DatasetSummary,
  Entity,
  EntryRef,
  IndexedEdge,
  IndexedRow,
  Ledgers,
  LedgerWrite,
  LogRecords,
  StoredFact,
  StoredMessage,
  VersionRef,
} from './records.ts';

/**
 * Keeps the log and the index of resolved rows. It filters and sorts by stored values, and knows no rule of time.
 *
 * Every back end guarantees:
 * - Writes to one dataset run one at a time, across processes. Each is all or nothing, and durable when it resolves.
 * - A read sees one state of its dataset, which includes every write that resolved before it began.
 * - Nothing crosses datasets. One that was never written to reads as empty.
 *
 * `work` may be run again after a transient failure, so it must have no effect outside the store.
 */
export interface Store {
  read<T>(dataset: string, work: (reader: Reader) => Promise<T>): Promise<T>;
  write<T>(dataset: string, work: (writer: Writer) => Promise<T>): Promise<T>;
  /** Those that were ever committed to, by name. */
  datasets(): Promise<DatasetSummary[]>;
  /** The datasets that have jobs. */
  backlogs(): Promise<Backlog[]>;
  /** Removes a dataset with all that is in it. */
  drop(dataset: string): Promise<void>;
  /** Takes what was purged or dropped out of the store's files. False if this store cannot, or cannot just now. */
  scrub(): Promise<boolean>;
  /** Rejects if the store cannot serve. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

export interface Reader extends LogReader, IndexReader, Searcher, LedgerReader {
  /** The `clock` of the dataset's latest commit, or 0. */
  readonly clock: number;
}

/** Whatever is asked for by key and does not exist is left out. */
export interface LogReader {
  facts(selector: FactSelector): Promise<StoredFact[]>;
  messages(keys: readonly string[]): Promise<StoredMessage[]>;
  /** Latest place first. */
  lastMessages(sessionId: string, limit: number): Promise<StoredMessage[]>;
  /** The messages in these spans, each once, in no set order. Nothing is filtered out. */
  turns(spans: readonly TurnSpan[]): Promise<StoredMessage[]>;
  /** Without tool messages; sorted by `at`. */
  listMessages(filter: MessageFilter, page: Page): Promise<StoredMessage[]>;
  /** For each file, the latest messages that touch it, newest first. */
  messagesOn(files: readonly string[], each: number, viewer?: Viewer): Promise<StoredMessage[]>;
  rulings(ids: readonly string[]): Promise<Ruling[]>;
  entities(keys: readonly string[]): Promise<Entity[]>;
  claims(keys: readonly string[]): Promise<Claim[]>;
  /** For each triple, the topics of claims on its question with the same answer, or where either is exclusive. */
  topicsOf(triples: readonly Triple[]): Promise<string[][]>;
  logs(topics: readonly string[]): Promise<Map<string, TopicLog<StoredFact>>>;
}

export interface IndexReader {
  /** Empty rows included. */
  rows(selector: RowSelector, knownAt: number): Promise<IndexedRow[]>;
  /** Sorted by `to` for the match `ended`, and otherwise by `from`. */
  listRows(filter: RowFilter, page: Page): Promise<IndexedRow[]>;
  /** For each entity, up to `each` rows that pass the filter and whose fact mentions it: the latest to arrive. */
  rowsMentioning(entities: readonly string[], filter: RowFilter, each: number): Promise<IndexedRow[]>;
  /** Sorted by `knownFrom`. */
  listNews(filter: NewsFilter, page: Page): Promise<IndexedRow[]>;
  edges(selector: EdgeSelector, knownAt: number): Promise<IndexedEdge[]>;
  /** Sorted by `learnedAt`. */
  listEdges(filter: EdgeFilter, page: Page): Promise<IndexedEdge[]>;
  versions(queries: readonly VersionQuery[]): Promise<{ rows: VersionRef[]; edges: VersionRef[] }[]>;
}

export interface LedgerReader {
  entries<Name extends keyof Ledgers>(ledger: Name, keys: readonly string[]): Promise<Ledgers[Name][]>;
  /** Sorted by `at`. */
  listEntries<Name extends keyof Ledgers>(ledger: Name, page: Page): Promise<Ledgers[Name][]>;
  /** One kind of the log in order of arrival, from after `seq`. Only for work that is about a whole dataset. */
  scan<Kind extends keyof LogRecords>(
    kind: Kind,
    after: number,
    limit: number,
  ): Promise<{ seq: number; record: LogRecords[Kind] }[]>;
}

/** Search need not see what the running write has committed. */
export interface Searcher {
  countTerms(corpus: Corpus, terms: readonly string[], cap: number): Promise<TermCounts>;
  searchClaims(queries: readonly ClaimQuery[]): Promise<Claim[][]>;
  /** Rows by the terms of their claims. A row comes once for each of its claims that matches. */
  searchRows(query: ClaimQuery, filter: RowFilter): Promise<{ row: IndexedRow; terms: readonly string[] }[]>;
  searchMessages(query: TextQuery, filter: MessageFilter): Promise<StoredMessage[]>;
}

export interface Writer extends Reader {
  /** At most once in a write. The write's later reads see it. */
  commit(batch: Batch): Promise<void>;
  /** Removes records for good. It takes effect with the commit that must follow it. */
  purge(purge: Purge): Promise<void>;
}

export interface Purge {
  /** All that is filed under them: facts, findings, rulings, claims, rows and edges. */
  readonly topics: readonly string[];
  readonly messages: readonly string[];
  readonly entities: readonly string[];
  readonly entries?: readonly EntryRef[];
}

export interface Filed<Record> {
  readonly topic: string;
  readonly record: Record;
}

export interface IndexPatch<Version> {
  /** Applied first. Versions are named by `key` and `knownFrom`. */
  readonly drop: readonly VersionRef[];
  /** Their `knownTo` changes. */
  readonly retime: readonly VersionRef[];
  readonly add: readonly Version[];
}

export interface Batch {
  readonly clock: number;
  /** Applied first: everything filed under `from` moves to `into`. */
  readonly merges: readonly { readonly from: string; readonly into: string }[];
  readonly messages: readonly StoredMessage[];
  readonly facts: readonly Filed<StoredFact>[];
  readonly findings: readonly Filed<Finding>[];
  readonly rulings: readonly Filed<Ruling>[];
  /** One that exists keeps its name. */
  readonly entities: readonly Entity[];
  /** One that exists takes the new `fact`, `terms` and `exclusive`. */
  readonly claims: readonly Claim[];
  readonly rows: IndexPatch<IndexedRow>;
  readonly edges: IndexPatch<IndexedEdge>;
  /** An entry takes the place of one with the same key. */
  readonly ledgerWrites?: readonly LedgerWrite[];
  /** Applied before the ledger writes. Unlike a purge, it leaves nothing to scrub. */
  readonly removals?: readonly EntryRef[];
}

/** Never written to. A read of it still sends its statements, so that a store which plans them has them ready. */
export const BLANK_DATASET = '$blank';
