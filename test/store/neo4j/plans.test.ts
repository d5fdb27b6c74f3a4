import { beforeAll, describe, expect, test } from 'vitest';
import { commit } from '../../../src/store/neo4j/commit.ts';
import { CommonTerms } from '../../../src/store/neo4j/common-terms.ts';
import { sessionOn } from '../../../src/store/neo4j/cypher.ts';
import { lockHead, lockRevision, seal, wasCommitted } from '../../../src/store/neo4j/head.ts';
import { toBolt } from '../../../src/store/neo4j/link.ts';
import { readerOn } from '../../../src/store/neo4j/reads.ts';
import { FOREVER } from '../../../src/timeline/intervals.ts';
import { NEO4J, withDriver } from '../../support/neo4j.ts';
import { useDatasets } from '../datasets.ts';
import { ANY_ROW, anyOf, batch, claim, EVERYONE, edge, fact, filed, message, row } from '../records.ts';

const SIZE = 10_000;
const BLOCK = 1000;
/** Far below what any walk over the dataset would take. */
const MAX_DB_HITS = 2000;

/** Facts `first` onwards, with a message, a claim, a row and an edge each. All are about one entity. */
function block(first, count) {
  const each = (make) => Array.from({ length: count }, (_, index) => make(first + index));
  const topic = (n) => `t${n >> 1}`;
  const clocks = (n) => ({ topic: topic(n), knownFrom: n });
  return batch({
    entities: [{ key: 'hub', name: 'hub' }, ...each((n) => ({ key: `e${n}`, name: `e${n}` }))],
    messages: each((n) =>
      message(`m${n}`, { at: n, place: n, terms: ['all', `w${n}`], periods: [{ from: n, to: n + 1 }] }),
    ),
    facts: each(
      (n) =>
        filed([fact(`f${n}`, { mentions: ['hub'], source: `m${n}`, sessionId: `s${n}`, restates: 'f0' })], topic(n))[0],
    ),
    claims: each((n) => claim(`f${n}`, { topic: topic(n), question: 'q', answer: `a${n}`, terms: ['all', `w${n}`] })),
    rows: {
      add: each((n) =>
        row(`f${n}`, {
          ...clocks(n),
          from: n,
          to: n % 2 ? FOREVER : n + 9,
          news: 'started',
          subjects: ['hub', `e${n}`],
        }),
      ),
    },
    edges: {
      add: each((n) => edge(`f${n}`, `f${n ^ 1}`, { ...clocks(n), learnedAt: n, openUntil: n % 2 ? FOREVER : 0 })),
    },
  });
}

const operatorsOf = (plan) => [plan, ...plan.children.flatMap(operatorsOf)];

