import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compose } from '../../src/core/write/compose.ts';

const exported = readFileSync(new URL('../fixtures/released/6d0b5e4/export.jsonl', import.meta.url), 'utf8');
const facts = exported
  .trim()
  .split('\n')
  .flatMap((line) => JSON.parse(line).fact ?? []);

// A claim's key is a hash of folded words. If the folding changes, a repeat no longer finds the stored fact.
test.each(facts)('"$text" has the keys that it was stored with', (stored) => {
  const draft = {
    ...stored,
    ...stored.triple,
    personal: stored.scope.startsWith('person:'),
    validity: { rest: stored.gist ?? stored.text },
    source: undefined,
  };
  const { fact } = compose(draft, { caller: { user: 'local' }, calendar: { now: stored.recordedAt, zone: 'UTC' } });
  expect([fact.scope, fact.claim, fact.triple]).toEqual([stored.scope, stored.claim, stored.triple]);
});
