// Every statement ends with a semicolon at the end of a line. Neo4j cannot apply several as one transaction, so each
// must be safe to run again. Times are epoch milliseconds, and an open end is 9e15.
// An index leaves out whatever lacks one of its properties, so a flag that is true or absent makes a partial index.

// Writers lock the Dataset. Readers check the Revision, and a Commit shows that a write was stored.
CREATE CONSTRAINT dataset_name IF NOT EXISTS FOR (n:Dataset) REQUIRE n.dataset IS UNIQUE;
CREATE CONSTRAINT revision_dataset IF NOT EXISTS FOR (n:Revision) REQUIRE n.dataset IS UNIQUE;
CREATE CONSTRAINT commit_request IF NOT EXISTS FOR (n:Commit) REQUIRE (n.dataset, n.request) IS UNIQUE;

// Tokens, the audit log, erased keys and the like.
CREATE CONSTRAINT entry_key IF NOT EXISTS FOR (n:Entry) REQUIRE (n.dataset, n.ledger, n.key) IS UNIQUE;
CREATE INDEX entries_by_time IF NOT EXISTS FOR (n:Entry) ON (n.dataset, n.ledger, n.at, n.key);

// The log: appended to, and changed only by erasure. `seq` is the order of arrival in the dataset, across all four labels.
CREATE CONSTRAINT message_key IF NOT EXISTS FOR (n:Message) REQUIRE (n.dataset, n.key) IS UNIQUE;
CREATE INDEX messages_by_arrival IF NOT EXISTS FOR (n:Message) ON (n.dataset, n.seq);
CREATE INDEX messages_by_session IF NOT EXISTS FOR (n:Message) ON (n.dataset, n.sessionId, n.place);
CREATE INDEX messages_by_time IF NOT EXISTS FOR (n:Message) ON (n.dataset, n.at, n.key);
CREATE INDEX messages_by_period IF NOT EXISTS FOR (n:Message) ON (n.dataset, n.periodsEnd);

CREATE CONSTRAINT fact_id IF NOT EXISTS FOR (n:Fact) REQUIRE (n.dataset, n.id) IS UNIQUE;
CREATE INDEX facts_by_arrival IF NOT EXISTS FOR (n:Fact) ON (n.dataset, n.seq);
CREATE INDEX facts_by_kind IF NOT EXISTS FOR (n:Fact) ON (n.dataset, n.kind, n.seq);
CREATE INDEX facts_by_topic IF NOT EXISTS FOR (n:Fact) ON (n.dataset, n.topic);
CREATE INDEX facts_by_session IF NOT EXISTS FOR (n:Fact) ON (n.dataset, n.sessionId);
CREATE INDEX facts_by_source IF NOT EXISTS FOR (n:Fact) ON (n.dataset, n.source);

CREATE CONSTRAINT entity_key IF NOT EXISTS FOR (n:Entity) REQUIRE (n.dataset, n.key) IS UNIQUE;
CREATE INDEX mentions_by_arrival IF NOT EXISTS FOR ()-[e:MENTIONS]-() ON (e.dataset, e.entity, e.seq);
CREATE INDEX touches_by_time IF NOT EXISTS FOR ()-[e:TOUCHES]-() ON (e.dataset, e.entity, e.at);

CREATE INDEX verdicts_by_arrival IF NOT EXISTS FOR (n:Verdict) ON (n.dataset, n.seq);
CREATE INDEX verdicts_by_topic IF NOT EXISTS FOR (n:Verdict) ON (n.dataset, n.topic);

CREATE CONSTRAINT ruling_id IF NOT EXISTS FOR (n:Ruling) REQUIRE (n.dataset, n.id) IS UNIQUE;
CREATE INDEX rulings_by_arrival IF NOT EXISTS FOR (n:Ruling) ON (n.dataset, n.seq);
CREATE INDEX rulings_by_topic IF NOT EXISTS FOR (n:Ruling) ON (n.dataset, n.topic);

// The index: derived from the log.
CREATE CONSTRAINT claim_key IF NOT EXISTS FOR (n:Claim) REQUIRE (n.dataset, n.key) IS UNIQUE;
CREATE INDEX claims_by_topic IF NOT EXISTS FOR (n:Claim) ON (n.dataset, n.topic);
CREATE INDEX claims_by_answer IF NOT EXISTS FOR (n:Claim) ON (n.dataset, n.question, n.answer);
CREATE INDEX claims_by_exclusive IF NOT EXISTS FOR (n:Claim) ON (n.dataset, n.question, n.exclusive);

CREATE CONSTRAINT row_version IF NOT EXISTS FOR (n:Row) REQUIRE (n.dataset, n.key, n.knownFrom) IS UNIQUE;
CREATE INDEX rows_by_topic IF NOT EXISTS FOR (n:Row) ON (n.dataset, n.topic, n.knownTo);
CREATE INDEX rows_by_start IF NOT EXISTS FOR (n:Row) ON (n.dataset, n.validFrom, n.key);
CREATE INDEX rows_by_lane IF NOT EXISTS FOR (n:Row) ON (n.dataset, n.lane, n.validFrom, n.key);
CREATE INDEX rows_by_end IF NOT EXISTS FOR (n:Row) ON (n.dataset, n.validTo, n.key);
CREATE INDEX rows_by_news IF NOT EXISTS FOR (n:Row) ON (n.dataset, n.isNews, n.knownFrom, n.key);
CREATE INDEX overridden_rows IF NOT EXISTS FOR (n:Row) ON (n.dataset, n.isOverridden, n.validFrom, n.key);
CREATE INDEX rows_by_subject IF NOT EXISTS FOR ()-[e:ABOUT]-() ON (e.dataset, e.entity, e.validFrom, e.key);

// One relationship for each state that a contradiction has been known in.
CREATE CONSTRAINT edge_version IF NOT EXISTS FOR ()-[e:CONTRADICTS]-() REQUIRE (e.dataset, e.key, e.knownFrom) IS UNIQUE;
CREATE INDEX edges_by_id IF NOT EXISTS FOR ()-[e:CONTRADICTS]-() ON (e.dataset, e.id);
CREATE INDEX edges_by_topic IF NOT EXISTS FOR ()-[e:CONTRADICTS]-() ON (e.dataset, e.topic, e.knownTo);
CREATE INDEX edges_by_time IF NOT EXISTS FOR ()-[e:CONTRADICTS]-() ON (e.dataset, e.learnedAt, e.key);
CREATE INDEX edges_by_status IF NOT EXISTS FOR ()-[e:CONTRADICTS]-() ON (e.dataset, e.closedAs, e.learnedAt, e.key);
CREATE INDEX disputed_edges IF NOT EXISTS FOR ()-[e:CONTRADICTS]-() ON (e.dataset, e.isDispute, e.learnedAt, e.key);

// Terms arrive already split and stemmed. Each token carries its dataset, so a search reads no other's postings.
CREATE FULLTEXT INDEX messages_text IF NOT EXISTS FOR (n:Message) ON EACH [n.tokens]
  OPTIONS { indexConfig: { `fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false } };
CREATE FULLTEXT INDEX claims_text IF NOT EXISTS FOR (n:Claim) ON EACH [n.tokens]
  OPTIONS { indexConfig: { `fulltext.analyzer`: 'whitespace', `fulltext.eventually_consistent`: false } };
