import { count } from '../../core/view/lines.ts';
import type { ResultOf } from '../../service/registry.ts';
import { HithertoError } from '../../shared/errors.ts';
import {
  type Discussion,
  discussionOf,
  itemsIn,
  looksLikeGhJson,
  repositoryOf,
} from '../../sources/connectors/github.ts';
import { readDiscussions } from '../../sources/connectors/github-api.ts';
import { type Archive, conversationsIn, openExport, peopleIn, postsIn } from '../../sources/connectors/slack.ts';
import { layoutOf, readTickets } from '../../sources/connectors/tickets.ts';
import { decodeText } from '../../sources/documents/text.ts';
import { encodingOf } from '../../sources/lines.ts';
import type { Run } from '../run.ts';
import { readWhole } from '../spool.ts';
import { sendPosts } from './posts.ts';

const LARGEST_FILE = 256 * 1024 * 1024;
/** The checkpoint moves after this many pull requests and issues. */
const DISCUSSIONS_PER_BATCH = 25;

export interface ConnectorOptions {
  /** The private Slack conversations to import too. */
  readonly channel?: readonly string[];
  /** The address of Jira or of a Linear workspace. */
  readonly site?: string;
}

type ConnectorRun = Run & { readonly options: ConnectorOptions };
type Connector = (file: string, bytes: AsyncIterable<Uint8Array>, run: ConnectorRun) => Promise<void>;

function refuse(message: string): never {
  throw new HithertoError('invalid', message);
}

/** Imports `github:owner/name` or a Slack export. False for any other path. */
export async function importFromService(path: string, run: ConnectorRun): Promise<boolean> {
  if (path.startsWith('github:')) {
    await importGitHub(path, run);
    return true;
  }
  const archive = await openExport(path);
  if (archive) await importSlack(path, archive, run).finally(archive.close);
  return archive !== undefined;
}

