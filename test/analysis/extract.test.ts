import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { extractFacts } from '../../src/analysis/extract/rules/extract.ts';

const said = (text) => extractFacts({ role: 'user', text });
const textsOf = (text) => said(text).map((fact) => fact.text);

describe('unmistakable statements are sure, and kept word for word', () => {
  test.each([
    ['decision', 'We decided to store all prices in cents.'],
    ['decision', 'We switched from Jest to Vitest for unit tests.'],
    ['decision', 'We moved the job queue to RabbitMQ yesterday.'],
    ['decision', 'Last week we migrated search to Typesense.'],
    ['decision', 'We replaced Moment with Luxon.'],
    ['decision', 'We agreed not to add a second queue.'],
    ['decision', "We're going with Fastify for the gateway."],
    ['decision', 'We raised the upload limit to 50 MB.'],
    ['decision', "Let's use Postgres for the audit log."],
    ['decision', 'Decision: invoices are numbered per tenant.'],
    ['rule', 'Always squash commits when merging to main.'],
    ['rule', 'Never squash commits when merging to main.'],
    ['rule', 'Never merge a failing build.'],
    ['rule', 'Never push code that is untested.'],
    ['decision', 'It was decided that invoices are immutable.'],
    ['fact', "We're on Node 20 now."],
    ['fact', 'Secrets go in Vault, not in env files.'],
    ['fact', 'Deploys happen on Tuesdays.'],
    ['rule', 'Never bypass the review.'],
    ['rule', 'Never embed fonts in emails.'],
    ['rule', 'Always deploy with [secret] and postgres://app:[secret]@db.example/shop.'],
    ['rule', 'When a migration drops a column, always take a backup first.'],
    ['rule', 'From now on releases go out on Tuesdays.'],
    ['rule', 'Webhooks must be signed.'],
    ['rule', 'Every endpoint needs a rate limit.'],
    ['rule', 'PRs need two approvals.'],
    ['rule', 'Do not commit generated files.'],
    ['decision', "Let's use cursors instead of offsets for paging."],
    ['rule', 'Use pnpm instead of npm.'],
    ['rule', "Don't use Lodash in the web app."],
    ['rule', 'In this repo we never mock the database.'],
    ['preference', 'I prefer small pull requests.'],
    ['fact', 'We use Jest for unit tests.'],
    ['fact', 'We deploy on Tuesdays.'],
    ['fact', 'We have been using Postgres 16 in production since 15 February.'],
    ['fact', 'We no longer support Node 18.'],
    ['fact', "We don't use Redis anymore."],
    ['fact', 'Deploys are frozen until Friday.'],
    ['fact', 'The api cache is Redis.'],
    ['fact', 'The api cache is now Valkey.'],
    ['fact', 'The request timeout is 30 seconds.'],
    ['fact', 'The build timeout is 10 minutes.'],
    ['fact', 'The default branch is main.'],
    ['fact', 'Correction: the limit is 50.'],
    ['fact', 'Actually, the admin port is 8081.'],
    ['fact', 'Staging runs in eu-west-1.'],
    ['fact', 'Billing stores its data in Postgres.'],
    ['fact', 'Billing sends its metrics to Datadog.'],
    ['fact', 'The web app depends on auth.'],
    ['fact', 'The search service uses Meilisearch.'],
    ['fact', 'Priya owns the billing service.'],
    ['fact', 'Priya is on call until Monday.'],
    ['fact', 'The solver is written in C++.'],
    ['fact', 'The CLI is pinned to v2.1.0.'],
    ['fact', 'Postgres is our main database.'],
    ['fact', 'Logs are kept for 30 days.'],
  ])('%s: %s', (kind, text) => {
    const facts = said(text);
    expect(facts).toMatchObject([{ text, kind, basis: 'stated' }]);
    expect(facts[0].confidence).toBeGreaterThanOrEqual(0.8);
  });
});

