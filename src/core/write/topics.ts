import { HithertoError } from '../../shared/errors.ts';
import type { Claim, StoredFact } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { type Finding, factsNamedBy, type Ruling } from '../../timeline/log.ts';
import { loadAliases, NO_ALIASES } from '../search/aliases.ts';
import { type Candidate, findCandidates } from './candidates.ts';
import type { NewFact } from './compose.ts';
import { type Judge, judgeOnce } from './detect.ts';

/** The detector goes on to compare a fact with its neighbours in time, so a long history needs no more than these. */
const RELATED_PER_TOPIC = 5;

export interface LogAdditions {
  readonly facts?: readonly NewFact[];
  readonly findings?: readonly Finding[];
  /** Whether the detector compares the facts. By default it does not if findings are given, as in an export. */
  readonly detect?: boolean;
  readonly rulings?: readonly Ruling[];
}

/** New records that are resolved together, with the stored topics that they join. */
export interface Cluster {
  readonly topics: string[];
  readonly facts: NewFact[];
  readonly findings: Finding[];
  readonly rulings: Ruling[];
}

export interface TopicAssignment {
  readonly clusters: readonly Cluster[];
  readonly storedClaims: ReadonlyMap<string, Claim>;
  /** For a new fact's id, the claims that its text restates or clashes with. */
  readonly related: ReadonlyMap<string, ReadonlySet<string>>;
  /** The facts that the detector compared. */
  readonly compared: readonly NewFact[];
  /** For each of those, the facts that it was compared with. */
  readonly candidates: readonly (readonly Candidate[])[];
  readonly judge: Judge;
}

/**
 * Works out which topics a write touches: by claim, by structure, by `replaces` and by what the detector finds.
 * `moved` are the ids of facts that change their branch, whose topics are resolved again.
 */
export async function assignTopics(
  store: Reader,
  additions: LogAdditions,
  moved: readonly string[],
): Promise<TopicAssignment> {
  const { facts = [], findings, rulings = [], detect = findings === undefined } = additions;
  const claimOf = await claimsOfNamed(store, facts, [
    ...(findings ?? []).flatMap(({ first, second }) => [first, second]),
    ...rulings.flatMap(factsNamedBy),
  ]);
  const claimKeys = [...facts.flatMap(({ fact }) => fact.replaces.map(({ claim }) => claim)), ...claimOf.values()];
  if (moved.length > 0) for (const { claim } of await store.facts({ ids: moved })) claimKeys.push(claim);
  const storedClaims = new Map((await store.claims([...new Set(claimKeys)])).map((claim) => [claim.key, claim]));
  const sets = new DisjointSets();
  const topics = new Set<string>();
  const joinTopic = (claim: string, topic: string): void => {
    topics.add(topic);
    sets.join(claim, topic);
  };
  for (const { key, topic } of storedClaims.values()) joinTopic(key, topic);

  const structured = facts.flatMap(({ fact: { claim, triple } }) => (triple ? [{ claim, triple }] : []));
  const sameQuestion = await store.topicsOf(structured.map(({ triple }) => triple));
  const exclusive = new Set(structured.flatMap(({ triple }) => (triple.exclusive ? [triple.question] : [])));
  for (const [index, { claim, triple }] of structured.entries()) {
    for (const topic of sameQuestion[index] ?? []) joinTopic(claim, topic);
    sets.join(claim, exclusive.has(triple.question) ? triple.question : triple.question + triple.answer);
  }

  const claimNamed = (id: string): string => claimOf.get(id) as string;
  for (const { fact } of facts) for (const named of fact.replaces) sets.join(fact.claim, named.claim);
  for (const { first, second } of findings ?? []) sets.join(claimNamed(first), claimNamed(second));

  const related = new Map<string, Set<string>>();
  const compared = detect ? facts : [];
  const aliases = compared.length > 0 ? await loadAliases(store) : NO_ALIASES;
  const judge = judgeOnce(aliases);
  const candidates = await findCandidates(store, compared, aliases, 'closest');
  for (const [index, found] of candidates.entries()) {
    const fact = facts[index]?.fact as StoredFact;
    const ties = found.map((candidate) => ({ ...candidate, set: sets.find(candidate.topic ?? candidate.fact.claim) }));
    const relatedIn = new Map<string, number>();
    // Of equally close ones the nearest in time, which the detector would go on to compare anyway.
    const apart = ({ fact: other }: Candidate): number => Math.abs(other.validFrom - fact.validFrom);
    for (const { fact: other, topic, set } of ties.sort((a, b) => b.closeness - a.closeness || apart(a) - apart(b))) {
      const count = relatedIn.get(set) ?? 0;
      if (count === RELATED_PER_TOPIC || !judge(fact, other)) continue;
      relatedIn.set(set, count + 1);
      related.set(fact.id, (related.get(fact.id) ?? new Set<string>()).add(other.claim));
      if (topic) joinTopic(fact.claim, topic);
      else sets.join(fact.claim, other.claim);
    }
  }

  const clusters = new Map<string, Cluster>();
  const clusterOf = (member: string): Cluster => {
    const root = sets.find(member);
    const cluster = clusters.get(root) ?? { topics: [], facts: [], findings: [], rulings: [] };
    clusters.set(root, cluster);
    return cluster;
  };
  for (const topic of topics) clusterOf(topic).topics.push(topic);
  for (const fresh of facts) clusterOf(fresh.fact.claim).facts.push(fresh);
  for (const finding of findings ?? []) clusterOf(claimNamed(finding.first)).findings.push(finding);
  for (const ruling of rulings) clusterOf(claimNamed(factsNamedBy(ruling)[0] as string)).rulings.push(ruling);
  return { clusters: [...clusters.values()], storedClaims, related, compared, candidates, judge };
}

/** The claim of each new fact and of each fact in `ids`, by id. */
async function claimsOfNamed(
  store: Reader,
  facts: readonly NewFact[],
  ids: readonly string[],
): Promise<Map<string, string>> {
  const claims = new Map(facts.map(({ fact }) => [fact.id, fact.claim]));
  const older = [...new Set(ids)].filter((id) => !claims.has(id));
  for (const { id, claim } of await store.facts({ ids: older })) claims.set(id, claim);
  const missing = older.find((id) => !claims.has(id));
  if (missing)
    throw new HithertoError('invalid', `A finding or ruling names ${missing}, which is not in this dataset.`);
  return claims;
}

class DisjointSets {
  private readonly parents = new Map<string, string>();

  find(member: string): string {
    let root = member;
    for (let parent = this.parents.get(root); parent; parent = this.parents.get(root)) root = parent;
    if (root !== member) this.parents.set(member, root);
    return root;
  }

  join(a: string, b: string): void {
    const [first, second] = [this.find(a), this.find(b)];
    if (first !== second) this.parents.set(first, second);
  }
}
