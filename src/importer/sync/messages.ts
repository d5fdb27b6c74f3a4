import { iso } from '../../core/view/present.ts';
import type { Post } from '../../features/documents/ingest-threads.ts';
import { keyOf } from '../../shared/ids.ts';
import { LIMITS } from '../../shared/limits.ts';
import { isTeamPath } from '../../sources/files.ts';
import { branchMergedBy } from '../../sources/git/branches.ts';
import type { Commit } from '../../sources/git/history.ts';
import {
  type ChangelogEntry,
  changelogEntries,
  commitText,
  commitUrl,
  isChangelog,
} from '../../sources/git/messages.ts';
import { readBlobs } from '../../sources/git/run.ts';
import { textIn } from './documents.ts';
import { authorOf, type Step } from './steps.ts';
import type { Target } from './target.ts';

const BOT = /\[bot\]$|^(?:dependabot|renovate(?: bot)?|github[- ]actions|semantic-release-bot)$/i;
const SHORT_ID = 7;

function threadOf({ project, repository }: Target, name: string): string {
  return ['git', ...new Set([project.toLowerCase(), repository.toLowerCase()]), name].join(':');
}

/** One day's commits are one thread. Those that a merge brought were said on its branch, and count from the merge. */
export function commitPosts(target: Target, steps: readonly Step[], defaultBranch: string): Post[] {
  return steps
    .flatMap(({ commit, messages }) => {
      const commits = new Map(commit.brought.map((one) => [one.id, one]));
      const merged = branchMergedBy(commit);
      const sideBranch = merged === defaultBranch || (merged?.length ?? 0) > LIMITS.name ? undefined : merged;
      return messages.toReversed().flatMap(({ id, author, text, files }): Post[] => {
        const { authoredAt, parents } = commits.get(id) as Commit;
        const [at, said] = [iso(authoredAt), commitText(text, parents.length > 1)];
        if (said === undefined) return [];
        const source = { thread: threadOf(target, at.slice(0, 10)), id, url: commitUrl(target.repository, id) };
        const [branch, bot] = [id === commit.id ? undefined : sideBranch, BOT.test(author)];
        return [{ ...source, text: `${id.slice(0, SHORT_ID)} ${said}`, at, author, bot, branch, files: [...files] }];
      });
    })
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/** The entries that each changelog has after these steps. One with no date of its own has that of its commit. */
export async function* changelogPosts(target: Target, steps: readonly Step[]): AsyncGenerator<Post> {
  const { root, run } = target;
  const versions = new Map<string, { step: Step; blob: string }[]>();
  for (const step of steps) {
    for (const { path, after } of step.changes) {
      if (!after || !isChangelog(path) || !isTeamPath(path)) continue;
      versions.set(path, [...(versions.get(path) ?? []), { step, blob: after }]);
    }
  }
  for (const [path, own] of versions) {
    const blobs = own.map(({ blob }) => blob);
    let waiting: ChangelogEntry[] = [];
    for await (const { id, bytes } of readBlobs(root, blobs.slice(-1))) {
      const text = textIn(bytes);
      if (text === undefined)
        run.report.note(path, `its version ${id} is missing, too large or not UTF-8, and was left out.`);
      waiting = changelogEntries(text ?? '');
    }
    const posts: Post[] = [];
    let index = 0;
    for await (const { bytes } of readBlobs(root, blobs)) {
      const { step } = own[index++] as { step: Step };
      target.progress(`${path}, version ${index} of ${own.length}`);
      const lines = new Set(index === own.length ? waiting.map(({ line }) => line) : bytes?.toString().split(/\r?\n/));
      for (const { text, date } of waiting.filter(({ line }) => lines.has(line))) {
        const [at, author] = [iso(Math.min(date ? Date.parse(date) : Infinity, step.commit.at)), authorOf(step, path)];
        posts.push({ thread: threadOf(target, path), id: keyOf([text]), text, at, author, files: [path] });
      }
      waiting = waiting.filter(({ line }) => !lines.has(line));
      if (waiting.length === 0) break;
    }
    yield* posts.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  }
}