test.each(['I think we use Redis for sessions.', 'We use SQLite for now.', 'Use tabs in Makefiles.'])(
  '%j is unsure',
  (text) => {
    expect(said(text)).toMatchObject([{ text, confidence: 0.6 }]);
  },
);

describe('nothing is learned from', () => {
  test.each([
    ['silence', ' \n '],
    ['chatter', 'thanks, run the tests again'],
    ['chatter', 'never mind the last message'],
    ['chatter', 'Always happy to help!'],
    ['chatter', 'You must be joking.'],
    ['a question', 'Should we try Bun?'],
    ['a question', 'We use Jest for unit tests, right?'],
    ['a question without its mark', 'do we always squash commits'],
    ['a task', 'add a discount to the prices on the cart page'],
    ['a task', 'we should fix the login test'],
    ['a task', 'check that the timeout is 30 seconds'],
    ['a task', "don't push yet"],
    ['a task', 'add a test for the parser, it must cover empty input'],
    ['a detail of the task', 'We moved the button to the left.'],
    ['a supposition', 'If we switched to Vitest, the suite would be faster.'],
    ['a supposition', 'Maybe we use Kafka for events.'],
    ['a supposition', 'If the cache is Redis, flush everything.'],
    ['an open decision', "We haven't decided to use Kafka."],
    ['a guess', 'The token must have expired.'],
    ['an expectation', 'the build should work now'],
    ['a passing state', 'the flamingo test is flaky again'],
    ['a passing state', 'the flamingo test timed out'],
    ['a passing state', 'linting is failing now'],
    ['a passing state', 'The problem is Redis.'],
    ['a passing state', 'the exit code is 137'],
    ['a passing state', 'The database is Postgres and the connection is broken'],
    ['a complaint', 'always fails on the second run'],
    ['a complaint', 'we run into a deadlock on startup'],
    ['a complaint', 'you never run the linter'],
    ['an opinion', 'zanzibarine looks quick to me'],
    ['a dangling pronoun', 'We decided to use it.'],
    ['a dangling pronoun', 'Never do that again.'],
    ['a dangling pronoun', 'It must be signed.'],
    ['a dangling pronoun', "Let's drop that entirely because nobody uses the feed."],
    ['a dangling reference', 'Never edit this file by hand.'],
    ['a dangling reference', 'We decided on option 2.'],
    ['hearsay', 'The blog post says you must disable swap.'],
    ['a quotation', '"Always use tabs. We decided to ban spaces."'],
    ['a masked secret', 'The key is [masked API key]'],
    ['another language', 'Die Tests laufen nicht mehr, seit ich die neue Version installiert habe'],
    ['a quotation', '> We use Jest for unit tests.'],
    ['code', '```\n// We use Jest for unit tests.\nNever retry twice\n```'],
    ['code with no closing fence', 'look: ```\nNever retry twice'],
    ['indented code', '    Never retry twice'],
    ['a log', 'error: always use --force to override. We decided to abort.'],
    ['a log', '2025-03-01T10:00:00Z port must be a number'],
    ['a log', 'ValueError: size must be positive'],
    ['a diff', '@@ -1,2 +1,2 @@\n-Always rebase branches.\n+Never rebase branches.'],
    ['machine text', '<context source="memory">\n- Always run migrations before deploying.\n</context>\nfix the test'],
    ['pasted feedback', 'I got this review comment:\nHandlers must validate input.'],
    ['a pasted plan', 'Do this\n# Plan\nWe use a queue for retries.\n## Steps\nNever block the worker.'],
    ['a detail of the task', 'The export should include archived orders.'],
    ['a detail of the task', "Don't change anything, only check that it builds."],
    ['a detail of the task', 'The badge must be round.'],
    ['a detail of the task', 'Add a coupon form:\n- always show the total'],
    ['a review', 'The handler never closes the response body, so sockets leak. It should use a defer.'],
    ['a review', 'Sorting is done on every call in report.go - should use a cache.'],
    ['its context', 'Check `prune`. It must keep tagged images.'],
    ['its context', 'We went with the simpler schema.'],
    ['its context', 'We looked at Bun. We decided not to adopt it.'],
    ['its context', 'We use Zod in other places.'],
    ['its context', 'Always sign release tags and skip this when the key is away'],
    ['steps', 'Steps:\n1. The form must post to /orders\n2. Always redirect afterwards'],
  ])('%s: %j', (_why, text) => expect(said(text)).toEqual([]));

  test('any of the model-written passing remarks', () => {
    const lines = readFileSync(new URL('../../eval/statements/written/passing.txt', import.meta.url), 'utf8').split(
      '\n',
    );
    expect(lines.length).toBeGreaterThan(300);
    expect(lines.flatMap((line) => textsOf(line.replaceAll('\\n', '\n')))).toEqual([]);
  });

  test('an assistant', () =>
    expect(extractFacts({ role: 'assistant', text: 'We use Gradle for builds.' })).toEqual([]));

  test('a tool', () => expect(extractFacts({ role: 'tool', text: 'We use Jest for unit tests.' })).toEqual([]));
});

