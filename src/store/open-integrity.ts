import { HithertoError } from '../shared/errors.ts';
import type { Integrity } from './integrity.ts';
import { addressOf } from './neo4j/address.ts';
import { dataFolder, migrationsOf, type StoreOptions, storeName } from './open.ts';

/** Unlike `openStore`, it neither makes a store nor migrates one. */
export async function openIntegrity(options: StoreOptions): Promise<Integrity> {
  await checkFormat(options);
  if (options.store) return new (await import('./neo4j/integrity.ts')).Neo4jIntegrity(addressOf(options));
  return new (await import('./sqlite/integrity.ts')).SqliteIntegrity(dataFolder(options));
}

/** Makes a store in `target` with the embedded store's log and, until it is rebuilt, no index. */
export async function salvageLog(options: StoreOptions, target: StoreOptions): Promise<void> {
  if (options.store) {
    throw new HithertoError('invalid', "--salvage copies the embedded store. Neo4j's files are for neo4j-admin.");
  }
  await checkFormat(options);
  (await import('./sqlite/salvage.ts')).copyLog(dataFolder(options), dataFolder(target));
}

async function checkFormat(options: StoreOptions): Promise<void> {
  const [{ all, pending }, name] = [await migrationsOf(options), storeName(options)];
  if (pending.length === all.length) {
    throw new HithertoError('not_found', `There is no store at ${name}. Check --data or --store.`);
  }
  if (pending.length > 0) {
    throw new HithertoError('conflict', `The store at ${name} is in an older format. Run hitherto migrate first.`);
  }
}
