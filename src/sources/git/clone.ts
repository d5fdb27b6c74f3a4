import { HithertoError } from '../../shared/errors.ts';
import { USUAL_DEFAULTS } from '../../timeline/branches.ts';
import { type History, readHistory } from './history.ts';
import { gitLines } from './run.ts';

// What a clone has on record of its branches. branches.ts infers from this what became of each.

export interface Ref {
  /** Without its remote. */
  readonly name: string;
  readonly tip: string;
  readonly remote?: string;
  readonly isCheckedOut: boolean;
  /** For a remote's HEAD, the branch that it points to. */
  readonly target?: string;
}

/** A checkout that left a branch. */
interface Departure {
  readonly name: string;
  readonly tip: string;
  readonly at: number;
  /** Where a branch of that name stood when it was next checked out. */
  resumedAt?: string;
}

/** What only this clone remembers, oldest first. */
export interface Reflog {
  readonly departures: readonly Departure[];
  readonly renames: readonly { readonly from: string; readonly to: string; readonly at: number }[];
  readonly fastForwards: readonly { readonly name: string; readonly at: number }[];
}

export interface Clone {
  readonly root: string;
  readonly defaultBranch: string;
  /** The default branch's latest commit. */
  readonly tip: string;
  readonly refs: readonly Ref[];
  readonly reflog: Reflog;
  /** Read at the first call, since a sync with nothing new needs none. */
  history(): Promise<History>;
}

/** For the default branch, `given` is the user's choice, and `remembered` that of an earlier sync. */
export async function openClone(root: string, given?: string, remembered?: string): Promise<Clone> {
  const refs = await readRefs(root);
  const { name: defaultBranch, tip } = await defaultBranchOf(root, refs, given, remembered);
  const reflog = await readReflog(root, defaultBranch);
  const tips = [...new Set([...refs, ...reflog.departures].map((ref) => ref.tip))];
  let reading: Promise<History> | undefined;
  return { root, defaultBranch, tip, refs, reflog, history: () => (reading ??= readHistory(root, tip, tips)) };
}

async function readRefs(root: string): Promise<Ref[]> {
  const format = '--format=%(refname)%00%(objectname)%00%(worktreepath)%00%(symref:lstrip=3)';
  return (await gitLines(root, ['for-each-ref', format, 'refs/heads', 'refs/remotes'])).map((line) => {
    const [full = '', tip = '', worktree, target] = line.split('\0');
    const [, remote, name = ''] = /^refs\/(?:heads|remotes\/([^/]+))\/(.*)$/.exec(full) ?? [];
    return { name, tip, remote, isCheckedOut: Boolean(worktree), target: target || undefined };
  });
}

async function defaultBranchOf(
  root: string,
  refs: readonly Ref[],
  given?: string,
  remembered?: string,
): Promise<{ name: string; tip: string }> {
  const names = new Set(refs.filter(({ target }) => !target).map(({ name }) => name));
  const pointed = refs.find(({ remote, target }) => remote === 'origin' && target)?.target;
  const only = names.size === 1 && remembered === undefined ? [...names] : [];
  const likely = given ? [given] : [remembered, pointed, ...USUAL_DEFAULTS, ...only];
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

async function readReflog(root: string, defaultBranch: string): Promise<Reflog> {
  const entriesOf = async (ref: string): Promise<{ tip: string; at: number; action: string }[]> => {
    const args = ['log', '--walk-reflogs', '--date=unix', '--format=%H%x00%gd%x00%gs', '--ignore-missing', ref, '--'];
    return (await gitLines(root, args)).reverse().map((line) => {
      const [tip = '', selector = '', action = ''] = line.split('\0');
      return { tip, at: Math.min(Number(/\{(\d+)\}$/.exec(selector)?.[1]) * 1000 || 0, Date.now()), action };
    });
  };
  const [departures, renames]: [Departure[], Reflog['renames'][number][]] = [[], []];
  const latest = new Map<string, Departure>();
  const moves = await entriesOf('HEAD');
  for (const [index, { tip, at, action }] of moves.entries()) {
    const [, from, to] = /^Branch: renamed refs\/heads\/(\S+) to refs\/heads\/(\S+)/.exec(action) ?? [];
    if (from && to) renames.push({ from, to, at });
    const [, name, next = ''] = /^checkout: moving from (\S+) to (\S+)/.exec(action) ?? [];
    const [before, resumed] = [moves[index - 1], latest.get(next)];
    if (resumed) resumed.resumedAt ??= tip;
    // A detached head is logged by its commit.
    if (!name || !before || name === before.tip || name === next) continue;
    const departure = { name, tip: before.tip, at };
    departures.push(departure);
    latest.set(name, departure);
  }
  const fastForwards = (await entriesOf(`refs/heads/${defaultBranch}`)).flatMap(({ at, action }) => {
    const name = /^merge (?:origin\/)?(\S+): Fast-forward/.exec(action)?.[1];
    return name ? [{ name, at }] : [];
  });
  return { departures, renames, fastForwards };
}