describe('the reason is kept apart', () => {
  test.each([
    ['We decided to use pnpm because installs are faster.', 'We decided to use pnpm.', 'installs are faster'],
    ['We use Vite since it starts quickly.', 'We use Vite.', 'it starts quickly'],
    ['We use pnpm, because of workspaces.', 'We use pnpm.', 'workspaces'],
    ['Always pin images so that builds repeat.', 'Always pin images.', 'so that builds repeat'],
    ['Because floats round, we store money in cents.', 'We store money in cents.', 'floats round'],
    ['Jest was slow, so we switched to Vitest.', 'We switched to Vitest.', 'Jest was slow'],
    ["Never deploy on Fridays. That's because nobody is on call.", 'Never deploy on Fridays.', 'nobody is on call'],
    [
      'Never deploy at night because nobody is awake, unless it is a hotfix.',
      'Never deploy at night, unless it is a hotfix.',
      'nobody is awake',
    ],
    ['We use Vite since last March.', 'We use Vite since last March.', undefined],
    ['Since 2024, we use Vite.', 'Since 2024, we use Vite.', undefined],
  ])('%s', (message, text, reason) => {
    expect(said(message).map((fact) => [fact.text, fact.reason])).toEqual([[text, reason]]);
  });
});

describe('facts are cut out of their surroundings', () => {
  test.each([
    ['ok, so we use Jest for unit tests', ['We use Jest for unit tests.']],
    ['We don’t use Redis anymore', ['We don’t use Redis anymore.']],
    ['Keep in mind that we deploy on Tuesdays.', ['We deploy on Tuesdays.']],
    ['We use pnpm, so update the README', ['We use pnpm.']],
    ['We use pnpm, can you fix the script?', ['We use pnpm.']],
    ['Why is CI red? We use Node 20. Never skip hooks!', ['We use Node 20.', 'Never skip hooks.']],
    ['We use Vite.\r\nwe use vite', ['We use Vite.']],
    ['Never commit secrets, e.g. API keys.', ['Never commit secrets, e.g. API keys.']],
    ['Always retry uploads. But only if the body is small.', ['Always retry uploads. But only if the body is small.']],
    ['We decided to keep receipts in\nthe archive bucket.', ['We decided to keep receipts in the archive bucket.']],
    ['In the mobile app:\n- never block the main thread', ['In the mobile app: never block the main thread.']],
    ['Our conventions:\n- named exports only\n- one class per file', ['named exports only.', 'one class per file.']],
    ['```\nnpm ERR! oops\n```\nNever run `npm install`.', ['Never run `npm install`.']],
  ])('%j', (message, expected) => expect(textsOf(message)).toEqual(expected));
});

