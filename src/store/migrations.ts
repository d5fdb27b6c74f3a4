import { readdirSync, readFileSync } from 'node:fs';
import { HithertoError } from '../shared/errors.ts';

export interface Migration {
  readonly version: number;
  readonly name: string;
  readonly script: string;
}

/** The numbered files in `migrations/<backEnd>`, in order. */
export function readMigrations(backEnd: string): Migration[] {
  const folder = new URL(`../../migrations/${backEnd}/`, import.meta.url);
  return readdirSync(folder)
    .filter((name) => /^\d+-/.test(name))
    .map((name) => ({ version: Number.parseInt(name, 10), name, script: readFileSync(new URL(name, folder), 'utf8') }))
    .sort((a, b) => a.version - b.version);
}

export function pendingMigrations(migrations: readonly Migration[], stored: number, store: string): Migration[] {
  const known = migrations.at(-1)?.version ?? 0;
  if (stored > known) {
    throw new HithertoError(
      'conflict',
      `${store} was written by a newer Hitherto (format ${stored}; this one reads up to ${known}). ` +
        'It was left untouched. Upgrade Hitherto to open it.',
    );
  }
  return migrations.filter(({ version }) => version > stored);
}
