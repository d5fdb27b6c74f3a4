import type { Command } from 'commander';
import { Client } from '../client/client.ts';
import { reprocessedLine } from '../features/jobs/reprocess.ts';
import type { ResultOf } from '../service/registry.ts';
import { serveOperation } from './operation-command.ts';
import { addClientSettings } from './settings.ts';
import { onServer } from './tool-commands.ts';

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