test.each([
  ['add to AGENTS.md that fixtures are shared between suites', 'fixtures are shared between suites.'],
  ['Remember not to rename published events', 'Do not rename published events.'],
  ['Never rename events. This is bad for consumers.', 'Never rename events.'],
  ['make a rule that says icons are inlined', 'icons are inlined.'],
])('%j keeps the rule itself', (message, text) => expect(textsOf(message)).toEqual([text]));

describe('agreeing to a proposal', () => {
  const answered = (proposal, text, role = 'assistant') =>
    extractFacts({ role: 'user', text }, { role, text: proposal });
  const PROPOSAL = 'I recommend using Valkey for sessions because the licence is open. Shall I go ahead?';

  test.each([
    [PROPOSAL, 'Yes, do that', { text: 'We decided to use Valkey for sessions.', reason: 'the licence is open' }],
    ['Should we store dates in UTC?', 'yep', { text: 'We decided to store dates in UTC.' }],
    ['I suggest Vitest for unit tests.', 'ok, sounds good!', { text: 'We decided to use Vitest for unit tests.' }],
  ])('%j, %j', (proposal, reply, fact) => {
    expect(answered(proposal, reply)).toMatchObject([{ ...fact, kind: 'decision', basis: 'stated' }]);
  });

  test.each([
    [PROPOSAL, 'no'],
    [PROPOSAL, 'yes, but later'],
    [PROPOSAL, 'yes?'],
    ['Shall I run the tests?', 'yes'],
    ['Should we use Redis or Valkey?', 'yes'],
    ['We could use Redis for locks. We could use Postgres for locks.', 'yes'],
    ['I recommend using Valkey for sessions. Is the staging server up?', 'yes'],
    ['I recommend switching to it.', 'yes'],
  ])('is no decision after %j, %j', (proposal, reply) => expect(answered(proposal, reply)).toEqual([]));

  test("needs the proposal to be the assistant's", () => expect(answered(PROPOSAL, 'yes', 'user')).toEqual([]));
});

describe('limits', () => {
  test('a crowded message keeps its first twelve facts', () => {
    const rules = Array.from({ length: 20 }, (_, i) => `Never drop table${i} by hand.`);
    expect(textsOf(rules.join(' '))).toEqual(rules.slice(0, 12));
  });

  test('an endless sentence is no fact', () => expect(said(`We use ${'very '.repeat(130)}long names.`)).toEqual([]));

  test('any text gives well-formed facts', () => {
    const word = fc.constantFrom(...'we use never must because since it , . : ` " \n - 1. Redis is so (a)'.split(' '));
    const text = fc.array(fc.oneof(word, word, fc.string({ unit: 'binary' })), { size: 'medium' });
    const property = fc.property(text, fc.constantFrom('user', 'assistant'), (words, role) => {
      for (const fact of extractFacts({ role, text: words.join(' ') })) {
        expect(fact.text).toMatch(/^\S[^\n]{1,597}\.$/);
        expect(fact.reason).not.toBe('');
      }
    });
    fc.assert(property, { seed: 7, numRuns: 1000 });
  });
});

describe('what real sessions bury', () => {
  const plan = (title, summary) =>
    `Implement the following plan:\n\n# Plan: ${title}\n\n## Summary\n${summary}\n\n## Steps\n- Never mind the rest`;

  test('an approved plan that changes a way of working is a decision', () => {
    expect(said(plan('Upload storage', 'Store uploads in S3 instead of on disk. Then tidy up.'))).toEqual([
      {
        text: 'We decided to store uploads in S3 instead of on disk.',
        kind: 'decision',
        basis: 'stated',
        confidence: 0.9,
      },
    ]);
  });

  test('an approved plan that only fixes something is not', () => {
    expect(said(plan('Fix the upload test', 'Make the upload test pass.'))).toEqual([]);
  });

  test('a sentence in brackets counts', () => {
    expect(textsOf('is that safe? (we use Postgres for billing)')).toEqual(['We use Postgres for billing.']);
  });
});
