import { HithertoError } from '../../shared/errors.ts';
import { DAY } from '../../timeline/intervals.ts';
import { type Commit, type History, type MainCommit, unmergedCommits } from './history.ts';
import { git, gitLines } from './run.ts';

// What became of each branch. Git records only true merges, so the rest is inferred, and doubt is reported as doubt.

const USUAL_DEFAULTS = ['main', 'master', 'trunk'];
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

export interface Ref {
  /** Without its remote. */
  readonly name: string;
  readonly tip: string;
  readonly remote?: string;
  readonly isCheckedOut: boolean;
  /** For a remote's HEAD, the branch that it points to. */
  readonly target?: string;
}

export interface Fate {
  readonly name: string;
  readonly state: 'open' | 'merged' | 'abandoned' | 'unknown';
  readonly at?: number;
  /** When its first own commit was made. */
  readonly since?: number;
}

/** What only this clone remembers. */
export interface Reflog {
  /** Where each branch stood when it was last left, and when that was. */
  readonly left: ReadonlyMap<string, { readonly tip: string; readonly at: number }>;
  readonly fastForwards: readonly Fate[];
}

export async function readRefs(root: string): Promise<Ref[]> {
  const format = '--format=%(refname)%00%(objectname)%00%(worktreepath)%00%(symref:lstrip=3)';
  return (await gitLines(root, ['for-each-ref', format, 'refs/heads', 'refs/remotes'])).map((line) => {
    const [full = '', tip = '', worktree, target] = line.split('\0');
    const [, remote, name = ''] = /^refs\/(?:heads|remotes\/([^/]+))\/(.*)$/.exec(full) ?? [];
    return { name, tip, remote, isCheckedOut: Boolean(worktree), target: target || undefined };
  });
}

/** `given` is the user's choice, and `remembered` that of an earlier sync. */
export async function defaultBranchOf(
  root: string,
  refs: readonly Ref[],
  given?: string,
  remembered?: string,
): Promise<{ name: string; tip: string }> {
  const names = new Set(refs.filter(({ target }) => !target).map(({ name }) => name));
  const pointed = refs.find(({ remote, target }) => remote === 'origin' && target)?.target;
  const only = names.size === 1 && remembered === undefined ? [...names] : [];
  const likely = given ? [given] : [remembered, pointed, ...USUAL_DEFAULTS, 'develop', ...only];
  const name = likely.find((one) => one !== undefined && names.has(one));
  if (name === undefined) {
    const cause = given ? `has no branch "${given}"` : 'does not show which branch is the default';
    const fix =
      names.size === 0 ? 'Make a first commit, or fetch the branches' : 'Fetch it, and name it with --default-branch';
    throw new HithertoError('invalid', `${root} ${cause}. ${fix}.`);
  }
  const own = refs.filter((ref) => ref.name === name);
  const local = own.find(({ remote }) => remote === undefined);
  const shared = own.find(({ remote }) => remote === 'origin') ?? own.find(({ remote }) => remote !== undefined);
  if (!local || !shared) return { name, tip: (local ?? (shared as Ref)).tip };
  const unseen = await gitLines(root, ['rev-list', '-1', `${local.tip}..${shared.tip}`]);
  return { name, tip: unseen.length > 0 ? shared.tip : local.tip };
}

/** False for a clone of one branch, which says nothing of the others. */
export async function hasAllBranches(root: string): Promise<boolean> {
  const settings = await gitLines(root, ['config', '--local', '--list']);
  const fetched = settings.filter((line) => /^remote\..+\.fetch=/.test(line));
  return fetched.length === 0 || fetched.some((line) => line.includes('refs/heads/*'));
}

