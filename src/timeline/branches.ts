import { DAWN, DAY } from './intervals.ts';
import type { Placement } from './log.ts';

// Which facts belong to a branch, given all that is known of it. The answer does not depend on whether the sessions or
// the news of the merge came first. docs/branches.md states these rules for users.

/** A branch that nobody reports counts as gone once its project has moved on for this long without it. */
export const QUIET = 14 * DAY;

const USUAL_DEFAULTS = ['main', 'master', 'trunk'];

export type BranchState = 'open' | 'merged' | 'abandoned' | 'unknown';

export interface BranchEnd {
  readonly how: Exclude<BranchState, 'open'>;
  readonly at: number;
  /** When the branch that ended here began. */
  readonly since?: number;
}

export interface SaidOnBranch {
  readonly fact: string;
  readonly at: number;
  readonly portable: boolean;
  /** It is from a session that was already older than `QUIET` when it was stored. */
  readonly imported: boolean;
  /** It keeps the placement that it had, and its time still shows that the branch was in use. */
  readonly erased?: boolean;
}

/** All that is known of one branch name in one project. */
export interface BranchHistory {
  /** Random, so that a placement gives no name away. */
  readonly id: string;
  /** Both oldest first. */
  readonly said: readonly SaidOnBranch[];
  readonly ends: readonly BranchEnd[];
  /** When it was last reported open, and when that branch began. */
  readonly open?: { readonly at: number; readonly since?: number };
}

export interface ProjectHistory {
  readonly default?: string;
  /** When all its unmerged branches were last listed. */
  readonly listedAt?: number;
  /** The latest day on which anything was said on any of its branches. */
  readonly activeAt?: number;
}

/** Undefined for a detached head, which is on no branch. */
export function branchName(given: string): string | undefined {
  return given === 'HEAD' ? undefined : given.replace(/^refs\/heads\//, '') || undefined;
}

export function isDefaultBranch(name: string, project: ProjectHistory): boolean {
  return project.default === undefined ? USUAL_DEFAULTS.includes(name) : name === project.default;
}

/** By fact id. A fact whose branch's fate is unknown has none, and so is the default branch's from when it was said. */
export function placementsOn(branch: BranchHistory, project: ProjectHistory): Map<string, Placement> {
  const placements = new Map<string, Placement>();
  let later: { at: number; quietAt: number } | undefined;
  for (const { fact: key, at, portable, imported, erased } of branch.said.toReversed()) {
    // When the talk that this fact is a part of had been over for `QUIET`.
    const quietAt = later && later.at < at + QUIET ? later.quietAt : at + QUIET;
    later = { at, quietAt };
    if (erased) continue;
    const life = branch.ends.findIndex((end) => end.at >= at);
    const end = branch.ends[life];
    if (end) {
      if (end.how === 'unknown' || quietAt < (end.since ?? DAWN)) continue;
      placements.set(key, { key, line: `${branch.id}.${life}`, portable, end: { how: end.how, at: end.at } });
      continue;
    }
    const reported = branch.open && quietAt >= (branch.open.since ?? DAWN) ? branch.open.at + QUIET : DAWN;
    const movedOn = Math.max(project.listedAt ?? DAWN, (imported ? project.activeAt : undefined) ?? DAWN);
    if (movedOn >= Math.max(quietAt, reported)) continue;
    placements.set(key, { key, line: `${branch.id}.${branch.ends.length}`, portable });
  }
  return placements;
}

export type BranchNews = { readonly how: 'open'; readonly since?: number } | BranchEnd;

/** A merge stands once it is reported. A branch that was given up, or lost sight of, can come back. */
export function withNews(branch: BranchHistory, news: BranchNews, now: number): Pick<BranchHistory, 'ends' | 'open'> {
  const { since } = news;
  if (news.how === 'open') {
    const from = since ?? branch.ends.at(-1)?.at ?? now;
    return { ends: branch.ends.filter(({ how, at }) => how === 'merged' || at < from), open: { at: now, since } };
  }
  const isWithdrawn = ({ how, at }: BranchEnd): boolean =>
    at === news.at || (how !== 'merged' && since !== undefined && since <= at && at < news.at);
  const ends = [...branch.ends.filter((end) => !isWithdrawn(end)), news].sort((a, b) => a.at - b.at);
  // A report of an open branch is outdated by an end, unless it came with it or is of a later branch of that name.
  const staysOpen = branch.open?.at === now || (branch.open?.since ?? DAWN) > news.at;
  return { ends, open: staysOpen ? branch.open : undefined };
}
