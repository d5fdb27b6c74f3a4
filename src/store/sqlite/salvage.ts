import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { HithertoError, messageOf } from '../../shared/errors.ts';
import { Connection, FILE_NAME, type Parameters } from './connection.ts';
import { Database } from './driver.ts';
import { ORIGINALS } from './integrity-file.ts';

/** Copies the log alone into a new store, which appears whole or not at all. No page of the old index is read. */
export function copyLog(folder: string, target: string): void {
  const file = join(target, FILE_NAME);
  if (existsSync(file)) throw new HithertoError('conflict', `${file} exists. Choose an empty folder.`);
  let staging: string | undefined;
  try {
    mkdirSync(target, { recursive: true, mode: 0o700 });
    staging = mkdtempSync(join(target, 'partial-'));
    copyTables(join(folder, FILE_NAME), join(staging, FILE_NAME));
    renameSync(join(staging, FILE_NAME), file);
  } catch (error) {
    const remedy = /^SQLITE_(CORRUPT|CONSTRAINT)/.test(String((error as { code?: unknown }).code))
      ? 'The log itself is damaged: restore a backup or an export.'
      : 'Check the target and its free space.';
    throw new HithertoError('unavailable', `Nothing was salvaged (${messageOf(error)}). ${remedy}`, { cause: error });
  } finally {
    if (staging) rmSync(staging, { recursive: true });
  }
}

function copyTables(from: string, to: string): void {
  const [source, copy] = [new Database(from, { readonly: true }), new Connection(to)];
  try {
    source.exec('BEGIN');
    copy.run('BEGIN');
    for (const table of ORIGINALS) {
      const columns = copy.column<string>('SELECT name FROM pragma_table_info(:table)', { table });
      const insert = `INSERT INTO ${table} (${columns.join()}) VALUES (:${columns.join(',:')})`;
      for (const row of source.prepare(`SELECT ${columns.join()} FROM ${table} NOT INDEXED`).iterate()) {
        copy.run(insert, row as Parameters);
      }
    }
    copy.run('COMMIT');
    // Closing would do this too, but would keep quiet if it failed.
    copy.all('PRAGMA wal_checkpoint(TRUNCATE)');
  } finally {
    source.close();
    copy.close();
  }
}
