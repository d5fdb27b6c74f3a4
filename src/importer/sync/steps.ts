import { LIMITS } from '../../shared/limits.ts';
import {
  type Change,
  type CommitMessage,
  type MainCommit,
  readChanges,
  readMessages,
  readTree,
} from '../../sources/git/history.ts';
import type { Target } from './target.ts';

/** One commit of the main line, with what it changed and the messages of all that it brought, its own first. */
export interface Step {
  readonly commit: MainCommit;
  readonly changes: readonly Change[];
  readonly messages: readonly CommitMessage[];
}

export async function readSteps({ root, run }: Target, commits: readonly MainCommit[]): Promise<Step[]> {
  const changes = await readChanges(root, commits, (id) =>
    run.report.note(root, `it lacks a file of ${id.slice(0, 7)}, so only that commit's exact renames were followed.`),
  );
  const brought = commits.flatMap((commit) => commit.brought);
  const messages = await readMessages(root, brought);
  return commits.map((commit) => ({
    commit,
    changes: changes.get(commit.id) ?? [],
    messages: messages.splice(0, commit.brought.length),
  }));
}

/**
 * A step that states every file again, after a forced push took back the commit `lost`. Files that only it had are
 * deleted, if the clone still has it.
 */
export async function restatingStep(
  root: string,
  tip: MainCommit,
  lost: { commit: string; committedAt: number },
): Promise<Step> {
  const [now, before] = [await readTree(root, tip.id), await readTree(root, lost.commit).catch(() => [])];
  const changes = [
    ...[...now].map(([path, { blob }]) => ({ path, after: blob })),
    ...[...before].flatMap(([path, { blob }]) => (now.has(path) ? [] : { path, before: blob })),
  ];
  const commit = { ...tip, parents: [], at: Math.min(Math.max(tip.at, lost.committedAt + 1000), Date.now()) };
  return { commit, changes, messages: await readMessages(root, [tip]) };
}

/** Who wrote a change: for a merge, not whoever merged it. */
export function authorOf({ messages }: Step, path: string): string {
  const { author = '' } = messages.find(({ files }) => files.includes(path)) ?? messages[0] ?? {};
  return author.slice(0, LIMITS.name).trim() || 'unknown';
}
