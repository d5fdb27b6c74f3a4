import { SURE } from '../../timeline/log.ts';
import type { Fact } from './api.ts';
import { isOver } from './dates.ts';

export interface Flag {
  readonly text: string;
  readonly tone?: 'warn' | 'accent';
}

export function scopeName({ personal, project }: Pick<Fact, 'personal' | 'project'>): string {
  return personal ? 'Personal' : (project ?? 'Team-wide');
}

/** What a reader must know before relying on a fact, on the page or wherever it is pasted. */
export function flagsOf(fact: Fact): Flag[] {
  const { disputed, confidence, basis, personal, branch, branchEnd, mergedFrom, stale } = fact;
  const onBranch =
    branchEnd === 'dropped' ? `Tried and dropped on ${branch}` : `${branchEnd ? 'Was on' : 'Only on'} branch ${branch}`;
  const flags: (Flag | false | undefined | '')[] = [
    disputed && (isOver(fact) ? { text: 'Disputed at the time' } : { text: 'Disputed', tone: 'warn' }),
    stale && { text: `Stale: ${stale.symbol ?? stale.file} was removed in ${stale.commit.slice(0, 7)}`, tone: 'warn' },
    confidence < SURE && { text: 'Unsure' },
    basis === 'inferred' && { text: 'Inferred by an agent' },
    personal && { text: 'Personal', tone: 'accent' },
    branch && { text: onBranch, tone: 'accent' },
    mergedFrom && { text: `Merged from ${mergedFrom}` },
  ];
  return flags.flatMap((flag) => flag || []);
}
