import { describe, expect, test } from 'vitest';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

describe.each(STORES)('ranking with no model, on $name', (store) => {
  const newTeam = useTeams(store);

  /** A turn is a text, or a message. Its id is its text unless it has another. */
  const ingest = (team, sessionId, turns, more = {}) =>
    team.call('ingest_session', {
      sessionId,
      ...more,
      messages: turns
        .map((turn) => (typeof turn === 'string' ? { text: turn } : turn))
        .map((turn) => ({ id: turn.text, role: 'user', author: 'dan', ...turn })),
    });
  const messages = async (team, query, more = {}, caller = {}) =>
    (await team.call('recall', { query, include: 'messages', ...more }, caller)).messages.map(({ id }) => id);
  const texts = async (team, input) => (await team.facts(input)).map(({ text }) => text);
  async function remember(team, ...all) {
    for (const text of all) await team.call('remember', { text });
  }

  test('a question finds the answer that shares no word with it, past what tools did between', async () => {
    const team = newTeam();
    const [asked, answer] = [
      'Why is the invoice export so slow?',
      'I found that each of our rows opens its own connection to Postgres.',
    ];
    const tools = ['Ran: ls', 'Ran: pwd'].map((text) => ({ role: 'tool', text }));
    await ingest(team, 'a', [asked, ...tools, { role: 'assistant', text: answer }]);
    await ingest(team, 'b', ['Lunch is at noon.']);
    expect(await messages(team, 'why was the invoice export slow?')).toEqual([asked, answer]);
    expect(await messages(team, 'invoice export')).toEqual([asked]);
  });

  test('a neighbouring turn is not given from outside the window, the known or the projects in view', async () => {
    const team = newTeam();
    const asked = 'Which vendor signs the installers?';
    await ingest(team, 's', [{ text: asked, at: '2025-01-31' }], { project: 'web' });
    await ingest(team, 's', [{ text: 'Acme does.', at: '2025-01-31' }], { project: 'pay' });
    await ingest(team, 's', [{ text: 'Globex too.', at: '2025-02-01' }], { project: 'web' });
    const found = async (...more) => (await messages(team, asked, ...more)).sort();
    expect(await found()).toEqual(['Acme does.', 'Globex too.', asked]);
    expect(await found({ at: '2025-01' })).toEqual(['Acme does.', asked]);
    expect(await found({ knownAt: '2025-01' })).toEqual(['Acme does.', asked]);
    expect(await found({}, { role: 'reader', projects: ['web'] })).toEqual(['Globex too.', asked]);
  });

  test('a part of a name, or a word of any sentence, is no match', async () => {
    const team = newTeam();
    await ingest(team, 's', ['The flag is parsed in main.go', 'src/cart.ts is too long']);
    await remember(team, 'We use pnpm.', 'Run the linter first.', 'worker-02 is in Dublin.');
    for (const query of [
      'go-git gitignore',
      'src/billing.ts',
      'which queue do we use?',
      'run Kafka locally',
      'worker-01',
    ])
      expect(await team.text('recall', { query }), query).toMatch(/^Nothing recorded/);
    expect(await messages(team, 'lib/cart.ts')).toEqual(['src/cart.ts is too long']);
    expect(await texts(team, { query: 'what do we use?' })).toEqual(['We use pnpm.']);
  });

  test('a name in the question finds what that person said, and what was said about them', async () => {
    const team = newTeam();
    const by = (author, text, at = '2025-03-04') => ({ author, text, at });
    await ingest(team, 'a', [
      by('Ana Ruiz', 'The cluster is migrated.'),
      by('Ana Ruiz', 'Off to lunch.', '2025-03-09'),
    ]);
    await ingest(team, 'b', [by('dan', 'Thanks, Ana!')]);
    await ingest(team, 'c', [by('dan', 'Ana owns billing.', '2025-01-01')]);
    expect(await messages(team, 'What did Ana do on 4 March 2025?')).toEqual(['The cluster is migrated.']);
    expect((await messages(team, 'What does Ana think of billing?'))[0]).toBe('Ana owns billing.');
  });

  test('a month with no year is read from the last message once the memory has fallen silent', async () => {
    const team = newTeam();
    await ingest(team, 'old', [{ text: 'the pager rang twice', at: '2023-06-10' }]);
    const ask = (query) => team.call('recall', { query, include: 'messages' });
    expect(await ask('pager in June')).toMatchObject({ window: { from: '2023-06-01T00:00:00.000Z' }, messages: [{}] });
    for (const query of ['pager in June 2025', 'pager last year', 'pager in May'])
      expect(await ask(query), query).toMatchObject({ window: { from: expect.stringMatching(/^2025/) }, messages: [] });
    await ingest(team, 'new', [{ text: 'all quiet', at: '2025-08-01' }]);
    expect((await ask('pager in June')).messages).toEqual([]);
  });

  test('a long prompt finds what its last sentence is about, whatever words and dates were pasted before', async () => {
    const team = newTeam();
    await remember(team, 'Sessions are kept in Valkey.', 'The office has a handler for parcels.');
    const letters = (index) => [...String(index)].map((digit) => 'bcdfghjklm'[digit]).join('');
    const log = Array.from({ length: 400 }, (_, index) => `handler zo${letters(index)} crashed on 2024-03-05.`);
    const query = `${log.join('\n')}\nCould Valkey be the cause?`;
    expect(await texts(team, { query })).toEqual(['Sessions are kept in Valkey.']);
    expect(await texts(team, { query: `${query} What held in March 2024?`.slice(-2000) })).toEqual([]);
  });

  test("a long prompt's question outweighs the rarer words that were pasted after it", async () => {
    const team = newTeam();
    const pasted = Array.from(
      { length: 60 },
      (_, index) => `zo${'bcdfghjklm'[index % 10]}${'bcdfgh'[Math.floor(index / 10)]}`,
    );
    await remember(team, 'The gateway timeout is short.', 'The gateway has a twin.', 'Every timeout is logged.');
    await remember(team, `Note ${pasted.slice(0, 2).join(' ')}.`);
    expect((await texts(team, { query: `What is the gateway timeout?\n${pasted.join(' ')}` }))[0]).toBe(
      'The gateway timeout is short.',
    );
  });

  test('repeats of a message come after all that differ', async () => {
    const team = newTeam();
    await ingest(team, 'old', [{ id: 'cause', text: 'the deploy fails for want of disk space on the runner' }]);
    await ingest(
      team,
      'new',
      Array.from({ length: 180 }, (_, index) => ({ id: `r${index}`, text: 'deploy fails' })),
    );
    const found = await messages(team, 'deploy fails', { limit: 200 });
    expect(found.slice(0, 2)).toContain('cause');
    expect(found).toHaveLength(181);
  });

  test('pages stay complete when later writes change which word is rare', async () => {
    const team = newTeam();
    const many = (word, count) => Array.from({ length: count }, (_, index) => `${word} ${count}x${index}`);
    for (const text of [...many('heron', 4), ...many('otter', 8)]) await ingest(team, text, [text]);
    const input = { query: 'heron otter', include: 'messages' };
    const first = await team.call('recall', { ...input, limit: 4 });
    await ingest(team, 'late', many('heron', 50));
    const rest = await team.call('recall', { ...input, limit: 50, cursor: first.cursor });
    expect([first, rest].map((page) => page.messages.map(({ id }) => id).sort())).toEqual([
      many('heron', 4),
      many('otter', 8),
    ]);
  });

  test('a fact that shares an entity with the best hit comes before one that does not', async () => {
    const team = newTeam();
    await remember(
      team,
      'Checkout sessions live in Valkey.',
      'Valkey backups are nightly.',
      'Grafana backups get encrypted.',
    );
    const order = async (query) => (await texts(team, { query })).map((text) => text.split(' ')[0]);
    expect(await order('checkout sessions backups')).toEqual(['Checkout', 'Valkey', 'Grafana']);
  });

  test("well-known aliases and the team's own fold in a query, a subject and a prompt", async () => {
    const team = newTeam();
    const [postgres, ledger] = ['PostgreSQL holds the orders.', 'The ledger rounds half to even.'];
    await remember(team, postgres, ledger, 'Our web services are few.');
    await team.call('remember', { text: 'Ops is its owner.', subject: 'ledger', predicate: 'owner', object: 'ops' });
    await ingest(team, 's', ['is the db down again']);
    for (const input of [{ query: 'pgsql' }, { subject: 'Postgres' }])
      expect(await texts(team, input)).toEqual([postgres]);
    expect(await messages(team, 'database')).toEqual(['is the db down again']);
    expect(await texts(team, { query: 'aws' })).toEqual([]);

    const prompt = { sessionId: 'new', project: 'api', prompt: 'fix the bookkeeper' };
    expect((await team.call('inject', prompt)).context).toBe('');
    expect(await texts(team, { query: 'bookkeeper' })).toEqual([]);
    await team.call('alias_add', { alias: 'bookkeeper', name: 'ledger' });
    for (const input of [{ query: 'bookkeeper' }, { subject: 'Bookkeeper' }])
      expect((await texts(team, input)).sort()).toEqual(['Ops is its owner.', ledger]);
    expect((await team.call('inject', prompt)).context).toContain(ledger);
  });

  test('a fact does not sink for having been restated with many reasons', async () => {
    const team = newTeam();
    for (let number = 0; number < 12; number++)
      await remember(team, `Service s${number}x warms its ${number % 3 ? 'pool' : 'cache'}.`);
    await remember(team, 'The acme-billing-job timeout is short.');
    const structure = { subject: 'acme-billing-job', predicate: 'cache', object: 'Redis' };
    for (let round = 0; round < 10; round++) {
      const reason = Array.from({ length: 10 }, (_, word) => `r${round}w${word}x`).join(' ');
      await team.call('remember', { text: 'The acme-billing-job cache is Redis.', ...structure, reason });
    }
    const [first] = await texts(team, { query: 'What is the acme-billing-job cache?' });
    expect(first).toBe('The acme-billing-job cache is Redis.');
  });

  test('a word and its alias in one fact count once', async () => {
    const team = newTeam();
    const [wanted, other] = ['The billing database is slow.', 'The database is MongoDB.'];
    await remember(team, wanted, other, ...['tax', 'mail', 'fraud'].map((part) => `Billing has a ${part} step.`));
    expect((await texts(team, { query: 'billing database' })).slice(0, 2)).toEqual([wanted, other]);
  });
});
