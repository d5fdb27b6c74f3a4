import { describe, expect, test } from 'vitest';
import { STORES } from '../support/stores.ts';
import { ids, keys, useDatasets } from './datasets.ts';
import { ANY_ROW, anyOf, batch, claim, EVERYONE, message, row, withRows } from './records.ts';

describe.each(STORES)('search in $name', (kind) => {
  const dataset = useDatasets(kind);
  const saying = (texts) =>
    batch({ claims: Object.entries(texts).map(([id, text]) => claim(id, { terms: text.split(' ') })) });
  const factsOf = (lists) => lists.map((claims) => claims.map(({ fact }) => fact).join());

  test('combines terms, orders by arrival or relevance, and limits each query by itself', async () => {
    const { ask } = await dataset(
      saying({ both: 'red fox', red: 'red hen' }),
      saying({ fox: 'grey fox', none: 'owl' }),
    );
    const queries = [
      anyOf(['red', 'fox']),
      anyOf(['red', 'fox'], { limit: 1 }),
      anyOf(['red', 'fox'], { order: 'relevance', limit: 1 }),
      anyOf([], { allOf: ['red', 'fox'] }),
      anyOf(['hen', 'grey'], { allOf: ['red'] }),
      anyOf(['fo']),
    ];
    expect(factsOf(await ask.searchClaims(queries))).toEqual(['fox,red,both', 'fox', 'both', 'both', 'red', '']);
    expect(await ask.searchClaims([])).toEqual([]);
  });

  test('takes operators, other scripts and hundreds of terms as plain words', async () => {
    const many = Array.from({ length: 400 }, (_, index) => `w${index}`);
    const { ask } = await dataset(saying({ words: 'and or not to', script: '日本 हिन्दी', long: many.join(' ') }));
    const queries = [
      anyOf([], { allOf: ['and', 'not', 'or'] }),
      anyOf(['हिन्दी']),
      anyOf(['日']),
      anyOf(many.slice(0, 32), { allOf: many }),
    ];
    expect(factsOf(await ask.searchClaims(queries))).toEqual(['words', 'script', '', 'long']);
  });

  test('counts documents up to the cap', async () => {
    const { ask } = await dataset(
      saying({ a: 'x x y', b: 'x y', c: 'x' }),
      batch({ messages: [message('m', { terms: ['y'] })] }),
    );
    const count = async (...args) => {
      const { documents, counts } = await ask.countTerms(...args);
      return { documents, ...Object.fromEntries(counts) };
    };
    expect(await count('claims', ['x', 'y', 'z'], 9)).toEqual({ documents: 3, x: 3, y: 2, z: 0 });
    expect(await count('claims', ['x'], 2)).toEqual({ documents: 3, x: 2 });
    expect(await count('messages', ['x', 'y'], 9)).toEqual({ documents: 1, x: 0, y: 1 });
  });

  test('limits claims after the filters on scope and structure', async () => {
    const terms = ['x'];
    const claims = [
      claim('web', { terms, scope: 'project:web' }),
      claim('triple', { terms, question: 'q', answer: 'a' }),
      claim('plain', { terms }),
    ];
    const { ask } = await dataset(batch({ claims }));
    const filters = [{ scopes: ['project:web'] }, { structured: true }, { structured: false }];
    const found = await ask.searchClaims(filters.map((filter) => anyOf(terms, { ...filter, limit: 1 })));
    expect(factsOf(found)).toEqual(['web', 'triple', 'plain']);
  });

  test('limits rows after the filters on both clocks and the viewer', async () => {
    const hidden = [{ to: 150 }, { knownTo: 150 }, { scope: 'person:bo' }].map((more, index) => row(`f${index}`, more));
    const { ask } = await dataset(withRows([row('wanted'), ...hidden]));
    const filter = { ...ANY_ROW, window: { from: 150, to: 151 }, viewer: { ...EVERYONE, seesEveryPerson: false } };
    expect(await ask.searchRows(anyOf(['all'], { limit: 1 }), filter)).toEqual([
      { row: row('wanted'), terms: ['all', 'wanted'] },
    ]);
  });

  test('gives a row once for each of its claims that matches', async () => {
    const { ask } = await dataset(withRows([row('a', { claims: ['c-a', 'c-b'] }), row('b', { to: 100 })]));
    expect(ids((await ask.searchRows(anyOf(['all']), ANY_ROW)).map((hit) => hit.row))).toEqual(['a', 'a']);
  });

  test('finds messages in a window by their own time or a period that they name', async () => {
    const said = (key, more) => message(key, { terms: ['x'], ...more });
    const messages = [
      said('names', { at: 1, periods: [{ from: 19, to: 25 }] }),
      said('tool', { at: 10, role: 'tool' }),
      said('outside', { at: 20 }),
      said('unknown', { at: 16 }),
    ];
    const { ask } = await dataset(batch({ messages }));
    const find = async (filter) => keys(await ask.searchMessages(anyOf(['x']), { viewer: EVERYONE, ...filter }));
    expect(await find({ knownAt: 99, window: { from: 10, to: 20 } })).toEqual(['unknown', 'tool', 'names']);
    expect(await find({ knownAt: 15 })).toEqual(['tool', 'names']);
  });
});
