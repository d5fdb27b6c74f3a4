import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Migration, readMigrations } from './migrations.ts';
import { addressOf, type Neo4jOptions } from './neo4j/address.ts';
import type { Store } from './store.ts';

export interface StoreOptions extends Neo4jOptions {
  /** The embedded store's folder; by default `~/.hitherto`. */
  readonly data?: string;
}

export function dataFolder({ data }: StoreOptions): string {
  return resolve(data || join(homedir(), '.hitherto'));
}

/** Where the memory is kept, fit to print: never with a password. */
export function storeName(options: StoreOptions): string {
  return options.store ? addressOf(options).name : dataFolder(options);
}

// Each back end is loaded when it is asked for, so that neither pays for the other's driver.

/** Applies any migrations that the store lacks. */
export async function openStore(options: StoreOptions): Promise<Store> {
  if (options.store) return (await import('./neo4j/neo4j-store.ts')).Neo4jStore.open(addressOf(options));
  return new (await import('./sqlite/sqlite-store.ts')).SqliteStore(dataFolder(options));
}

/** Every migration for this kind of store, and those that it lacks. Changes nothing. */
export async function migrationsOf(options: StoreOptions): Promise<{ all: Migration[]; pending: Migration[] }> {
  if (options.store) {
    const { Neo4jStore } = await import('./neo4j/neo4j-store.ts');
    return { all: readMigrations('neo4j'), pending: await Neo4jStore.pendingMigrations(addressOf(options)) };
  }
  const { pendingIn } = await import('./sqlite/connection.ts');
  return { all: readMigrations('sqlite'), pending: pendingIn(dataFolder(options)) };
}
