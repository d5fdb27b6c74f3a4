import type { Corpus } from '../queries.ts';
import type { Connection } from './connection.ts';
import { PostingList } from './posting-list.ts';
import { splitTerms } from './sql.ts';

// FTS5 stores the postings, but it combines and ranks them at about a microsecond each, and walks them backwards
// slowly. So a connection keeps the lists that it has used, and reads only what was added to them since.

/** In postings, of four bytes each. */
const BUDGET = 10_000_000;
/** What one more list counts for, so that the many short ones are bounded too. */
const LIST_COST = 500;
/** The lengths of so many neighbours are read at once, since they mostly lie on one page. */
const NEIGHBOURS = { claims: 32, messages: 8 } as const;
const EVERY_POSTING = -1;
/** As a list's `readUpTo`: it is whole, and `refresh` keeps it so. */
const FOLLOWED = Number.POSITIVE_INFINITY;
/** Up to this many new claims are read themselves, which spares a search of the index for each term. */
const MAX_FOLLOWED_CLAIMS = 2000;

// Beside the words, a claim has its scope and its being structured as terms. No word starts with these signs.
export const STRUCTURED = '#';
export const scopeTerm = (scope: string): string => `@${scope}`;

interface ChangedClaim {
  readonly seq: number;
  readonly dataset: number;
  readonly terms: string;
  readonly scope: string;
  readonly structured: number;
}
const CHANGED_CLAIM = 'c.seq, c.dataset, c.terms, c.scope, c.question IS NOT NULL AS structured';

/** One connection's view of the search indexes. Within a transaction, `refresh` comes before any other call. */
export class Postings {
  private readonly db: Connection;
  /** Least recently used first. */
  private readonly lists = new Map<string, PostingList>();
  private readonly lengths = { claims: new Uint16Array(0), messages: new Uint16Array(0) };
  private latest = { claims: 0, messages: 0, change: 0 };
  private cost = 0;

  constructor(db: Connection) {
    this.db = db;
  }

  /** Catches up with what any connection has committed. */
  refresh(): void {
    const [latest = this.latest] = this.db.all<Postings['latest']>(
      `SELECT (SELECT coalesce(max(seq), 0) FROM claims) AS claims, (SELECT coalesce(max(seq), 0) FROM messages) AS messages,
         (SELECT coalesce(max(id), 0) FROM search_changes) AS change`,
    );
    if (latest.change !== this.latest.change && this.lists.size > 0) this.applyChanges(latest.change);
    if (latest.claims > this.latest.claims && this.lists.size > 0) this.follow(latest.claims);
    this.latest = latest;
  }

  listOf(corpus: Corpus, dataset: number, term: string): PostingList {
    return this.read(corpus, dataset, term, EVERY_POSTING);
  }

  count(corpus: Corpus, dataset: number, term: string, cap: number): number {
    return Math.min(this.read(corpus, dataset, term, cap).length, cap);
  }

  /** The length of each record's terms in characters, by arrival number. It is set at least for `seqs`. */
  lengthsOf(corpus: Corpus, seqs: readonly number[]): Uint16Array {
    if (this.lengths[corpus].length <= this.latest[corpus]) {
      const grown = new Uint16Array(2 * this.latest[corpus] + 1);
      grown.set(this.lengths[corpus]);
      this.lengths[corpus] = grown;
    }
    const lengths = this.lengths[corpus];
    const size = NEIGHBOURS[corpus];
    const starts = new Set(seqs.filter((seq) => lengths[seq] === 0).map((seq) => seq - (seq % size)));
    if (starts.size === 0) return lengths;
    // Each number holds an arrival number and, in its last 16 bits, a length.
    const found = this.numbers(
      `SELECT json_group_array(r.seq << 16 | min(octet_length(r.terms), 65535))
       FROM json_each(:starts) hit CROSS JOIN ${corpus} r ON r.seq >= hit.value AND r.seq < hit.value + ${size}`,
      { starts: JSON.stringify([...starts]) },
    );
    for (const packed of found) lengths[Math.floor(packed / 65_536)] = packed % 65_536;
    return lengths;
  }

