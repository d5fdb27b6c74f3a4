import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';

export const OWNER_ONLY = 0o600;

export interface Replacement {
  readonly path: string;
  /** What the file held when it was read, and what it should hold. Undefined is no file. */
  readonly before: string | undefined;
  readonly after: string | undefined;
  readonly mode: number | undefined;
}

export function isLink(path: string): boolean {
  return fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/** The text with its byte-order mark, if it has one. */
export function readText(path: string): string | undefined {
  if (!fs.existsSync(path)) {
    if (isLink(path)) throw new Error('it is a link to a file that does not exist');
    return undefined;
  }
  const bytes = fs.readFileSync(path);
  const text = bytes.toString('utf8');
  if (bytes.includes(0) || !bytes.equals(Buffer.from(text))) throw new Error('it is not saved as UTF-8');
  return text;
}

/** Where a path leads once links are followed, even if its last parts do not exist yet. */
function destinationOf(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  return dirname(path) === path ? path : join(destinationOf(dirname(path)), basename(path));
}

export function othersCanRead(path: string): boolean {
  return process.platform !== 'win32' && fs.existsSync(path) && (fs.statSync(path).mode & 0o077) !== 0;
}

/** True inside a git work tree, such as a dotfiles repository, unless git says that it ignores the file. */
export function mayBeCommitted(path: string): boolean {
  const file = destinationOf(path);
  for (let folder = dirname(file); ; folder = dirname(folder)) {
    if (fs.existsSync(join(folder, '.git'))) {
      return spawnSync('git', ['check-ignore', '--quiet', '--', file], { cwd: folder, stdio: 'ignore' }).status !== 0;
    }
    if (dirname(folder) === folder) return false;
  }
}

/** Writes every new text beside its file before any takes its place, so that a failure changes none of them. */
export function replaceFiles(replacements: readonly Replacement[]): void {
  const staged = replacements.map((replacement) => {
    const target = destinationOf(replacement.path);
    return { ...replacement, target, draft: `${target}.${randomUUID()}.tmp` };
  });
  try {
    for (const file of staged) stage(file);
    for (const { path, before } of staged) {
      if (readText(path) !== before) throw new Error(`another program has just changed ${path}`);
    }
    for (const { target, draft, after } of staged) {
      if (after === undefined) fs.rmSync(target);
      else fs.renameSync(draft, target);
    }
  } finally {
    for (const { draft } of staged) if (fs.existsSync(draft)) fs.rmSync(draft);
  }
}

function stage({ path, target, draft, after, mode }: Replacement & { target: string; draft: string }): void {
  const present = fs.statSync(target, { throwIfNoEntry: false });
  // A rename would get past this, but somebody meant it.
  if (present && (present.mode & 0o200) === 0) throw new Error(`${path} is read-only`);
  if (after === undefined) return;
  fs.mkdirSync(dirname(target), { recursive: true });
  fs.writeFileSync(draft, after, { flag: 'wx', flush: true, mode: present ? OWNER_ONLY : mode });
  if (!present) return;
  fs.chmodSync(draft, mode ?? present.mode & 0o777);
  if (process.getuid?.() === 0) fs.chownSync(draft, present.uid, present.gid);
}