/** The reader of a file that starts like `gh`'s JSON, or like Jira's or Linear's CSV. */
export function connectorFor(start: Buffer): Connector | undefined {
  const text = new TextDecoder(encodingOf(start)).decode(start);
  if (/^\s*[[{]/.test(text)) return looksLikeGhJson(text) ? importGhJson : undefined;
  return layoutOf(text) && importTickets;
}

async function textOf(bytes: AsyncIterable<Uint8Array>): Promise<string> {
  const whole = await readWhole(bytes, LARGEST_FILE);
  return decodeText(whole ?? refuse(`it is over ${LARGEST_FILE >> 20} MB. Export it in parts.`));
}

function outcome({ client }: Run, what: string, messages: number): string {
  return `${what}, ${count(messages, client ? 'new message' : 'message')}`;
}

async function importGitHub(path: string, run: Run): Promise<void> {
  const { client, report } = run;
  const name =
    /^github:([\w-]+\/\.?[\w-][\w.-]*)$/.exec(path)?.[1] ?? refuse('name a repository as github:OWNER/NAME.');
  const { GITHUB_API_URL, GITHUB_TOKEN, GH_TOKEN } = process.env;
  const [api, token] = [GITHUB_API_URL || 'https://api.github.com', (GITHUB_TOKEN || GH_TOKEN)?.trim()];
  if (!/^https?:/.test(api) || !URL.canParse(api))
    refuse('GITHUB_API_URL is not an address. Write https://HOST/api/v3.');
  if (token && !/^[!-~]+$/.test(token))
    refuse('GITHUB_TOKEN has spaces or other characters that no token has. Copy it again.');
  const repository = `${new URL(api).hostname.replace(/^api\./, '')}/${name}`.toLowerCase();
  const place = { project: projectOf(run, repository), repository };
  const checkpoint = await client?.json<ResultOf<'sync_state'>>('sync_state', place);
  const onWait = (seconds: number): void => report.note(path, `waiting ${seconds} seconds for GitHub's rate limit.`);

  let [batch, read, added]: [(Discussion & { updatedAt: string })[], number, number] = [[], 0, 0];
  const flush = async (): Promise<void> => {
    const sending = batch;
    batch = [];
    if (sending.length === 0) return;
    added += await sendDiscussions(sending, place.project, run);
    await client?.json('sync_mark', { ...place, discussions: sending.at(-1)?.updatedAt });
  };
  try {
    for await (const discussion of readDiscussions({ api, token, onWait }, name, checkpoint?.discussions)) {
      report.progress(path, `${++read} read`);
      if (batch.push(discussion) >= DISCUSSIONS_PER_BATCH) await flush();
    }
  } finally {
    await flush();
  }
  report.done(path, outcome(run, count(read, 'discussion'), added), [place.project]);
}

const importGhJson: Connector = async (file, bytes, run) => {
  const items = itemsIn(await textOf(bytes));
  const projects = new Set(items.map((item) => projectOf(run, repositoryOf(item))));
  let added = 0;
  for (const project of projects) {
    // gh does not print which branch is the default.
    const known = await run.client?.json<ResultOf<'branches'>>('branches', { project });
    const own = items.filter((item) => projectOf(run, repositoryOf(item)) === project);
    const discussions = own.map((item) => discussionOf(item, known?.default));
    added += await sendDiscussions(discussions, project, run);
  }
  run.report.done(file, outcome(run, `GitHub, ${count(items.length, 'discussion')}`, added), [...projects]);
};

function projectOf({ projects }: Run, repository: string): string {
  return projects.homeOf(undefined).project ?? repository;
}

/** A pull request knows its branch's fate, even after a squash that git has no trace of. */
async function sendDiscussions(discussions: readonly Discussion[], project: string, run: Run): Promise<number> {
  const added = await sendPosts(
    discussions.flatMap(({ posts }) => posts),
    project,
    run,
  );
  const fates = discussions.flatMap(({ fate }) => fate ?? []);
  for (let first = 0; first < fates.length; first += 1000) {
    await run.client?.json('settle_branches', { project, branches: fates.slice(first, first + 1000) });
  }
  return added;
}

async function importSlack(path: string, archive: Archive, run: ConnectorRun): Promise<void> {
  const { report, options } = run;
  const { project } = run.projects.homeOf(undefined);
  const [all, people] = [await conversationsIn(archive), await peopleIn(archive)];
  const named = options.channel?.map((name) => name.replace(/^#/, '').toLowerCase()) ?? [];
  const unknown = named.find((name) => !all.some((one) => one.name.toLowerCase() === name));
  if (unknown) refuse(`it has no conversation "${unknown}". For --channel, use the name of a folder in the export.`);
  const wanted = all.filter(({ name, isPrivate }) => !isPrivate || named.includes(name.toLowerCase()));
  if (wanted.length < all.length) {
    report.note(
      path,
      `left out ${count(all.length - wanted.length, 'private conversation')}. To import one, name it with --channel.`,
    );
  }
  const onDamage = (problem: string): void => {
    report.totals.damagedLines++;
    report.note(path, `skipped: ${problem}`);
  };
  let added = 0;
  for (const conversation of wanted) {
    const posts = postsIn(archive, conversation, people, onDamage);
    added += await sendPosts(posts, project, run, (sent) =>
      report.progress(path, `#${conversation.name}, ${sent} read`),
    );
  }
  report.done(path, outcome(run, `Slack, ${count(wanted.length, 'channel')}`, added), [project]);
}

const importTickets: Connector = async (file, bytes, run) => {
  const { site, dateOrder, timezone: zone = Intl.DateTimeFormat().resolvedOptions().timeZone } = run.options;
  if (site && !(/^https?:\/\//.test(site) && URL.canParse(site))) refuse('--site must start with https://.');
  const text = await textOf(bytes);
  const layout = layoutOf(text) ?? refuse('its header was not found. Export it again.');
  const tickets = readTickets(text, layout, { site, dateOrder, zone });
  for (const { line, problem } of tickets.damage) run.report.damaged(file, line, problem);
  const [service, example] =
    tickets.tracker === 'jira' ? ['Jira', 'NAME.atlassian.net'] : ['Linear', 'linear.app/NAME'];
  if (!site) run.report.note(file, `its messages get no links back. For those, add --site https://${example}.`);
  const { project } = run.projects.homeOf(undefined);
  const added = await sendPosts(tickets.posts, project, run, (sent) => run.report.progress(file, `${sent} read`));
  run.report.done(file, outcome(run, `${service}, ${count(tickets.count, 'ticket')}`, added), [project]);
};
