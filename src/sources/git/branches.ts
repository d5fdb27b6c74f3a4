import { DAY } from '../../timeline/intervals.ts';
import type { Clone } from './clone.ts';
import { type Commit, type History, type MainCommit, unmergedCommits } from './history.ts';
import { git, gitLines, isMissingFile } from './run.ts';

// What became of each branch. Git records only true merges, so the rest is inferred, and doubt is reported as doubt.

/** How far the default branch has to go on without a branch before that counts as left behind. */
const IDLE = 90 * DAY;
/** Shares of a branch's changed lines that the default branch changed in the same way. */
const MERGED_SHARE = 0.9;
const DOUBTFUL_SHARE = 0.3;
/** Comparing lines is slow, so it is done for branches with facts, and for this many of the newest others. */
const COMPARED_WITHOUT_FACTS = 50;
const COMPARED_FILES = 200;

const MERGE_SUBJECTS = [
  /^Merge pull request #\d+ from [^/\s]+\/(\S+)/,
  /^Merge pull request '.*' \(#\d+\) from (\S+) into /,
  /^Merge remote-tracking branch '[^/']+\/([^']+)'/,
  /^Merge branch '([^']+)'/,
  /^Merged in (\S+)/,
];

export interface Fate {
  readonly name: string;
  readonly state: 'open' | 'merged' | 'abandoned' | 'unknown';
  /** When it ended or, if it is open, was last worked on. */
  readonly at?: number;
  /** When its first own commit was made. */
  readonly since?: number;
  /** When the commit that it started from was made. Talk on a branch can come long before its first commit. */
  readonly forkedAt?: number;
}

/** `withFacts` has, for each branch with facts, when the last of them was said. */
export async function fatesOf(clone: Clone, withFacts: ReadonlyMap<string, number>): Promise<Fate[]> {
  const [{ reflog, defaultBranch }, history] = [clone, await clone.history()];
  const lastSaid = new Map(withFacts);
  for (const { from, to } of reflog.renames) {
    if (lastSaid.has(from)) lastSaid.set(to, Math.max(lastSaid.get(from) as number, lastSaid.get(to) ?? 0));
  }
  const fastForwards = reflog.fastForwards.map((merge): Fate => ({ ...merge, state: 'merged' }));
  const fates = [...namedMerges(history, lastSaid), ...fastForwards];
  const landedCommits = [...history.arrivals.keys()].map((id) => history.commits.get(id) as Commit);
  const copies = new Map(landedCommits.map((commit) => [signatureOf(commit), commit]));
  const branches = branchesOf(clone, history, lastSaid).sort((a, b) => b.head.committedAt - a.head.committedAt);
  const mainMovedAt = history.mainLine.at(-1)?.committedAt ?? 0;

  for (const [rank, { name, head, isCheckedOut, deletedAfter, isReused }] of branches.entries()) {
    const isCompared = lastSaid.has(name) || (rank < COMPARED_WITHOUT_FACTS && mainMovedAt - head.committedAt < IDLE);
    const own = isCompared ? unmergedCommits(history, head.id) : [head];
    const start = isCompared && own.length > 0 ? startOf(own, history) : {};
    const copied = history.arrivals.get(head.id) ?? rebasedIn(history, own, copies);
    const { landed, share } =
      copied || !isCompared
        ? { landed: copied, share: undefined }
        : await overlapOf(clone.root, history, own).catch(unlessMissingFile);
    const lastActive = Math.max(head.committedAt, isReused ? 0 : (lastSaid.get(name) ?? 0), deletedAfter ?? 0);
    if (landed) {
      const at = landed.committedAt;
      const isKnown = fates.some(
        (fate) => isEnd(fate) && fate.name === name && fate.at >= at && (fate.since ?? 0) <= at,
      );
      if (!isKnown) fates.push({ name, state: 'merged', at, ...start });
      // It was only just made, or went on after a squash.
      const goesOn = landed.id === head.id ? isCheckedOut && !isKnown : head.committedAt > at;
      if (goesOn && deletedAfter === undefined) fates.push({ name, state: 'open', at: lastActive });
    } else if (deletedAfter === undefined && (isCheckedOut || mainMovedAt - lastActive < IDLE)) {
      fates.push({ name, state: 'open', at: lastActive, ...start });
    } else {
      // Its commits may live on under another name.
      const contains = ['for-each-ref', '--count=1', `--contains=${head.id}`, 'refs/heads', 'refs/remotes'];
      const isElsewhere = deletedAfter !== undefined && (await gitLines(clone.root, contains)).length > 0;
      const state = share !== undefined && share < DOUBTFUL_SHARE && !isElsewhere ? 'abandoned' : 'unknown';
      fates.push({ name, state, at: Math.min(lastActive + (deletedAfter ? 1 : IDLE), Date.now()), ...start });
    }
  }
  // What was said under a former name shares the fate of the new one.
  for (const { from, to, at } of reflog.renames.toReversed()) {
    const next = inOrder(fates).find((fate) => fate.name === to && (!isEnd(fate) || fate.at >= at));
    if (next) fates.push({ ...next, name: from, since: undefined });
  }
  return inOrder(fates.filter(({ name }) => name !== defaultBranch && name !== 'HEAD'));
}