  /** A term's list, whole or with at least `wanted` postings. */
  private read(corpus: Corpus, dataset: number, term: string, wanted: number): PostingList {
    const key = keyOf(corpus, dataset, term);
    const list = this.lists.get(key) ?? new PostingList();
    if (!this.lists.delete(key)) this.cost += LIST_COST;
    this.lists.set(key, list);
    const limit = wanted === EVERY_POSTING ? wanted : Math.max(wanted - list.length, 0);
    if (limit !== 0 && list.readUpTo < this.latest[corpus]) {
      const [source, value] = sourceOf(corpus, dataset, term);
      // FTS5 seeks only to an integer, and the driver binds every number as a float.
      const later = this.numbers(
        `SELECT json_group_array(seq) FROM (SELECT rowid AS seq FROM ${source}
           AND rowid > CAST(:after AS INTEGER) ORDER BY rowid LIMIT +:limit)`,
        { dataset, value, after: list.readUpTo, limit },
      );
      list.append(later);
      if (later.length === limit) list.readUpTo = later.at(-1) as number;
      else list.readUpTo = corpus === 'claims' ? FOLLOWED : this.latest.messages;
      this.cost += later.length;
    }
    if (this.cost > BUDGET) this.shrink();
    return list;
  }

  private shrink(): void {
    for (const [key, { length }] of this.lists) {
      if (this.cost <= BUDGET * 0.8) return;
      this.lists.delete(key);
      this.cost -= LIST_COST + length;
    }
  }

  private applyChanges(latest: number): void {
    const reworded = this.db.all<ChangedClaim>(
      `SELECT ${CHANGED_CLAIM} FROM search_changes CROSS JOIN claims c ON c.seq = claim WHERE id > :after`,
      { after: this.latest.change },
    );
    // Anything else was a removal, or is too long ago to be listed.
    if (reworded.length !== latest - this.latest.change) {
      this.lists.clear();
      for (const lengths of Object.values(this.lengths)) lengths.fill(0);
      this.cost = 0;
    }
    for (const claim of reworded) if (claim.seq <= this.latest.claims) this.note(claim);
  }

  private follow(latest: number): void {
    const after = this.latest.claims;
    if (latest - after > MAX_FOLLOWED_CLAIMS) {
      for (const list of this.lists.values()) if (list.readUpTo === FOLLOWED) list.readUpTo = after;
      return;
    }
    const sql = `SELECT ${CHANGED_CLAIM} FROM claims c WHERE seq > :after ORDER BY seq`;
    for (const claim of this.db.all<ChangedClaim>(sql, { after })) this.note(claim);
  }

  private note({ seq, dataset, terms, scope, structured }: ChangedClaim): void {
    this.lengths.claims.fill(0, seq, seq + 1);
    for (const term of [...splitTerms(terms), scopeTerm(scope), ...(structured ? [STRUCTURED] : [])]) {
      const list = this.lists.get(keyOf('claims', dataset, term));
      if (list?.insert(seq)) this.cost++;
    }
  }

  /** One JSON text leaves the driver ten times as fast as a row for each number. */
  private numbers(sql: string, parameters: Record<string, string | number>): number[] {
    return JSON.parse(this.db.column<string>(sql, parameters)[0] as string);
  }
}

/** Where a term's postings are stored, and the `:value` that picks them. */
function sourceOf(corpus: Corpus, dataset: number, term: string): [source: string, value: string] {
  const claims = (index: string): string => `claims INDEXED BY ${index} WHERE dataset = :dataset`;
  if (term === STRUCTURED) return [`${claims('structured_claims')} AND question IS NOT NULL`, ''];
  if (term.startsWith('@')) return [`${claims('claims_by_scope')} AND scope = :value`, term.slice(1)];
  return [`${corpus}_text WHERE ${corpus}_text MATCH :value`, `"${dataset}x${term.replaceAll('"', '""')}"`];
}

/** Joined, not concatenated: V8 would keep a concatenation's parts, and through them the text that the term came from. */
function keyOf(corpus: Corpus, dataset: number, term: string): string {
  return [corpus, dataset, term].join();
}
