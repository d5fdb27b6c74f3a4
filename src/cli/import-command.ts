import { createReadStream } from 'node:fs';
import { basename, extname } from 'node:path';
import type { Command } from 'commander';
import { HithertoError, messageOf } from '../errors.ts';
import { count, inline } from '../memory/text/lines.ts';
import { readClaudeCode } from '../sources/claude-code.ts';
import { transcriptsAt } from '../sources/files.ts';
import type { SourceItem } from '../sources/source.ts';
import { Client } from './client.ts';
import { setting, urlSetting } from './settings.ts';
import { Uploader, type UploadOptions } from './uploader.ts';

interface ImportOptions extends UploadOptions {
  readonly url: string;
  readonly json?: boolean;
}

export function addImportCommand(program: Command): void {
  program
    .command('import')
    .summary('Import Claude Code transcripts')
    .description('Import Claude Code transcripts into a running server. Importing twice adds nothing.')
    .argument('<paths...>', 'files, or folders to search for .jsonl files, such as ~/.claude/projects; - is stdin')
    .addOption(setting('--project <name>', 'the project that the facts belong to (default: the whole dataset)'))
    .addOption(setting('--author <name>', 'who had these sessions (default: the caller)'))
    .addOption(urlSetting())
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
  private readonly totals = { files: 0, messages: 0, alreadyStored: 0, damagedLines: 0 };
  private readonly facts = new Set<string>();
  private readonly contradictions = new Set<string>();

  constructor(options: ImportOptions) {
    this.options = options;
    this.client = new Client(options.url);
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
    const { files, messages, alreadyStored, damagedLines } = this.totals;
    const [facts, contradictions, failedFiles] = [this.facts.size, this.contradictions.size, this.failedFiles];
    const parts = [
      `Imported ${count(files, 'file')}: ${count(messages, 'new message')}, ${count(facts, 'fact')}, ${count(contradictions, 'contradiction')}.`,
      alreadyStored > 0 && `Already stored: ${count(alreadyStored, 'message')}.`,
      damagedLines > 0 && `Skipped: ${count(damagedLines, 'damaged line')}.`,
      failedFiles > 0 && `Not read: ${count(failedFiles, 'file')}.`,
    ];
    const summary = { ...this.totals, facts, contradictions, failedFiles };
    console.log(this.options.json ? JSON.stringify(summary) : parts.filter(Boolean).join(' '));
  }

  private async importFile(file: string, position: string): Promise<void> {
    const { totals } = this;
    const [before, failedBefore] = [totals.messages, this.failedFiles];
    const progress = (): string => `${position} ${inline(file)}: ${count(totals.messages - before, 'new message')}`;
    const damaged = (line: number, problem: string): void => {
      totals.damagedLines++;
      this.say(`${inline(file)}: line ${line} was skipped: ${inline(problem)}`);
    };
    const uploader = new Uploader(this.client, this.options, {
      refused: damaged,
      sent: (sent, { messages, facts, contradictions }) => {
        totals.messages += messages;
        totals.alreadyStored += sent - messages;
        for (const { id } of facts) this.facts.add(id);
        for (const { id } of contradictions) this.contradictions.add(id);
        if (process.stderr.isTTY) process.stderr.write(`\r${progress().slice(-process.stderr.columns + 1)}`);
      },
    });
    for await (const item of this.read(file)) {
      if (item.type === 'damaged') damaged(item.line, item.problem);
      else await uploader.add(item.line, item.message);
    }
    await uploader.flush();
    if (this.failedFiles > failedBefore) return;
    totals.files++;
    this.say(progress());
  }

  /** A file that cannot be read is named, and the others go on. A server that fails stops the import. */
  private async *read(file: string): AsyncGenerator<SourceItem> {
    try {
      yield* readClaudeCode(file === '-' ? process.stdin : createReadStream(file), basename(file, extname(file)));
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
