import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HithertoError, messageOf } from '../../shared/errors.ts';
import { FILE_NAME } from './connection.ts';
import { Database } from './driver.ts';

/** Copies one consistent state of the store in `folder`, which may be in use. The copy appears whole or not at all. */
export function backUp(folder: string, target: string): void {
  const source = join(folder, FILE_NAME);
  if (!existsSync(source)) throw new HithertoError('not_found', `There is no store at ${source}. Check --data.`);
  if (existsSync(target)) throw new HithertoError('conflict', `${target} exists. Remove it, or choose another name.`);
  const partial = `${target}.${randomUUID().slice(0, 8)}.partial`;
  let database: Database | undefined;
  try {
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    const file = openSync(partial, 'wx', 0o600);
    try {
      database = new Database(source, { readonly: true });
      database.prepare('VACUUM INTO ?').run(partial);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(partial, target);
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
    throw new HithertoError(
      'unavailable',
      `No backup was made (${messageOf(error)}). Check the target and its free space.`,
    );
  } finally {
    database?.close();
  }
}
