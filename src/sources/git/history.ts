import { randomUUID } from 'node:crypto';
import { git, gitLines, isMissingFile } from './run.ts';

// The main line is the default branch along its first parents. Only it says what was true when: the commits of side
// branches interleave, and would make rules come and go.

const FILE_MODE = /^100/;
const EXACT_RENAMES = '--find-renames=100%';

export interface Commit {
  readonly id: string;
  readonly parents: readonly string[];
  readonly authoredAt: number;
  readonly committedAt: number;
  readonly subject: string;
}

export interface MainCommit extends Commit {
  /** When it was written, but always after the one before: rebases and wrong clocks put dates out of order. */
  readonly at: number;
  /** The commits that reached the main line with it, itself included. */
  readonly brought: readonly Commit[];
}

export interface History {
  /** Of all the branches that were asked for. */
  readonly commits: ReadonlyMap<string, Commit>;
  /** Oldest first. */
  readonly mainLine: readonly MainCommit[];
  /** For each commit of the default branch, the commit of the main line that brought it. */
  readonly arrivals: ReadonlyMap<string, MainCommit>;
}

/** What a commit did to one file. Links and submodules count as absent. */
export interface Change {
  readonly path: string;
  readonly renamedFrom?: string;
  /** The ids of its contents. */
  readonly before?: string;
  readonly after?: string;
}

export interface CommitMessage {
  readonly id: string;
  readonly author: string;
  readonly text: string;
  readonly files: readonly string[];
}

export interface TreeFile {
  readonly blob: string;
  readonly size: number;
}

export async function readHistory(root: string, tip: string, others: readonly string[] = []): Promise<History> {
  const args = ['log', '--format=%H%x00%P%x00%at%x00%ct%x00%s', '--ignore-missing', '--stdin'];
  const commits = new Map<string, Commit>();
  const now = Date.now();
  for (const line of await gitLines(root, args, `${[tip, ...others].join('\n')}\n`)) {
    const [id = '', parents = '', authored, committed, subject = ''] = line.split('\0');
    const committedAt = Math.min(Number(committed) * 1000 || 0, now);
    const authoredAt = Math.min(Number(authored) * 1000 || 0, committedAt);
    commits.set(id, { id, parents: parents.split(' ').filter(Boolean), authoredAt, committedAt, subject });
  }

  const newestFirst: Commit[] = [];
  for (let commit = commits.get(tip); commit; commit = commits.get(commit.parents[0] ?? '')) newestFirst.push(commit);
  const [mainLine, arrivals]: [MainCommit[], Map<string, MainCommit>] = [[], new Map()];
  for (const commit of newestFirst.reverse()) {
    const earliest = (mainLine.at(-1)?.at ?? 0) + 1;
    // A date in the future would drag every later commit along.
    const at = commit.authoredAt === now ? earliest : Math.max(commit.authoredAt, earliest);
    const main = { ...commit, at, brought: unmergedCommits({ commits, arrivals }, commit.id) };
    for (const { id } of main.brought) arrivals.set(id, main);
    mainLine.push(main);
  }
  return { commits, mainLine, arrivals };
}

/** A commit and its ancestors, as far as they have not reached the main line. */
export function unmergedCommits({ commits, arrivals }: Omit<History, 'mainLine'>, tip: string): Commit[] {
  const [ids, found]: [Set<string>, Commit[]] = [new Set([tip]), []];
  for (const id of ids) {
    const commit = commits.get(id);
    if (!commit || arrivals.has(id)) continue;
    found.push(commit);
    for (const parent of commit.parents) ids.add(parent);
  }
  return found;
}

/** Each commit's entry in a log, as its fields. */
async function logOf(
  root: string,
  ids: readonly string[],
  format: string,
  shape: readonly string[],
): Promise<string[][]> {
  if (ids.length === 0) return [];
  // No commit message can hold this.
  const mark = randomUUID();
  const args = ['log', '--no-walk=unsorted', '--stdin', '-z', '--no-notes', `--format=${mark}${format}`, ...shape];
  const entries = (await git(root, args, `${ids.join('\n')}\n`)).toString().split(mark).slice(1);
  return entries.map((entry) => entry.split('\0'));
}

/**
 * What each of these commits changed against its first parent, by its id. To see that an edited file was renamed, git
 * needs its contents. `onGap` hears of a commit for which the clone lacks them, where only exact renames are seen.
 */
export async function readChanges(
  root: string,
  commits: readonly Commit[],
  onGap?: (commit: string) => void,
): Promise<Map<string, Change[]>> {
  const read = async (ids: readonly string[], renames = '--find-renames'): Promise<string[][]> => {
    try {
      return await logOf(root, ids, '%H', ['--first-parent', '-m', '--raw', '--no-abbrev', renames]);
    } catch (error) {
      if (!isMissingFile(error) || renames === EXACT_RENAMES) throw error;
      const half = ids.length >> 1;
      if (half > 0) return [...(await read(ids.slice(0, half))), ...(await read(ids.slice(half)))];
      onGap?.(ids[0] as string);
      return read(ids, EXACT_RENAMES);
    }
  };
  const entries = await read(commits.map(({ id }) => id));
  return new Map(entries.map(([id = '', ...fields]) => [id, changesIn(fields)]));
}

function changesIn(fields: readonly string[]): Change[] {
  const changes: Change[] = [];
  for (let index = 0; fields[index]?.includes(':'); ) {
    const [oldMode = '', newMode = '', before, after, status = ''] = (fields[index++] as string)
      .trim()
      .slice(1)
      .split(' ');
    const renamedFrom = status.startsWith('R') ? fields[index++] : undefined;
    changes.push({
      path: fields[index++] as string,
      renamedFrom,
      before: FILE_MODE.test(oldMode) ? before : undefined,
      after: FILE_MODE.test(newMode) ? after : undefined,
    });
  }
  return changes;
}

/** Authors are as the mailmap names them. A merge has no files of its own. */
export async function readMessages(root: string, commits: readonly Commit[]): Promise<CommitMessage[]> {
  const ids = commits.map(({ id }) => id);
  const entries = await logOf(root, ids, '%H%x00%aN%x00%B', ['--name-only', '--no-renames']);
  return entries.map(([id = '', author = '', text = '', ...files]) => ({
    id,
    author,
    text,
    files: files.map((file) => file.replace(/^\n/, '')).filter(Boolean),
  }));
}

/** A commit's files, by path. One that the clone lacks has no size that is a number. */
export async function readTree(root: string, commit: string): Promise<Map<string, TreeFile>> {
  const tree = new Map<string, TreeFile>();
  for (const entry of (await git(root, ['ls-tree', '-r', '-l', '-z', commit])).toString().split('\0')) {
    const tab = entry.indexOf('\t');
    const [mode = '', , blob = '', size] = entry.slice(0, tab).split(/ +/);
    if (FILE_MODE.test(mode)) tree.set(entry.slice(tab + 1), { blob, size: Number(size) });
  }
  return tree;
}
