import type { Claim, EntryRef, LedgerWrite, StoredFact, StoredMessage } from '../../store/records.ts';
import type { Filed, IndexPatch, Writer } from '../../store/store.ts';
import { FOREVER } from '../../timeline/intervals.ts';
import type { Finding, Ruling, TopicLog } from '../../timeline/log.ts';
import type { Known } from '../../timeline/resolved.ts';
import type { Appended, Context, Effects } from '../call/operation.ts';
import { type BranchAdditions, type Placing, placeOnBranches } from './branches.ts';
import type { NewFact } from './compose.ts';
import { detectFindings } from './detect.ts';
import { type Reindexing, reindex } from './reindex.ts';
import { assignTopics, type Cluster, type LogAdditions, type TopicAssignment } from './topics.ts';

export interface Additions extends LogAdditions {
  /** What a clone says of a project's branches. */
  readonly branchReport?: BranchAdditions['branchReport'];
  readonly messages?: readonly StoredMessage[];
  readonly ledgerWrites?: readonly LedgerWrite[];
  readonly removals?: readonly EntryRef[];
  /** By default `said` if the detector compares the facts, and otherwise `loaded`. */
  readonly origin?: Appended['origin'];
}

/** Logs the additions with the detector's findings, updates the index, and commits what subscribers add along with it. */
export async function append(
  context: Context<Writer>,
  additions: Additions,
): Promise<Effects & Pick<TopicAssignment, 'candidates'>> {
  const { store, calendar } = context;
  const { messages = [], facts = [], ledgerWrites = [], removals = [] } = additions;
  const placing = await placeOnBranches(context, additions);
  const assignment = await assignTopics(store, additions, [...placing.placements.keys()]);
  const logs = await store.logs(assignment.clusters.flatMap(({ topics }) => topics));
  const updates = assignment.clusters.map((cluster) =>
    update(cluster, logs, assignment, placing.placements, calendar.now),
  );
  const stored = await store.versions(updates.map(({ topics, reindexing }) => ({ topics, ...reindexing.needs })));
  const patches = updates.map(({ reindexing }, index) => reindexing.patch(stored[index] ?? { rows: [], edges: [] }));

  const filed = <Record>(pick: (update: Update) => readonly Record[]): Filed<Record>[] =>
    updates.flatMap((update) => pick(update).map((record) => ({ topic: update.topic, record })));
  const [rows, edges] = [combine(patches.map((patch) => patch.rows)), combine(patches.map((patch) => patch.edges))];
  const effects = { rows: rows.add.filter(isCurrent), edges: edges.add.filter(isCurrent) };
  const appended: Appended = {
    ...effects,
    messages,
    facts: updates.flatMap((one) => one.facts),
    findings: updates.flatMap((one) => one.findings),
    rulings: updates.flatMap((one) => one.rulings),
    origin: additions.origin ?? (assignment.compared.length > 0 ? 'said' : 'loaded'),
  };
  const added: LedgerWrite[] = [];
  for (const subscriber of context.subscribers) added.push(...(await subscriber(context, appended)));
  await store.commit({
    clock: calendar.now,
    merges: updates.flatMap(({ topics, topic: into }) =>
      topics.filter((from) => from !== into).map((from) => ({ from, into })),
    ),
    messages,
    facts: filed((update) => update.facts),
    findings: filed((update) => update.findings),
    rulings: filed((update) => update.rulings),
    entities: facts.flatMap(({ entities }) => entities),
    claims: updates.flatMap(({ claims }) => claims),
    rows,
    edges,
    ledgerWrites: [...placing.ledgerWrites, ...ledgerWrites, ...added],
    removals: [...placing.removals, ...removals],
  });
  return { ...effects, candidates: assignment.candidates };
}

interface Update {
  readonly topic: string;
  readonly topics: readonly string[];
  readonly facts: readonly StoredFact[];
  readonly findings: readonly Finding[];
  readonly rulings: readonly Ruling[];
  readonly claims: readonly Claim[];
  readonly reindexing: Reindexing;
}

