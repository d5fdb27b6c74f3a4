import { describe, expect, test } from 'vitest';
import { closest } from '../../src/core/write/candidates.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const TERMS = ['api', 'billing', 'timeout'];
const rarity = (term) => ({ api: 1, billing: 3, timeout: 2 })[term];
const matches = (count, name, terms, topic) =>
  Array.from({ length: count }, (_, index) => ({
    key: `${name}${index}`,
    fact: `${name}${index}`,
    scope: 'dataset',
    terms,
    topic,
  }));
const kept = (found) => closest(found, TERMS, rarity).map(({ key }) => key);

describe('the matches that a new fact is compared with', () => {
  test('are the best eight, wherever the search put them', () => {
    const found = [...matches(30, 'weak', ['api']), ...matches(1, 'best', TERMS)];
    expect(kept(found)).toHaveLength(8);
    expect(kept(found)).toContain('best0');
  });

  test('include every near tie', () => {
    const found = [...matches(1, 'best', TERMS), ...matches(20, 'near', ['billing', 'timeout'])];
    expect(kept([...found, ...matches(5, 'weak', ['api'])])).toEqual(found.map(({ key }) => key));
  });

  test('count a long history as one', () => {
    expect(kept([...matches(20, 'old', TERMS, 'history'), ...matches(1, 'other', ['api'])])).toContain('other0');
  });

  test('are none when nothing was found', () => {
    expect(kept([])).toEqual([]);
  });
});

describe.each(STORES)('a crowded dataset on $name', (store) => {
  const newTeam = useTeams(store);

  test('a change finds its one predecessor among many siblings', async () => {
    const team = newTeam();
    const say = (text, learnedAt) => team.call('remember', { text, author: 'ana', learnedAt });
    await say('The request timeout for tenant 7 is 10 seconds.', '2025-01-01');
    for (let tenant = 20; tenant < 45; tenant++)
      await say(`The request timeout for tenant ${tenant} is 60 seconds.`, '2025-02-01');
    await say('The request timeout for tenant 7 is 15 seconds.', '2025-03-01');
    const held = (await team.facts()).map(({ text }) => text);
    expect(held).toHaveLength(26);
    expect(held.filter((text) => text.includes('tenant 7 '))).toEqual([
      'The request timeout for tenant 7 is 15 seconds.',
    ]);
  });
});
