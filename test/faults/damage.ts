import { join } from 'node:path';
import { Database } from '../../src/store/sqlite/driver.ts';
import { cypher } from '../support/neo4j.ts';

const OURS = 'dataset = (SELECT id FROM datasets WHERE name = :d)';
const sql = (...statements) => statements.map((statement) => statement.replaceAll('OURS', OURS));
const all = (labels) => `MATCH (n:${labels} {dataset: $d})`;
const related = (types) => `MATCH (:Fact|Row|Message|Verdict|Ruling {dataset: $d})-[r:${types}]->()`;

/** Changes a dataset behind the store's back. */
export async function inflict(options, dataset, { SQLite, Neo4j }) {
  if (options.store) {
    for (const statement of [Neo4j].flat()) await cypher(options, statement, { d: dataset });
    return;
  }
  const database = new Database(join(options.data, 'hitherto.db')).unsafeMode();
  for (const statement of SQLite) database.prepare(statement).run({ d: dataset });
  database.close();
}

export const WHOLE_INDEX = {
  SQLite: sql(...['claims', 'resolved_rows', 'contradicts', 'entities'].map((t) => `DELETE FROM ${t} WHERE OURS`)),
  Neo4j: [`${related('CONTRADICTS')} DELETE r`, `${all('Claim|Row|Entity')} DETACH DELETE n`],
};

/** What is done, what `check` must say of it, and how each store is made to suffer it. */
export const INDEX_DAMAGE = [
  ['the whole index is gone', /facts that search cannot find/, WHOLE_INDEX],
  [
    'a past version of a row is gone, and a contradiction is reworded',
    /periods differ.*contradictions that differ/s,
    {
      SQLite: sql(
        'DELETE FROM resolved_rows WHERE seq = (SELECT min(seq) FROM resolved_rows WHERE OURS AND known_to < 9e15)',
        "UPDATE contradicts SET reason = 'none' WHERE OURS",
      ),
      Neo4j: [
        `${all('Row')} WHERE n.knownTo < 9e15 WITH n LIMIT 1 DETACH DELETE n`,
        `${related('CONTRADICTS')} SET r.reason = 'none'`,
      ],
    },
  ],
  [
    'periods that ended are open again',
    /periods differ|resolved_rows whose columns/,
    {
      SQLite: sql('UPDATE resolved_rows SET valid_to = 9e15 WHERE OURS'),
      Neo4j: `${all('Row')} SET n.validTo = 9000000000000000`,
    },
  ],
  [
    'facts and a ruling are filed apart from their topics',
    /topics that belong with another/,
    {
      SQLite: sql(
        "UPDATE facts SET topic = 'zz' || seq WHERE OURS AND body ->> 'object' IN ('Redis', 'Dragonfly')",
        "UPDATE rulings SET topic = 'aa' WHERE OURS",
      ),
      Neo4j: [
        `${all('Fact')} WHERE n.object IN ['Redis', 'Dragonfly'] SET n.topic = 'zz' + n.seq`,
        `${all('Ruling')} SET n.topic = 'aa'`,
      ],
    },
  ],
  [
    "claims are in the wrong scope, or in another's topic",
    /claims that differ/,
    {
      SQLite: sql(
        "UPDATE claims SET topic = (SELECT topic FROM rulings WHERE OURS) WHERE OURS AND scope = 'project:web'",
        "UPDATE claims SET scope = 'dataset' WHERE OURS",
      ),
      Neo4j: [
        `${all('Claim')} MATCH (r:Ruling {dataset: $d}) WHERE n.scope = 'project:web' SET n.topic = r.topic`,
        `${all('Claim')} SET n.scope = 'dataset'`,
      ],
    },
  ],
  [
    'search terms are wrong',
    /messages whose search terms differ.*claims that differ/s,
    {
      SQLite: sql(
        "UPDATE claims SET terms = 'zebra' WHERE OURS",
        "INSERT INTO messages_text (messages_text, rowid, tokens) SELECT 'delete', seq, tokens FROM messages WHERE OURS",
        "UPDATE messages SET terms = '' WHERE OURS",
      ),
      Neo4j: `${all('Claim|Message')} SET n.tokens = ''`,
    },
  ],
  [
    'links are gone, and the totals are wrong',
    /wrong totals/,
    {
      SQLite: sql(
        ...['mentions', 'touches', 'message_periods', 'row_tags'].map((table) => `DELETE FROM ${table} WHERE OURS`),
        'UPDATE datasets SET claims = 1, messages = 99 WHERE name = :d',
      ),
      Neo4j: [
        `${related('MENTIONS|TOUCHES|SOURCE|STATES|RESTATES|COMPARES|RULES_ON|HELD|OF|ABOUT')} DELETE r`,
        `${all('Message|Row')} REMOVE n.periodsEnd, n.lane, n.isNews, n.isOverridden`,
        `${all('Dataset')} SET n.claims = 1, n.messages = 99`,
      ],
    },
  ],
  [
    'derived records cannot be read',
    /cannot be read/,
    {
      SQLite: sql('UPDATE resolved_rows SET body = substr(body, 1, 20) WHERE OURS AND seq % 2 = 0'),
      Neo4j: `${all('Claim')} REMOVE n.tokens`,
    },
  ],
  [
    'search would pass over the dates that it should find',
    /whose dates are wrong/,
    { SQLite: sql('UPDATE search_blocks SET earliest = latest WHERE OURS') },
  ],
  ['the Revision node is gone', /missing Revision/, { Neo4j: `${all('Revision')} DELETE n` }],
  [
    'the search index has lost some postings',
    /search indexes that differ/,
    {
      SQLite: sql(
        "INSERT INTO claims_text (claims_text, rowid, tokens) SELECT 'delete', seq, tokens FROM claims WHERE OURS LIMIT 1",
      ),
    },
  ],
  [
    "the search index's own pages are garbage",
    /search indexes that differ/,
    { SQLite: ['UPDATE messages_text_data SET block = zeroblob(40) WHERE id > 10'] },
  ],
  [
    'every derived table is dropped',
    /missing tables, indexes and triggers/,
    {
      SQLite: [
        'DROP INDEX facts_by_topic',
        ...'claims_text messages_text claims resolved_rows row_tags contradicts entities mentions touches message_periods search_blocks search_changes'
          .split(' ')
          .map((table) => `DROP TABLE ${table}`),
      ],
    },
  ],
];

const LOSE_MESSAGES = { SQLite: sql('DELETE FROM messages WHERE OURS'), Neo4j: `${all('Message')} DETACH DELETE n` };

export const LOG_DAMAGE = [
  ['messages', /facts whose source message is missing/, LOSE_MESSAGES],
  [
    'facts',
    /others replace or restate.*a verdict or ruling names.*the index shows and the log lacks/s,
    {
      SQLite: sql("DELETE FROM facts WHERE OURS AND (body ->> 'text' LIKE '%use Jest%' OR body LIKE '%heron%')"),
      Neo4j: `${all('Fact')} WHERE n.text CONTAINS 'use Jest' OR n.text CONTAINS 'heron' DETACH DELETE n`,
    },
  ],
  [
    'fields',
    /malformed records/,
    {
      SQLite: sql("UPDATE facts SET body = json_remove(body, '$.replaces') WHERE OURS"),
      Neo4j: `${all('Fact')} REMOVE n.replaces`,
    },
  ],
];
