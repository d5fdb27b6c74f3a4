import { expect, test } from 'vitest';
import { findEntities } from '../../src/language/entities.ts';

test.each([
  ['We switched from Jest to Vitest for unit tests.', ['Jest', 'Vitest']],
  ['Redis is the cache, and we install with pnpm.', ['Redis', 'pnpm']],
  ['Run `make check` before editing src/api/routes.ts.', ['make check', 'src/api/routes.ts']],
  ['Import dates from @acme/time-utils.', ['@acme/time-utils']],
  ['Call getUserById, not find_user or MAX_ROWS.', ['getUserById', 'find_user', 'MAX_ROWS']],
  ['worker-01 and worker-02 run in eu-west-1.', ['worker-01', 'worker-02', 'eu-west-1']],
  ['The billing-api reads .env and package.json.', ['billing-api', '.env', 'package.json']],
  ['Jobs go through order-sync and are read-only, long-lived and up-to-date.', ['order-sync']],
  ['The solver is in C++ and the client in C#.', ['C++', 'C#']],
  ['Ask Maria Santos about Google Cloud Storage.', ['Maria Santos', 'Google Cloud Storage']],
  ["We follow Zoë's advice, Tom's too.", ['Zoë', 'Tom']],
  ['Priya owns the ledger.', ['Priya']],
  ['Prefer Postgres; postgres and PostgreSQL are one.', ['Postgres']],
  ['Choose Redis for locks.', ['Redis']],
  ['The gateway is written in Go.', ['Go']],
  ['Go slowly: requests go through a black box at the moment.', []],
  ['Deploys are frozen until Friday 14 March 2025, for 30s or v2.1.0.', []],
  ['Staging is slow. Releases wait, and/or I NEVER ship, e.g. today.', []],
  ['', []],
])('%j', (text, names) => expect(findEntities(text)).toEqual(names));

test('keeps the first twelve', () => {
  const workers = Array.from({ length: 30 }, (_, i) => `worker-${i}`);
  expect(findEntities(workers.join(', '))).toEqual(workers.slice(0, 12));
});

test('leaves out names of 200 characters and more', () => {
  expect(findEntities(`\`${'x'.repeat(200)}\` and src/${'y'.repeat(100_000)}.ts use Redis`)).toEqual(['Redis']);
});
