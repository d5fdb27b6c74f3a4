import type { InputOf } from '../service/registry.ts';

// All of this is invented: the bookshop, its three repositories, its five people and all that they say.

export interface DemoSession {
  readonly daysAgo: number;
  readonly person: string;
  /** Without one, what it says is team-wide. */
  readonly project?: string;
  /** The person and their agent in turn. A line that starts with "> " is an action of the agent's. */
  readonly lines: readonly string[];
  /** What the agent hands to `remember` at the end. */
  readonly notes?: readonly DemoNote[];
  /** What the agent asks `recall` at the start. */
  readonly asks?: readonly string[];
  /** The person then rules that their note, which was disputed, is a change. */
  readonly settles?: boolean;
}

type DemoNote = InputOf<'remember'> & { readonly sinceDaysAgo?: number; readonly untilDaysAgo?: number };

function one(subject: string, predicate: string, object: string, text: string, more: Partial<DemoNote> = {}): DemoNote {
  return { subject, predicate, object, text, exclusive: true, kind: 'decision', ...more };
}

const cache = (object: string, more: Partial<DemoNote>): DemoNote =>
  one('checkout', 'cache', object, `The checkout cache is ${object}.`, more);
const retention = (days: number, reason: string): DemoNote =>
  one('search logs', 'retention', `${days} days`, `Search logs are kept for ${days} days.`, { kind: 'rule', reason });
const deploys = (object: string, text: string, more: Partial<DemoNote>): DemoNote =>
  one('production', 'deploy schedule', object, text, { kind: 'rule', ...more });

const feed = (object: string, more: Partial<DemoNote>): DemoNote =>
  one('catalogue feed', 'schedule', object, `The catalogue feed arrives ${object}.`, { kind: 'fact', ...more });
const utc: DemoNote = { text: 'Timestamps are stored in UTC.', kind: 'rule' };

/** Every agent asks this, so that a fact which nobody has confirmed for long comes to be much used. */
export const ASKED_BY_ALL = 'staging database restore';

