import { describe, expect, test } from 'vitest';
import { append } from '../../../src/core/write/append.ts';
import { areAlike } from '../../../src/features/curation/consolidation/alike.ts';
import { STORES } from '../../support/stores.ts';
import { as, exported, useCuratedTeams } from './support.ts';

const NOTHING = { linked: 0, proposed: 0, flagged: 0, expired: 0, more: false };
const [FRONTED, PLAIN] = ['In CI, run the linter with --strict.', 'Please run the linter with --strict in CI.'];

test.each([
  [FRONTED, PLAIN, true],
  ['The build tool is Bazel.', 'Bazel is our build tool.', true],
  ["Don't ever log tokens.", 'You must not log tokens.', true],
  ['Handlers should be idempotent.', 'Handlers must be idempotent.', true],
  ['The api calls billing.', 'Billing calls the api.', false],
  ['Deploy to staging.', 'Deploy from staging.', false],
  ['Before tests, run the build.', 'Run tests before the build.', false],
  ['Always log tokens.', 'Never log tokens.', false],
  ['Bazel is not the build tool.', 'The build tool is Bazel.', false],
  ['Serve over http.', 'Serve over https.', false],
  ['Handlers are idempotent.', 'Handlers must be idempotent.', false],
  ['The timeout is 5 s.', 'The timeout is 50 s.', false],
])('%s | %s | alike: %s', (a, b, expected) => {
  expect(areAlike({ text: a }, { text: b })).toBe(expected);
});

