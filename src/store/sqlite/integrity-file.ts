import { messageOf } from '../../shared/errors.ts';
import type { Flaw } from '../integrity.ts';
import { Connection } from './connection.ts';

const CORPORA = ['messages', 'claims'];
/** The tables that nothing else could make again. */
export const ORIGINALS = ['datasets', 'ledgers', 'messages', 'facts', 'verdicts', 'rulings'];
const ABOUT_SEARCH = /fts5|vtable constructor/i;
const ABOUT_AN_INDEX = /missing from index|wrong # of entries in index/;

/** Makes running servers drop the posting lists that they keep. */
export const FORGET_POSTINGS = 'INSERT INTO search_changes (claim) VALUES (NULL)';

interface SchemaObject {
  readonly name: string;
  readonly sql: string;
}

export function inspectFile(db: Connection): Flaw[] {
  const missing = missingObjects(db).map(({ name }) => name);
  const complaints = complaintsOf(db);
  const ofIndexes = complaints.filter((line) => ABOUT_AN_INDEX.test(line));
  const ofPages = complaints.filter((line) => !ABOUT_AN_INDEX.test(line) && !ABOUT_SEARCH.test(line));
  const flaws = [
    ...flaw('file', 'faults in the database file', ofPages),
    ...flaw('log', 'missing tables of the log', missing.filter(isOriginal)),
    ...flaw(
      'index',
      'missing tables, indexes and triggers',
      missing.filter((name) => !isOriginal(name)),
    ),
    ...flaw('index', 'faults in the indexes of tables', ofIndexes),
  ];
  if (flaws.length > 0) return flaws;
  const unsound = CORPORA.filter((corpus) => complaints.length > 0 || !searchAgrees(db, corpus));
  return [
    ...flaw('log', 'tables with records of a dataset that is not listed', ORIGINALS.slice(1).filter(hasOrphans(db))),
    ...flaw('index', 'search indexes that differ from what is stored', unsound),
  ];
}

export function mendFile(db: Connection): void {
  for (const { sql } of missingObjects(db)) db.run(sql);
  db.run('REINDEX');
  for (const corpus of CORPORA) db.run(`INSERT INTO ${corpus}_text (${corpus}_text) VALUES ('rebuild')`);
  db.run(FORGET_POSTINGS);
}

function flaw(part: Flaw['part'], what: string, examples: readonly string[]): Flaw[] {
  return examples.length > 0 ? [{ part, what, count: examples.length, examples, blocking: true }] : [];
}

function isOriginal(name: string): boolean {
  return ORIGINALS.includes(name);
}

function hasOrphans(db: Connection): (table: string) => boolean {
  return (table) => db.all(`SELECT 1 FROM ${table} WHERE dataset NOT IN (SELECT id FROM datasets) LIMIT 1`).length > 0;
}

/** Against a store that the migrations have just made, in the order in which they made them. */
function missingObjects(db: Connection): SchemaObject[] {
  const model = new Connection(':memory:');
  try {
    const present = new Set(db.column<string>('SELECT name FROM sqlite_schema'));
    const expected = model.all<SchemaObject>(
      `SELECT name, sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT GLOB 'sqlite_*'
         AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow') ORDER BY type != 'table', rowid`,
    );
    return expected.filter(({ name }) => !present.has(name));
  } finally {
    model.close();
  }
}

function complaintsOf(db: Connection): string[] {
  const verify = (argument: string) => (): string[] => db.column(`PRAGMA integrity_check${argument}`);
  const tables = (): string[] =>
    db.column("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0 AND name NOT GLOB '*[^a-z_]*'");
  // A search index that cannot be opened stops the whole check, and would hide a bad page beneath it.
  const lines = unlessMalformed(verify(''), (message) => [
    message,
    ...tables().flatMap((table) => unlessMalformed(verify(`(${table})`), (cause) => [`${table}: ${cause}`])),
  ]);
  return lines.flatMap((text) => text.split('\n')).filter((line) => line !== 'ok' && !line.startsWith('***'));
}

/** Compares every posting. FTS5's own comparison would hold the write lock for as long as it took. */
function searchAgrees(db: Connection, corpus: string): boolean {
  const postings = `SELECT term, doc FROM temp.${corpus}_postings`;
  const tokens = `SELECT lower(t.value), seq FROM ${corpus},
    json_each('[' || replace(json_quote(tokens), ' ', '","') || ']') t WHERE tokens != ''`;
  const agrees = (): boolean => {
    db.run(`CREATE VIRTUAL TABLE temp.${corpus}_postings USING fts5vocab(main, ${corpus}_text, instance)`);
    const sql = `SELECT 1 WHERE (SELECT count(*) FROM (${postings})) = (SELECT count(*) FROM (${tokens}))
      AND NOT EXISTS (${tokens} EXCEPT ${postings})`;
    return db.all(sql).length > 0;
  };
  return unlessMalformed(agrees, () => false);
}

/** Some damage stops SQLite's checks instead of being listed by them. */
function unlessMalformed<T>(check: () => T, otherwise: (message: string) => T): T {
  try {
    return check();
  } catch (error) {
    const code = String((error as { code?: unknown }).code);
    if (code.startsWith('SQLITE_CORRUPT') || ABOUT_SEARCH.test(messageOf(error))) return otherwise(messageOf(error));
    throw error;
  }
}
