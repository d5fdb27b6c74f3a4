import type { Corpus } from '../queries.ts';
import type { Claim, EntryRef, IndexedEdge, IndexedRow, StoredFact, StoredMessage, VersionRef } from '../records.ts';
import type { Batch, Filed } from '../store.ts';
import type { Parameters } from './connection.ts';
import { BlockBounds } from './search-blocks.ts';
import { claimTag, type Session, subjectTag } from './sql.ts';

export const FILED_BY_TOPIC = ['facts', 'verdicts', 'rulings', 'claims', 'resolved_rows', 'contradicts'];
const ONE_VERSION = 'dataset = :dataset AND key = :key AND known_from = :knownFrom';

export function commit(session: Session, batch: Batch): void {
  const { db, dataset } = session;
  for (const { from, into } of batch.merges) {
    for (const table of FILED_BY_TOPIC) {
      db.run(`UPDATE ${table} SET topic = :into WHERE dataset = :dataset AND topic = :from`, { dataset, from, into });
    }
  }
  for (const { key, name } of batch.entities) insert(session, 'entities', { key, name }, 'OR IGNORE');
  const bounds = new BlockBounds();
  const messages = batch.messages.map((message) => addMessage(session, message, bounds));
  for (const fact of batch.facts) addFact(session, fact);
  for (const { topic, record } of batch.findings) insert(session, 'verdicts', { topic, body: JSON.stringify(record) });
  for (const { topic, record } of batch.rulings) {
    insert(session, 'rulings', { id: record.id, topic, body: JSON.stringify(record) });
  }
  removeEntries(session, batch.removals);
  for (const { ledger, entry } of batch.ledgerWrites ?? []) {
    insert(session, 'ledgers', { ledger, key: entry.key, at: entry.at, body: JSON.stringify(entry) }, 'OR REPLACE');
  }
  const claims = putClaims(session, batch.claims);

  for (const version of batch.rows.drop) dropRow(session, version);
  for (const version of batch.rows.retime) retime(session, 'resolved_rows', version);
  for (const row of batch.rows.add) {
    addRow(session, row);
    for (const key of row.claims) {
      const seq = claims.get(key) ?? claimSeq(session, key);
      if (seq !== undefined) bounds.addRow(seq, row);
    }
  }
  for (const { key, knownFrom } of batch.edges.drop) {
    db.run(`DELETE FROM contradicts WHERE ${ONE_VERSION}`, { dataset, key, knownFrom });
  }
  for (const version of batch.edges.retime) retime(session, 'contradicts', version);
  for (const edge of batch.edges.add) addEdge(session, edge);

  bounds.save(session);
  indexText(session, 'messages', messages[0]);
  indexText(session, 'claims', [...claims.values()][0]);
  db.run(
    'UPDATE datasets SET clock = :clock, claims = claims + :claims, messages = messages + :messages WHERE id = :dataset',
    { dataset, clock: batch.clock, claims: claims.size, messages: messages.length },
  );
}

export function removeEntries({ db, dataset }: Session, entries: readonly EntryRef[] = []): void {
  for (const { ledger, key } of entries) {
    db.run('DELETE FROM ledgers WHERE dataset = :dataset AND ledger = :ledger AND key = :key', {
      dataset,
      ledger,
      key,
    });
  }
}

const inserts = new Map<string, string>();

/** A table is always given the same columns, so its statement is put together once. */
function insert({ db, dataset }: Session, table: string, values: Parameters, onConflict = ''): number {
  values.dataset = dataset;
  let sql = inserts.get(table);
  if (!sql) {
    const columns = Object.keys(values);
    sql = `INSERT ${onConflict} INTO ${table} (${columns.join()}) VALUES (:${columns.join(',:')})`;
    inserts.set(table, sql);
  }
  return db.run(sql, values);
}

/** In one statement, because the search index writes a new segment between any two. */
function indexText({ db }: Session, corpus: Corpus, first: number | undefined): void {
  if (first === undefined) return;
  db.run(`INSERT INTO ${corpus}_text (rowid, tokens) SELECT seq, tokens FROM ${corpus} WHERE seq >= :first`, { first });
}

