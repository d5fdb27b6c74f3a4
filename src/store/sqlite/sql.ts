import { FOREVER } from '../../timeline/intervals.ts';
import { scopesInView, type Viewer } from '../../timeline/scope.ts';
import type { MessageFilter, Page, Position, RowFilter } from '../queries.ts';
import type { Claim, IndexedEdge, IndexedRow, StoredMessage } from '../records.ts';
import type { Connection, Parameters } from './connection.ts';

// Fragments shared by the readers. SQL is only ever put together from constants; every value is a parameter.
// A limit is written `+:limit`, because with a bare parameter there SQLite compiles the statement anew on every call.

/** A connection inside a transaction on one dataset. */
export interface Session {
  readonly db: Connection;
  readonly dataset: number;
}

/** A dataset as its last commit left it: that commit's time, and how many claims and messages there are. */
export type Head = Readonly<Record<'id' | 'clock' | 'claims' | 'messages', number>>;

export function headOf(db: Connection, name: string): Head {
  const [head] = db.all<Head>('SELECT id, clock, claims, messages FROM datasets WHERE name = :name', { name });
  // No dataset has the id 0, so one that was never written to reads as empty.
  return head ?? { id: 0, clock: 0, claims: 0, messages: 0 };
}

export interface Condition {
  readonly sql: string;
  readonly parameters: Parameters;
}

export function inList(parameter: string): string {
  return `IN (SELECT value FROM json_each(:${parameter}))`;
}

export function knownAtMoment(table: string): string {
  return `${table}.known_from <= :knownAt AND :knownAt < ${table}.known_to`;
}

export function inView(table: string, viewer: Viewer): Condition {
  const { named, prefixes } = scopesInView(viewer);
  const patterns = prefixes.map((prefix, index) => [`prefix${index}`, `${prefix}*`]);
  const tests = [...patterns.map(([name]) => `${table}.scope GLOB +:${name}`), `${table}.scope ${inList('scopes')}`];
  return {
    sql: `(${tests.join(' OR ')})`,
    parameters: { scopes: JSON.stringify(named), ...Object.fromEntries(patterns) },
  };
}

export const ROW_BOUNDS = {
  held: 'r.valid_from < :to AND r.valid_to > :from',
  started: 'r.valid_from >= :from AND r.valid_from < :to',
  ended: `r.valid_to >= :from AND r.valid_to < :to AND r.valid_to < ${FOREVER}`,
  overridden: 'r.overridden = 1 AND r.valid_from < :to AND r.valid_to >= :from',
} as const;

/** On `resolved_rows r`: who may see it, and what it is about. */
export function rowConditions({
  viewer,
  window,
  subject,
  topics,
  author,
}: Omit<RowFilter, 'knownAt' | 'match'>): Condition {
  const view = inView('r', viewer);
  const about = `EXISTS (SELECT 1 FROM row_tags s WHERE s.dataset = r.dataset AND s.tag = :subject
    AND s.valid_from = r.valid_from AND s.key = r.key AND s.row = r.seq)`;
  const by = "EXISTS (SELECT 1 FROM json_each(r.body, '$.authors') a WHERE instr(lower(a.value), lower(:author)) = 1)";
  return {
    sql: [view.sql, subject && about, topics && `r.topic ${inList('topics')}`, author && by]
      .filter(Boolean)
      .join(' AND '),
    parameters: {
      ...view.parameters,
      from: window.from,
      to: window.to,
      subject: subject && subjectTag(subject),
      topics: JSON.stringify(topics),
      author,
    },
  };
}

export const OWN_TIME = 'm.at >= :from AND m.at < :to';

/** On `messages m`, apart from the window. */
export function messageConditions({ knownAt, viewer, window, author }: MessageFilter): Condition {
  const by = author ? "AND instr(lower(m.body ->> '$.author'), lower(:author)) = 1" : '';
  const view = inView('m', viewer);
  return {
    sql: `m.at <= :knownAt AND ${view.sql} ${by}`,
    parameters: { ...view.parameters, knownAt, author, from: window?.from, to: window?.to },
  };
}

/** Ends a WHERE clause. */
export function paged(time: string, key: string, { order, start, limit }: Page): Condition {
  const [comparison, direction] = order === 'oldest' ? ['>=', 'ASC'] : ['<=', 'DESC'];
  const resume = start ? `AND (${time}, ${key}) ${comparison} (:startAt, :startKey)` : '';
  return {
    sql: `${resume} ORDER BY ${time} ${direction}, ${key} ${direction} LIMIT +:limit`,
    parameters: { startAt: start?.at, startKey: start?.key, limit },
  };
}

/** One page from the pages of several index ranges. */
export function mergePages<Item>(pages: Item[][], positionOf: (item: Item) => Position, page: Page): Item[] {
  const distinct = new Map(pages.flat().map((item) => [positionOf(item).key, item]));
  const sorted = [...distinct.values()].sort((a, b) => {
    const [first, second] = [positionOf(a), positionOf(b)];
    return first.at - second.at || (first.key < second.key ? -1 : 1);
  });
  return (page.order === 'oldest' ? sorted : sorted.reverse()).slice(0, page.limit);
}

export function claimTag(claim: string): string {
  return `c:${claim}`;
}

export function subjectTag(entity: string): string {
  return `s:${entity}`;
}

export function splitTerms(terms: string): string[] {
  return terms === '' ? [] : terms.split(' ');
}

export const MESSAGE_COLUMNS = 'm.body, m.terms';

export function toMessage({ body, terms }: { body: string; terms: string }): StoredMessage {
  return Object.assign(JSON.parse(body), { terms: splitTerms(terms) });
}

export const CLAIM_COLUMNS = 'c.key, c.topic, c.scope, c.fact, c.question, c.answer, c.exclusive, c.terms';

export interface ClaimColumns extends Pick<Claim, 'key' | 'topic' | 'scope' | 'fact'> {
  question: string | null;
  answer: string | null;
  exclusive: number;
  terms: string;
}

export function toClaim({ key, topic, scope, fact, question, answer, exclusive, terms }: ClaimColumns): Claim {
  return {
    key,
    topic,
    scope,
    fact,
    question: question ?? undefined,
    answer: answer ?? undefined,
    exclusive: exclusive === 1,
    terms: splitTerms(terms),
  };
}

/** `topic` and `known_to` change after a version is written, so they are kept outside its body. */
export interface VersionColumns {
  body: string;
  topic: string;
  knownTo: number;
}

export const ROW_COLUMNS = 'r.body, r.topic, r.known_to AS knownTo';

export function toRow({ body, topic, knownTo }: VersionColumns): IndexedRow {
  return Object.assign(JSON.parse(body), { topic, knownTo });
}

export const EDGE_COLUMNS = `e.body, e.topic, e.known_to AS knownTo, e.first_text AS firstText,
  e.second_text AS secondText, e.reason`;

export function toEdge({ body, ...columns }: VersionColumns): IndexedEdge {
  return Object.assign(JSON.parse(body), columns);
}
