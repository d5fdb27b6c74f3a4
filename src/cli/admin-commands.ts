import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { callerFor, LOCAL_USER } from '../core/call/caller.ts';
import { Service } from '../service/service.ts';
import { HithertoError } from '../shared/errors.ts';
import { dataFolder, openStore, type StoreOptions } from '../store/open.ts';
import { addSubcommands, onServer } from './client-commands.ts';
import type { WithRunner } from './operation-command.ts';
import { addStoreSettings } from './settings.ts';

const GROUPS = { token: 'Create, list and revoke tokens', dataset: 'Create, list and delete datasets' };

export function addAdminCommands(program: Command): void {
  for (const [group, summary] of Object.entries(GROUPS)) {
    const parent = program
      .command(group)
      .summary(summary)
      .description(`${summary}, in the store itself. With --url and no --data or --store, through that server.`);
    for (const command of addSubcommands(parent, onStoreOrServer)) addStoreSettings(command);
  }

  addStoreSettings(program.command('backup'))
    .summary('Copy the embedded store')
    .description('Copy the embedded store, safely even while it is in use. Serve the copy with --data to restore it.')
    .argument('<target>', 'a folder, or a file name ending in .db or .sqlite')
    .action(backup);
}

/** A flag counts for more than a variable, and the store for more than a URL. */
const onStoreOrServer: WithRunner = async (command, work) => {
  const weight = (option: string): number => ['env', 'cli'].indexOf(command.getOptionValueSource(option) ?? '');
  if (weight('url') > Math.max(weight('data'), weight('store'))) return onServer(command, work);
  const service = new Service(await openStore(command.opts()));
  const caller = callerFor(LOCAL_USER);
  try {
    await work({
      json: async <Result>(name: string, input: object) => (await service.run(name, input, caller)).data as Result,
      text: async (name, input) => (await service.run(name, input, caller)).text(),
    });
  } finally {
    await service.store.close();
  }
};

async function backup(target: string, options: StoreOptions): Promise<void> {
  if (options.store) {
    throw new HithertoError(
      'invalid',
      'backup copies the embedded store. For Neo4j, use hitherto export or neo4j-admin.',
    );
  }
  const [{ backUp }, { FILE_NAME }] = await Promise.all([
    import('../store/sqlite/backup.ts'),
    import('../store/sqlite/connection.ts'),
  ]);
  const isFile = existsSync(target) ? !statSync(target).isDirectory() : /\.(db|sqlite3?)$/i.test(target);
  const file = resolve(isFile ? target : join(target, FILE_NAME));
  backUp(dataFolder(options), file);
  console.log(`Copied to ${file}.`);
}
