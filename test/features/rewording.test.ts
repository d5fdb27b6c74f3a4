import { expect, test } from 'vitest';
import { keepsMeaning } from '../../src/features/documents/rewording.ts';

const LONG =
  'The nightly job copies finished orders from the shop database into the warehouse and then mails a summary';

test.each([
  ['Always use tabs for indentation.', 'Use tabs for indentation.'],
  ['Write tests first.', 'Make sure to write tests first!'],
  ['Do not commit secrets.', "Don't commit secrets."],
  ['Run the linter before you push.', 'Before you push, run the linter.'],
  ['Store prices in cents.', 'Store prices in cents. Floats lost money once.'],
  ['Store prices in cents (see #12).', 'Store prices in cents.'],
  ['Note: tests run in parallel.', 'Tests run in parallel.'],
  ['The hook is `tools/hooks/lint.ts`.', 'The hook is `lint.ts`.'],
  [`${LONG} to the finance team, who read it over coffee each morning.`, `${LONG} to the finance team.`],
])('"%s" is reworded as "%s"', (before, after) => {
  expect([keepsMeaning(before, after), keepsMeaning(after, before)]).toEqual([true, true]);
});

test.each([
  ['Use Jest for unit tests.', 'Use Vitest for unit tests.'],
  ['Indent with tabs.', 'Indent with spaces.'],
  ['Indent with tabs.', 'Indent with tabs in Makefiles.'],
  ['Always mock the database.', 'Never mock the database.'],
  ['Tests must cover new code.', 'Tests may cover new code.'],
  ['Run the linter before you push.', 'Run the linter after you push.'],
  ['Prefer tabs over spaces.', 'Prefer spaces over tabs.'],
  [
    'Describe the PR with `tool pr --task` before you ask for a review of it.',
    'Describe the PR with `tool summary --task` before you ask for a review of it.',
  ],
  ['Lint before you test.', 'Test before you lint.'],
  ['Frontend: use tabs.', 'Backend: use tabs.'],
  ['Run `make test`.', 'Run `make test lint`.'],
  ['Store prices in cents.', 'Store prices in cents. Never round them.'],
  ['Requests time out (default 30s).', 'Requests time out (default 60s).'],
  ['Require reviews (only on main).', 'Require reviews.'],
  ['Use the API at https://old.example.com for orders.', 'Use the API at https://new.example.com for orders.'],
  ['The code freeze ends on 2025-03-01.', 'The code freeze ends on 2025-04-01.'],
  [`${LONG} within 5 minutes.`, `${LONG} within 10 minutes.`],
  [`${LONG}.`, `${LONG}, unless it is a public holiday in the country of the shop.`],
  [`${LONG}.`, `${LONG.replace('mails', 'does not mail')}.`],
  [`${LONG}.`, `${LONG.replace('finished', 'cancelled')}.`],
  [`${LONG} as \`csv\`, \`pdf\` and \`html\`.`, `${LONG} as \`csv\` and \`html\`.`],
])('"%s" is changed by "%s"', (before, after) => {
  expect([keepsMeaning(before, after), keepsMeaning(after, before)]).toEqual([false, false]);
});