describe.skipIf(!NEO4J)('with 10,000 facts, Neo4j scans nothing and reads little', () => {
  const dataset = useDatasets({ place: () => NEO4J });
  const big = {};
  beforeAll(async () => {
    Object.assign(
      big,
      await dataset(...Array.from({ length: SIZE / BLOCK }, (_, index) => block(index * BLOCK, BLOCK))),
    );
  }, 240_000);

  /** Runs the store's own statements, each under PROFILE. */
  const profiled = (work) =>
    withDriver(NEO4J, (query) =>
      work(async (cypher, parameters) => {
        const { records, summary } = await query(`PROFILE ${cypher}`, toBolt(parameters));
        const operators = operatorsOf(summary.profile);
        expect(
          operators.map(({ operatorType }) => operatorType).filter((name) => /Scan/.test(name)),
          cypher,
        ).toEqual([]);
        expect(
          operators.reduce((sum, { dbHits }) => sum + dbHits, 0),
          cypher,
        ).toBeLessThan(MAX_DB_HITS);
        return records.map((record) => record.get(0));
      }),
    );

  const now = { ...ANY_ROW, knownAt: 2 * SIZE };
  const middle = { from: 4000, to: 6000 };
  const pages = [
    { order: 'newest', limit: 10 },
    { order: 'oldest', limit: 10, start: { at: 5000, key: '' } },
  ];
  const narrowings = [
    {},
    { subject: 'hub' },
    { topics: ['t2500', 't2501'] },
    { viewer: { ...EVERYONE, project: 'project:web' } },
  ];
  const lists = [
    ...narrowings.flatMap((more) =>
      ['held', 'started'].map((match) => ['listRows', { ...now, window: middle, match, ...more }]),
    ),
    ...[{}, { subject: 'e5000' }, { topics: ['t2500'] }].flatMap((more) => [
      ['listRows', { ...now, window: middle, match: 'ended', ...more }],
      ['listNews', { ...now, window: middle, ...more }],
    ]),
    ...[undefined, 'open', 'superseded'].map((status) => ['listEdges', { ...now, status }]),
    ['listMessages', { ...now, window: undefined }],
    ['listMessages', { ...now, window: { from: SIZE - 20, to: SIZE } }],
  ];

  test.each([
    ...lists.flatMap((list) => pages.map((page) => [...list, page])),
    ...[{ ids: ['f1'] }, { sessionId: 's1' }, { sources: ['m1'] }, { mentions: ['hub'], each: 5 }].map((by) => [
      'facts',
      by,
    ]),
    ['messages', ['m1']],
    ['lastMessages', 's1', 5],
    ['entities', ['hub']],
    ['claims', ['c-f1']],
    ['topicsOf', [{ question: 'q', answer: 'a1' }]],
    ['logs', ['t1']],
    ...[{ ids: ['f0'] }, { claims: ['c-f1'] }, { topic: 't1' }].map((by) => ['rows', by, SIZE]),
    ...[{ id: 'e-f2-f3' }, { facts: ['f0'] }].map((by) => ['edges', by, SIZE]),
    ['versions', [{ topics: ['t1'], since: 3, rowKeys: ['f2@'], edgeKeys: ['f2|f3'] }]],
    ['countTerms', 'claims', ['all', 'w1'], 100],
    ['searchClaims', [anyOf(['w1', 'w2']), anyOf(['w3'], { order: 'relevance' })]],
    ['searchRows', anyOf(['w1']), now],
    ['searchMessages', anyOf(['w1']), now],
  ])('%s %j %j', async (method, ...args) => {
    expect(await profiled((run) => readerOn(run, big.name, 0)[method](...args))).not.toEqual([]);
  });

  test('a word that is in every record, once it has been counted', async () => {
    const common = new CommonTerms();
    const ask = (run) => readerOn(run, big.name, 0, () => common);
    const plain = (work) =>
      withDriver(NEO4J, (query) =>
        work(async (cypher, parameters) =>
          (await query(cypher, toBolt(parameters))).records.map((record) => record.get(0)),
        ),
      );
    for (const corpus of ['claims', 'messages']) await plain((run) => ask(run).countTerms(corpus, ['all'], 2000));
    const query = anyOf(['all'], { limit: 2 });
    const rows = (filter) => async (run) => (await ask(run).searchRows(query, filter)).map(({ row }) => row.id);
    expect(await profiled(rows(now))).toEqual(['f9999', 'f9998']);
    expect(await profiled((run) => ask(run).searchMessages(query, now))).toMatchObject([
      { key: 'm9999' },
      { key: 'm9998' },
    ]);
    // Not among the newest, so the text index is asked after all.
    expect(await plain(rows({ ...now, knownAt: 5 }))).toEqual(['f5', 'f4']);
  });

  test('a write, with every kind of change', async () => {
    const { rows, edges } = block(6, 2);
    const added = block(SIZE, 2);
    const changes = {
      merges: [{ from: 't10', into: 't11' }],
      findings: filed([{ first: 'f1', second: 'f2' }]),
      rulings: filed([{ id: 'r1', fact: 'f1' }]),
      rows: { ...added.rows, drop: rows.add.slice(0, 1), retime: rows.add.slice(1) },
      edges: { ...added.edges, drop: edges.add.slice(0, 1), retime: edges.add.slice(1) },
    };
    await profiled(async (run) => {
      await commit(sessionOn(run, big.name), { ...added, ...changes }, await lockHead(run, big.name));
      await seal(run, big.name, { request: 'request', clock: 1 }, 99);
      expect(await wasCommitted(run, big.name, 'request')).toBe(true);
      expect(await lockRevision(run, big.name)).toMatchObject({ request: 'request' });
      expect(await readerOn(run, big.name, 0).rulings(['r1'])).toHaveLength(1);
    });
  });
});
