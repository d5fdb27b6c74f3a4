import { z } from 'zod';
import type { Post } from '../../features/documents/ingest-threads.ts';
import { HithertoError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';

// Pull requests and issues in the shape that `gh … --json` prints. The API's answers are put into it too.

/** `gh` prints the authors of comments without the mark that apps have elsewhere. */
const BOT =
  /\[bot\]$|^app\/|[-_]bot$|^(?:github-actions|dependabot|renovate|codecov(?:-commenter)?|coderabbitai|copilot(?:-[\w-]+)?|cursor|claude|vercel|netlify|sonarq?u?b?e?cloud|gemini-code-assist|chatgpt-codex-connector|greptile-apps|mergify|stale|linear)$/i;
const ITEM_URL = /^https?:\/\/([^/]+)\/([^/]+\/[^/]+)\/(pull|issues)\/(\d+)$/;
const USUAL_DEFAULTS = ['main', 'master', 'trunk'];

const time = z.iso.datetime({ offset: true });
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
  /** As hooks name it, such as `github.com/acme/shop`. */
  readonly repository: string;
  readonly posts: Post[];
  /** Of a pull request's branch. */
  readonly fate?: { name: string; state: 'open' | 'merged' | 'abandoned' | 'unknown'; at?: string };
}

export function looksLikeGhJson(start: string): boolean {
  if (
    !/^\s*\[?\s*\{\s*"(?:additions|assignees|author|baseRefName|body|closed\w*|comments|createdAt|number|title|url)"/.test(
      start,
    )
  )
    return false;
  return (
    !/"role"\s*:/.test(start) &&
    /"(?:login|number)"\s*:|\/(?:pull|issues)\/\d+"/.test(start) &&
    /"(?:title|createdAt)"\s*:/.test(start)
  );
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

export function discussionOf(given: Item, defaultBranch?: string): Discussion {
  const [, host = '', name = '', type, number] = ITEM_URL.exec(given.url) ?? [];
  const repository = `${host}/${name}`.toLowerCase();
  const thread = `github:${name.toLowerCase()}#${number}`;
  const fate = type === 'pull' ? fateOf(given, `pull/${number}`, defaultBranch) : undefined;
  const post = (id: string, text: string, at: string, by: Item['author']): Post => ({
    thread,
    id,
    text,
    at: new Date(at).toISOString(),
    // GitHub's own name for a deleted account.
    author: by?.login || 'ghost',
    bot: by?.is_bot === true || BOT.test(by?.login ?? ''),
    // What is said in a pull request holds on its branch until that is merged.
    branch: fate?.state === 'merged' && Date.parse(at) > Date.parse(fate.at as string) ? undefined : fate?.name,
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
  return { repository, fate, posts: [first, ...replies.sort((a, b) => Date.parse(a.at) - Date.parse(b.at))] };
}

/** Undefined where the fields that were asked for do not tell. */
function fateOf(given: Item, standIn: string, defaultBranch?: string): Discussion['fate'] {
  const { headRefName: head, baseRefName: base, mergedAt, closedAt, isCrossRepository } = given;
  const isDefault = (branch: string): boolean => (defaultBranch ? [defaultBranch] : USUAL_DEFAULTS).includes(branch);
  // A fork's branch may have the name of one of ours.
  const name = head && !isCrossRepository && !isDefault(head) && head.length <= LIMITS.name ? head : standIn;
  const state = given.state?.toLowerCase();
  if (mergedAt) return { name, state: !base || isDefault(base) ? 'merged' : 'unknown', at: mergedAt };
  if (state === 'open') return { name, state };
  const isDropped = state === 'closed' && closedAt;
  return isDropped ? { name, state: 'abandoned', at: closedAt } : undefined;
}

/** Without the comments that templates are full of. */
function visible(body: string | null | undefined): string {
  const [first = '', ...rest] = (body ?? '').replace(/\r\n?/g, '\n').split('<!--');
  return [first, ...rest.map((part) => (part.includes('-->') ? part.slice(part.indexOf('-->') + 3) : `<!--${part}`))]
    .join('')
    .trim();
}
