import { type Command, Option } from 'commander';
import type { Client } from '../client/client.ts';
import { importAll } from '../importer/files.ts';
import { type ImportOptions, startRun } from '../importer/run.ts';
import type { ResultOf } from '../service/registry.ts';
import { HithertoError } from '../shared/errors.ts';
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
    .argument(
      '<paths...>',
      'files, or folders to search, such as . or ~/.claude/projects; github:OWNER/NAME; - is stdin',
    )
    .addOption(setting('--project <name>', "the facts' project (default: each file's or session's repository)"))
    .addOption(setting('--author <name>', 'who had the sessions or wrote the files, where they do not say'))
    .option('--git-history', 'replay the commits of rule files, so that each rule has its own dates')
    .option('--no-checkpoints', "leave out the sessions on a repository's entire/checkpoints/v1 branch")
    .addOption(setting('--date-order <order>', 'how to read dates such as 03/04/2025').choices(DATE_ORDERS))
    .addOption(setting('--timezone <zone>', "the IANA zone of session times that name none (default: this machine's)"))
    .addOption(new Option('--as <kind>', 'read the named documents as this kind').choices(DOCUMENT_KINDS))
    .option('--channel <names...>', "a Slack export's private channels or direct messages to import too")
    .option('--site <url>', 'the address of Jira or of a Linear workspace, for links back to tickets')
    .option('--dry-run', 'read the files and say what they hold, without calling the server')
    .option('--json', 'print the summary as JSON')
    .action(async (paths: string[], options: ImportOptions) => {
      const run = startRun(options);
      try {
        await importAll(paths, run);
      } finally {
        console.log(options.json ? JSON.stringify(run.report.summary()) : run.report.summaryText());
      }
      if (!options.json && run.client && run.report.totals.files > 0) await sayWhatIsUnread(run.client);
      if (run.report.totals.failedFiles > 0) process.exitCode = 1;
    });
}

/** Stored sessions give few facts until a reader has been through them, so the report ends with that step. */
export async function sayWhatIsUnread(client: Client): Promise<void> {
  // A server of an earlier release has no reading tasks.
  const status = await client.json<ResultOf<'reading_status'>>('reading_status', {}).catch((error: unknown) => {
    if (error instanceof HithertoError && error.code === 'not_found') return undefined;
    throw error;
  });
  if (status && status.sessions > 0) console.log((await client.text('reading_status', {})).trimEnd());
}
