import type { Command } from 'commander';
import { Client } from '../client/client.ts';
import { type DigestOptions, digestOf } from '../client/digest.ts';
import { reprocessedLine } from '../features/jobs/reprocess.ts';
import { OPERATIONS, type ResultOf } from '../service/registry.ts';
import { serveOperation, type WithRunner } from './operation-command.ts';
import { addClientSettings } from './settings.ts';

// The commands that only call a server's operations.

export const onServer: WithRunner = (command, work) => work(new Client(command.opts()));

/** A command for each of these operations. It answers to the operation's own spelling too. */
export function addOperationCommands(program: Command, names: Iterable<string>): void {
  for (const name of names) {
    const command = program.command(name.replaceAll('_', '-'));
    if (name.includes('_')) command.alias(name);
    addClientSettings(serveOperation(command, name, onServer));
  }
}

/** Makes `hitherto alias add` of the operation `alias_add`, and so on for all whose names start with the parent's. */
export function addSubcommands(parent: Command, withRunner: WithRunner = onServer): Command[] {
  const prefix = `${parent.name()}_`;
  return [...OPERATIONS.keys()]
    .filter((name) => name.startsWith(prefix))
    .map((name) => addClientSettings(serveOperation(parent.command(name.slice(prefix.length)), name, withRunner)));
}

export function addDigestCommand(program: Command): void {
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

export function addJobCommands(program: Command): void {
  const jobs = program.command('jobs').description("Show or retry the models' background work");
  addClientSettings(serveOperation(jobs.command('status', { isDefault: true }), 'jobs', onServer));
  addClientSettings(serveOperation(jobs.command('retry'), 'jobs_retry', onServer));

  addClientSettings(program.command('reprocess'))
    .summary('Extract from stored messages again')
    .description('Run extraction over stored messages again, and compare stored facts under the aliases. It only adds.')
    .option('--session-id <id>', 'only this session')
    .action(reprocess);
}

async function reprocess(options: { sessionId?: string; url?: string; token?: string }): Promise<void> {
  const client = new Client(options);
  client.paced = true;
  const total = { messages: 0, facts: 0, links: 0, jobs: 0 };
  let cursor: string | undefined;
  do {
    const page: ResultOf<'reprocess'> = await client.json('reprocess', { sessionId: options.sessionId, cursor });
    for (const name of Object.keys(total) as (keyof typeof total)[]) total[name] += page[name];
    cursor = page.cursor;
  } while (cursor);
  console.log(reprocessedLine(total));
}