function isEnd(fate: Fate): fate is Fate & { at: number } {
  return fate.state !== 'open';
}

interface Branch {
  readonly name: string;
  readonly head: Commit;
  readonly isCheckedOut: boolean;
  /** Set for one that only the reflog remembers. */
  readonly deletedAfter?: number;
  /** A later branch has taken its name. */
  readonly isReused?: boolean;
}

/** Each name at the newest of its tips, and the deleted branches that have facts. */
function branchesOf(
  { refs, reflog, defaultBranch }: Clone,
  history: History,
  lastSaid: ReadonlyMap<string, number>,
): Branch[] {
  const branches = new Map<string, Branch>();
  for (const { name, tip, target, isCheckedOut } of refs) {
    const [head, known] = [history.commits.get(tip), branches.get(name)];
    if (!head || target) continue;
    const newest = known && known.head.committedAt >= head.committedAt ? known.head : head;
    branches.set(name, { name, head: newest, isCheckedOut: isCheckedOut || known?.isCheckedOut === true });
  }
  const deleted = reflog.departures.flatMap(({ name, tip, at, resumedAt }): Branch[] => {
    const head = history.commits.get(tip);
    // A name that comes back at a commit of the default branch, without its own, was made anew.
    const isReused = resumedAt !== undefined && history.arrivals.has(resumedAt) && !history.arrivals.has(tip);
    const isGone = resumedAt === undefined && !branches.has(name);
    if (!head || !lastSaid.has(name) || !(isReused || isGone)) return [];
    return [{ name, head, isCheckedOut: false, deletedAfter: at, isReused }];
  });
  return [...branches.values(), ...deleted].filter(({ name }) => name !== defaultBranch);
}

/** The branch that a merge commit says it brings in. */
export function branchMergedBy({ parents, subject }: Commit): string | undefined {
  return parents.length > 1 ? MERGE_SUBJECTS.map((form) => form.exec(subject)?.[1]).find(Boolean) : undefined;
}

/** Stands for the branch of a pull request from a fork, which no clone has. */
export function pullRequestBranch(number: string): string {
  return `pull/${number}`;
}

export function isPullRequestBranch(name: string): boolean {
  return /^pull\/\d+$/.test(name);
}

/** A branch that was merged into another is merged when that one is. */
function namedMerges(history: History, withFacts: ReadonlyMap<string, number>): Fate[] {
  return history.mainLine.flatMap((main) => {
    const merged = { state: 'merged', at: main.committedAt } as const;
    const fates = main.brought.flatMap((commit): Fate[] => {
      const name = branchMergedBy(commit);
      return name ? [{ ...merged, name, ...(commit.id === main.id && startOf(main.brought, history)) }] : [];
    });
    const [, byMerge, bySquash] = /^Merge pull request #(\d+) |\(#(\d+)\)$/.exec(main.subject) ?? [];
    const name = pullRequestBranch(byMerge ?? bySquash ?? '');
    return withFacts.has(name) ? [...fates, { ...merged, name }] : fates;
  });
}

