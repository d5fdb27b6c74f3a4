import { readFile, stat } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { count, inline } from '../core/view/lines.ts';
import { nonEmptyString, objectOf, parseJson } from '../shared/json.ts';
import { CLINE_HISTORY } from '../sources/detect.ts';
import { readSession, type SessionFormat, type SessionOptions } from '../sources/sessions.ts';
import { type Home, OPTED_OUT } from './projects.ts';
import type { Run } from './run.ts';
import { Uploader } from './uploader.ts';

/** These are saved inside the repository that they are about. */
const KEPT_IN_PLACE: readonly SessionFormat[] = ['aider', 'specstory', 'cursor-export'];

export async function importSession(
  file: string,
  format: SessionFormat,
  bytes: AsyncIterable<Uint8Array>,
  run: Run,
): Promise<void> {
  const [isFile, folder] = [file !== '-', dirname(resolve(file))];
  // Every task of Cline has a folder to itself, and the same file name.
  const isTask = basename(file) === CLINE_HISTORY;
  const name = basename(file).replace(/\.zst$/i, '');
  const work = new SessionImport(file, run);
  await work.read(format, bytes, isTask ? basename(folder) : basename(name, extname(name)), {
    modifiedAt: isFile ? Math.min((await stat(file)).mtimeMs, Date.now()) : undefined,
    cwd: isFile && KEPT_IN_PLACE.includes(format) ? folder : await clineFolderOf(file),
    isDelegated: isTask && (await isSubtask(folder)),
  });
  work.finish();
}

/** Cline notes a session's working directory in a file beside its messages. */
async function clineFolderOf(file: string): Promise<string | undefined> {
  if (!file.endsWith('.messages.json')) return undefined;
  const text = await readFile(file.replace(/\.messages\.json$/, '.json'), 'utf8').catch(() => '');
  return nonEmptyString(objectOf(parseJson(text)).cwd);
}

/** Newer versions of Roo Code say so in a file beside the history. */
async function isSubtask(folder: string): Promise<boolean> {
  const text = await readFile(join(folder, 'history_item.json'), 'utf8').catch(() => '');
  return Boolean(objectOf(parseJson(text)).parentTaskId);
}

/** What is known of a session from where it was found. */
interface Origin {
  readonly home?: Home;
  readonly author?: string;
}

/** Sends the messages of one or more transcripts, and reports on them as one file. */
export class SessionImport {
  readonly #file: string;
  readonly #run: Run;
  readonly #origin: Origin;
  readonly #projects = new Set<string | undefined>();
  readonly #skipped = new Map<string, number>();
  readonly #tally = { messages: 0, optedOut: 0, withdrawn: 0 };
  #format: SessionFormat | undefined;

  constructor(file: string, run: Run, origin: Origin = {}) {
    this.#file = file;
    this.#run = run;
    this.#origin = origin;
  }

  async read(
    format: SessionFormat,
    bytes: AsyncIterable<Uint8Array>,
    sessionId: string,
    { branch: usualBranch, ...given }: SessionOptions & { branch?: string },
  ): Promise<void> {
    const { options, report, projects } = this.#run;
    this.#format = format;
    const uploader = this.#uploader();
    const items = readSession(format, bytes, sessionId, {
      ...given,
      zone: options.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
      dateOrder: options.dateOrder,
      skip: (what) => this.#skipped.set(what, (this.#skipped.get(what) ?? 0) + 1),
    });
    try {
      for await (const item of items) {
        if (item.type === 'damaged') {
          report.damaged(this.#file, item.line, item.problem);
          continue;
        }
        const { cwd, remote, author = this.#origin.author ?? options.author, branch = usualBranch } = item.message;
        const { project, optedOut, root } = this.#origin.home ?? projects.homeOf(cwd, remote);
        if (optedOut) {
          this.#tally.optedOut++;
          continue;
        }
        this.#projects.add(project);
        if (branch) this.#noteBranch(project, root, branch, item.message.at);
        if (item.message.withdrawn) this.#tally.withdrawn++;
        if (uploader) await uploader.add(item.line, { ...item.message, author, branch }, project);
        else this.#count(1);
      }
    } finally {
      await uploader?.flush();
    }
  }

  finish(): void {
    const { report } = this.#run;
    const { optedOut, withdrawn } = this.#tally;
    if (optedOut > 0 && this.#projects.size === 0) {
      report.skipped(this.#file, OPTED_OUT);
      return;
    }
    if (optedOut > 0) report.note(this.#file, `left out ${count(optedOut, 'message')}, because ${OPTED_OUT}.`);
    if (withdrawn > 0) report.note(this.#file, `no facts are taken from ${count(withdrawn, 'rewound message')}.`);
    const skipped = [...this.#skipped].map(([what, number]) => count(number, what)).join(', ');
    report.done(this.#file, this.#state() + (skipped && ` (without ${skipped})`), [...this.#projects]);
  }

  #noteBranch(project: string | undefined, clone: string | undefined, branch: string, at = ''): void {
    const { branches } = this.#run;
    const seen = branches.get(project) ?? { clones: new Set<string>(), lastSaid: new Map<string, number>() };
    branches.set(project, seen);
    if (clone) seen.clones.add(clone);
    seen.lastSaid.set(branch, Math.max(seen.lastSaid.get(branch) ?? 0, Date.parse(at) || Date.now()));
  }

  #state(): string {
    const by = this.#origin.author ? ` of ${inline(this.#origin.author)}` : '';
    return `${this.#format} session${by}, ${count(this.#tally.messages, this.#run.client ? 'new message' : 'message')}`;
  }

  #count(messages: number): void {
    this.#tally.messages += messages;
    this.#run.report.totals.messages += messages;
  }

  #uploader(): Uploader | undefined {
    const { client, report } = this.#run;
    if (!client) return undefined;
    return new Uploader(client, {
      refused: (line, problem) => report.damaged(this.#file, line, problem),
      masked: (kinds) => {
        for (const kind of kinds) report.masked.add(kind);
      },
      sent: (sent, { messages, facts, contradictions }) => {
        this.#count(messages);
        report.totals.alreadyStored += sent - messages;
        for (const { id } of facts) report.facts.add(id);
        for (const { id } of contradictions) report.contradictions.add(id);
        report.progress(this.#file, this.#state());
      },
    });
  }
}
