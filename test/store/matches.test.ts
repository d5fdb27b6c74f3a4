import fc from 'fast-check';
import { expect, test } from 'vitest';
import { byRelevance, newestFirst } from '../../src/store/sqlite/matches.ts';
import { PostingList } from '../../src/store/sqlite/posting-list.ts';

const DOCUMENTS = 900;
const newest = Array.from({ length: DOCUMENTS }, (_, index) => DOCUMENTS - index);

/** Every `step`th number from `first`, so that some lists are dense, some sparse and some empty. */
const terms = fc.array(
  fc.record({ step: fc.constantFrom(1, 2, 3, 7, 50, 400), first: fc.integer({ min: 1, max: 1000 }) }),
  { maxLength: 3 },
);
const has = (seq) => (term) => seq >= term.first && (seq - term.first) % term.step === 0;
const ranges = fc.subarray([
  { first: 600, last: 5000 },
  { first: 250, last: 499 },
  { first: 0, last: 99 },
]);

function listOf(term) {
  const list = new PostingList();
  list.append(newest.filter((seq) => has(seq)(term)).reverse());
  return list;
}

test('posting lists give what a test of every record would, in pieces of any size and in both orders', () => {
  const property = fc.property(terms, terms, terms, ranges, fc.integer({ min: 1, max: 40 }), (...given) => {
    const [anyOf, allOf, favoured, within, size] = given;
    fc.pre(anyOf.length + allOf.length > 0);
    const lists = { anyOf: anyOf.map(listOf), allOf: allOf.map(listOf), favoured: favoured.map(listOf) };
    const expected = newest
      .filter((seq) => within.some(({ first, last }) => first <= seq && seq <= last))
      .filter((seq) => allOf.every(has(seq)) && (anyOf.length === 0 || anyOf.some(has(seq))));

    const [next, found] = [newestFirst(lists, within), []];
    for (let piece = next(size); piece.length > 0; piece = next(size)) found.push(...piece);
    expect(found).toEqual(expected);

    const all = [...anyOf, ...allOf, ...favoured];
    const weights = all.map(listOf).map(({ length }) => Math.log(1 + (DOCUMENTS - length + 0.5) / (length + 0.5)));
    const scoreOf = (seq) => all.reduce((sum, term, at) => sum + (has(seq)(term) ? Math.ceil(64 * weights[at]) : 0), 0);
    const ranked = byRelevance(lists, within, DOCUMENTS, () => new Uint16Array(DOCUMENTS + 1).fill(10));
    expect(ranked).toEqual(expected.toSorted((a, b) => scoreOf(b) - scoreOf(a) || b - a));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
