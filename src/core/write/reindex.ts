import { edgeId, keyOf } from '../../shared/ids.ts';
import type { VersionQuery } from '../../store/queries.ts';
import type { IndexedEdge, IndexedRow, StoredFact, VersionRef } from '../../store/records.ts';
import type { IndexPatch } from '../../store/store.ts';
import { FOREVER } from '../../timeline/intervals.ts';
import type { TopicLog } from '../../timeline/log.ts';
import { type History, Replayer } from '../../timeline/replay.ts';
import type { Edge, Known } from '../../timeline/resolved.ts';
import { subjectsOf } from './compose.ts';

export interface TopicPatch {
  readonly rows: IndexPatch<IndexedRow>;
  readonly edges: IndexPatch<IndexedEdge>;
}

export interface Reindexing {
  /** The stored versions that `patch` has to see. */
  readonly needs: Omit<VersionQuery, 'topics'>;
  patch(stored: { rows: readonly VersionRef[]; edges: readonly VersionRef[] }): TopicPatch;
}

/** Resolves a topic again from the moment `since`, to bring its part of the index up to date. */
export function reindex(topic: string, log: TopicLog<StoredFact>, since: number): Reindexing {
  const { rows, edges } = replayerFor(topic, log).replay(log, since);
  const facts = new Map(log.facts.map((fact) => [fact.id, fact]));
  const factOf = (id: string): StoredFact => facts.get(id) as StoredFact;
  return {
    needs: { since, rowKeys: [...rows.closed.keys()], edgeKeys: [...edges.closed.keys()] },
    patch: (stored) => ({
      rows: difference(stored.rows, rows, since, (row) => ({
        ...row,
        topic,
        subjects: [...new Set([row.id, ...row.supplements].flatMap((id) => subjectsOf(factOf(id))))],
      })),
      edges: difference(stored.edges, edges, since, (edge) => {
        const [first, second] = [factOf(edge.first), factOf(edge.second)];
        return {
          ...edge,
          id: edgeId(edge.key),
          topic,
          firstText: first.text,
          secondText: second.text,
          reason: reasonFor(edge, first, second),
          detector: edge.clash.ground === 'text' ? edge.clash.verdict.detector : 'structure',
        };
      }),
    }),
  };
}

function difference<Version extends Known & { readonly key: string }, Indexed>(
  stored: readonly VersionRef[],
  { closed, versions }: History<Version>,
  since: number,
  index: (version: Version & VersionRef) => Indexed,
): IndexPatch<Indexed> {
  const nameOf = ({ key, knownFrom }: Known & { key: string }): string => `${key} ${knownFrom}`;
  const missing = new Map(versions.map((version) => [nameOf(version), version]));
  const digestOf = (version: Version): string => keyOf([Object.assign({}, version, { knownTo: 0 })], 12);
  const [drop, retime]: [VersionRef[], VersionRef[]] = [[], []];
  for (const old of stored) {
    const version = missing.get(nameOf(old));
    if (old.knownFrom >= since && (!version || digestOf(version) !== old.digest)) {
      drop.push(old);
      continue;
    }
    missing.delete(nameOf(old));
    const knownTo = version?.knownTo ?? closed.get(old.key) ?? FOREVER;
    if (knownTo !== old.knownTo) retime.push({ ...old, knownTo });
  }
  return {
    drop,
    retime,
    add: [...missing.values()].map((version) => index({ ...version, digest: digestOf(version) })),
  };
}

function reasonFor({ clash }: Edge, first: StoredFact, second: StoredFact): string {
  const { subject, predicate } = first.triple ? first : second;
  const question = subject ? `${subject} (${predicate})` : 'this';
  switch (clash.ground) {
    case 'text':
      return clash.verdict.reason;
    case 'replaces':
      return 'one was recorded as replacing the other';
    case 'denial':
      return `one denies what the other says of ${question}`;
    case 'values': {
      const values = first.object && second.object ? `: ${first.object} or ${second.object}` : '';
      return `${question} has only one value at a time${values}`;
    }
  }
}

// A long topic is mostly written to again, so its working state is kept. A replayer checks that state against the log
// that it is given, which makes it safe with rollbacks, other processes and other datasets.

const LONG_FROM = 50;
const MAX_KEPT_FACTS = 10_000;

/** Least recently used first. */
const kept = new Map<string, { readonly replayer: Replayer; readonly facts: number }>();

function replayerFor(topic: string, { facts }: TopicLog): Replayer {
  const replayer = kept.get(topic)?.replayer ?? new Replayer();
  kept.delete(topic);
  if (facts.length < LONG_FROM) return replayer;
  let total = [...kept.values()].reduce((sum, other) => sum + other.facts, facts.length);
  for (const [name, other] of kept) {
    if (total <= MAX_KEPT_FACTS) break;
    kept.delete(name);
    total -= other.facts;
  }
  kept.set(topic, { replayer, facts: facts.length });
  return replayer;
}
