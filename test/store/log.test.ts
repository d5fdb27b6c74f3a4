import { describe, expect, test } from 'vitest';
import { DAWN, FOREVER } from '../../src/timeline/intervals.ts';
import { STORES } from '../support/stores.ts';
import { ids, keys, useDatasets } from './datasets.ts';
import { batch, claim, EVERYONE, edge, fact, filed, message, OLDEST, row, withRows } from './records.ts';

const AWKWARD = '"}) DETACH DELETE n // \\ $dataset \u0000 日本語 🙂';
const finding = {
  first: 'a',
  second: 'b',
  relation: 'clash',
  confidence: 0.85,
  reason: 'r',
  detector: 'd',
  learnedAt: 1,
};
const ruling = { id: 'r1', type: 'retire', by: 'ana', learnedAt: 5, fact: 'a', how: 'ended', alone: false };

describe.each(STORES)('the log in $name', (kind) => {
  const dataset = useDatasets(kind);

  test('gives records back exactly, with nothing added for what was absent', async () => {
    const periods = [
      { from: DAWN, to: 5 },
      { from: 9, to: FOREVER },
    ];
    const messages = [
      message('m1'),
      message('m2', { text: AWKWARD, project: 'web', periods, terms: ['b', '日本', 'b'] }),
    ];
    const facts = [
      fact('a'),
      fact('b', {
        ...{ text: AWKWARD, gist: 'g', subject: 's', predicate: 'p', object: '007', reason: '', project: 'web' },
        ...{ validFrom: -86_400_000, confidence: 0.1 + 0.2, source: 'm2', sessionId: AWKWARD, restates: 'a' },
        triple: { question: 'q', answer: 'x', negated: true, exclusive: false },
        replaces: [{ id: 'a', claim: 'c-a' }],
        mentions: ['z', AWKWARD],
      }),
      fact('c', { triple: { question: 'q', answer: 'y', negated: false } }),
    ];
    const rulings = [
      ruling,
      {
        id: 'r2',
        type: 'resolve',
        by: 'bo',
        learnedAt: 6,
        at: 0,
        note: AWKWARD,
        first: 'a',
        second: 'b',
        finding: 'changed',
        keep: 'b',
      },
    ];
    const entities = [{ key: AWKWARD, name: AWKWARD }];
    const { ask } = await dataset(
      batch({ messages, entities, facts: filed(facts), findings: filed([finding]), rulings: filed(rulings) }),
    );
    expect(await ask.messages(['m1', 'm2', 'm1', 'none'])).toStrictEqual(messages);
    expect((await ask.logs(['t1'])).get('t1')).toStrictEqual({ facts, findings: [finding], rulings });
    expect(await ask.facts({ sessionId: AWKWARD })).toStrictEqual([facts[1]]);
    expect(await ask.facts({ sources: ['m1', 'm2'] })).toStrictEqual([facts[1]]);
    expect(await ask.rulings(['r2'])).toStrictEqual([rulings[1]]);
    expect(await ask.entities([AWKWARD])).toStrictEqual(entities);
  });

  test('an entity keeps its first name, and gives its latest mentions', async () => {
    const mention = (id, name) =>
      batch({
        facts: filed([fact(id, { mentions: ['api'] })]),
        entities: [name, 'later'].map((name) => ({ key: 'api', name })),
      });
    const { ask } = await dataset(mention('z', 'API'), mention('a', 'Api'), mention('m', 'api'));
    expect(await ask.entities(['api'])).toEqual([{ key: 'api', name: 'API' }]);
    expect(ids(await ask.facts({ mentions: ['api', 'none'], each: 2 }))).toEqual(['m', 'a']);
  });

  test('a claim that exists takes only a new fact, terms and exclusiveness, and is counted once', async () => {
    const { ask } = await dataset(
      batch({ claims: [claim('a', { terms: ['old'] })] }),
      batch({ claims: [claim('a', { terms: ['new'], exclusive: true, fact: 'b', topic: 'other' })] }),
    );
    expect(await ask.claims(['c-a'])).toEqual([claim('a', { terms: ['new'], exclusive: true, fact: 'b' })]);
    const { documents, counts } = await ask.countTerms('claims', ['old', 'new'], 9);
    expect([documents, ...counts.values()]).toEqual([1, 0, 1]);
  });

  test('finds the topics of a triple', async () => {
    const asking = (id, question, answer, exclusive = false) => claim(id, { topic: id, question, answer, exclusive });
    const claims = [asking('a', 'q', 'x'), asking('b', 'q', 'y'), asking('c', 'one', 'x', true)];
    const { ask } = await dataset(batch({ claims }));
    const triples = [
      ['q', 'y'],
      ['q', 'new'],
      ['q', 'new', true],
      ['one', 'new'],
      ['q', 'y'],
    ];
    const found = await ask.topicsOf(triples.map(([question, answer, exclusive]) => ({ question, answer, exclusive })));
    expect(found.map((topics) => topics.toSorted())).toEqual([['b'], [], ['a', 'b'], ['c'], ['b']]);
  });

  test('a merge refiles everything under a topic', async () => {
    const more = { findings: filed([finding]), rulings: filed([ruling]), edges: { add: [edge('a', 'b')] } };
    const { ask } = await dataset(
      withRows([row('a'), row('b')], more),
      batch({ merges: [{ from: 't1', into: 't2' }] }),
    );
    const logs = await ask.logs(['t1', 't2']);
    expect(logs.get('t1')).toEqual({ facts: [], findings: [], rulings: [] });
    expect(logs.get('t2')).toEqual({ facts: [fact('a'), fact('b')], findings: [finding], rulings: [ruling] });
    const indexed = [
      await ask.claims(['c-a']),
      await ask.rows({ ids: ['a'] }, 100),
      await ask.edges({ facts: ['a'] }, 100),
    ];
    expect(indexed.flat().map(({ topic }) => topic)).toEqual(['t2', 't2', 't2']);
  });

  test('lists messages by place, by their own time and by the periods that they name', async () => {
    const messages = [
      message('early', { place: 2, at: 10, periods: [{ from: 25, to: 26 }] }),
      message('around', {
        place: 10,
        at: 11,
        periods: [
          { from: 0, to: 20 },
          { from: 30, to: 40 },
        ],
      }),
      message('inside', { place: 1, at: 20, periods: [{ from: 20, to: 30 }] }),
      message('tool', { place: 3, at: 21, role: 'tool' }),
      message('late', { sessionId: 's2', at: 30 }),
    ];
    const { ask } = await dataset(batch({ messages }));
    const list = async (filter, page = OLDEST) =>
      keys(await ask.listMessages({ knownAt: 99, viewer: EVERYONE, ...filter }, page));
    expect(keys(await ask.lastMessages('s1', 3))).toEqual(['around', 'tool', 'early']);
    expect(await list({ window: { from: 20, to: 30 } })).toEqual(['early', 'inside']);
    expect(await list({ knownAt: 20 })).toEqual(['early', 'around', 'inside']);
    expect(await list({}, { order: 'newest', start: { at: 20, key: 'inside' }, limit: 2 })).toEqual([
      'inside',
      'around',
    ]);
  });
});