function update(
  cluster: Cluster,
  logs: ReadonlyMap<string, TopicLog<StoredFact>>,
  assignment: TopicAssignment,
  placed: Placing['placements'],
  now: number,
): Update {
  const { topics } = cluster;
  const recorded = <Record extends Finding | Ruling>(record: Record): Record => ({
    ...record,
    recordedAt: record.recordedAt ?? now,
  });
  const rulings = cluster.rulings.map(resuming).map(recorded);
  const fresh = cluster.facts.map(({ fact }) => fact);
  const size = (topic: string): number => logs.get(topic)?.facts.length ?? 0;
  // The largest keeps its name, so that a merge refiles as little as it can.
  const topic = topics.toSorted((a, b) => size(b) - size(a))[0] ?? (fresh[0]?.id as string);
  const known = topics.flatMap((name) => logs.get(name) ?? []);
  const log = {
    facts: [...known.flatMap(({ facts }) => facts), ...fresh],
    findings: known.flatMap(({ findings }) => findings),
    rulings: [...known.flatMap((other) => other.rulings), ...rulings],
  };
  const findings = [...cluster.findings, ...detectFindings(fresh, assignment.related, log, assignment.judge)].map(
    recorded,
  );
  const claims = claimsOf(cluster.facts, topic, assignment.storedClaims);
  const cuts = new Set(log.facts.flatMap(({ id, erased }) => (erased ? id : [])));
  const facts = fresh.map((fact) => {
    const first = claims.get(fact.claim)?.fact;
    const reworded = findings.find(
      ({ first: other, second, relation }) => second === fact.id && relation === 'same' && !cuts.has(other),
    );
    return fact.erased ? fact : { ...fact, restates: fact.restates ?? (first === fact.id ? reworded?.first : first) };
  });
  const moved = log.facts.filter(({ id }) => placed.has(id));
  const placements = [
    ...known.flatMap((other) => other.placements ?? []).filter(({ key }) => !placed.has(key)),
    ...moved.flatMap(({ id }) => placed.get(id) ?? []),
  ];
  const since = [...fresh, ...moved, ...findings, ...rulings].reduce(
    (earliest, { learnedAt }) => Math.min(earliest, learnedAt),
    FOREVER,
  );
  const reindexing = reindex(topic, { ...log, placements, findings: [...log.findings, ...findings] }, since);
  return { topic, topics, facts, findings, rulings, claims: [...claims.values()], reindexing };
}

/** Rulings from an export or an erasure were recorded before, and keep the meaning that they had. */
function resuming(ruling: Ruling): Ruling {
  const isNewEnd = ruling.type === 'retire' && ruling.how === 'ended' && ruling.recordedAt === undefined;
  return isNewEnd ? { ...ruling, resumes: true } : ruling;
}

function claimsOf(facts: readonly NewFact[], topic: string, stored: ReadonlyMap<string, Claim>): Map<string, Claim> {
  const claims = new Map<string, Claim>();
  for (const { fact, terms } of facts) {
    const { claim: key, scope, triple } = fact;
    const known = claims.get(key) ?? stored.get(key);
    claims.set(key, {
      key,
      topic,
      scope,
      // What is left of an erased fact has no terms, and makes way for the first fact that has.
      fact: known && (known.terms.length > 0 || terms.length === 0) ? known.fact : fact.id,
      question: triple?.question,
      answer: triple?.answer,
      exclusive: Boolean(known?.exclusive || triple?.exclusive),
      terms: [...new Set([...(known?.terms ?? []), ...terms])],
    });
  }
  return claims;
}

function combine<Version>(patches: readonly IndexPatch<Version>[]): IndexPatch<Version> {
  return {
    drop: patches.flatMap(({ drop }) => drop),
    retime: patches.flatMap(({ retime }) => retime),
    add: patches.flatMap(({ add }) => add),
  };
}

function isCurrent({ knownTo }: Known): boolean {
  return knownTo === FOREVER;
}
