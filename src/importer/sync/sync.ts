import { realpath } from 'node:fs/promises';
import { count, inline } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import type { Checkpoint } from '../../features/code/ledgers.ts';
import { HithertoError } from '../../shared/errors.ts';
import { openClone } from '../../sources/git/clone.ts';
import type { History, MainCommit } from '../../sources/git/history.ts';
import { isShallow } from '../../sources/git/run.ts';
import { sendPosts } from '../connectors/posts.ts';
import { OPTED_OUT } from '../projects.ts';
import { Report } from '../report.ts';
import { type ImportOptions, type Run, startRun } from '../run.ts';
import { type BranchTally, syncBranches } from './branches.ts';
import { type CodeTally, syncCode } from './code.ts';
import { type DocumentSync, startDocumentSync, syncDocuments } from './documents.ts';
import { changelogPosts, commitPosts } from './messages.ts';
import { readSteps, restatingStep } from './steps.ts';
import { callFor, slicesOf, type Target } from './target.ts';

/** The checkpoint moves after each of these, so an interrupted sync repeats no more than that. */
const COMMITS_PER_STAGE = 500;
/** From this many commits on, rules that are gone by the tip are stored without being compared with other facts. */
const LONG_HISTORY = 200;
/** Where there is no terminal, as in CI, progress takes a line each time. */
const LOG_EVERY_MS = 5000;

export interface SyncOptions extends ImportOptions {
  readonly defaultBranch?: string;
  /** Read the whole history again. */
  readonly full?: boolean;
}

export interface SyncSummary {
  readonly project: string;
  readonly branch: string;
  readonly commit: string;
  readonly commits: number;
  readonly documents: number;
  readonly messages: number;
  readonly facts: number;
  readonly ended: number;
  readonly branches: BranchTally;
  readonly code: CodeTally;
  readonly masked: readonly string[];
  readonly failedFiles: number;
}

/** A line for each version of each file would bury the problems, and each of those is worth saying once. */
class SyncReport extends Report {
  /** The files whose latest version could not be read. A fault in an earlier one can no longer be mended. */
  readonly failing = new Set<string>();
  private readonly said = new Set<string>();

  override done(): void {}

  override async attempt<T>(file: string, work: () => Promise<T>): Promise<T | undefined> {
    this.failing.add(file);
    return super.attempt(file, async () => {
      const result = await work();
      this.failing.delete(file);
      return result;
    });
  }

  override note(file: string, text: string): void {
    if (!this.said.has(file + text)) super.note(file, text);
    this.said.add(file + text);
  }
}

/** Brings the memory up to the state of the clone at `folder`. */
export async function sync(folder: string, options: SyncOptions): Promise<SyncSummary> {
  const report = new SyncReport(false);
  const target = await targetAt(folder, { ...startRun(options), report });
  const { root, project, run } = target;
  const stored = await callFor(target, 'sync_state', {});
  const checkpoint: Checkpoint = options.full ? {} : stored;
  const clone = await openClone(root, options.defaultBranch, stored.defaultBranch);
  const { defaultBranch, tip, history } = clone;

  const pending = checkpoint.history?.commit === tip ? [] : commitsAfter(target, await history(), checkpoint.history);
  const isLost = stored.history && pending.length > 0 && !(await history()).arrivals.has(stored.history.commit);
  const lost = isLost ? stored.history : undefined;
  // First, so that rules are compared with the facts of merged branches too.
  const branches = await syncBranches(target, clone, checkpoint.branches);
  const documents = new Set<string>();
  let shared: DocumentSync | undefined;
  let done = 0;
  for (const commits of slicesOf(pending, COMMITS_PER_STAGE)) {
    const span = `commits ${done + 1} to ${done + commits.length} of ${pending.length}`;
    const stage = { ...target, progress: (state: string) => target.progress(`${span}: ${state}`) };
    shared ??= await startDocumentSync(root, tip, pending.length > LONG_HISTORY);
    const steps = await readSteps(target, commits);
    for (const path of await syncDocuments(stage, steps, shared)) documents.add(path);
    const posts = commitPosts(target, steps, defaultBranch);
    await sendPosts(posts, project, run, (sent) => stage.progress(`message ${sent} of ${posts.length}`));
    await sendPosts(changelogPosts(stage, steps), project, run);
    const last = commits.at(-1) as MainCommit;
    if (lost && last.id === tip) await syncDocuments(stage, [await restatingStep(root, last, lost)], shared);
    // A file that failed is tried again by the next sync.
    if (report.failing.size === 0 && (!lost || last.id === tip)) {
      await callFor(target, 'sync_mark', { history: { commit: last.id, committedAt: last.committedAt } });
    }
    done += commits.length;
  }
  const code = await syncCode(target, tip, checkpoint.code, history);
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');

  const { totals, facts, masked } = report;
  const commits = pending.reduce((sum, { brought }) => sum + brought.length, 0);
  const [{ messages, ended }, failedFiles] = [totals, report.failing.size];
  const read = { commits, documents: documents.size, messages, facts: facts.size, ended };
  return { project, branch: defaultBranch, commit: tip, ...read, branches, code, masked: [...masked], failedFiles };
}

