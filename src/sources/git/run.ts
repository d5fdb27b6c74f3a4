import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { HithertoError } from '../../shared/errors.ts';

const MAX_OUTPUT_BYTES = 1024 * 1024 * 1024;
const TIMEOUT_MS = 600_000;
/** A repository's own settings must neither run programs nor change what is printed. */
const SETTINGS = [
  'core.fsmonitor=false',
  'core.quotePath=false',
  'color.ui=never',
  'diff.relative=false',
  'diff.renameLimit=5000',
  'log.follow=false',
  'log.showSignature=false',
  'log.showRoot=true',
  'i18n.logOutputEncoding=UTF-8',
];
const BLOBS_PER_CALL = 200;

export async function git(folder: string, args: readonly string[], input = ''): Promise<Buffer> {
  const all = [...SETTINGS.flatMap((setting) => ['-c', setting]), '--literal-pathspecs', '-C', folder, ...args];
  // Inside a git hook, these would point at another repository.
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...inherited } = process.env;
  // Its messages are read, so they must not be translated.
  const env = { ...inherited, LC_ALL: 'C' };
  try {
    const options = { encoding: 'buffer', maxBuffer: MAX_OUTPUT_BYTES, timeout: TIMEOUT_MS, env } as const;
    const running = promisify(execFile)('git', all, options);
    // If git stops reading, its exit status says why.
    running.child.stdin?.on('error', () => {}).end(input);
    return (await running).stdout;
  } catch (error) {
    const { code, stderr, message } = error as { code?: unknown; stderr?: Buffer; message: string };
    if (code === 'ENOENT') throw new HithertoError('invalid', `git is needed to read ${folder}. Install it.`);
    const said = stderr?.toString().replace(/\s+/g, ' ').trim().slice(0, 500) || message.split('\n')[0];
    throw new HithertoError('invalid', `git failed in ${folder} (${said}). Fix that, and run this again.`);
  }
}

/** Whether git failed for want of a file's contents, as in a mirror that leaves out large files. */
export function isMissingFile(error: unknown): boolean {
  return error instanceof HithertoError && /fatal: unable to read [0-9a-f]{40,}\)/.test(error.message);
}

export async function gitLines(folder: string, args: readonly string[], input?: string): Promise<string[]> {
  return (await git(folder, args, input)).toString().split('\n').filter(Boolean);
}

export async function isShallow(root: string): Promise<boolean> {
  return (await gitLines(root, ['rev-parse', '--is-shallow-repository']))[0] === 'true';
}

/** The contents of blobs, in the order asked for. One that the clone lacks comes without bytes. */
export async function* readBlobs(root: string, ids: readonly string[]): AsyncGenerator<{ id: string; bytes?: Buffer }> {
  for (let first = 0; first < ids.length; first += BLOBS_PER_CALL) {
    const batch = ids.slice(first, first + BLOBS_PER_CALL);
    const output = await git(root, ['cat-file', '--batch'], `${batch.join('\n')}\n`);
    let offset = 0;
    for (const id of batch) {
      const start = output.indexOf('\n', offset) + 1;
      const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
      yield { id, bytes: Number.isNaN(size) ? undefined : output.subarray(start, start + size) };
      offset = Number.isNaN(size) ? start : start + size + 1;
    }
  }
}
