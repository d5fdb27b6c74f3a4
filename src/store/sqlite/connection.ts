import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HithertoError, messageOf } from '../../shared/errors.ts';
import { type Migration, pendingMigrations, readMigrations } from '../migrations.ts';
import { Database, type Statement } from './driver.ts';

/** "HITH": tells our file from another program's. */
const APPLICATION_ID = 0x48495448;
const BUSY_TIMEOUT_MS = 5000;

export const FILE_NAME = 'hitherto.db';

export type Parameters = Record<string, string | number | null | undefined>;

/** One open, migrated database, with its statements prepared once. */
export class Connection {
  readonly path: string;
  private readonly database: Database;
  private readonly statements = new Map<string, Statement>();

  constructor(path: string) {
    this.path = path;
    try {
      this.database = open(path);
    } catch (error) {
      throw explained(error, path);
    }
  }

  get inTransaction(): boolean {
    return this.database.inTransaction;
  }

  all<Row>(sql: string, parameters: Parameters = {}): Row[] {
    return this.prepare(sql).all(parameters) as Row[];
  }

  /** The first column of every row. */
  column<Value>(sql: string, parameters: Parameters = {}): Value[] {
    return this.prepare(sql).pluck().all(parameters) as Value[];
  }

  /** Returns the last inserted row's id. */
  run(sql: string, parameters: Parameters = {}): number {
    return Number(this.prepare(sql).run(parameters).lastInsertRowid);
  }

  /** For a pragma that takes effect when it is compiled, and so must not be kept prepared. */
  exec(sql: string): void {
    this.database.exec(sql);
  }

  close(): void {
    this.database.close();
  }

  private prepare(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}

function open(path: string): Database {
  const migrations = readMigrations('sqlite');
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Closing a writable handle would fold the log into a file that we may be about to refuse.
  if (existsSync(`${path}-wal`) && existsSync(path)) probe(path, migrations);
  const database = new Database(path, { timeout: BUSY_TIMEOUT_MS });
  try {
    const behind = stillToApply(database, migrations).length > 0;
    database.pragma('journal_mode = WAL');
    // Not kept in the file: a reopened WAL database would otherwise acknowledge before it syncs.
    database.pragma('synchronous = FULL');
    if (behind) database.transaction(() => migrate(database, migrations)).immediate();
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** The migrations that the store in a folder lacks. It is neither made nor changed. */
export function pendingIn(folder: string): Migration[] {
  const [path, migrations] = [join(folder, FILE_NAME), readMigrations('sqlite')];
  try {
    return existsSync(path) ? probe(path, migrations) : migrations;
  } catch (error) {
    throw explained(error, path);
  }
}

function probe(path: string, migrations: readonly Migration[]): Migration[] {
  const database = new Database(path, { readonly: true, timeout: BUSY_TIMEOUT_MS });
  try {
    return stillToApply(database, migrations);
  } finally {
    database.close();
  }
}

function stillToApply(database: Database, migrations: readonly Migration[]): Migration[] {
  const { version, owner, tables } = database
    .prepare(
      `SELECT user_version AS version, application_id AS owner, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_user_version, pragma_application_id`,
    )
    .get() as { version: number; owner: number; tables: number };
  if (tables > 0 && owner !== APPLICATION_ID) {
    throw new HithertoError(
      'conflict',
      `${database.name} is another program's database. Choose another --data folder.`,
    );
  }
  return pendingMigrations(migrations, version, database.name);
}

/** Runs under the write lock and looks again, since another process may have been first. */
function migrate(database: Database, migrations: readonly Migration[]): void {
  for (const { version, script } of stillToApply(database, migrations)) {
    database.exec(script);
    database.pragma(`user_version = ${version}`);
  }
  database.pragma(`application_id = ${APPLICATION_ID}`);
}

const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [/^SQLITE_BUSY/, 'Another process is holding it. Nothing was stored; try again.'],
  [/^(SQLITE_FULL|ENOSPC)/, 'Nothing was stored. Free some disk space and try again.'],
  // SQLite calls only ENOSPC "full", and not even that when it is the shared-memory file that cannot grow.
  [
    /^(SQLITE_IOERR_(WRITE|SHMSIZE|FSYNC|TRUNCATE)|EDQUOT|EFBIG)/,
    'Check the disk space, any quota, and the disk itself.',
  ],
  [/^SQLITE_CORRUPT/, 'It is damaged. Restore it from a backup, unless `hitherto check` finds another way.'],
  [/^SQLITE_NOTADB/, 'Restore it from a backup, or choose another --data folder.'],
  [/^(SQLITE_(CANTOPEN|READONLY|IOERR)|EACCES|EPERM|EROFS|EEXIST|ENOTDIR)/, 'Check that --data is a writable folder.'],
];

/** Turns the failures that an operator can fix into a sentence, and leaves the rest as they are. */
export function explained(error: unknown, path: string): unknown {
  const code = String((error as { code?: unknown } | undefined)?.code);
  const remedy = REMEDIES.find(([pattern]) => pattern.test(code))?.[1];
  if (!remedy) return error;
  const cause = messageOf(error).split('\n')[0];
  return new HithertoError('unavailable', `Cannot use the store at ${path} (${cause}). ${remedy}`, { cause: error });
}
