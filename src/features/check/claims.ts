import { withIndexTerms } from '../../core/write/compose.ts';
import type { Claim, StoredFact } from '../../store/records.ts';
import { canonical } from './pass.ts';

/** The claims that these facts state, in the order of their first facts. */
export function claimsStatedBy(facts: readonly StoredFact[], topicOf: (fact: StoredFact) => string): Claim[] {
  const groups = new Map<string, StoredFact[]>();
  for (const fact of facts) {
    if (!groups.has(fact.claim)) groups.set(fact.claim, []);
    groups.get(fact.claim)?.push(fact);
  }
  return [...groups].map(([key, group]) => {
    const termsOf = group.map((fact) => withIndexTerms(fact).terms);
    const first = (group.find((_, index) => termsOf[index]?.length) ?? group[0]) as StoredFact;
    return {
      key,
      topic: topicOf(first),
      scope: first.scope,
      fact: first.id,
      question: first.triple?.question,
      answer: first.triple?.answer,
      exclusive: group.some(({ triple }) => triple?.exclusive),
      terms: [...new Set(termsOf.flat())],
    };
  });
}

export function isSameClaim(a: Claim, b: Claim): boolean {
  return isFiledAlike(a, b) && a.fact === b.fact && a.exclusive === b.exclusive && isSameSet(a.terms, b.terms);
}

/** In the fields that a commit cannot change. */
export function isFiledAlike(a: Claim, b: Claim): boolean {
  return a.topic === b.topic && a.scope === b.scope && a.question === b.question && a.answer === b.answer;
}

function isSameSet(a: readonly string[], b: readonly string[]): boolean {
  return canonical(a.toSorted()) === canonical(b.toSorted());
}
