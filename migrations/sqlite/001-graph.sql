-- Times are epoch milliseconds; an open end is 9e15. `body` is the whole record as JSON, and the other columns
-- repeat what is filtered or sorted on. `topic` files a record with those it is resolved with; topics can merge.

CREATE TABLE datasets (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  clock INTEGER NOT NULL DEFAULT 0,
  claims INTEGER NOT NULL DEFAULT 0,
  messages INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Tokens, the audit log, erased keys and the like.
CREATE TABLE ledgers (
  dataset INTEGER NOT NULL,
  ledger TEXT NOT NULL,
  key TEXT NOT NULL,
  at INTEGER NOT NULL,
  body TEXT NOT NULL,
  UNIQUE (dataset, ledger, key)
) STRICT;
CREATE INDEX ledgers_by_time ON ledgers (dataset, ledger, at, key);

-- Has a row from an erasure's commit until its bytes have left the files, so that a crash in between is made good.
CREATE TABLE pending_scrubs (id INTEGER PRIMARY KEY) STRICT;

-- The log: appended to, and changed only by erasure.

CREATE TABLE messages (
  seq INTEGER PRIMARY KEY,
  dataset INTEGER NOT NULL,
  key TEXT NOT NULL,
  session_id TEXT NOT NULL,
  place INTEGER NOT NULL,
  role TEXT NOT NULL,
  scope TEXT NOT NULL,
  at INTEGER NOT NULL,
  terms TEXT NOT NULL,
  body TEXT NOT NULL,
  -- Each term carries its dataset, so that a search reads no other dataset's postings.
  tokens TEXT AS (iif(terms = '', '', dataset || 'x' || replace(terms, ' ', ' ' || dataset || 'x'))),
  UNIQUE (dataset, key)
) STRICT;
CREATE INDEX messages_by_arrival ON messages (dataset);
CREATE INDEX messages_by_session ON messages (dataset, session_id, place);
CREATE INDEX messages_by_time ON messages (dataset, at, key, scope, role);

CREATE TABLE message_periods (
  message INTEGER NOT NULL,
  dataset INTEGER NOT NULL,
  period_from INTEGER NOT NULL,
  period_to INTEGER NOT NULL,
  PRIMARY KEY (message, period_from, period_to)
) STRICT, WITHOUT ROWID;
CREATE INDEX message_periods_by_end ON message_periods (dataset, period_to, period_from);

-- The TOUCHES edge, from an action to a file's entity.
CREATE TABLE touches (
  message INTEGER NOT NULL,
  dataset INTEGER NOT NULL,
  entity TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (message, entity)
) STRICT, WITHOUT ROWID;
CREATE INDEX touches_by_time ON touches (dataset, entity, at);

CREATE TABLE facts (
  seq INTEGER PRIMARY KEY,
  dataset INTEGER NOT NULL,
  id TEXT NOT NULL,
  topic TEXT NOT NULL,
  scope TEXT NOT NULL,
  kind TEXT NOT NULL,
  session_id TEXT,
  source TEXT,   -- the SOURCE edge, to messages.key
  restates TEXT, -- the RESTATES edge, to facts.id
  body TEXT NOT NULL,
  UNIQUE (dataset, id)
) STRICT;
CREATE INDEX facts_by_arrival ON facts (dataset);
CREATE INDEX facts_by_kind ON facts (dataset, kind);
CREATE INDEX facts_by_topic ON facts (dataset, topic);
CREATE INDEX facts_by_session ON facts (dataset, session_id) WHERE session_id IS NOT NULL;
CREATE INDEX facts_by_source ON facts (dataset, source) WHERE source IS NOT NULL;

CREATE TABLE entities (
  dataset INTEGER NOT NULL,
  key TEXT NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (dataset, key)
) STRICT, WITHOUT ROWID;

-- The MENTIONS edge.
CREATE TABLE mentions (
  dataset INTEGER NOT NULL,
  entity TEXT NOT NULL,
  fact INTEGER NOT NULL,
  PRIMARY KEY (dataset, entity, fact)
) STRICT, WITHOUT ROWID;

CREATE TABLE verdicts (
  seq INTEGER PRIMARY KEY,
  dataset INTEGER NOT NULL,
  topic TEXT NOT NULL,
  body TEXT NOT NULL
) STRICT;
CREATE INDEX verdicts_by_arrival ON verdicts (dataset);
CREATE INDEX verdicts_by_topic ON verdicts (dataset, topic);

CREATE TABLE rulings (
  seq INTEGER PRIMARY KEY,
  dataset INTEGER NOT NULL,
  id TEXT NOT NULL,
  topic TEXT NOT NULL,
  body TEXT NOT NULL,
  UNIQUE (dataset, id)
) STRICT;
CREATE INDEX rulings_by_arrival ON rulings (dataset);
CREATE INDEX rulings_by_topic ON rulings (dataset, topic);

-- The index: derived from the log.

CREATE TABLE claims (
  seq INTEGER PRIMARY KEY,
  dataset INTEGER NOT NULL,
  key TEXT NOT NULL,
  topic TEXT NOT NULL,
  scope TEXT NOT NULL,
  fact TEXT NOT NULL,
  question TEXT,
  answer TEXT,
  exclusive INTEGER NOT NULL,
  terms TEXT NOT NULL,
  tokens TEXT AS (iif(terms = '', '', dataset || 'x' || replace(terms, ' ', ' ' || dataset || 'x'))),
  UNIQUE (dataset, key)
) STRICT;
CREATE INDEX claims_by_topic ON claims (dataset, topic);
CREATE INDEX claims_by_answer ON claims (dataset, question, answer) WHERE question IS NOT NULL;
CREATE INDEX exclusive_claims ON claims (dataset, question) WHERE exclusive = 1;

CREATE TABLE resolved_rows (
  seq INTEGER PRIMARY KEY,
  dataset INTEGER NOT NULL,
  key TEXT NOT NULL,
  fact TEXT NOT NULL,
  topic TEXT NOT NULL,
  scope TEXT NOT NULL,
  valid_from INTEGER NOT NULL,
  valid_to INTEGER NOT NULL,
  known_from INTEGER NOT NULL,
  known_to INTEGER NOT NULL,
  overridden INTEGER NOT NULL,
  news TEXT,
  digest TEXT NOT NULL,
  body TEXT NOT NULL,
  -- The scope with all personal ones as one, so that a project's view is three index ranges.
  lane TEXT AS (iif(scope GLOB 'person:*', 'person', scope)),
  UNIQUE (dataset, key, known_from)
) STRICT;
CREATE INDEX rows_by_fact ON resolved_rows (dataset, fact, known_to);
CREATE INDEX rows_by_topic ON resolved_rows (dataset, topic, known_to, known_from);
CREATE INDEX rows_by_start ON resolved_rows (dataset, valid_from, key, valid_to, known_from, known_to);
CREATE INDEX rows_by_lane ON resolved_rows (dataset, lane, valid_from, key, valid_to, known_from, known_to);
CREATE INDEX rows_by_end ON resolved_rows (dataset, valid_to, key) WHERE valid_to < 9000000000000000;
CREATE INDEX rows_by_news ON resolved_rows (dataset, known_from, key) WHERE news IS NOT NULL;
CREATE INDEX overridden_rows ON resolved_rows (dataset, valid_from, key) WHERE overridden = 1;

-- A row's claims ('c:…') and subjects ('s:…').
CREATE TABLE row_tags (
  dataset INTEGER NOT NULL,
  tag TEXT NOT NULL,
  valid_from INTEGER NOT NULL,
  key TEXT NOT NULL,
  row INTEGER NOT NULL,
  PRIMARY KEY (dataset, tag, valid_from, key, row)
) STRICT, WITHOUT ROWID;

-- The CONTRADICTS edge, with one version for each state that it has been known in.
CREATE TABLE contradicts (
  seq INTEGER PRIMARY KEY,
  dataset INTEGER NOT NULL,
  key TEXT NOT NULL,
  id TEXT NOT NULL,
  topic TEXT NOT NULL,
  scope TEXT NOT NULL,
  first TEXT NOT NULL,
  second TEXT NOT NULL,
  first_text TEXT NOT NULL,
  second_text TEXT NOT NULL,
  reason TEXT NOT NULL,
  confidence REAL NOT NULL,
  detector TEXT NOT NULL,
  learned_at INTEGER NOT NULL,
  open_until INTEGER NOT NULL,
  closed_as TEXT NOT NULL,
  known_from INTEGER NOT NULL,
  known_to INTEGER NOT NULL,
  digest TEXT NOT NULL,
  body TEXT NOT NULL,
  UNIQUE (dataset, key, known_from)
) STRICT;
CREATE INDEX edges_by_id ON contradicts (dataset, id);
CREATE INDEX edges_by_first ON contradicts (dataset, first);
CREATE INDEX edges_by_second ON contradicts (dataset, second);
CREATE INDEX edges_by_topic ON contradicts (dataset, topic, known_to, known_from);
CREATE INDEX edges_by_time ON contradicts (dataset, learned_at, key);
CREATE INDEX edges_by_status ON contradicts (dataset, closed_as, learned_at, key);
CREATE INDEX disputed_edges ON contradicts (dataset, learned_at, key, open_until, known_to)
  WHERE open_until > -9000000000000000;

-- Terms arrive already split and stemmed. External content keeps deletion possible without leaving words behind.

CREATE VIRTUAL TABLE messages_text USING fts5 (tokens, content = messages, content_rowid = seq, tokenize = ascii);
CREATE TRIGGER message_added AFTER INSERT ON messages BEGIN
  INSERT INTO messages_text (rowid, tokens) VALUES (new.seq, new.tokens);
END;
CREATE TRIGGER message_removed AFTER DELETE ON messages BEGIN
  INSERT INTO messages_text (messages_text, rowid, tokens) VALUES ('delete', old.seq, old.tokens);
  DELETE FROM message_periods WHERE message = old.seq;
  DELETE FROM touches WHERE message = old.seq;
END;

CREATE VIRTUAL TABLE claims_text USING fts5 (tokens, content = claims, content_rowid = seq, tokenize = ascii);
CREATE TRIGGER claim_added AFTER INSERT ON claims BEGIN
  INSERT INTO claims_text (rowid, tokens) VALUES (new.seq, new.tokens);
END;
CREATE TRIGGER claim_reworded AFTER UPDATE OF terms ON claims WHEN new.terms != old.terms BEGIN
  INSERT INTO claims_text (claims_text, rowid, tokens) VALUES ('delete', old.seq, old.tokens);
  INSERT INTO claims_text (rowid, tokens) VALUES (new.seq, new.tokens);
END;
CREATE TRIGGER claim_removed AFTER DELETE ON claims BEGIN
  INSERT INTO claims_text (claims_text, rowid, tokens) VALUES ('delete', old.seq, old.tokens);
END;
