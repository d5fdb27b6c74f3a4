import { type Finding, SURE, type TopicLog } from './log.ts';

/** The findings that count: an unsure clash gives way to a finding, learned no later, that both claims can hold. */
export function standingVerdicts({ facts, findings }: TopicLog): readonly Finding[] {
  if (!findings.some(({ relation }) => relation === 'compatible')) return findings;
  const claimOf = new Map(facts.map(({ id, claim }) => [id, claim]));
  const pairOf = ({ first, second }: Finding): string => [claimOf.get(first), claimOf.get(second)].sort().join();
  const cleared = new Map<string, number>();
  for (const finding of findings) {
    if (finding.relation !== 'compatible') continue;
    cleared.set(pairOf(finding), Math.min(finding.learnedAt, cleared.get(pairOf(finding)) ?? Infinity));
  }
  return findings.filter((finding) => {
    if (finding.relation !== 'clash') return finding.relation === 'same';
    return finding.confidence >= SURE || finding.learnedAt < (cleared.get(pairOf(finding)) ?? Infinity);
  });
}
