import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../shared/errors.ts';
import { type Migration, readMigrations } from './migrations.ts';
import { addressOf, type Neo4jOptions } from './neo4j/address.ts';
import type { Store } from './store.ts';

const RETRY_MS = 500;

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

/** As `openStore`, but it gives a Neo4j that is still starting this long to answer. `onWait` is told once that it waits. */
export async function openStoreWhenReady(
  options: StoreOptions,
  patienceMs: number,
  onWait: (problem: string) => void,
): Promise<Store> {
  if (!options.store) return openStore(options);
  const { mayBeStarting } = await import('./neo4j/failures.ts');
  const deadline = performance.now() + patienceMs;
  for (let attempt = 0; ; attempt++) {
    try {
      return await openStore(options);
    } catch (error) {
      if (!mayBeStarting(error) || performance.now() >= deadline) throw error;
      if (attempt === 0) onWait(messageOf(error));
      await sleep(RETRY_MS);
    }
  }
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
