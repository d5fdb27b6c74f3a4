import type { Command } from 'commander';
import { migrationsOf, openStore, type StoreOptions, storeName } from '../store/open.ts';
import { addStoreSettings } from './settings.ts';

interface MigrateOptions extends StoreOptions {
  readonly dryRun?: boolean;
}

export function addMigrateCommand(program: Command): void {
  const command = program
    .command('migrate')
    .summary("Show and apply the store's migrations")
    .description("Show the store's migrations and apply those that it lacks. serve applies them too, when it starts.");
  addStoreSettings(command).option('--dry-run', 'show them, and change nothing').action(migrate);
}

async function migrate(options: MigrateOptions): Promise<void> {
  const { all, pending } = await migrationsOf(options);
  if (pending.length > 0 && !options.dryRun) await (await openStore(options)).close();
  const lacked = new Set(pending.map(({ version }) => version));
  const change = options.dryRun ? 'pending' : 'applied now';
  console.log(`Store: ${storeName(options)}`);
  for (const { version, name } of all) console.log(`  ${name}: ${lacked.has(version) ? change : 'already applied'}`);
}
