import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { git } from '../git/run.ts';

// What `import` asks git about the files on disk.

const LINK_MODE = '120000';

export interface Commit {
  readonly id: string;
  readonly at: number;
  readonly author: string;
  readonly isMerge: boolean;
  /** The file's path then. */
  readonly path: string;
  /** Unset if the commit deleted the file. */
  readonly blob?: string;
}

/**
 * The commits that changed a file, oldest first, through renames. Only the main line counts: side branches would make
 * rules come and go as their commits interleave.
 */
export async function commitsOf(root: string, path: string, limit = -1): Promise<Commit[]> {
  const format = '--format=%x01%H%x00%at%x00%P%x00%aN';
  const shape = [
    '--follow',
    '--first-parent',
    '-m',
    '--raw',
    '--no-abbrev',
    '--no-color',
    '-z',
    `--max-count=${limit}`,
  ];
  const log = (await git(root, ['log', format, ...shape, '--ignore-missing', 'HEAD', '--', path])).toString();
  const commits: Commit[] = [];
  for (const entry of log.split('\x01').reverse()) {
    const [id = '', seconds, parents = '', author = '', change = '', ...paths] = entry.split('\0');
    const [, mode, , blob = '', status = ''] = change.trim().split(' ');
    if (!mode || mode === LINK_MODE) continue;
    // Rebases and wrong clocks put dates out of order.
    const at = Math.max(Number(seconds) * 1000, (commits.at(-1)?.at ?? 0) + 1000);
    const own = paths[/^[RC]/.test(status) ? 1 : 0] ?? path;
    commits.push({
      id,
      at,
      author,
      isMerge: parents.includes(' '),
      path: own,
      blob: status === 'D' ? undefined : blob,
    });
  }
  return commits;
}

/** Who wrote a change: for a merge, not whoever merged it. */
export async function authorOf(root: string, { id, author, isMerge, path }: Commit): Promise<string> {
  if (!isMerge) return author;
  const name = await git(root, [
    'log',
    '-1',
    '--no-merges',
    '--no-follow',
    '--format=%aN',
    `${id}^1..${id}`,
    '--',
    path,
  ]);
  return name.toString().trim() || author;
}

export async function contentAt(root: string, { blob }: Commit): Promise<Buffer> {
  return blob ? git(root, ['cat-file', 'blob', blob]) : Buffer.alloc(0);
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}

/** What git ignores below a folder, by relative path. It rejects if git fails, since ignored files may be private. */
export async function ignoredIn(folder: string): Promise<string[]> {
  if (!isInRepository(resolve(folder))) return [];
  const listing = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'];
  const paths = (await git(folder, listing)).toString().split('\0');
  return paths.filter(Boolean).map((path) => path.replace(/\/$/, ''));
}
