import type { Claim, StoredFact } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import type { Ruling } from '../../timeline/log.ts';
import { findCandidates } from './candidates.ts';
import type { NewFact } from './compose.ts';
import { judge } from './detect.ts';

/** A ruling, with the claim of a fact that it names. */
export interface NewRuling {
  readonly ruling: Ruling;
  readonly claim: string;
}

/** New facts and rulings that are resolved together, with the stored topics that they join. */
export interface Cluster {
  readonly topics: string[];
  readonly facts: NewFact[];
  readonly rulings: Ruling[];
}

export interface Filing {
  readonly clusters: readonly Cluster[];
  readonly storedClaims: ReadonlyMap<string, Claim>;
  /** For a new fact's id, the claims that its text restates or clashes with. */
  readonly related: ReadonlyMap<string, ReadonlySet<string>>;
}

/** Works out which topics a write touches: by claim, by structure, by `replaces` and by what the detector finds. */
export async function file(store: Reader, facts: readonly NewFact[], rulings: readonly NewRuling[]): Promise<Filing> {
  const claimKeys = [...facts.flatMap(({ fact }) => [fact, ...fact.replaces]), ...rulings].map(({ claim }) => claim);
  const storedClaims = new Map((await store.claims([...new Set(claimKeys)])).map((claim) => [claim.key, claim]));
  const sets = new DisjointSets();
  const topics = new Set<string>();
  const joinTopic = (claim: string, topic: string): void => {
    topics.add(topic);
    sets.join(claim, topic);
  };
  for (const { key, topic } of storedClaims.values()) joinTopic(key, topic);

  const structured = facts.flatMap(({ fact: { claim, triple } }) => (triple ? [{ claim, triple }] : []));
  const kin = await store.topicsOf(structured.map(({ triple }) => triple));
  const exclusive = new Set(structured.flatMap(({ triple }) => (triple.exclusive ? [triple.question] : [])));
  for (const [index, { claim, triple }] of structured.entries()) {
    for (const topic of kin[index] ?? []) joinTopic(claim, topic);
    sets.join(claim, exclusive.has(triple.question) ? triple.question : triple.question + triple.answer);
  }

  const related = new Map<string, Set<string>>();
  for (const [index, candidates] of (await findCandidates(store, facts)).entries()) {
    const fact = facts[index]?.fact as StoredFact;
    for (const named of fact.replaces) sets.join(fact.claim, named.claim);
    for (const { fact: other, topic } of candidates) {
      if (!judge(fact, other)) continue;
      related.set(fact.id, (related.get(fact.id) ?? new Set<string>()).add(other.claim));
      if (topic) joinTopic(fact.claim, topic);
      else sets.join(fact.claim, other.claim);
    }
  }

  const clusters = new Map<string, Cluster>();
  const clusterOf = (member: string): Cluster => {
    const root = sets.find(member);
    const cluster = clusters.get(root) ?? { topics: [], facts: [], rulings: [] };
    clusters.set(root, cluster);
    return cluster;
  };
  for (const topic of topics) clusterOf(topic).topics.push(topic);
  for (const fresh of facts) clusterOf(fresh.fact.claim).facts.push(fresh);
  for (const { ruling, claim } of rulings) clusterOf(claim).rulings.push(ruling);
  return { clusters: [...clusters.values()], storedClaims, related };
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
