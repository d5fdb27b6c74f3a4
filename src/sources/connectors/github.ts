import { z } from 'zod';
import type { Post } from '../../features/documents/ingest-threads.ts';
import { HithertoError, messageOf } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { isDefaultBranch } from '../../timeline/branches.ts';
import { pullRequestBranch } from '../git/branches.ts';

// Pull requests and issues in the shape that `gh … --json` prints. The API's answers are put into it too.

/** `gh` prints the authors of comments without the mark that apps have elsewhere. */
const BOT =
  /\[bot\]$|^app\/|[-_]bot$|^(?:github-actions|dependabot|renovate|codecov(?:-commenter)?|coderabbitai|copilot(?:-[\w-]+)?|cursor|claude|vercel|netlify|sonarq?u?b?e?cloud|gemini-code-assist|chatgpt-codex-connector|greptile-apps|mergify|stale|linear)$/i;
const OTHER_FIRST_FIELDS =
  /^(?:additions|assignees|autoMergeRequest|baseRefOid|changedFiles|clos(?:ed|ing)\w*|commits|number)$/;
const ITEM_URL = /^https?:\/\/([^/]+)\/([^/]+\/[^/]+)\/(pull|issues)\/(\d+)$/;
/** "Close with comment" posts the comment a moment before it closes. */
const CLOSING_COMMENT_MS = 5000;

const time = z
  .string()
  .regex(/^\d{4}-\d\d-\d\d[T ].+(?:Z|[+-]\d\d:?\d\d)$/)
  .pipe(z.coerce.date())
  .transform((date) => date.toISOString());
const author = z.object({ login: z.string().nullish(), is_bot: z.boolean().nullish() }).nullish();
const link = z.url({ protocol: /^https?$/ }).max(2000);

const comment = z.object({
  id: z.string().min(1),
  author,
  body: z.string().nullish(),
  createdAt: time.nullish(),
  submittedAt: time.nullish(),
  url: link.nullish(),
  path: z.string().nullish(),
});

const item = z.object({
  url: link.regex(ITEM_URL),
  title: z.string(),
  body: z.string().nullish(),
  author,
  createdAt: time,
  closedAt: time.nullish(),
  mergedAt: time.nullish(),
  state: z.string().nullish(),
  headRefName: z.string().nullish(),
  baseRefName: z.string().nullish(),
  isCrossRepository: z.boolean().nullish(),
  comments: z.array(comment).nullish(),
  reviews: z.array(comment).nullish(),
  files: z.array(z.object({ path: z.string() })).nullish(),
});

export type Item = z.output<typeof item>;

export interface Discussion {
  readonly posts: Post[];
  /** Of a pull request's branch. */
  readonly fate?: { name: string; state: 'open' | 'merged' | 'abandoned'; at?: string; since?: string };
}

