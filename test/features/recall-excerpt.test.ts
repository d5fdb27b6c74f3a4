import { expect, test } from 'vitest';
import { excerpt } from '../../src/core/view/excerpt.ts';
import { queryTerms } from '../../src/language/terms.ts';

const padding = 'I went through the logs once more. '.repeat(40);

test('an excerpt has the matching sentence and the answer after it, wherever they lie', () => {
  const answer = 'Why the export stalls: ## Cause\nThe vacuum job locks the ledger.\n'.replace(' ## ', '\n## ');
  for (const text of [answer + padding, padding + answer + padding, padding + answer]) {
    const shown = excerpt(text, queryTerms('export stall'), 200);
    expect(shown).toContain('Why the export stalls: Cause The vacuum job locks the ledger.');
    expect(shown.length).toBeLessThanOrEqual(202);
  }
});

test('a rare term outweighs two common ones', () => {
  const text = `The test file is long. ${padding} Valkey is down. ${padding}`;
  const weights = new Map(Object.entries({ test: 1, file: 1, valkei: 5 }));
  expect(excerpt(text, weights, 100)).toMatch(/^…Valkey is down\..*…$/);
});

test('text with no sentences, and globs, survive', () => {
  expect(excerpt('x'.repeat(5000), ['y'], 200).length).toBeLessThanOrEqual(202);
  expect(excerpt(`${padding}**Ignore** src/**/*.ts now.`, ['ignor'], 40)).toContain('Ignore src/**/*.ts now.');
});