function addMessage(session: Session, { terms, ...message }: StoredMessage, bounds: BlockBounds): number {
  const { key, sessionId, place, role, scope, at } = message;
  const body = JSON.stringify(message);
  const columns = { key, session_id: sessionId, place, role, scope, at, terms: terms.join(' '), body };
  const seq = insert(session, 'messages', columns);
  bounds.addMessage(seq, message);
  for (const { from, to } of message.periods) {
    insert(session, 'message_periods', { message: seq, period_from: from, period_to: to }, 'OR IGNORE');
  }
  for (const entity of message.files ?? []) {
    insert(session, 'entities', { key: entity, name: entity }, 'OR IGNORE');
    insert(session, 'touches', { message: seq, entity, at }, 'OR IGNORE');
  }
  return seq;
}

function addFact(session: Session, { topic, record }: Filed<StoredFact>): void {
  const { id, scope, kind, sessionId, source, restates } = record;
  const body = JSON.stringify(record);
  const fact = insert(session, 'facts', { id, topic, scope, kind, session_id: sessionId, source, restates, body });
  for (const entity of record.mentions) insert(session, 'mentions', { entity, fact });
}

function claimSeq({ db, dataset }: Session, key: string): number | undefined {
  return db.column<number>('SELECT seq FROM claims WHERE dataset = :dataset AND key = :key', { dataset, key })[0];
}

/** The arrival numbers of those that are new, by key. */
function putClaims(session: Session, claims: readonly Claim[]): Map<string, number> {
  const added = new Map<string, number>();
  for (const claim of claims) {
    const { key, topic, scope, fact, question, answer } = claim;
    const [exclusive, terms, seq] = [Number(claim.exclusive), claim.terms.join(' '), claimSeq(session, key)];
    if (seq === undefined) {
      added.set(key, insert(session, 'claims', { key, topic, scope, fact, question, answer, exclusive, terms }));
    } else {
      const sql = 'UPDATE claims SET fact = :fact, exclusive = :exclusive, terms = :terms WHERE seq = :seq';
      session.db.run(sql, { fact, exclusive, terms, seq });
    }
  }
  return added;
}

function tagsOf({ claims, subjects }: Pick<IndexedRow, 'claims' | 'subjects'>): string[] {
  return [...claims.map(claimTag), ...subjects.map(subjectTag)];
}

function addRow(session: Session, { topic, knownTo, ...row }: IndexedRow): void {
  const { key, scope, news, digest } = row;
  const seq = insert(session, 'resolved_rows', {
    key,
    fact: row.id,
    topic,
    scope,
    valid_from: row.from,
    valid_to: row.to,
    known_from: row.knownFrom,
    known_to: knownTo,
    overridden: Number(row.overridden.length > 0),
    news,
    digest,
    body: JSON.stringify(row),
  });
  for (const tag of tagsOf(row)) insert(session, 'row_tags', { tag, valid_from: row.from, key, row: seq });
}

export function dropRow({ db, dataset }: Session, { key, knownFrom }: Pick<VersionRef, 'key' | 'knownFrom'>): void {
  const sql = `DELETE FROM resolved_rows WHERE ${ONE_VERSION} RETURNING seq, body`;
  for (const { seq, body } of db.all<{ seq: number; body: string }>(sql, { dataset, key, knownFrom })) {
    const row: IndexedRow = JSON.parse(body);
    for (const tag of tagsOf(row)) {
      db.run(
        'DELETE FROM row_tags WHERE dataset = :dataset AND tag = :tag AND valid_from = :from AND key = :key AND row = :seq',
        { dataset, tag, from: row.from, key, seq },
      );
    }
  }
}

function retime({ db, dataset }: Session, table: string, { key, knownFrom, knownTo }: VersionRef): void {
  db.run(`UPDATE ${table} SET known_to = :knownTo WHERE ${ONE_VERSION}`, { dataset, key, knownFrom, knownTo });
}

function addEdge(session: Session, { topic, knownTo, firstText, secondText, reason, ...edge }: IndexedEdge): void {
  const { key, id, scope, first, second, confidence, detector, digest } = edge;
  insert(session, 'contradicts', {
    key,
    id,
    topic,
    scope,
    first,
    second,
    first_text: firstText,
    second_text: secondText,
    reason,
    confidence,
    detector,
    learned_at: edge.learnedAt,
    open_until: edge.openUntil,
    closed_as: edge.closedAs,
    known_from: edge.knownFrom,
    known_to: knownTo,
    digest,
    body: JSON.stringify(edge),
  });
}
