import { DAWN, DAY, FOREVER } from './intervals.ts';
import type { Placement } from './log.ts';

// Which facts belong to a branch, given all that is known of it. The answer does not depend on whether the sessions or
// the report of the merge came first. docs/branches.md states these rules for users.

/** A branch that nobody reports counts as gone once its project has moved on for this long without it. */
export const QUIET_PERIOD = 14 * DAY;

/** Count as the default branch until a project names its own. */
export const USUAL_DEFAULTS: readonly string[] = ['main', 'master', 'trunk', 'develop'];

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
  /** It is from a session that was already older than `QUIET_PERIOD` when it was stored. */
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
    // When the talk that this fact is a part of had been over for `QUIET_PERIOD`.
    const quietAt = later && later.at < at + QUIET_PERIOD ? later.quietAt : at + QUIET_PERIOD;
    later = { at, quietAt };
    if (erased) continue;
    const life = branch.ends.findIndex((end) => end.at >= at);
    const end = branch.ends[life];
    if (end) {
      if (end.how === 'unknown' || quietAt < (end.since ?? DAWN)) continue;
      placements.set(key, { key, line: `${branch.id}.${life}`, portable, end: { how: end.how, at: end.at } });
      continue;
    }
    // A branch that was reported open is gone only once a later list lacks it.
    const seenAt = branch.open && quietAt >= (branch.open.since ?? DAWN) ? branch.open.at : undefined;
    const isUnlisted = (project.listedAt ?? DAWN) >= Math.max(quietAt, (seenAt ?? DAWN) + QUIET_PERIOD);
    const isLeftBehind = imported && seenAt === undefined && (project.activeAt ?? DAWN) >= quietAt;
    if (isUnlisted || isLeftBehind) continue;
    placements.set(key, { key, line: `${branch.id}.${branch.ends.length}`, portable });
  }
  return placements;
}

/** For an open branch, `at` is when it was last worked on. */
export type BranchUpdate = { readonly how: 'open'; readonly at?: number; readonly since?: number } | BranchEnd;

/** Of two ends of one branch, as a clone and a pull request may report, the better founded one counts. */
const CERTAINTY = { unknown: 0, abandoned: 1, merged: 2 } as const;

/** A merge stands once it is reported. A branch that was given up, or lost sight of, comes back if work on it goes on. */
export function withUpdate(
  branch: BranchHistory,
  update: BranchUpdate,
  now: number,
): Pick<BranchHistory, 'ends' | 'open'> {
  if (update.how === 'open') {
    const { since, at: workedAt = FOREVER } = update;
    const from = since ?? branch.ends.at(-1)?.at ?? now;
    const ends = branch.ends.filter(
      ({ how, at }) => how === 'merged' || at < from || (how === 'abandoned' && at >= workedAt),
    );
    return { ends, open: { at: now, since } };
  }
  const all = [...branch.ends.filter(({ at }) => at !== update.at), update].sort((a, b) => a.at - b.at);
  const outweighs = ({ how, at, since }: BranchEnd, earlier: BranchEnd): boolean => {
    // A guess gives way easily. A known end does only if it lies within the branch that ended later.
    const from = earlier.how === 'unknown' ? (since ?? at) - QUIET_PERIOD : (since ?? FOREVER);
    return from <= earlier.at && earlier.at < at && CERTAINTY[how] > CERTAINTY[earlier.how];
  };
  const ends = all.filter((end) => !all.some((later) => outweighs(later, end)));
  // A report of an open branch is outdated by an end, unless it came with it or is of a later branch of that name.
  const staysOpen = branch.open?.at === now || (branch.open?.since ?? DAWN) > update.at;
  return { ends, open: staysOpen ? branch.open : undefined };
}
