import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Database } from '../../dist/store/sqlite/driver.js';
import { corpusOf } from '../support/corpus.mjs';
import { scratchFolder } from '../support/folders.mjs';
import { repeated, report, reportAtMost, spread } from '../support/report.mjs';
import { withServer } from '../support/server.mjs';
import { embeddedStore, withEmbedded } from '../support/stores.mjs';
import { recalls, warmUp } from '../support/tasks.mjs';
import { check, p50, p95, slowest, timedDuring } from '../support/timing.mjs';
import { firstOf, ordinarySession, startImport, writeTranscript } from '../support/transcripts.mjs';

const SIZE = 100_000;
/** As many as `hitherto import` sends in a call, and so commits at once. */
const BATCH = 200;
const IDLE_MS = 3000;
/** Each run adds so many to the large store. */
const BESIDE_RECALLS = 10_000;

export const prepare = () => embeddedStore(SIZE);

function transcriptOf(messages, sessionId = 'imported') {
  const path = join(scratchFolder(), 'session.jsonl');
  writeTranscript(path, sessionId, messages);
  return path;
}

/** With the same durability, and the same size of batch. */
function timeBareInserts(messages) {
  const db = new Database(join(scratchFolder(), 'bare.db'));
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE VIRTUAL TABLE texts USING fts5 (text)');
  const insert = db.prepare('INSERT INTO texts VALUES (?)');
  const insertAll = db.transaction((batch) => {
    for (const { text } of batch) insert.run(text);
  });
  const started = performance.now();
  for (let first = 0; first < messages.length; first += BATCH) insertAll(messages.slice(first, first + BATCH));
  const time = performance.now() - started;
  check(db.prepare('SELECT count(*) FROM texts').pluck().get() === messages.length, 'the bare table');
  db.close();
  return time;
}

export async function measure() {
  const stated = corpusOf(5000, 7);
  const ordinary = firstOf(ordinarySession(stated), 30_000);
  const inputs = {
    '30,000 messages of an ordinary session': ordinary,
    '5,000 messages that each state a fact': stated.map(({ text }) => ({ role: 'user', text })),
  };
  for (const [name, messages] of Object.entries(inputs)) {
    const path = transcriptOf(messages);
    const importAll = (server) => startImport(server, path, messages.length).done;
    const pairs = await repeated(async (run) => {
      const { time, summary } = await withServer({ HITHERTO_DATA: scratchFolder() }, importAll);
      if (run === 1) report('It said', summary);
      return [time, p50([1, 2, 3].map(() => timeBareInserts(messages)))];
    });
    reportAtMost(`Import of ${name}, against a bare FTS5 table`, pairs, 10);
  }

  await withEmbedded(SIZE, async (server, facts) => {
    await warmUp(server, facts);
    const longest = [];
    const pairs = await repeated(async (run) => {
      const path = transcriptOf(firstOf(ordinarySession(corpusOf(500, 20 + run), run), BESIDE_RECALLS), `busy${run}`);
      const idle = await timedDuring(sleep(IDLE_MS), recalls(server, facts, 500, 2 * run));
      const importing = startImport(server, path, BESIDE_RECALLS).done;
      const busy = await timedDuring(importing, recalls(server, facts, 500, 2 * run + 1));
      longest.push(slowest(busy));
      return [p95(busy), p95(idle)];
    });
    reportAtMost('Recall p95 during an import, against idle, at 100,000 facts', pairs, 3);
    report('The slowest recall during it', spread(longest, 'ms'));
  });
}
