import { setTimeout as sleep } from 'node:timers/promises';
import { HithertoError, messageOf } from '../../shared/errors.ts';
import { VERSION } from '../../shared/version.ts';
import { checkedItem, type Discussion, discussionOf } from './github.ts';

const API_VERSION = '2022-11-28';
const TIMEOUT_MS = 60_000;
const TRIES = 4;
/** For longer than this nobody wants to watch it wait, and the next import goes on from the same place. */
const LONGEST_WAIT_MS = 15 * 60_000;

export interface Access {
  /** Such as `https://api.github.com`. */
  readonly api: string;
  readonly token?: string;
  onWait(seconds: number): void;
}

interface Written {
  readonly node_id: string;
  readonly user?: { readonly login: string; readonly type?: string } | null;
  readonly body?: string | null;
  readonly html_url: string;
  readonly created_at?: string;
  readonly submitted_at?: string;
  readonly path?: string;
}

interface Issue extends Written {
  readonly number: number;
  readonly title: string;
  readonly state: string;
  readonly updated_at: string;
  readonly closed_at?: string | null;
  readonly comments?: number;
  readonly pull_request?: object;
}

interface Pull {
  readonly merged_at?: string | null;
  readonly review_comments?: number;
  readonly head?: { readonly ref: string; readonly repo?: { readonly id: number } | null };
  readonly base?: { readonly ref: string; readonly repo?: { readonly id: number; readonly default_branch?: string } };
}

/** A repository's pull requests and issues that changed from `since` on, in the order of their last change. */
export async function* readDiscussions(
  access: Access,
  name: string,
  since?: string,
): AsyncGenerator<Discussion & { updatedAt: string }> {
  const base = `${access.api.replace(/\/+$/, '')}/repos/${name}`;
  const listing = (from?: string): string =>
    `${base}/issues?state=all&sort=updated&direction=asc&per_page=100${from ? `&since=${encodeURIComponent(from)}` : ''}`;
  const seen = new Set<string>();
  for (let [url, from]: (string | undefined)[] = [listing(since), since]; url; ) {
    const { items, next } = await page<Issue>(access, url);
    for (const issue of items) {
      const version = `${issue.number} ${issue.updated_at}`;
      if (!seen.has(version)) yield { ...(await readDiscussion(access, base, issue)), updatedAt: issue.updated_at };
      seen.add(version);
    }
    // By time where that gets further: numbered pages shift when somebody comments meanwhile.
    const last = items.at(-1)?.updated_at;
    [url, from] = [next && last !== from ? listing(last) : next, last];
  }
}

async function readDiscussion(access: Access, base: string, issue: Issue): Promise<Discussion> {
  const all = async (path: string): Promise<Written[]> => {
    const found: Written[] = [];
    for (let url: string | undefined = `${base}/${path}?per_page=100`; url; ) {
      const { items, next }: Page<Written> = await page(access, url);
      found.push(...items);
      url = next;
    }
    return found;
  };
  const { number } = issue;
  const pull = issue.pull_request && ((await get(access, `${base}/pulls/${number}`)).body as Pull);
  const comments = [
    ...(issue.comments === 0 ? [] : await all(`issues/${number}/comments`)),
    ...(pull && pull.review_comments !== 0 ? await all(`pulls/${number}/comments`) : []),
    ...(pull ? await all(`pulls/${number}/reviews`) : []),
  ];
  const item = {
    ...asGhPrints(issue),
    title: issue.title,
    state: issue.state,
    closedAt: issue.closed_at,
    mergedAt: pull?.merged_at,
    headRefName: pull?.head?.ref,
    baseRefName: pull?.base?.ref,
    isCrossRepository: pull?.head?.repo?.id !== pull?.base?.repo?.id,
    comments: comments.map(asGhPrints),
  };
  return discussionOf(checkedItem(item, `GitHub's answer for #${number}`), pull?.base?.repo?.default_branch);
}

function asGhPrints({ node_id, user, body, html_url, created_at, submitted_at, path }: Written): object {
  const author = user && { login: user.login, is_bot: user.type === 'Bot' };
  return { id: node_id, author, body, url: html_url, createdAt: created_at ?? submitted_at, path };
}

interface Page<Entry> {
  readonly items: Entry[];
  readonly next?: string;
}

async function page<Entry>(access: Access, url: string): Promise<Page<Entry>> {
  const { body, headers } = await get(access, url);
  if (!Array.isArray(body)) refuse(`${access.api} did not answer with a list, as GitHub does. Check GITHUB_API_URL.`);
  const next = /<([^>]+)>;\s*rel="next"/.exec(headers.get('link') ?? '')?.[1];
  // The token goes with every request.
  if (next && !next.startsWith(`${new URL(access.api).origin}/`))
    refuse(`its next page is not on ${access.api}. Check GITHUB_API_URL.`);
  return { items: body, next };
}

async function get(access: Access, url: string): Promise<{ body: unknown; headers: Headers }> {
  const headers = {
    accept: 'application/vnd.github+json',
    'user-agent': `hitherto/${VERSION}`,
    'x-github-api-version': API_VERSION,
    ...(access.token && { authorization: `Bearer ${access.token}` }),
  };
  for (let tries = 1; ; tries++) {
    let [problem, wait] = ['', 500 * 2 ** (tries - 1)];
    try {
      const response = await fetch(url, { headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
      const text = await response.text();
      if (response.ok) return { body: JSON.parse(text), headers: response.headers };
      const limited = limitWait(response, text, tries);
      if (limited === undefined && response.status < 500) refuse(adviceOn(response.status, access));
      [problem, wait] = [limited === undefined ? `HTTP ${response.status}` : 'its rate limit', limited ?? wait];
    } catch (error) {
      if (error instanceof HithertoError) throw error;
      problem = messageOf((error as Error).cause ?? error);
    }
    if (wait > LONGEST_WAIT_MS) {
      const fix = access.token ? '' : ', or set GITHUB_TOKEN for a higher limit';
      refuse(`GitHub's rate limit is used up. Run this again in ${Math.ceil(wait / 60_000)} minutes to go on${fix}.`);
    }
    if (tries === TRIES) refuse(`${access.api} failed ${TRIES} times (${problem}). Run this again to go on from here.`);
    if (wait >= 5000) access.onWait(Math.ceil(wait / 1000));
    await sleep(wait);
  }
}

/** How long GitHub wants to be left alone, if this refusal is a rate limit. */
function limitWait({ status, headers }: Response, text: string, tries: number): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (/^\d+$/.test(headers.get('retry-after') ?? '')) return Number(headers.get('retry-after')) * 1000;
  if (headers.get('x-ratelimit-remaining') === '0') {
    return Math.max(Number(headers.get('x-ratelimit-reset')) * 1000 - Date.now() || 0, 0) + 1000;
  }
  return status === 429 || /rate limit/i.test(text) ? 60_000 * 2 ** (tries - 1) : undefined;
}

function adviceOn(status: number, { token }: Access): string {
  if (status === 401) return 'GitHub refused the token. Check GITHUB_TOKEN.';
  const fix = token ? 'that the token may read its issues and pull requests' : 'set GITHUB_TOKEN if it is private';
  return `GitHub answered HTTP ${status}. Check the repository's name, and ${fix}.`;
}

function refuse(message: string): never {
  throw new HithertoError('invalid', message);
}
