import { SURE, type TopicLog, type Verdict } from './log.ts';

/** The verdicts that count: an unsure clash gives way to a finding, learned no later, that both claims can hold. */
export function standingVerdicts({ facts, verdicts }: TopicLog): readonly Verdict[] {
  if (!verdicts.some(({ relation }) => relation === 'compatible')) return verdicts;
  const claimOf = new Map(facts.map(({ id, claim }) => [id, claim]));
  const pairOf = ({ first, second }: Verdict): string => [claimOf.get(first), claimOf.get(second)].sort().join();
  const cleared = new Map<string, number>();
  for (const verdict of verdicts) {
    if (verdict.relation !== 'compatible') continue;
    cleared.set(pairOf(verdict), Math.min(verdict.learnedAt, cleared.get(pairOf(verdict)) ?? Infinity));
  }
  return verdicts.filter((verdict) => {
    if (verdict.relation !== 'clash') return verdict.relation === 'same';
    return verdict.confidence >= SURE || verdict.learnedAt < (cleared.get(pairOf(verdict)) ?? Infinity);
  });
}
