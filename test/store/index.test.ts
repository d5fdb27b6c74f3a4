import { describe, expect, test } from 'vitest';
import { FOREVER } from '../../src/timeline/intervals.ts';
import { STORES } from '../support/stores.ts';
import { ids, keys, useDatasets } from './datasets.ts';
import { ANY_ROW, batch, EVERYONE, edge, OLDEST, row, withRows } from './records.ts';

const span = (from, to) => ({ from, to });

describe.each(STORES)('the index in $name', (kind) => {
  const dataset = useDatasets(kind);

  test('gives rows and edges back exactly', async () => {
    const disputed = [{ from: 1, to: FOREVER, scope: 'project:web' }];
    const full = { disputed, overridden: disputed, previous: 'a', corrected: 'a', news: 'replaced', confidence: 0.55 };
    const rows = [row('a'), row('b', { ...full, from: 200, supplements: ['a'], subjects: ['api'], followed: true })];
    const verdict = {
      first: 'a',
      second: 'b',
      relation: 'clash',
      confidence: 0.9,
      reason: 'r',
      detector: 'd',
      learnedAt: 1,
    };
    const ruled = { clash: { ground: 'text', verdict }, winner: 'a', rule: 'stated', ruling: 'r1', openUntil: FOREVER };
    const edges = [edge('a', 'b'), edge('b', 'a', ruled)];
    const { ask } = await dataset(withRows(rows, { edges: { add: edges } }));
    expect(await ask.listRows(ANY_ROW, OLDEST)).toStrictEqual(rows);
    expect(await ask.listEdges(ANY_ROW, OLDEST)).toStrictEqual(edges);
    expect(await ask.edges({ facts: ['a', 'b'] }, 100)).toStrictEqual(edges);
  });

  test('drops, retimes and adds versions, and reads each at its own moments', async () => {
    const [old, wrong] = [{ knownFrom: 100, knownTo: 200 }, { knownFrom: 200 }];
    const patch = (version) => ({
      drop: [version(wrong)],
      retime: [version({ ...old, knownTo: 150 })],
      add: [version({ ...wrong, knownTo: 300, digest: 'new' })],
    });
    const [rowOf, edgeOf] = [(more) => row('a', more), (more) => edge('a', 'b', more)];
    const { ask } = await dataset(
      withRows([rowOf(old), row('b', { topic: 't2' })], { edges: { add: [edgeOf(old)] } }),
      batch({ rows: { add: [rowOf(wrong)] }, edges: { add: [edgeOf(wrong)] } }),
      batch({ rows: patch(rowOf), edges: patch(edgeOf) }),
    );
    const reads = [
      ['rows', { ids: ['a'] }],
      ['rows', { claims: ['c-a'] }],
      ['rows', { topic: 't1' }],
      ['edges', { facts: ['b'] }],
    ];
    for (const [method, selector] of reads) {
      const found = await Promise.all([99, 149, 150, 200, 300].map((moment) => ask[method](selector, moment)));
      expect(found.map((versions) => versions.map(({ digest }) => digest).join())).toEqual(['', 'd', '', 'new', '']);
    }
    expect(await ask.edges({ id: 'e-a-b' }, 999)).toMatchObject([{ digest: 'new' }]);
    expect(await ask.edges({ id: 'e-a-b' }, 99)).toEqual([]);
  });

  test('names the versions that changed since a moment, and the current ones asked for', async () => {
    const rows = [
      row('ended', { knownTo: 499 }),
      row('closed', { knownTo: 500 }),
      row('begun', { knownFrom: 500 }),
      row('asked'),
      row('idle'),
    ];
    const { ask } = await dataset(withRows(rows, { edges: { add: [edge('asked', 'idle'), edge('idle', 'asked')] } }));
    const none = { topics: [], since: 0, rowKeys: [], edgeKeys: [] };
    const [empty, found] = await ask.versions([
      none,
      { topics: ['t1'], since: 500, rowKeys: ['asked@', 'ended@', 'begun@'], edgeKeys: ['asked|idle'] },
    ]);
    expect(empty).toEqual({ rows: [], edges: [] });
    expect(keys(found.rows).sort()).toEqual(['asked@', 'begun@', 'closed@']);
    expect(found.edges).toEqual([{ key: 'asked|idle', knownFrom: 100, knownTo: FOREVER, digest: 'd' }]);
  });

  test('matches a window by half-open bounds, and leaves out empty rows', async () => {
    const overridden = [{ from: 12, to: 14, scope: 'project:web' }];
    const rows = [
      row('before', span(0, 10)),
      row('inside', span(10, 20)),
      row('after', span(20, 30)),
      row('empty', span(15, 15)),
      row('open', { from: 5 }),
      row('cut', { from: 1, overridden }),
    ];
    const { ask } = await dataset(withRows(rows));
    const list = async (match, window = span(10, 20)) => ids(await ask.listRows({ ...ANY_ROW, window, match }, OLDEST));
    expect(await list('held')).toEqual(['cut', 'open', 'inside']);
    expect(await list('started')).toEqual(['cut', 'inside']);
    expect(await list('ended')).toEqual(['before', 'cut']);
    expect(await list('ended', span(30, FOREVER + 1))).toEqual(['after', 'cut']);
  });

  test('shows a viewer their project, the whole dataset and their own rows', async () => {
    const scopes = ['dataset', 'person:ana', 'person:bo', 'project:api', 'project:web'];
    const { ask } = await dataset(withRows(scopes.map((scope, index) => row(`f${index}`, { scope }))));
    const seen = async (viewer) => (await ask.listRows({ ...ANY_ROW, viewer }, OLDEST)).map(({ scope }) => scope);
    const ana = { person: 'person:ana', seesEveryPerson: false };
    expect(await seen(EVERYONE)).toEqual(scopes);
    expect(await seen(ana)).toEqual(['dataset', 'person:ana', 'project:api', 'project:web']);
    expect(await seen({ ...ana, project: 'project:web' })).toEqual(['dataset', 'person:ana', 'project:web']);
  });

  test.each([{}, { subject: 'api' }, { topics: ['t1'] }])(
    'pages through ties in both directions: %j',
    async (narrowed) => {
      const tied = (id, at) => row(id, { from: at, knownFrom: at, news: 'started', subjects: ['api'] });
      const { ask } = await dataset(withRows([tied('d', 1), tied('c', 2), tied('a', 2), tied('b', 2), tied('e', 3)]));
      const start = { at: 2, key: 'b@' };
      for (const list of [ask.listRows, ask.listNews]) {
        expect(ids(await list({ ...ANY_ROW, ...narrowed }, { order: 'oldest', start, limit: 2 }))).toEqual(['b', 'c']);
        expect(ids(await list({ ...ANY_ROW, ...narrowed }, { order: 'newest', start, limit: 9 }))).toEqual([
          'b',
          'a',
          'd',
        ]);
        expect(await list({ ...ANY_ROW, ...narrowed, topics: [] }, OLDEST)).toEqual([]);
      }
    },
  );

  test('an edge is open until its moment, and has its closed status from then on', async () => {
    const edges = [edge('a', 'b'), edge('b', 'a', { openUntil: 500, closedAs: 'lapsed' })];
    const { ask } = await dataset(withRows([row('a'), row('b')], { edges: { add: edges } }));
    const list = async (status, knownAt) => keys(await ask.listEdges({ knownAt, viewer: EVERYONE, status }, OLDEST));
    expect([await list('open', 499), await list('lapsed', 499)]).toEqual([['b|a'], []]);
    expect([await list('open', 500), await list('lapsed', 500)]).toEqual([[], ['b|a']]);
    expect([await list('superseded', 99), await list('superseded', 100)]).toEqual([[], ['a|b']]);
  });
});
