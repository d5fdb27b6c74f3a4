import type { VersionRef } from '../records.ts';
import type { Batch, Filed, IndexPatch } from '../store.ts';
import { APPLY_BATCH, MERGE_TOPICS } from './commit-statement.ts';
import type { Session } from './cypher.ts';
import type { Head } from './head.ts';
import { fromClaim, fromEdge, fromFact, fromMessage, fromRow } from './properties.ts';
import { tokenPrefix } from './tokens.ts';

export async function commit({ run, dataset }: Session, batch: Batch, head: Head): Promise<void> {
  const { clock, merges, entities } = batch;
  if (merges.length > 0) await run(MERGE_TOPICS, { batch: { dataset, merges } });

  const prefix = tokenPrefix(dataset);
  let { seq } = head;
  const arriving = (properties: object): object => ({ ...properties, dataset, seq: ++seq });
  const filed = ({ topic, record }: Filed<object>): object => arriving({ ...record, topic });
  const patch = <Version>({ drop, retime, add }: IndexPatch<Version>, from: (version: Version) => object): object => ({
    drop: drop.map(reference),
    retime: retime.map(reference),
    add: add.map((version) => ({ ...from(version), dataset })),
  });
  const lists = {
    messages: batch.messages.map((message) => arriving(fromMessage(message, prefix))),
    facts: batch.facts.map(({ topic, record }) => filed({ topic, record: fromFact(record) })),
    restatements: batch.facts.flatMap(({ record: { id, restates } }) => (restates ? [{ id, restates }] : [])),
    findings: batch.findings.map(filed),
    rulings: batch.rulings.map(filed),
    // A claim that exists keeps its number, so the numbers have gaps.
    claims: batch.claims.map((claim) => arriving(fromClaim(claim, prefix))),
    removals: batch.removals ?? [],
    ledgerWrites: (batch.ledgerWrites ?? []).map(({ ledger, entry }) => ({
      ledger,
      key: entry.key,
      at: entry.at,
      body: JSON.stringify(entry),
    })),
    rows: patch(batch.rows, fromRow),
    edges: patch(batch.edges, fromEdge),
  };
  const [newEdges] = await run<number>(APPLY_BATCH, { batch: { ...lists, entities, dataset, clock, seq } });
  // A relationship needs both its ends, and Cypher passes over a missing one without a word.
  if (newEdges !== batch.edges.add.length) throw new Error('A contradiction names a fact that is not in the graph.');
}

function reference({ key, knownFrom, knownTo }: VersionRef): Omit<VersionRef, 'digest'> {
  return { key, knownFrom, knownTo };
}
