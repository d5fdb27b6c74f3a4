import type { Command } from 'commander';
import { Client } from '../client/client.ts';
import { type SyncOptions, summaryText, sync } from '../importer/sync/sync.ts';
import { DATE_ORDERS } from '../sources/documents/dates.ts';
import { sayWhatIsUnread } from './import-command.ts';
import { addClientSettings, setting } from './settings.ts';

export function addSyncCommand(program: Command): void {
  addClientSettings(program.command('sync'))
    .summary("Bring the memory up to a clone's state")
    .description(
      "Read a git clone's rule files, decision records, commit messages and changelogs, settle its branches, and " +
        'check the facts that name its code. It reads only what is new, and is safe to repeat and to interrupt.',
    )
    .argument('[path]', 'a folder of the clone', '.')
    .addOption(setting('--project <name>', "the facts' project (default: the repository)"))
    .addOption(
      setting('--default-branch <name>', "the branch that work is merged into (default: the remote's, or main)"),
    )
    .addOption(setting('--date-order <order>', 'how to read dates such as 03/04/2025').choices(DATE_ORDERS))
    .option('--full', 'read the whole history again; nothing is stored twice')
    .option('--json', 'print the summary as JSON')
    .action(async (path: string, options: SyncOptions) => {
      const summary = await sync(path, options);
      console.log(options.json ? JSON.stringify(summary) : summaryText(summary));
      if (!options.json && summary.messages > 0) await sayWhatIsUnread(new Client(options));
      if (summary.failedFiles > 0) process.exitCode = 1;
    });
}
