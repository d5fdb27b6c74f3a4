import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { SqliteStore } from './sqlite/sqlite-store.ts';
import type { Store } from './store.ts';

export interface StoreOptions {
  /** The embedded store's folder; by default `~/.hitherto`. */
  readonly data?: string;
}

export function dataFolder({ data }: StoreOptions): string {
  return resolve(data || join(homedir(), '.hitherto'));
}

export async function openStore(options: StoreOptions): Promise<Store> {
  return new SqliteStore(dataFolder(options));
}
