import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { HithertoError } from '../../shared/errors.ts';

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const TIMEOUT_MS = 120_000;
/** A repository's own settings must neither run programs nor change what is printed. */
const SETTINGS = [
  'core.fsmonitor=false',
  'log.showSignature=false',
  'log.showRoot=true',
  'i18n.logOutputEncoding=UTF-8',
];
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

async function git(folder: string, args: readonly string[]): Promise<Buffer> {
  const all = [...SETTINGS.flatMap((setting) => ['-c', setting]), '--literal-pathspecs', '-C', folder, ...args];
  // Inside a git hook, these would point at another repository.
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...env } = process.env;
  try {
    const options = { encoding: 'buffer', maxBuffer: MAX_OUTPUT_BYTES, timeout: TIMEOUT_MS, env } as const;
    return (await promisify(execFile)('git', all, options)).stdout;
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: Buffer };
    const cause = code === 'ENOENT' ? 'git is not installed' : stderr?.toString().split('\n')[0] || 'git failed';
    throw new HithertoError('invalid', `its history cannot be read (${cause}). Fix that, or leave out --git-history.`);
  }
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
  const log = (await git(root, ['log', format, ...shape, '--', path])).toString();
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

export async function isShallow(root: string): Promise<boolean> {
  return (await git(root, ['rev-parse', '--is-shallow-repository'])).toString().trim() === 'true';
}

/** What git ignores below a folder, by relative path. Nothing, outside a repository. */
export async function ignoredIn(folder: string): Promise<string[]> {
  const listing = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'];
  const paths = await git(folder, listing).catch(() => '');
  return paths
    .toString()
    .split('\0')
    .filter(Boolean)
    .map((path) => path.replace(/\/$/, ''));
}