export const STORY: readonly DemoSession[] = [
  {
    daysAgo: 190,
    person: 'ana',
    lines: ['Where did my test orders go?', 'The weekly restore removed them. I will make a note of it.'],
    notes: [{ text: 'The staging database is restored from production every Sunday.', kind: 'fact' }],
  },
  {
    daysAgo: 150,
    person: 'ana',
    lines: [
      'Help me write the contributing guide. Always squash commits before merging. Never commit secrets to the repository.',
      'I added both to the guide. Anything about tooling?',
      '> Wrote CONTRIBUTING.md',
      'We use npm for package management.',
      'Added under Tooling.',
    ],
    notes: [
      deploys('daily', 'Production deploys go out every weekday.', { reason: 'small releases are easy to roll back' }),
    ],
  },
  {
    daysAgo: 143,
    person: 'dan',
    project: 'checkout',
    lines: [
      'Can you scaffold the order service? We decided to use PostgreSQL for the checkout database because orders need transactions.',
      'The schema and the first migration are in place.',
      '> Wrote migrations/001-orders.sql',
      'Always store prices as integer cents.',
      'Done: the price columns are integers now.',
    ],
    notes: [cache('Memcached', { reason: 'the hosting plan includes it' }), utc],
  },
  {
    daysAgo: 131,
    person: 'mei',
    project: 'search',
    lines: [
      'Set up the indexer, please. We use Elasticsearch for the catalogue search.',
      'The indexer runs and the sample books are searchable.',
      '> Ran: npm run index -- --sample',
      'Never run a full reindex during opening hours.',
      'I added a guard to the script.',
    ],
    notes: [
      retention(30, 'storage is billed by the gigabyte'),
      feed('hourly', { reason: 'the wholesaler’s contract says so' }),
      utc,
    ],
  },
  {
    daysAgo: 118,
    person: 'omar',
    project: 'mobile',
    lines: [
      'Start the reading-list screen. We use Jest for unit tests.',
      'The screen renders, with three tests.',
      '> Edited app/screens/ReadingList.tsx',
      'The minimum supported iOS version is 15. We should use feature flags for new screens.',
      'I set the deployment target to match.',
    ],
  },
  {
    daysAgo: 104,
    person: 'dan',
    project: 'checkout',
    asks: ['checkout cache'],
    lines: [
      'Baskets vanish whenever the cache restarts. Can you find out why?',
      'Nothing is written to disk, so a restart empties every basket. Shall I swap the client?',
      'Yes, go ahead. The payment gateway timeout is 10 seconds.',
      '> Edited src/basket/store.ts',
      'Swapped, and baskets survive a restart.',
    ],
    notes: [cache('Redis', { reason: 'baskets must survive a restart' })],
  },
  {
    daysAgo: 88,
    person: 'ana',
    asks: ['package management'],
    lines: [
      'Installs take four minutes in CI. We switched from npm to pnpm for package management because installs are faster.',
      'I converted the lock file and updated the workflow.',
      '> Edited .github/workflows/ci.yml',
      'Every pull request must have two approvals.',
      'The branch protection says so now.',
    ],
  },
  {
    daysAgo: 71,
    person: 'lena',
    project: 'checkout',
    asks: ['payment gateway timeout', 'checkout database'],
    lines: [
      'Add refunds to the order page. Always send an idempotency key with every Stripe request.',
      'Refunds work, and each request carries its key.',
      '> Edited src/payments/refund.ts',
      'Never log card numbers.',
      'The logger masks them.',
    ],
    notes: [
      { text: 'Redis keys in checkout expire after 24 hours.', kind: 'rule', reason: 'abandoned baskets pile up' },
      one('checkout', 'owner', 'the payments team', 'The payments team owns checkout.', { kind: 'fact' }),
    ],
  },
  {
    daysAgo: 52,
    person: 'ana',
    lines: ['Draft the announcement for the book fair week, please.', 'The draft is in docs/announcements.md.'],
    notes: [
      deploys('frozen', 'Production deploys are frozen for the book fair.', {
        sinceDaysAgo: 49,
        untilDaysAgo: 42,
        reason: 'it is the busiest week of the year',
      }),
    ],
  },
  {
    daysAgo: 45,
    person: 'dan',
    project: 'checkout',
    asks: ['who owns checkout', 'checkout cache'],
    lines: ['Update the code owners file after the reorganisation, please.', '> Edited CODEOWNERS', 'Updated.'],
    notes: [one('checkout', 'owner', 'the storefront team', 'The storefront team owns checkout.', { kind: 'fact' })],
    settles: true,
  },
  {
    daysAgo: 38,
    person: 'mei',
    project: 'search',
    asks: ['catalogue search', 'search logs'],
    lines: [
      'Update the client for me. We migrated from Elasticsearch to OpenSearch for the catalogue search because of the licence.',
      'The client is swapped and the queries pass.',
      '> Edited src/client.ts',
      'Use kebab-case for route names.',
      'I renamed the two new routes.',
    ],
  },
  {
    daysAgo: 24,
    person: 'lena',
    project: 'checkout',
    asks: ['checkout cache', 'payment gateway timeout'],
    lines: [
      'Why does the cache dashboard show no data?',
      'It still points at the old host. The new one has been serving for over a month.',
      'Right, nobody wrote that down. Please fix the dashboard and make a note.',
      '> Edited ops/dashboards/cache.json',
      'Fixed and noted.',
    ],
    notes: [
      cache('Valkey', { sinceDaysAgo: 60, reason: 'the host dropped its Redis plan' }),
      { text: 'Valkey runs with one replica in each zone.', kind: 'fact' },
    ],
  },
  {
    daysAgo: 17,
    person: 'omar',
    project: 'mobile',
    asks: ['unit tests'],
    lines: [
      'Why is the build so slow on CI?',
      'The root cause is that the Gradle cache is not shared between CI jobs.',
      "Fix it if you can. I prefer small pull requests. Let's use Detox for the end-to-end tests.",
      '> Edited android/gradle.properties',
      'The build takes six minutes now.',
    ],
    notes: [{ ...retention(90, 'the ranking model trains on a quarter'), project: 'search' }],
  },
  {
    daysAgo: 9,
    person: 'lena',
    project: 'checkout',
    asks: ['payment gateway timeout', 'payment gateway'],
    lines: [
      'Customers with slow banks get an error on the last step. Can you look?',
      'The call to the gateway is aborted before the bank answers. Which limit should I use?',
      'The payment gateway timeout is 30 seconds. Can you make the client respect that?',
      '> Edited src/payments/gateway.ts',
      'Done. The slow-bank test passes now.',
    ],
  },
  {
    daysAgo: 6,
    person: 'mei',
    project: 'mobile',
    asks: ['unit tests', 'iOS version'],
    lines: [
      'I am adding search to the app. Where do the tests go?',
      'Next to each screen. Which runner should I write them for?',
      'We use Vitest for unit tests.',
      '> Wrote app/screens/Search.test.tsx',
      'Written. One API that the screen calls is missing on older phones.',
      'The minimum supported iOS version is 16.',
      'Then I will leave out the fallback.',
    ],
  },
  {
    daysAgo: 4,
    person: 'dan',
    asks: ['squash commits', 'search logs'],
    lines: [
      'I cannot bisect last week’s bug, the commits are too large.',
      'Each merge is a single commit of about 900 lines. Shall I change the merge settings?',
      'Never squash commits before merging.',
      'I will keep the separate commits on this branch.',
    ],
    notes: [{ ...retention(14, 'the privacy notice promises two weeks'), project: 'search' }],
  },
  {
    daysAgo: 2,
    person: 'omar',
    project: 'checkout',
    asks: ['payment gateway timeout', 'checkout cache'],
    lines: [
      'Can you add Apple Pay to the basket page? The payment gateway timeout is 30 seconds.',
      'The button is in. It turns out the Stripe webhook handler requires the raw request body.',
      '> Edited src/payments/wallets.ts',
      'Thanks. Why is the new title missing from the shop?',
      'The last import ran at 03:00, so it should appear tomorrow.',
    ],
    notes: [{ ...feed('nightly', { basis: 'inferred', reason: 'the last import ran at 03:00' }), project: 'search' }],
  },
];
