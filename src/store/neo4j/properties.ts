import { DAWN } from '../../timeline/intervals.ts';
import type { Triple } from '../../timeline/log.ts';
import type { ScopedInterval } from '../../timeline/resolved.ts';
import { laneOf } from '../../timeline/scope.ts';
import type { Claim, IndexedEdge, IndexedRow, StoredFact, StoredMessage } from '../records.ts';
import { toTerms, toTokens } from './tokens.ts';

// Records as properties, and back. A property cannot hold a map, so nested values are flattened or, failing that, JSON.
// A field that is a plain value or a list of them needs no code here. What is undefined is not stored.

/** What the store adds to a record. */
interface StoreFields {
  readonly dataset?: string;
  readonly seq?: number;
  readonly topic?: string;
}

export type Stored<Record> = Record & StoreFields;

export function toRecord<Record>({ dataset, seq, topic, ...record }: Stored<Record>): Record {
  return record as Record;
}

export interface MessageNode extends Omit<StoredMessage, 'periods' | 'terms'>, StoreFields {
  readonly periodsFrom: readonly number[];
  readonly periodsTo: readonly number[];
  /** The latest of `periodsTo`, for the index. */
  readonly periodsEnd?: number;
  readonly tokens: string;
}

export function fromMessage({ periods, terms, ...message }: StoredMessage, prefix: string): MessageNode {
  const periodsTo = periods.map(({ to }) => to);
  return {
    ...message,
    periodsFrom: periods.map(({ from }) => from),
    periodsTo,
    periodsEnd: periods.length > 0 ? Math.max(...periodsTo) : undefined,
    tokens: toTokens(prefix, terms),
  };
}

export function toMessage({ periodsFrom, periodsTo, periodsEnd, tokens, ...message }: MessageNode): StoredMessage {
  const periods = periodsFrom.map((from, index) => ({ from, to: periodsTo[index] as number }));
  return { ...toRecord(message), periods, terms: toTerms(tokens) };
}

export interface FactNode extends Omit<StoredFact, 'triple' | 'replaces'>, Partial<Triple>, StoreFields {
  readonly replaces: readonly string[];
  readonly replacesClaims: readonly string[];
}

export function fromFact({ triple, replaces, ...fact }: StoredFact): FactNode {
  const [ids, claims] = [replaces.map(({ id }) => id), replaces.map(({ claim }) => claim)];
  return { ...fact, ...triple, replaces: ids, replacesClaims: claims };
}

export function toFact(node: FactNode): StoredFact {
  const { question, answer, negated, exclusive, replaces, replacesClaims, ...fact } = node;
  const triple = { question, answer, negated, ...(exclusive !== undefined && { exclusive }) } as Triple;
  return {
    ...toRecord(fact),
    ...(question !== undefined && { triple }),
    replaces: replaces.map((id, index) => ({ id, claim: replacesClaims[index] as string })),
  };
}

export interface ClaimNode extends Omit<Claim, 'terms'>, Omit<StoreFields, 'topic'> {
  readonly tokens: string;
}

export function fromClaim({ terms, ...claim }: Claim, prefix: string): ClaimNode {
  return { ...claim, tokens: toTokens(prefix, terms) };
}

export function toClaim({ dataset, seq, tokens, ...claim }: ClaimNode): Claim {
  return { ...claim, terms: toTerms(tokens) };
}

export interface RowNode
  extends Omit<IndexedRow, 'from' | 'to' | 'disputed' | 'overridden'>,
    Pick<StoreFields, 'dataset'> {
  readonly validFrom: number;
  readonly validTo: number;
  readonly disputed?: string;
  readonly overridden?: string;
  readonly lane: string;
  readonly isNews?: true;
  readonly isOverridden?: true;
}

export function fromRow({ from, to, disputed, overridden, ...row }: IndexedRow): RowNode {
  const json = (spans: readonly ScopedInterval[]): string | undefined =>
    spans.length > 0 ? JSON.stringify(spans) : undefined;
  return {
    ...row,
    validFrom: from,
    validTo: to,
    disputed: json(disputed),
    overridden: json(overridden),
    lane: laneOf(row.scope),
    isNews: row.news !== undefined || undefined,
    isOverridden: overridden.length > 0 || undefined,
  };
}

export function toRow(node: RowNode): IndexedRow {
  const { dataset, validFrom, validTo, disputed = '[]', overridden = '[]', lane, isNews, isOverridden, ...row } = node;
  return { ...row, from: validFrom, to: validTo, disputed: JSON.parse(disputed), overridden: JSON.parse(overridden) };
}

export interface EdgeProperties extends Omit<IndexedEdge, 'clash'>, Pick<StoreFields, 'dataset'> {
  readonly ground: IndexedEdge['clash']['ground'];
  readonly verdict?: string;
  /** It is or was open. */
  readonly isDispute?: true;
}

export function fromEdge({ clash, ...edge }: IndexedEdge): EdgeProperties {
  const verdict = clash.ground === 'text' ? JSON.stringify(clash.verdict) : undefined;
  return { ...edge, ground: clash.ground, verdict, isDispute: edge.openUntil > DAWN || undefined };
}

export function toEdge({ dataset, ground, verdict, isDispute, ...edge }: EdgeProperties): IndexedEdge {
  return { ...edge, clash: ground === 'text' ? { ground, verdict: JSON.parse(verdict as string) } : { ground } };
}