export async function readReflog(root: string, defaultBranch: string): Promise<Reflog> {
  const entriesOf = async (ref: string): Promise<{ tip: string; at: number; action: string }[]> => {
    const args = ['log', '--walk-reflogs', '--date=unix', '--format=%H%x00%gd%x00%gs', '--ignore-missing', ref, '--'];
    return (await gitLines(root, args)).reverse().map((line) => {
      const [tip = '', selector = '', action = ''] = line.split('\0');
      return { tip, at: Math.min(Number(/\{(\d+)\}$/.exec(selector)?.[1]) * 1000 || 0, Date.now()), action };
    });
  };
  const left = new Map<string, { tip: string; at: number }>();
  const moves = await entriesOf('HEAD');
  for (const [index, { at, action }] of moves.entries()) {
    const [name, before] = [/^checkout: moving from (\S+) to /.exec(action)?.[1], moves[index - 1]];
    // A detached head is logged by its commit.
    if (name && before && name !== before.tip) left.set(name, { tip: before.tip, at });
  }
  const fastForwards = (await entriesOf(`refs/heads/${defaultBranch}`)).flatMap(({ at, action }): Fate[] => {
    const name = /^merge (?:origin\/)?(\S+): Fast-forward/.exec(action)?.[1];
    return name ? [{ name, state: 'merged', at }] : [];
  });
  return { left, fastForwards };
}

export interface Clone {
  readonly root: string;
  readonly defaultBranch: string;
  readonly refs: readonly Ref[];
  readonly reflog: Reflog;
  readonly history: History;
}

/** `lastSaid` has, for each branch with unsettled facts, when the last of them was said. */
export async function fatesOf(clone: Clone, lastSaid: ReadonlyMap<string, number>): Promise<Fate[]> {
  const { history, reflog, defaultBranch } = clone;
  const fates = [...namedMerges(history), ...reflog.fastForwards];
  const copies = new Map(
    [...history.arrivals].map(([id, main]) => [signatureOf(history.commits.get(id) as Commit), main]),
  );
  const branches = branchesOf(clone, lastSaid).sort((a, b) => b.head.committedAt - a.head.committedAt);
  const mainMovedAt = history.mainLine.at(-1)?.committedAt ?? 0;

  for (const [rank, { name, head, isCheckedOut, deletedAfter }] of branches.entries()) {
    const isCompared = lastSaid.has(name) || (rank < COMPARED_WITHOUT_FACTS && mainMovedAt - head.committedAt < IDLE);
    const own = isCompared ? unmergedCommits(history, head.id) : [head];
    const since = isCompared && own.length > 0 ? earliest(own) : undefined;
    const copied = history.arrivals.get(head.id) ?? rebasedIn(own, copies);
    const { landed, share } =
      copied || !isCompared ? { landed: copied, share: undefined } : await overlapOf(clone, own);
    const lastActive = Math.max(head.committedAt, lastSaid.get(name) ?? 0, deletedAfter ?? 0);
    if (landed) {
      const isKnown = fates.some((fate) => fate.name === name && (fate.at as number) >= landed.committedAt);
      if (!isKnown) fates.push({ name, state: 'merged', at: landed.committedAt, since });
      // It was only just made, or went on after a squash.
      const goesOn = landed.id === head.id ? isCheckedOut && !isKnown : head.committedAt > landed.committedAt;
      if (goesOn && deletedAfter === undefined) fates.push({ name, state: 'open' });
    } else if (deletedAfter === undefined && (isCheckedOut || mainMovedAt - lastActive < IDLE)) {
      fates.push({ name, state: 'open', since });
    } else {
      // Its commits may live on under another name.
      const contains = ['for-each-ref', '--count=1', `--contains=${head.id}`, 'refs/heads', 'refs/remotes'];
      const isElsewhere = deletedAfter !== undefined && (await gitLines(clone.root, contains)).length > 0;
      const state = share !== undefined && share < DOUBTFUL_SHARE && !isElsewhere ? 'abandoned' : 'unknown';
      fates.push({ name, state, at: Math.min(lastActive + (deletedAfter ? 1 : IDLE), Date.now()), since });
    }
  }
  return inOrder(fates.filter(({ name }) => name !== defaultBranch && name !== 'HEAD'));
}