describe.each(STORES)('consolidation, on $name', (store) => {
  const newTeam = useCuratedTeams(store);
  const open = async (team, caller) => (await team.call('proposals', {}, caller)).proposals;
  const clockOf = (team) => team.store().read(team.dataset, async ({ clock }) => clock);

  test('linked facts share their sources and are briefed once, until the link is undone', async () => {
    const team = newTeam();
    expect([await team.call('consolidate'), await clockOf(team)]).toMatchObject([NOTHING, 0]);
    const { id } = await team.note(FRONTED, {}, as('ana'));
    await team.note(PLAIN, {}, as('bo'));
    await team.note(PLAIN, { personal: true }, as('cy'));
    const state = async () => [
      (await team.briefed()).length,
      (await team.call('inject', { sessionId: 's', project: 'api', prompt: 'strict linter' })).ids.length,
      (await team.ranking(id)).sources,
    ];
    const before = await clockOf(team);
    expect(await team.text('consolidate', { dryRun: true })).toMatch(/^Dry run.* 1 link,.*\nlink\n.*linter/);
    expect([await clockOf(team), await state()]).toEqual([before, [2, 2, 1]]);

    const { steps } = await team.call('consolidate');
    expect(await state()).toEqual([1, 1, 2]);
    expect(await team.facts({}, as('bo'))).toHaveLength(2);
    await team.call('curation_undo', { id: steps[0].id });
    await team.note(PLAIN, {}, as('bo'));
    expect(await team.call('consolidate')).toMatchObject(NOTHING);
    expect(await state()).toEqual([2, 2, 1]);
    expect((await team.call('curation_log')).steps).toMatchObject([
      { action: 'undo', undoes: steps[0].id },
      { action: 'link', undoable: false },
    ]);
  });

  test('a bounded run resumes, and an erasure makes it miss nothing', async () => {
    const team = newTeam();
    await team.note(FRONTED);
    const messages = Array.from({ length: 60 }, (_, n) => ({
      role: 'user',
      text: `The svc${n} timeout is 9 seconds.`,
    }));
    await team.call('ingest_session', { sessionId: 's', messages });
    expect(await team.call('consolidate', { batches: 1 })).toMatchObject({ more: true });
    expect(await team.call('consolidate', { batches: 1 })).toMatchObject({ more: false });
    await team.call('forget', { sessionId: 's', confirm: true });
    await team.note(PLAIN);
    expect(await team.call('consolidate')).toMatchObject({ linked: 1 });
  });

  test.runIf(store.name === 'SQLite')('calls that go on while there is more come to an end', async () => {
    const team = newTeam();
    const messages = Array.from({ length: 600 }, (_, n) => ({ role: 'tool', text: `Ran: step ${n}` }));
    await team.call('ingest_session', { sessionId: 's', messages });
    const entries = messages.slice(0, 300).map((_, at) => ({ key: `claim${at}`, at, signals: [], links: [] }));
    const ledgerWrites = entries.map((entry) => ({ ledger: 'signals', entry }));
    await team
      .store()
      .write(team.dataset, (writer) =>
        append({ store: writer, models: {}, subscribers: [], calendar: { now: writer.clock + 1 } }, { ledgerWrites }),
      );
    const more = async () => (await team.call('consolidate', { batches: 1 })).more;
    expect(await more()).toBe(true);
    // Now the two passes that each take two calls are out of step.
    await team.call('retention', { days: 30 });
    expect([await more(), await more(), await more(), await more()]).toEqual([false, true, true, false]);
  });

  test('what people state in several projects is proposed once, and confirming promotes it', async () => {
    const team = newTeam();
    await team.cacheIs('Valkey', '2025-01-01', { project: 'api' });
    await team.cacheIs('Valkey', '2025-02-01', { project: 'docs', basis: 'inferred' });
    await team.cacheIs('Valkey', '2025-02-01', { personal: true });
    expect(await team.call('consolidate')).toMatchObject(NOTHING);
    await team.cacheIs('Valkey', '2025-03-01', { project: 'web', author: 'bo', text: 'We cache in Valkey.' });
    expect(await team.call('consolidate')).toMatchObject({ proposed: 1 });
    await team.cacheIs('Valkey', '2025-04-01', { project: 'jobs', author: 'cy' });
    expect(await team.call('consolidate')).toMatchObject(NOTHING);
    const [{ id, facts }, ...others] = await open(team);
    expect([facts.map(({ project }) => project), others]).toEqual([['api', 'web', 'jobs'], []]);
    expect(await open(team, as('lu', 'reviewer', { projects: ['api'] }))).toEqual([]);

    const dismissed = await team.call('proposal_settle', { id, verdict: 'dismiss' });
    expect(await open(team)).toEqual([]);
    await team.call('curation_undo', { id: dismissed.step });
    const { fact, step } = await team.call('proposal_settle', { id, verdict: 'confirm' });
    expect(await team.briefed({ project: 'new' })).toEqual(['The api cache is Valkey.']);
    expect([await open(team), (await team.ranking(fact.id)).sources]).toEqual([[], 3]);
    await team.call('curation_undo', { id: step });
    expect([await team.briefed({ project: 'new' }), await open(team)]).toMatchObject([[], [{ id }]]);
  });

  test('a much-used fact that nobody has confirmed is flagged, until somebody does', async () => {
    const team = newTeam();
    const { id: fact } = await team.note('The kettle is upstairs.', { learnedAt: '2025-01-01' });
    await team.note('The parser trips on emoji.', { learnedAt: '2025-01-01' });
    await team.note('Invoices are PDFs.');
    for (let day = 0; day < 5; day++) {
      expect(await team.call('consolidate')).toMatchObject(NOTHING);
      team.pass(1);
      for (const query of ['kettle', 'invoices']) await team.use('recall', { query });
    }
    expect(await team.call('consolidate')).toMatchObject({ flagged: 1 });
    expect(await team.call('consolidate')).toMatchObject(NOTHING);
    expect(await team.text('proposals')).toMatch(/Still true\?.*2025-01-01.*\n.*kettle/);
    expect((await team.call('proposals', { type: 'promotion' })).proposals).toEqual([]);

    const [{ id }] = await open(team);
    const { step } = await team.call('proposal_settle', { id, verdict: 'confirm' }, as('rae', 'reviewer'));
    expect([await open(team), (await team.ranking(fact)).confirmedAt]).toEqual([
      [],
      expect.stringMatching(/^2026-01-06/),
    ]);
    await team.call('curation_undo', { id: step });
    expect(await open(team)).toMatchObject([{ id }]);
    await team.note('The kettle is upstairs.', {}, as('bo'));
    expect([await open(team), await team.call('consolidate')]).toMatchObject([[], NOTHING]);
  });

  test('retention removes old messages for good, and leaves facts and documents', async () => {
    const team = newTeam();
    const at = '2025-01-01';
    const messages = [
      { role: 'user', text: 'We use pnpm. The walrus agrees.', at },
      { role: 'tool', text: 'Edited src/walrus.ts', at },
      { role: 'user', text: 'The walrus is back.', at: '2025-12-20' },
    ];
    const ingest = async () => (await team.call('ingest_session', { sessionId: 's', messages })).messages;
    const found = async () =>
      (await team.call('recall', { query: 'walrus', include: 'messages' })).messages.map(({ text }) => text);
    await ingest();
    await team.call('ingest_document', { path: 'NOTES.md', at, sections: ['A walrus lives here.'], facts: [] });
    const facts = await team.facts();
    expect([await team.call('retention'), await team.call('consolidate')]).toMatchObject([{ days: 0 }, NOTHING]);
    await team.call('retention', { days: 30 });
    expect(await team.call('consolidate', { dryRun: true })).toMatchObject({ expired: 2 });
    expect(await found()).toContain(messages[0].text);

    const { expired, steps } = await team.call('consolidate');
    expect([expired, await ingest()]).toEqual([2, 0]);
    expect((await found()).sort()).toEqual(['A walrus lives here.', 'The walrus is back.']);
    expect(await team.facts()).toEqual(facts);
    expect((await team.call('explain', { id: facts[0].id })).sources).toEqual([]);
    expect(await team.store().read(team.dataset, (reader) => reader.entities(['src/walrus.ts']))).toEqual([]);
    await expect(team.call('curation_undo', { id: steps[0].id })).rejects.toThrow(/for good/);

    const copy = newTeam();
    await copy.call('restore', { exportId: 'e', offset: 0, ...(await exported(team)) });
    expect([await copy.facts(), await copy.call('retention')]).toEqual([facts, { days: 30 }]);
    expect((await copy.call('ingest_session', { sessionId: 's', messages })).messages).toBe(0);
    await team.call('retention', { days: 0 });
    team.pass(100);
    expect(await team.call('consolidate')).toMatchObject(NOTHING);
  });
});
