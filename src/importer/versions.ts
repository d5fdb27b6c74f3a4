import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { iso } from '../core/view/present.ts';
import { maskSecrets } from '../language/secrets/mask.ts';
import { LIMITS } from '../shared/limits.ts';
import { authorOf, type Commit, commitsOf, contentAt } from '../sources/documents/git.ts';
import { decodeText } from '../sources/documents/text.ts';
import type { DocumentFile } from './document-file.ts';
import type { Run } from './run.ts';

export interface Dating {
  readonly at?: string;
  readonly savedAt?: string;
}

export interface PastVersion extends Dating {
  readonly text: string;
  readonly author?: string;
}

/** The commits that changed a file, oldest first. Of a version from git, only the date of the first is known. */
export async function historyOf({ home, path, committed }: DocumentFile, limit?: number): Promise<Commit[]> {
  if (committed) return [{ id: '', at: committed.addedAt, author: committed.author, isMerge: false, path }];
  if (!home.root) return [];
  const now = Date.now();
  return (await commitsOf(home.root, path, limit)).map((commit) => ({ ...commit, at: Math.min(commit.at, now) }));
}

async function textAt({ home, kind }: DocumentFile, commit: Commit): Promise<string | undefined> {
  const bytes = await contentAt(home.root as string, commit);
  try {
    return kind === 'graph' ? decodeText(bytes) : maskSecrets(decodeText(bytes)).text;
  } catch {
    // It was not text then.
    return undefined;
  }
}

/** A committed file dates from its commit, since a clone's files all look new. */
export async function datingOf(document: DocumentFile, commits: readonly Commit[]): Promise<Dating> {
  const [last, { modifiedAt }] = [commits.at(-1), document];
  if (document.committed) return { at: iso(document.committed.at), savedAt: iso(Date.now()) };
  if (modifiedAt === undefined) return {};
  const savedAt = Math.min(Math.max(modifiedAt, last ? last.at + 1 : 0), Date.now());
  const isCommitted = last && (await textAt(document, last).catch(() => undefined)) === document.text;
  return { at: iso(isCommitted ? last.at : savedAt), savedAt: iso(savedAt) };
}

export async function* pastVersions(
  document: DocumentFile,
  commits: readonly Commit[],
  { report }: Run,
): AsyncGenerator<PastVersion> {
  const { file, home } = document;
  if (!home.root || commits.length === 0)
    return report.note(file, 'it has no git history, so it is read as it stands.');
  for (const [index, commit] of commits.entries()) {
    report.progress(file, `commit ${index + 1} of ${commits.length}`);
    const text = await textAt(document, commit);
    const author = (await authorOf(home.root, commit)).slice(0, LIMITS.name).trim() || undefined;
    if (text !== undefined) yield { text, author, at: iso(commit.at) };
  }
}

/** The names that the file had before, where no other file has taken them. */
export async function formerPaths({ home, path }: DocumentFile, commits: readonly Commit[]): Promise<string[]> {
  const former: string[] = [];
  for (const other of new Set(commits.map((commit) => commit.path))) {
    const there = await lstat(join(home.root as string, other)).catch(() => undefined);
    if (other !== path && !there?.isFile()) former.push(other);
  }
  return former;
}
