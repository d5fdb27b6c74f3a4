import type Sqlite from 'better-sqlite3';
import { builtin } from '../../shared/builtins.ts';
import { HithertoError, messageOf } from '../../shared/errors.ts';

// Version 13 of the driver carries its binaries, so it needs no compiler and no install script. It needs Node-API 10
// (Node 22.14), and crashes an older Node, which gets version 12.

export type Database = Sqlite.Database;
export type Statement = Sqlite.Statement;

const PACKAGES = Number(process.versions.napi) >= 10 ? ['better-sqlite3-13', 'better-sqlite3'] : ['better-sqlite3'];

function load(): typeof Sqlite {
  const causes: unknown[] = [];
  for (const name of PACKAGES) {
    try {
      const driver: typeof Sqlite = builtin(name);
      // The binary is loaded with the first database.
      new driver(':memory:').close();
      return driver;
    } catch (error) {
      causes.push(error);
    }
  }
  const fix =
    PACKAGES.length > 1
      ? 'Install Hitherto again with this Node, and without --omit=optional.'
      : 'Install Hitherto again with Node 22.14 or later. With this Node, the install has to run the script of ' +
        'better-sqlite3, which downloads a binary or else needs a C++ compiler.';
  const cause = messageOf(causes[0]).split('\n')[0];
  throw new HithertoError(
    'unavailable',
    `The SQLite driver does not load on Node ${process.versions.node} (${cause}). ${fix}`,
    {
      cause: causes[0],
    },
  );
}

export const Database: typeof Sqlite = load();
