import { type Command, Option } from 'commander';
import { importAll } from '../importer/files.ts';
import { type ImportOptions, startRun } from '../importer/run.ts';
import { DATE_ORDERS } from '../sources/documents/dates.ts';
import { DOCUMENT_KINDS } from '../sources/documents/document.ts';
import { addClientSettings, setting } from './settings.ts';

export function addImportCommand(program: Command): void {
  addClientSettings(program.command('import'))
    .summary('Import sessions and documents, or restore an export')
    .description(
      'Import sessions, decision records, rule files, other Markdown or text and MCP memory files into a running ' +
        'server, or restore an export. Formats are detected, and importing twice adds nothing.',
    )
    .argument('<paths...>', 'files, or folders to search, such as . or ~/.claude/projects; - is stdin')
    .addOption(setting('--project <name>', "the facts' project (default: each file's or session's repository)"))
    .addOption(setting('--author <name>', 'who had the sessions or wrote the files, where they do not say'))
    .option('--git-history', 'replay the commits of rule files, so that each rule has its own dates')
    .addOption(setting('--date-order <order>', 'how to read dates such as 03/04/2025').choices(DATE_ORDERS))
    .addOption(setting('--timezone <zone>', "the IANA zone of session times that name none (default: this machine's)"))
    .addOption(new Option('--as <kind>', 'read the named documents as this kind').choices(DOCUMENT_KINDS))
    .option('--dry-run', 'read the files and say what they hold, without calling the server')
    .option('--json', 'print the summary as JSON')
    .action(async (paths: string[], options: ImportOptions) => {
      const run = startRun(options);
      try {
        await importAll(paths, run);
      } finally {
        console.log(options.json ? JSON.stringify(run.report.summary()) : run.report.summaryText());
      }
      if (run.report.totals.failedFiles > 0) process.exitCode = 1;
    });
}
