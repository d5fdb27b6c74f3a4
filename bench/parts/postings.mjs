// Whether the posting lists that the SQLite store keeps in memory are worth their code: the searches of a question,
// and those that a new fact makes for its rivals, through them and through FTS5 alone. In CPU time.
import { join } from 'node:path';
import { countTerms, stagesFor } from '../../dist/core/search/search.js';
import { searchTerms } from '../../dist/language/terms.js';
import { openStore } from '../../dist/store/open.js';
import { Database } from '../../dist/store/sqlite/driver.js';
import { corpusOf, questionOn, sampleOf } from '../support/corpus.mjs';
import { ms, report } from '../support/report.mjs';
import { copyOf, embeddedStore } from '../support/stores.mjs';
import { check } from '../support/timing.mjs';

const SIZE = Number(process.env.BENCH_FACTS ?? 100_000);
const CALLS = 200;

export const prepare = () => embeddedStore(SIZE);

/** The same two reads in plain SQL. It does less, since it leaves out the favoured terms. */
function plainSearcher(db) {
  const id = db.prepare('SELECT id FROM datasets').pluck().get();
  const token = (term) => `"${id}x${term}"`;
  const counting = db
    .prepare('SELECT count(*) FROM (SELECT 1 FROM claims_text WHERE claims_text MATCH ? LIMIT +?)')
    .pluck();
  const finding = (order) =>
    db.prepare(`SELECT c.key, c.topic, c.scope, c.fact, c.terms FROM claims_text t CROSS JOIN claims c ON c.seq = t.rowid
      WHERE claims_text MATCH :match AND (:structured IS NULL OR (c.question IS NOT NULL) = :structured)
      ORDER BY ${order} LIMIT +:limit`);
  const statements = { relevance: finding('t.rank'), arrival: finding('t.rowid DESC') };
  return {
    countTerms: (_corpus, terms, cap) => ({
      counts: new Map(terms.map((term) => [term, counting.get(token(term), cap)])),
    }),
    searchClaims: (queries) =>
      queries.map(({ anyOf, allOf, order, limit, structured }) => {
        const match = [...allOf.map(token), ...(anyOf.length > 0 ? [`(${anyOf.map(token).join(' OR ')})`] : [])].join(
          ' AND ',
        );
        return statements[order].all({
          match,
          limit,
          structured: structured === undefined ? null : Number(structured),
        });
      }),
  };
}

const SEARCHES = {
  'A question': [questionOn, ([first]) => [{ ...first, limit: 40 }]],
  "A new fact's search for rivals": [
    ({ claim }) => claim,
    (stages) =>
      stages
        .slice(0, 2)
        .flatMap((stage) =>
          stage.order === 'arrival'
            ? { ...stage, limit: 20 }
            : [false, true].map((structured) => ({ ...stage, structured, limit: 20 })),
        ),
  ],
};

async function cpuEach(texts, search) {
  const before = process.cpuUsage();
  for (const text of texts) check((await search(searchTerms(text))).flat().length > 0, text);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / texts.length;
}

export async function measure() {
  const data = copyOf(await prepare());
  const [store, db] = [await openStore({ data }), new Database(join(data, 'hitherto.db'), { readonly: true })];
  const [facts, plain] = [corpusOf(SIZE), plainSearcher(db)];
  for (const [name, [textOf, queriesOf]] of Object.entries(SEARCHES)) {
    const search = async (searcher, terms) =>
      searcher.searchClaims(queriesOf(stagesFor(terms, await countTerms(searcher, 'claims', terms))));
    const times = [];
    for (const run of [
      (terms) => store.read('main', (reader) => search(reader, terms)),
      (terms) => search(plain, terms),
    ]) {
      // The first round warms up, on other facts.
      const rounds = [];
      for (const seed of [1, 2, 3, 4])
        rounds.push(await cpuEach(sampleOf(facts, CALLS, () => true, seed).map(textOf), run));
      times.push(rounds.slice(1).sort((a, b) => a - b)[1]);
    }
    report(
      `${name}, at ${SIZE} facts`,
      `${ms(times[0])} against ${ms(times[1])} with FTS5 alone`,
      `${(times[1] / times[0]).toFixed(1)} times`,
    );
  }
  db.close();
  await store.close();
}
