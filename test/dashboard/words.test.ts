import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changesAsMarkdown } from '../../src/dashboard/lib/changes.ts';
import { alternatives, differences } from '../../src/dashboard/lib/words.ts';

const marked = (text, others) =>
  differences(text, others)
    .map(({ text, differs }) => (differs ? `[${text}]` : text))
    .join('');

test.each([
  ['The timeout is 10 seconds.', ['the timeout is 30 seconds'], 'The timeout is [10] seconds.'],
  ['Use v2.1.0 of C++.', ['Use v2.1.3 of C.'], 'Use [v2.1.0] of [C++].'],
  ['Lint before you test.', ['Test before you lint.'], '[Lint] before you [test].'],
  ['Deploys are frozen now.', ['Deploys run daily now.'], 'Deploys [are frozen] now.'],
  ['Keep 30 days.', ['Keep 30 weeks.', 'Keep 90 days.'], 'Keep [30 days].'],
])('marks %s', (text, others, expected) => {
  expect(marked(text, others)).toBe(expected);
});

test('marking never changes a text', () => {
  const text = fc.string({ unit: 'grapheme' });
  const unchanged = (own, other) =>
    differences(own, [other])
      .map((piece) => piece.text)
      .join('') === own;
  fc.assert(fc.property(text, text, unchanged), { seed: 7 });
});

test('a headline puts the alternatives in place, unless the texts have little in common', () => {
  expect(alternatives(['We use Jest for tests.', 'We use Vitest for tests.'])).toEqual({
    before: 'We use',
    options: ['Jest', 'Vitest'],
    after: 'for tests',
  });
  expect(alternatives(['We use Jest.', 'Vitest replaced it last week.'])).toBeUndefined();
});

test('stored text stays text in Markdown', () => {
  const fact = { text: '[x](y) <b>\n# *z* @all', authors: ['a_b'], validFrom: '2025-03-14', learnedAt: '2025-03-14' };
  expect(changesAsMarkdown('Week', [{ at: '2025-03-14T09:00:00Z', type: 'started', fact }])).toBe(
    '## Week\n\n### 14 Mar 2025\n\n- **Started:** \\[x\\](y) \\<b\\> \\# \\*z\\* @\u200ball (a\\_b)\n',
  );
});
