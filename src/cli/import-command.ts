import { createReadStream } from 'node:fs';
import { basename, extname } from 'node:path';
import type { Command } from 'commander';
import { HithertoError, messageOf } from '../errors.ts';
import { count, inline } from '../memory/text/lines.ts';
import { readClaudeCode } from '../sources/claude-code.ts';
import { transcriptsAt } from '../sources/files.ts';
import type { SourceItem } from '../sources/source.ts';
import { Client, type ClientOptions } from './client.ts';
import { isExport, restoreExport } from './restorer.ts';
import { addClientSettings, setting } from './settings.ts';
import { asFile, peek } from './spool.ts';
import { Uploader, type UploadOptions } from './uploader.ts';

interface ImportOptions extends UploadOptions, ClientOptions {
  readonly json?: boolean;
}

export function addImportCommand(program: Command): void {
  addClientSettings(program.command('import'))
    .summary('Import Claude Code transcripts, or restore an export')
    .description(
      'Import Claude Code transcripts, or restore an export, into a running server. Importing twice adds nothing.',
    )
    .argument('<paths...>', 'files, or folders to search for .jsonl files, such as ~/.claude/projects; - is stdin')
    .addOption(setting('--project <name>', 'the project that the facts belong to (default: the whole dataset)'))
    .addOption(setting('--author <name>', 'who had these sessions (default: the caller)'))
    .option('--json', 'print the summary as JSON')
    .action(async (paths: string[], options: ImportOptions) => {
      const run = new ImportRun(options);
      try {
        await run.importAll(paths);
      } finally {
        run.printSummary();
      }
      if (run.failedFiles > 0) process.exitCode = 1;
    });
}

const READ_PROBLEMS: Record<string, string> = {
  ENOENT: 'there is no such file or folder. Check the path.',
  EACCES: 'it cannot be read. Check its permissions.',
};

/** Progress and problems go to stderr, and the summary to stdout. */
class ImportRun {
  failedFiles = 0;
  private readonly options: ImportOptions;
  private readonly client: Client;
  private readonly totals = { files: 0, messages: 0, alreadyStored: 0, damagedLines: 0, restored: 0 };
  private readonly masked = new Set<string>();
  private readonly facts = new Set<string>();
  private readonly contradictions = new Set<string>();

  constructor(options: ImportOptions) {
    this.options = options;
    this.client = new Client(options);
    this.client.paced = true;
  }

  async importAll(paths: readonly string[]): Promise<void> {
    const files: string[] = [];
    for (const path of paths) {
      const found = path === '-' ? [path] : await transcriptsAt(path).catch((error) => this.fail(path, error));
      if (found?.length === 0) this.fail(path, 'it has no .jsonl files. Claude Code keeps them in ~/.claude/projects.');
      files.push(...(found ?? []));
    }
    for (const [index, file] of files.entries()) await this.importFile(file, `[${index + 1}/${files.length}]`);
  }

  printSummary(): void {
    const { files, messages, alreadyStored, damagedLines, restored } = this.totals;
    const [facts, contradictions, failedFiles] = [this.facts.size, this.contradictions.size, this.failedFiles];
    const parts = [
      `Imported ${count(files, 'file')}: ${count(messages, 'new message')}, ${count(facts, 'fact')}, ${count(contradictions, 'contradiction')}.`,
      restored > 0 && `Restored: ${count(restored, 'record')} of an export.`,
      this.masked.size > 0 && `Masked: ${[...this.masked].join(', ')}.`,
      alreadyStored > 0 && `Already stored: ${count(alreadyStored, 'message')}.`,
      damagedLines > 0 && `Skipped: ${count(damagedLines, 'damaged line')}.`,
      failedFiles > 0 && `Not read: ${count(failedFiles, 'file')}.`,
    ];
    const summary = { ...this.totals, facts, contradictions, failedFiles, masked: [...this.masked] };
    console.log(this.options.json ? JSON.stringify(summary) : parts.filter(Boolean).join(' '));
  }

  private async importFile(file: string, position: string): Promise<void> {
    const input = await peek(file === '-' ? process.stdin : createReadStream(file)).catch((error) =>
      this.fail(file, error),
    );
    if (!input) return;
    if (!isExport(input.start)) return this.importTranscript(file, input.all, position);
    try {
      const { added, records } = await asFile(file, input.all, (path) => restoreExport(this.client, path));
      this.totals.files++;
      this.totals.restored += added;
      this.say(`${position} ${inline(file)}: ${added} of the export's ${count(records, 'record')} were new`);
    } catch (error) {
      if (!(error instanceof HithertoError) || !['invalid', 'conflict'].includes(error.code)) throw error;
      this.fail(file, error);
    }
  }

  private async importTranscript(file: string, bytes: AsyncIterable<Uint8Array>, position: string): Promise<void> {
    const { totals } = this;
    const [before, failedBefore] = [totals.messages, this.failedFiles];
    const progress = (): string => `${position} ${inline(file)}: ${count(totals.messages - before, 'new message')}`;
    const damaged = (line: number, problem: string): void => {
      totals.damagedLines++;
      this.say(`${inline(file)}: line ${line} was skipped: ${inline(problem)}`);
    };
    const uploader = new Uploader(this.client, this.options, {
      refused: damaged,
      masked: (kinds) => {
        for (const kind of kinds) this.masked.add(kind);
      },
      sent: (sent, { messages, facts, contradictions }) => {
        totals.messages += messages;
        totals.alreadyStored += sent - messages;
        for (const { id } of facts) this.facts.add(id);
        for (const { id } of contradictions) this.contradictions.add(id);
        if (process.stderr.isTTY) process.stderr.write(`\r${progress().slice(-process.stderr.columns + 1)}`);
      },
    });
    for await (const item of this.read(file, bytes)) {
      if (item.type === 'damaged') damaged(item.line, item.problem);
      else await uploader.add(item.line, item.message);
    }
    await uploader.flush();
    if (this.failedFiles > failedBefore) return;
    totals.files++;
    this.say(progress());
  }

  /** A file that cannot be read is named, and the others go on. A server that fails stops the import. */
  private async *read(file: string, bytes: AsyncIterable<Uint8Array>): AsyncGenerator<SourceItem> {
    try {
      yield* readClaudeCode(bytes, basename(file, extname(file)));
    } catch (error) {
      if (!(error instanceof HithertoError) && !(error as NodeJS.ErrnoException).code) throw error;
      this.fail(file, error);
    }
  }

  private fail(path: string, error: unknown): undefined {
    this.failedFiles++;
    this.say(
      `${inline(path)}: ${READ_PROBLEMS[(error as NodeJS.ErrnoException).code ?? ''] ?? inline(messageOf(error))}`,
    );
  }

  private say(line: string): void {
    process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${line}\n`);
  }
}