function startOf(own: readonly Commit[], { commits }: History): Pick<Fate, 'since' | 'forkedAt'> {
  const ids = new Set(own.map(({ id }) => id));
  const bases = own.flatMap(({ parents }) => parents.flatMap((id) => (ids.has(id) ? [] : (commits.get(id) ?? []))));
  const since = own.reduce((first, { authoredAt }) => Math.min(first, authoredAt), Infinity);
  return { since, forkedAt: bases.reduce((first, { committedAt }) => Math.min(first, committedAt), since) };
}

/** A rebase and a cherry-pick keep these. */
function signatureOf({ authoredAt, subject }: Commit): string {
  return `${authoredAt} ${subject}`;
}

function rebasedIn(
  { arrivals }: History,
  own: readonly Commit[],
  copies: ReadonlyMap<string, Commit>,
): MainCommit | undefined {
  const found = own
    .filter(({ parents }) => parents.length < 2)
    .map((commit) => {
      const copy = copies.get(signatureOf(commit));
      // One from the same second is a twin, such as a script makes on several branches.
      return copy && copy.committedAt !== commit.committedAt ? arrivals.get(copy.id) : undefined;
    });
  if (found.includes(undefined)) return undefined;
  return (found as MainCommit[]).sort((a, b) => b.at - a.at)[0];
}

/** How much of a branch's work the default branch has, or the commit that completed it, as a squash does. */
interface Overlap {
  readonly landed?: MainCommit;
  readonly share?: number;
}

async function overlapOf(root: string, history: History, own: readonly Commit[]): Promise<Overlap> {
  const forks = own.flatMap(({ parents }) => parents.filter((id) => history.arrivals.has(id)));
  const arrivalOf = (id: string): MainCommit => history.arrivals.get(id) as MainCommit;
  const base = forks.sort((a, b) => arrivalOf(b).at - arrivalOf(a).at)[0];
  if (!base) return {};
  const shape = ['--unified=0', '--no-renames', '--no-ext-diff', '--no-textconv', '--no-prefix'];
  const patchOf = async (args: readonly string[]): Promise<string> => (await git(root, args)).toString('latin1');
  const head = (own[0] as Commit).id;
  const listed = await git(root, ['diff', '--name-only', '--no-renames', '-z', base, head]);
  const files = listed.toString().split('\0').filter(Boolean).slice(0, COMPARED_FILES);
  const missing = changedLinesIn(await patchOf(['diff', ...shape, base, head, '--', ...files]));
  const total = missing.size;
  if (total === 0) return {};

  const range = `${base}..${history.mainLine.at(-1)?.id}`;
  const log = ['log', '--first-parent', '-m', '--reverse', '--patch', '--format=%x00%H', ...shape, range];
  for (const entry of (await patchOf([...log, '--', ...files])).split(/^\0/m).slice(1)) {
    for (const line of changedLinesIn(entry)) missing.delete(line);
    if (1 - missing.size / total >= MERGED_SHARE) return { landed: arrivalOf(entry.slice(0, entry.indexOf('\n'))) };
  }
  return { share: 1 - missing.size / total };
}

function unlessMissingFile(error: unknown): Overlap {
  if (isMissingFile(error)) return {};
  throw error;
}

/** Each added or removed line with its file. Braces and blank lines prove nothing. */
function changedLinesIn(patch: string): Set<string> {
  const lines = new Set<string>();
  let file = '';
  for (const line of patch.split('\n')) {
    if (line.startsWith('diff --git ')) file = line;
    else if (/^[+-](?!-- |\+\+ ).*\w/.test(line)) lines.add(`${file}\n${line[0]}${line.slice(1).trim()}`);
  }
  return lines;
}

/** Oldest first. A branch may be as old as its fork, unless its name was in use before: then it starts after that end. */
function inOrder(fates: readonly Fate[]): Fate[] {
  const endOf = (fate: Fate): number => (isEnd(fate) ? fate.at : Number.MAX_VALUE);
  const ends = new Map<string, number>();
  return fates
    .toSorted((a, b) => endOf(a) - endOf(b))
    .flatMap((fate) => {
      const before = ends.get(fate.name);
      if (before === endOf(fate)) return [];
      ends.set(fate.name, endOf(fate));
      if (fate.since === undefined) return [fate];
      return [{ ...fate, since: before === undefined ? fate.forkedAt : Math.max(fate.since, before + 1) }];
    });
}
