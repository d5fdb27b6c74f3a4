import { relative } from 'node:path';
import { count, inline } from '../core/view/lines.ts';
import { HithertoError, messageOf } from '../shared/errors.ts';

const READ_PROBLEMS: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path.',
  ENOTDIR: 'there is no such file or folder. Check the path.',
  EACCES: 'it cannot be read. Check its permissions.',
  EISDIR: 'it cannot be listed. Check its permissions.',
};
const NAMES_SHOWN = 10;
const PATH_CHARACTERS = 1000;

export function placePhrase(projects: Iterable<string | undefined>): string {
  const names = [...projects].map((project) => (project ? `project ${inline(project)}` : 'the whole dataset'));
  return names.length === 0 ? '' : ` in ${names.join(', ')}`;
}

/** Progress and problems go to stderr, and the summary to stdout. */
export class Report {
  readonly totals = {
    ...{ files: 0, messages: 0, alreadyStored: 0, ended: 0 },
    ...{ damagedLines: 0, restored: 0, skippedFiles: 0, failedFiles: 0 },
  };
  readonly masked = new Set<string>();
  readonly facts = new Set<string>();
  readonly contradictions = new Set<string>();
  private readonly projects = new Set<string | undefined>();
  private readonly others: string[] = [];
  private readonly dryRun: boolean;
  private planned = 0;

  constructor(dryRun: boolean) {
    this.dryRun = dryRun;
  }

  /** Files that turn out not to be importable leave the count again. */
  plan(files: number): void {
    this.planned += files;
  }

  /** Runs one file's work. A file that cannot be read is named, and the others go on; a failing server stops all. */
  async attempt<T>(file: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!isAboutFile(error)) throw error;
      this.totals.failedFiles++;
      this.planned--;
      this.note(file, READ_PROBLEMS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error));
      return undefined;
    }
  }

  progress(file: string, state: string): void {
    if (process.stderr.isTTY)
      process.stderr.write(`\r\x1b[K${this.line(file, state).slice(1 - process.stderr.columns)}`);
  }

  done(file: string, outcome: string, projects: readonly (string | undefined)[] = []): void {
    this.say(this.line(file, outcome + placePhrase(projects)));
    this.totals.files++;
    for (const project of projects) this.projects.add(project);
  }

  skipped(file: string, why: string): void {
    this.totals.skippedFiles++;
    this.planned--;
    this.note(file, `left out, because ${why}.`);
  }

  /** The files of a folder that looked as if they might be importable, and were not. */
  passedOver(folder: string, files: readonly string[]): void {
    if (files.length === 0) return;
    for (const file of files) this.others.push(file);
    const names = files.slice(0, NAMES_SHOWN).map((file) => relative(folder, file));
    const more = files.length > names.length ? ` and ${files.length - names.length} more, which --json lists` : '';
    const what = `passed over ${count(files.length, 'file')} with no session or document in a known format`;
    this.say(`${inline(folder, PATH_CHARACTERS)}: ${what}: ${inline(names.join(', '), PATH_CHARACTERS)}${more}.`);
  }

  damaged(file: string, line: number, problem: string): void {
    this.totals.damagedLines++;
    this.note(file, `line ${line} was skipped: ${problem}`);
  }

  note(file: string, text: string): void {
    this.say(`${inline(file, PATH_CHARACTERS)}: ${inline(text, PATH_CHARACTERS)}`);
  }

  summary(): object {
    const [facts, contradictions] = [this.facts.size, this.contradictions.size];
    const projects = [...this.projects].map((project) => project ?? null);
    return {
      ...this.totals,
      facts,
      contradictions,
      masked: [...this.masked],
      projects,
      passedOver: this.others,
      dryRun: this.dryRun,
    };
  }

  summaryText(): string {
    const { files, messages, alreadyStored, ended, damagedLines, restored, skippedFiles, failedFiles } = this.totals;
    const [what, facts] = [count(files, 'file') + placePhrase(this.projects), count(this.facts.size, 'fact')];
    const parts = [
      this.dryRun
        ? `Would import ${what}: ${count(messages, 'message')}, and ${facts} from documents. Nothing was sent.`
        : `Imported ${what}: ${count(messages, 'new message')}, ${facts}, ${count(this.contradictions.size, 'contradiction')}.`,
      ended > 0 && `Ended or replaced: ${count(ended, 'fact')}.`,
      restored > 0 && `Restored: ${count(restored, 'record')} of an export.`,
      this.masked.size > 0 && `Masked: ${[...this.masked].join(', ')}.`,
      alreadyStored > 0 && `Already stored: ${count(alreadyStored, 'message')}.`,
      damagedLines > 0 && `Skipped: ${count(damagedLines, 'damaged line')}.`,
      skippedFiles > 0 && `Left out: ${count(skippedFiles, 'file')}.`,
      failedFiles > 0 && `Not read: ${count(failedFiles, 'file')}.`,
    ];
    return parts.filter(Boolean).join(' ');
  }

  private line(file: string, state: string): string {
    return `[${this.totals.files + 1}/${this.planned}] ${inline(file, PATH_CHARACTERS)}: ${state}`;
  }

  private say(line: string): void {
    process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${line}\n`);
  }
}

function isAboutFile(error: unknown): boolean {
  if (!(error instanceof HithertoError)) return (error as NodeJS.ErrnoException).syscall !== undefined;
  // A token for some projects may still write the other files.
  if (error.code === 'forbidden') return error.message.startsWith('project');
  return ['invalid', 'conflict', 'too_large'].includes(error.code);
}
