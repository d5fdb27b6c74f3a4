import type { Command } from 'commander';
import { Client } from '../client/client.ts';
import { type DigestOptions, digestOf } from '../client/digest.ts';
import { serveOperation } from './operation-command.ts';
import { addClientSettings } from './settings.ts';
import { onServer } from './tool-commands.ts';

export function addNotificationCommands(program: Command): void {
  const webhook = program
    .command('webhook')
    .description('Send disputes, automatic wins and stale rules to Slack or a URL');
  for (const act of ['add', 'list', 'test', 'remove'])
    addClientSettings(serveOperation(webhook.command(act), `webhook_${act}`, onServer));

  addClientSettings(program.command('digest'))
    .summary("Print the week's decisions and changes")
    .description('Print what the team decided and changed, as Markdown. Personal and unsure facts are left out.')
    .argument('[period...]', 'such as "last week", 2026-03 or "Q1 2026" (default: the last 7 days)')
    .option('--project <name>', 'this project, and what is team-wide')
    .option('--learned', 'by when the team learned it, and not by when it happened')
    .action(async (words: string[], options: DigestOptions, command: Command) => {
      const period = words.join(' ') || undefined;
      process.stdout.write(await digestOf(new Client(command.opts()), { ...options, period }));
    });
}