interface Branch {
  readonly name: string;
  readonly head: Commit;
  readonly isCheckedOut: boolean;
  /** Set for one that only the reflog remembers. */
  readonly deletedAfter?: number;
}

/** Each name once, at the newest of its tips. */
function branchesOf({ refs, reflog, history, defaultBranch }: Clone, lastSaid: ReadonlyMap<string, number>): Branch[] {
  const branches = new Map<string, Branch>();
  for (const { name, tip, target, isCheckedOut } of refs) {
    const [head, known] = [history.commits.get(tip), branches.get(name)];
    if (!head || target) continue;
    const newest = known && known.head.committedAt >= head.committedAt ? known.head : head;
    branches.set(name, { name, head: newest, isCheckedOut: isCheckedOut || known?.isCheckedOut === true });
  }
  for (const [name, { tip, at }] of reflog.left) {
    const head = history.commits.get(tip);
    if (!head || branches.has(name) || !lastSaid.has(name)) continue;
    branches.set(name, { name, head, isCheckedOut: false, deletedAfter: at });
  }
  branches.delete(defaultBranch);
  return [...branches.values()];
}

/** A branch that was merged into another is merged when that one is. */
function namedMerges({ mainLine }: History): Fate[] {
  return mainLine.flatMap((main) =>
    main.brought.flatMap(({ id, parents, subject }): Fate[] => {
      const name = parents.length > 1 && MERGE_SUBJECTS.map((form) => form.exec(subject)?.[1]).find(Boolean);
      const since = id === main.id ? earliest(main.brought) : undefined;
      return name ? [{ name, state: 'merged', at: main.committedAt, since }] : [];
    }),
  );
}

function earliest(commits: readonly Commit[]): number {
  return commits.reduce((first, { authoredAt }) => Math.min(first, authoredAt), Infinity);
}

/** A rebase and a cherry-pick keep these. */
function signatureOf({ authoredAt, subject }: Commit): string {
  return `${authoredAt} ${subject}`;
}

function rebasedIn(own: readonly Commit[], copies: ReadonlyMap<string, MainCommit>): MainCommit | undefined {
  const found = own.filter(({ parents }) => parents.length < 2).map((commit) => copies.get(signatureOf(commit)));
  if (found.includes(undefined)) return undefined;
  return (found as MainCommit[]).sort((a, b) => b.at - a.at)[0];
}

/** How much of a branch's work the default branch has, and the commit that completed it, as a squash does. */
async function overlapOf(
  { root, history }: Clone,
  own: readonly Commit[],
): Promise<{ landed?: MainCommit; share?: number }> {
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
  const log = [
    'log',
    '--first-parent',
    '-m',
    '--reverse',
    '--patch',
    '--format=%x00%H',
    ...shape,
    range,
    '--',
    ...files,
  ];
  for (const entry of (await patchOf(log)).split(/^\0/m).slice(1)) {
    for (const line of changedLinesIn(entry)) missing.delete(line);
    if (1 - missing.size / total >= MERGED_SHARE) return { landed: arrivalOf(entry.slice(0, entry.indexOf('\n'))) };
  }
  return { share: 1 - missing.size / total };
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

/** Oldest first. A name's next life starts after its last end, even if it began with commits that are older. */
function inOrder(fates: readonly Fate[]): Fate[] {
  const sorted = fates.toSorted((a, b) => (a.at ?? Number.MAX_VALUE) - (b.at ?? Number.MAX_VALUE));
  const ends = new Map<string, number>();
  return sorted.flatMap((fate) => {
    const before = ends.get(fate.name);
    if (before !== undefined && before === fate.at) return [];
    if (fate.at !== undefined) ends.set(fate.name, fate.at);
    return [
      before !== undefined && fate.since !== undefined ? { ...fate, since: Math.max(fate.since, before + 1) } : fate,
    ];
  });
}
