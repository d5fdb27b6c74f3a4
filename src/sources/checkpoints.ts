import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { nonEmptyString, objectOf, parseJson } from '../shared/json.ts';
import { git, gitLines, readBlobs } from './git/run.ts';
import { branchOf } from './source.ts';

/** Where the Entire CLI keeps a copy of the session behind each commit. */
export const CHECKPOINT_BRANCH = 'entire/checkpoints/v1';

/** A very long transcript goes on in `full.jsonl.001` and so on. */
const TRANSCRIPT = /^full\.jsonl(?:\.\d{3})?$/;

/** A copy of a transcript as it stood at one commit. */
export interface Checkpoint {
  readonly folder: string;
  readonly blobs: readonly string[];
  /** Not a number if the clone lacks a blob. */
  readonly size: number;
  readonly at?: number;
  readonly branch?: string;
}

export interface CheckpointedSession {
  readonly id: string;
  readonly author?: string;
  /** The largest first. */
  readonly checkpoints: readonly Checkpoint[];
}

/** The branch as the repository has it, locally and from each remote. None for a folder that is not a repository's root. */
export async function checkpointRefs(root: string): Promise<string[]> {
  const isBare = ['HEAD', 'objects', 'refs'].every((name) => existsSync(join(root, name)));
  if (!isBare && !existsSync(join(root, '.git'))) return [];
  const patterns = [`refs/heads/${CHECKPOINT_BRANCH}`, `refs/remotes/*/${CHECKPOINT_BRANCH}`];
  return gitLines(root, ['for-each-ref', '--format=%(refname)', ...patterns]);
}

/** The sessions on those refs, oldest first. */
export async function checkpointedSessions(root: string, refs: readonly string[]): Promise<CheckpointedSession[]> {
  const folders = await transcriptFolders(root, refs);
  const authors = await authorsOfFolders(root, refs);
  const metadata = new Map<string, string | undefined>();
  for await (const { id, bytes } of readBlobs(
    root,
    folders.flatMap((one) => one.metadata ?? []),
  )) {
    metadata.set(id, bytes?.toString());
  }

  const sessions = new Map<string, Checkpoint[]>();
  for (const { metadata: blob = '', ...checkpoint } of folders) {
    const fields = objectOf(parseJson(metadata.get(blob) ?? ''));
    const id = nonEmptyString(fields.session_id) ?? checkpoint.folder;
    const at = Date.parse(nonEmptyString(fields.created_at) ?? '') || undefined;
    sessions.set(id, [...(sessions.get(id) ?? []), { ...checkpoint, at, branch: branchOf(fields.branch) }]);
  }
  const startOf = (checkpoints: readonly Checkpoint[]): number => Math.min(...checkpoints.map(({ at }) => at ?? 0));
  return [...sessions]
    .sort(([, a], [, b]) => startOf(a) - startOf(b))
    .map(([id, checkpoints]) => ({
      id,
      // Whoever commits on top of a colleague's work may carry one of their checkpoints along.
      author: commonest(checkpoints.flatMap(({ folder }) => authors.get(folder) ?? [])),
      checkpoints: checkpoints.toSorted((a, b) => (b.size || 0) - (a.size || 0)),
    }));
}

/** A session's transcripts, without those that are only the start of a longer one, or that the clone lacks. */
export async function* transcriptsOf(
  root: string,
  { checkpoints }: CheckpointedSession,
): AsyncGenerator<{ checkpoint: Checkpoint; bytes: Buffer }> {
  const read: Buffer[] = [];
  for (const checkpoint of checkpoints.filter(({ size }) => size > 0)) {
    const chunks: Buffer[] = [];
    for await (const { bytes } of readBlobs(root, checkpoint.blobs)) {
      // A transcript is cut into chunks at a line break, which is dropped.
      chunks.push(Buffer.from(chunks.length > 0 ? '\n' : ''), bytes ?? Buffer.alloc(0));
    }
    const bytes = Buffer.concat(chunks);
    if (read.some((longer) => longer.subarray(0, bytes.length).equals(bytes))) continue;
    read.push(bytes);
    yield { checkpoint, bytes };
  }
}

async function transcriptFolders(
  root: string,
  refs: readonly string[],
): Promise<(Checkpoint & { metadata?: string })[]> {
  const found = new Map<string, Checkpoint & { metadata?: string }>();
  for (const ref of refs) {
    const folders = new Map<string, { folder: string; blobs: string[]; size: number; metadata?: string }>();
    for (const entry of (await git(root, ['ls-tree', '-r', '-l', '-z', ref])).toString().split('\0')) {
      const [, blob, size, path] = /^\d+ blob (\w+) +(\w+)\t(.+)$/s.exec(entry) ?? [];
      if (!blob || !path) continue;
      const [folder, name] = [posix.dirname(path), posix.basename(path)];
      const own = folders.get(folder) ?? { folder, blobs: [], size: 0 };
      folders.set(folder, own);
      if (name === 'metadata.json') own.metadata = blob;
      if (!TRANSCRIPT.test(name)) continue;
      own.blobs.push(blob);
      own.size += Number(size);
    }
    for (const own of folders.values()) if (own.blobs.length > 0) found.set(`${own.folder} ${own.blobs}`, own);
  }
  return [...found.values()];
}

/** A transcript does not say whose it is, but the commit that added it does. */
async function authorsOfFolders(root: string, refs: readonly string[]): Promise<Map<string, string>> {
  const shape = ['--no-merges', '--no-renames', '--diff-filter=A', '--name-only', '--format=%x01%aN'];
  const authors = new Map<string, string>();
  let author = '';
  // Newest first, so the earliest commit has the last word.
  for (const line of await gitLines(root, ['log', ...shape, ...refs, '--'])) {
    if (line.startsWith('\x01')) author = line.slice(1).trim();
    else if (author && TRANSCRIPT.test(posix.basename(line))) authors.set(posix.dirname(line), author);
  }
  return authors;
}

function commonest(names: readonly string[]): string | undefined {
  const countOf = (name: string): number => names.filter((other) => other === name).length;
  return [...new Set(names)].sort((a, b) => countOf(b) - countOf(a))[0];
}
