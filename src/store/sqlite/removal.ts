import type { Purge } from '../store.ts';
import { dropRow, FILED_BY_TOPIC, removeEntries } from './commit.ts';
import type { Connection } from './connection.ts';
import { inList, type Session } from './sql.ts';

const IN_TOPICS = `dataset = :dataset AND topic ${inList('topics')}`;
const NOTE_SCRUB = 'INSERT INTO pending_scrubs DEFAULT VALUES';

export function purge(session: Session, { entries, ...what }: Purge): void {
  const { db, dataset } = session;
  removeEntries(session, entries);
  const lists = Object.fromEntries(Object.entries(what).map(([name, keys]) => [name, JSON.stringify(keys)]));
  const parameters = { dataset, ...lists };
  const rows = `SELECT key, known_from AS knownFrom FROM resolved_rows WHERE ${IN_TOPICS}`;
  for (const version of db.all<{ key: string; knownFrom: number }>(rows, parameters)) dropRow(session, version);
  for (const sql of [
    `UPDATE datasets SET claims = claims - (SELECT count(*) FROM claims WHERE ${IN_TOPICS}),
       messages = messages - (SELECT count(*) FROM messages WHERE dataset = :dataset AND key ${inList('messages')})
     WHERE id = :dataset`,
    `DELETE FROM mentions WHERE dataset = :dataset AND (entity, fact) IN
       (SELECT j.value, seq FROM facts, json_each(body, '$.mentions') j WHERE ${IN_TOPICS})`,
    ...FILED_BY_TOPIC.map((table) => `DELETE FROM ${table} WHERE ${IN_TOPICS}`),
    `DELETE FROM messages WHERE dataset = :dataset AND key ${inList('messages')}`,
    `DELETE FROM entities WHERE dataset = :dataset AND key ${inList('entities')}`,
    NOTE_SCRUB,
  ]) {
    db.run(sql, parameters);
  }
}

export function dropDataset({ db, dataset }: Session): void {
  for (const table of [...FILED_BY_TOPIC, 'messages', 'entities', 'mentions', 'row_tags', 'search_blocks', 'ledgers']) {
    db.run(`DELETE FROM ${table} WHERE dataset = :dataset`, { dataset });
  }
  db.run('DELETE FROM datasets WHERE id = :dataset', { dataset });
  db.run(NOTE_SCRUB);
}

/**
 * Deleted text lingers in the search indexes' old segments, in free pages and in the write-ahead log. Rewriting all
 * three costs a pass over the file, but only on erasure, where `secure_delete` would tax every write.
 */
export function scrub(db: Connection): boolean {
  const [latest] = db.column<number | null>('SELECT max(id) FROM pending_scrubs');
  if (!latest) return true;
  for (const index of ['messages_text', 'claims_text']) db.run(`INSERT INTO ${index} (${index}) VALUES ('optimize')`);
  // It works on a temporary copy of the whole database, which must not be in memory as other temporary data is.
  db.exec('PRAGMA temp_store = FILE');
  try {
    db.run('VACUUM');
  } finally {
    db.exec('PRAGMA temp_store = MEMORY');
  }
  const [busy] = db.column<number>('PRAGMA wal_checkpoint(TRUNCATE)');
  if (!busy) db.run('DELETE FROM pending_scrubs WHERE id <= :latest', { latest });
  return !busy;
}
