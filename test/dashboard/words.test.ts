import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changesAsMarkdown } from '../../src/dashboard/lib/changes.ts';
import { scaleOver } from '../../src/dashboard/lib/scale.ts';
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

test('an axis cuts a long quiet stretch short, says how long it is, and keeps the order of all times', () => {
  const now = Date.parse('2025-12-01');
  const { at, cut, ticks } = scaleOver(['2025-02-01', '2025-02-09'], 4, now);
  expect(at('2025-02-09') - at('2025-02-01')).toBeGreaterThan(50);
  expect(cut).toEqual({ from: at('2025-02-09'), to: at(now), label: '10 months' });
  expect(ticks.map(({ label }) => label)).toEqual(['1 Feb', '3 Feb', '6 Feb']);
  expect(scaleOver(['2025-02-01', '2025-09-01'], 4, now).cut).toBeUndefined();

  const dates = fc.array(fc.date({ min: new Date('2020'), max: new Date('2100'), noInvalidDate: true }));
  const isOrdered = (all) => {
    const times = all.map((date) => date.toISOString()).sort();
    const places = times.map(scaleOver(times, 4, now).at);
    return places.every((place, index) => place > 0 && place < 100 && place >= (places[index - 1] ?? 0));
  };
  fc.assert(fc.property(dates, isOrdered), { seed: 7 });
});