function refuse(message: string): never {
  throw new HithertoError('invalid', message);
}

async function targetAt(folder: string, run: Run): Promise<Target> {
  const real = await realpath(folder).catch(() => refuse(`There is no folder ${folder}. Check the path.`));
  const home = run.projects.homeOf(real);
  const { root, project, repository } = home;
  if (!root || !project || !repository)
    refuse(`${real} is not in a git clone. For other files, use \`hitherto import\`.`);
  if (home.optedOut) refuse(`${root} was left out, because ${OPTED_OUT}.`);
  if (await isShallow(root)) {
    refuse(
      `${root} is a shallow clone, in which old rules look new. Run \`git fetch --unshallow\`, or in GitHub Actions ` +
        'check out with `fetch-depth: 0`.',
    );
  }
  let loggedAt = Date.now();
  const progress = (state: string): void => {
    const { isTTY, columns } = process.stderr;
    if (Date.now() - loggedAt < (isTTY ? 100 : LOG_EVERY_MS)) return;
    process.stderr.write(isTTY ? `\r\x1b[K${inline(state, Math.max(columns - 1, 20))}` : `${inline(state)}\n`);
    loggedAt = Date.now();
  };
  return { root, home, project, repository, run, progress };
}

function commitsAfter(
  { root, run }: Target,
  { mainLine, arrivals }: History,
  last: Checkpoint['history'],
): MainCommit[] {
  if (!last) return [...mainLine];
  // A pull that merged may have moved the commit off the main line.
  const arrival = arrivals.get(last.commit);
  if (arrival) return mainLine.slice(mainLine.indexOf(arrival) + (arrival.id === last.commit ? 1 : 0));
  const short = last.commit.slice(0, 7);
  if ((mainLine.at(-1)?.committedAt ?? 0) < last.committedAt) {
    refuse(
      `The memory has ${short} of ${iso(last.committedAt).slice(0, 10)}, which is newer than ${root}. Run ` +
        '`git fetch`. If that commit was taken back, add --full.',
    );
  }
  run.report.note(root, `${short} is no longer in its history, so all of that is read again.`);
  return [...mainLine];
}

export function summaryText(summary: SyncSummary): string {
  const { project, branch, commit, commits, documents, messages, facts, ended, branches, code, masked, failedFiles } =
    summary;
  const place = `${inline(project)} is synced to ${inline(branch)} at ${commit.slice(0, 7)}.`;
  const lines = [
    commits > 0 &&
      `Read ${count(commits, 'commit')} and ${count(documents, 'document')}: ${count(messages, 'new message')}, ` +
        `${count(facts, 'new fact')}, ${ended} ended or replaced.`,
    branches.merged + branches.abandoned > 0 &&
      `Branches: ${count(branches.merged, 'fact')} merged, ${branches.abandoned} from abandoned branches.`,
    code.anchored > 0 && `Tied to code: ${count(code.anchored, 'fact')}.`,
    code.stale > 0 &&
      `Stale, because their code is gone: ${count(code.stale, 'fact')}. \`hitherto proposals\` asks about ${code.asked}.`,
    masked.length > 0 && `Masked: ${masked.join(', ')}.`,
    failedFiles > 0 && `Not read: ${count(failedFiles, 'file')}, named above. The next sync tries them again.`,
  ].filter(Boolean);
  return lines.length === 0 ? `${place} Nothing is new.` : [place, ...lines].join('\n');
}