/** gh prints the fields in alphabetical order, and `--jq` in any. */
export function looksLikeGhJson(start: string): boolean {
  const first = /^\s*\[?\s*\{\s*"(\w+)"/.exec(start)?.[1] ?? '';
  return (
    (first in item.shape || OTHER_FIRST_FIELDS.test(first)) &&
    !/"role"\s*:/.test(start) &&
    /"(?:login|number)"\s*:|\/(?:pull|issues)\/\d+"/.test(start) &&
    /"(?:title|createdAt)"\s*:/.test(start)
  );
}

/** One command's output, or that of several with a line each, as a loop or `--jq '.[]'` leaves it. */
export function itemsIn(text: string): Item[] {
  const isLines = /^\s*[[{].*[\]}][ \t]*\r?\n\s*[[{]/.test(text);
  let parsed: unknown[];
  try {
    parsed = (isLines ? text.trim().split(/\s*\n\s*/) : [text]).flatMap((part) => JSON.parse(part));
  } catch (error) {
    const problem = `it starts like the output of gh, but is not whole JSON (${messageOf(error)}).`;
    throw new HithertoError('invalid', `${problem} Run gh again, and save its output as it is.`);
  }
  return parsed.map((given, index) => checkedItem(given, `item ${index + 1}`));
}

/** `place` names it in an error. */
export function checkedItem(given: unknown, place: string): Item {
  const parsed = item.safeParse(given);
  if (parsed.success) return parsed.data;
  const names = [...new Set(parsed.error.issues.map(({ path }) => path.join('.')))].slice(0, 5).join(', ');
  throw new HithertoError(
    'invalid',
    `${place} has no usable ${names || 'fields'}. Ask gh for at least --json url,title,body,author,createdAt,comments.`,
  );
}

/** As hooks name it, such as `github.com/acme/shop`. */
export function repositoryOf({ url }: Item): string {
  const [, host, name] = ITEM_URL.exec(url) ?? [];
  return `${host}/${name}`.toLowerCase();
}

export function discussionOf(given: Item, defaultBranch?: string): Discussion {
  const [, , name = '', type, number = ''] = ITEM_URL.exec(given.url) ?? [];
  const thread = `github:${name.toLowerCase()}#${number}`;
  const { branch, fate } = type === 'pull' ? branchOf(given, number, defaultBranch) : {};
  const lastOnBranch = fate?.at ? Date.parse(fate.at) - (fate.state === 'merged' ? 0 : CLOSING_COMMENT_MS) : Infinity;
  const post = (id: string, text: string, at: string, by: Item['author']): Post => ({
    thread,
    id,
    text,
    at,
    // GitHub's own name for a deleted account.
    author: by?.login || 'ghost',
    bot: by?.is_bot === true || BOT.test(by?.login ?? ''),
    // What is said in a pull request holds on its branch. The comment that closes it is about what happens instead.
    branch: Date.parse(at) <= lastOnBranch ? branch : undefined,
  });

  const replies = [...(given.comments ?? []), ...(given.reviews ?? [])].flatMap((one): Post[] => {
    const [at, text] = [one.createdAt ?? one.submittedAt, visible(one.body)];
    // A review that is still a draft has no time.
    if (!at || text === '') return [];
    const said = post(one.id, one.path ? `On ${one.path}: ${text}` : text, at, one.author);
    return [{ ...said, url: one.url ?? given.url, files: one.path ? [one.path] : undefined }];
  });
  const heading = `${type === 'pull' ? 'Pull request' : 'Issue'} #${number}: ${given.title}`;
  const opening = post('opening', `${heading}\n\n${visible(given.body)}`.trim(), given.createdAt, given.author);
  const first = { ...opening, url: given.url, files: given.files?.map(({ path }) => path) };
  return { fate, posts: [first, ...replies.sort((a, b) => Date.parse(a.at) - Date.parse(b.at))] };
}

/** Empty where the fields that were asked for do not tell what became of the branch. */
function branchOf(given: Item, number: string, defaultBranch?: string): { branch?: string; fate?: Discussion['fate'] } {
  const { headRefName: head, baseRefName: base, createdAt: since, mergedAt, closedAt, isCrossRepository } = given;
  const isDefault = (branch: string): boolean => isDefaultBranch(branch, { default: defaultBranch });
  // A fork's branch may have the name of one of ours.
  const isOurs = head && !isCrossRepository && !isDefault(head) && head.length <= LIMITS.name;
  const name = isOurs ? head : pullRequestBranch(number);
  const state = given.state?.toLowerCase();
  // One that was merged into another branch has not reached the default one. `sync` sees when it does.
  if (mergedAt && base && !isDefault(base)) return { branch: name };
  if (mergedAt) return { branch: name, fate: { name, state: 'merged', at: mergedAt, since } };
  if (state === 'open') return { branch: name, fate: { name, state } };
  return state === 'closed' && closedAt
    ? { branch: name, fate: { name, state: 'abandoned', at: closedAt, since } }
    : {};
}

/** Without the comments that templates are full of. */
function visible(body: string | null | undefined): string {
  const [first = '', ...rest] = (body ?? '').replace(/\r\n?/g, '\n').split('<!--');
  return [first, ...rest.map((part) => (part.includes('-->') ? part.slice(part.indexOf('-->') + 3) : `<!--${part}`))]
    .join('')
    .trim();
}
