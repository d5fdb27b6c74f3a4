import { describe, expect, test } from 'vitest';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

describe.each(STORES)('history, changes and the graph, on $name', (store) => {
  const newTeam = useTeams(store);
  const note = async (team, text, learnedAt, more = {}) =>
    (await team.call('remember', { text, learnedAt, author: 'ana', ...more })).fact;
  const texts = async (team, input) => (await team.call('recall', input)).facts.map(({ text }) => text);
  const items = async (team, query, more = {}) =>
    (await team.text('recall', { query, ...more })).split(/^- /m).slice(1);

  async function withHistory() {
    const team = newTeam();
    const orm = (object, day, more) =>
      note(team, `The ORM is ${object}.`, day, { subject: 'api', predicate: 'orm', exclusive: true, object, ...more });
    await team.cacheIs('Redis', '2025-01-05');
    await orm('Sequelize', '2024-02-01');
    await orm('Prisma', '2024-09-01');
    const drizzle = await orm('Drizzle', '2025-03-10', { reason: 'cold starts were slow' });
    await note(team, 'Invoices are kept for ten years.', '2025-05-01', { author: 'Omar Haddad' });
    await team.cacheIs('Valkey', '2025-08-05');
    return { team, drizzle };
  }

  test('a question about the past gets the periods that it asks for, in order', async () => {
    const { team } = await withHistory();
    const names = async (query) => (await texts(team, { query })).map((text) => text.match(/(\w+)\.$/)[1]);
    expect(await names('which ORM do we use?')).toEqual(['Drizzle']);
    expect(await names('what did we use before Drizzle?')).toEqual(['Prisma', 'Sequelize']);
    expect(await names('what was the ORM previously?')).toEqual(['Prisma', 'Sequelize', 'Drizzle']);
    expect((await names('what was the ORM originally?'))[0]).toBe('Sequelize');
    expect(await names('what was the cache while we were on Prisma?')).toEqual(['Redis']);
    expect(await names('what did we decide after we switched to Drizzle?')).toEqual(['Valkey', 'years']);
    expect((await items(team, 'why did we drop Prisma?'))[0]).toMatch(
      /Drizzle.*cold starts.*2025-03-10; ana.*Replaced/,
    );
  });

  test('an event in the background of a question about today sets no window', async () => {
    const { team } = await withHistory();
    const query = 'We used to keep the cache small until Drizzle. What is the cache now?';
    expect(await texts(team, { query })).toContainEqual(expect.stringContaining('Valkey'));
  });

  test('the same is asked in many ways', async () => {
    const { team } = await withHistory();
    const asked = {
      Prisma: [
        'what preceded Drizzle?',
        'what did Drizzle replace?',
        'orm before Drizzle',
        'what was there before Drizzle?',
        'do you know what we used until Drizzle came along?',
        'what came after Sequelize?',
        'what did the ORM use to be?',
      ],
      Sequelize: ['what was our first ORM?', 'which ORM did we have over time?'],
      Drizzle: ['why not Prisma?', "why don't we use Prisma any more?", 'who moved us off Prisma?'],
      Redis: [
        'which cache did we have when we switched to Drizzle?',
        'what was the cache in the Prisma days?',
        'what was the pre-Drizzle cache?',
        'what was the cache before adopting Drizzle?',
        'what have we dropped?',
      ],
      years: [
        'what did we decide between the switch to Drizzle and Valkey?',
        'what did we decide after we dropped Prisma but before Valkey?',
        'what did Omar decide in May 2025?',
        "omar's decisions",
        'what decisions did omar make?',
      ],
    };
    for (const [answer, queries] of Object.entries(asked))
      for (const query of queries) expect((await texts(team, { query }))[0], query).toContain(answer);
    expect((await items(team, 'when did we switch?'))[0]).toMatch(/Redis.*Replaced by: .*Valkey.*2025-08-05/);
    expect((await team.call('recall', { query: 'what was the cache at the hackathon?' })).window).toEqual({});
    expect((await team.call('recall', { query: 'invoices before years' })).notes).toBeUndefined();
  });

  test('what a change left behind is over at that change, and a name with no fact is dated by its first message', async () => {
    const team = newTeam();
    await note(team, 'We switched from Jest to Vitest.', '2025-04-10');
    const windowOf = async (query) => (await team.call('recall', { query })).window;
    expect(await windowOf('what broke while we were on Jest?')).toEqual({ to: '2025-04-10T00:00:00.000Z' });
    const messages = ['2025-02-01', '2025-06-01', '2025-07-01'].map((at, index) => ({
      role: 'assistant',
      at,
      text: index === 0 ? 'Each run writes a log of its own.' : `Run ${index} wrote to \`shared.log\`.`,
    }));
    await team.call('ingest_session', { sessionId: 's', messages });
    expect(await windowOf('how were logs kept before shared.log?')).toEqual({ to: '2025-06-01T00:00:00.000Z' });
  });

  test('an event or an id sets the window and is named; a time that cannot be placed is owned up to', async () => {
    const { team, drizzle } = await withHistory();
    for (const input of [{ query: 'what was the cache before Drizzle?' }, { query: 'cache', before: drizzle.id }]) {
      const reply = await team.call('recall', input);
      expect(reply).toMatchObject({ window: { to: drizzle.validFrom }, notes: [expect.stringContaining(drizzle.id)] });
      expect(reply.facts[0].object).toBe('Redis');
    }
    expect((await team.call('changes', { after: drizzle.id })).changes).toHaveLength(2);
    await expect(team.call('recall', { before: 'f_000000000000' })).rejects.toThrow(/before: there is no fact/);
    for (const time of ['last sprint', 'before the rebrand']) {
      const { notes, facts } = await team.call('recall', { query: `what was the cache ${time}?` });
      expect(notes).toEqual([expect.stringContaining(`Could not place "${time}"`)]);
      expect(facts.slice(0, 2).map(({ object }) => object)).toEqual(['Valkey', 'Redis']);
    }
    expect((await team.call('recall', { query: 'what must the cache do before a release?' })).notes).toBeUndefined();
  });

  test('a window or a person needs no other word', async () => {
    const { team } = await withHistory();
    await note(team, 'Logs are JSON.', '2025-05-02', { author: 'omari' });
    expect(await texts(team, { query: 'what held in October 2024?' })).toEqual(['The ORM is Prisma.']);
    for (const input of [{ query: 'what has omar decided?' }, { author: 'OMAR' }, { author: 'omar', query: 'years' }])
      expect(await texts(team, input)).toEqual(['Invoices are kept for ten years.']);
  });

  test('when nothing fits, the reply names what has ended, or the project that has something', async () => {
    const { team } = await withHistory();
    expect(await team.text('recall', { query: 'Prisma' })).toMatch(
      /^Nothing.*\nNear, but ended.*Prisma.*\nReplaced by.*Drizzle/,
    );
    await note(team, 'Refunds need two approvals.', '2025-01-01', { project: 'pay-api' });
    const input = { query: 'refunds', project: 'pay' };
    expect(await team.text('recall', input)).toMatch(/there is something in: pay-api\.$/);
    expect(await team.text('recall', input, { role: 'reader', projects: ['pay'] })).not.toContain('pay-api');
  });

  test('a passage that answers passes facts that share a word, and a "yes" comes with what it accepted', async () => {
    const team = newTeam();
    for (const index of [1, 2, 3]) await note(team, `Report ${index} is exported for team ${index}.`, '2025-01-10');
    const padding = 'I read the logs once more. '.repeat(200);
    const messages = [
      { role: 'assistant', text: `${padding}The nightly export stalls on a lock. Shall I move the vacuum to noon?` },
      { role: 'user', author: 'dan', text: 'yes please' },
    ];
    await team.call('ingest_session', { sessionId: 's', messages });
    const [first] = await items(team, 'why does the nightly export stall?');
    expect(first).toMatch(/stalls on a lock.*vacuum to noon\? → dan: yes please\n$/);
    expect(first.length).toBeLessThan(1700);
  });

  test('recall follows a link where the best fact has only part of the question', async () => {
    const team = newTeam();
    for (const text of [
      '`mailer` sends the invoices.',
      'Omar is on call for `mailer`.',
      'Dan is on call for `search`.',
    ])
      await note(team, text, '2025-01-01');
    expect(await texts(team, { query: 'who gets paged if invoices are not sent?' })).toEqual([
      '`mailer` sends the invoices.',
      'Omar is on call for `mailer`.',
    ]);
  });

  test('changes gives the net change of each topic first, and counts edits of wording', async () => {
    const { team } = await withHistory();
    for (let index = 0; index < 12; index++) await note(team, `Queue q${index} exists.`, '2025-01-01');
    const { id } = await note(team, 'Run the linter before a commit.', '2024-01-01');
    await note(team, 'Please just run the linter before a commit!', '2025-02-01', { replaces: [id] });
    const text = await team.text('changes', { after: '2024-06' });
    expect(text.split(/^- /m)[1]).toMatch(/replaced: .*Drizzle.*\n {2}was: .*Sequelize\.\n {2}in between: .*Prisma/);
    expect(text).toMatch(/Valkey[\s\S]*q11[\s\S]*\n1 fact changed only in wording or heading\.$/);
    expect(text).not.toContain('linter');
  });

  test('changes tells a name that was changed in many rules once, and first', async () => {
    const team = newTeam();
    const version = (at, branch, days) => {
      const rules = [`Push tags to \`${branch}\`.`, `Releases are cut from \`${branch}\` on Mondays.`];
      const texts = [`Logs are kept for ${days} days.`, ...rules].map((rule) => `Work > Rules: ${rule}`);
      const facts = texts.map((text) => ({ text, section: 0, kind: 'rule' }));
      return team.call('ingest_document', { path: 'AGENTS.md', at, sections: [texts.join('\n')], facts });
    };
    await version('2025-01-01', 'origin/master', 7);
    await version('2025-02-01', 'origin/main', 30);
    const [, first, second, ...others] = (await team.text('changes', { after: '2025-01-15' })).split(/^- /m);
    expect(first).toMatch(/\n {2}the same \(origin\/master → origin\/main\) in 1 more fact: \[f_/);
    expect(second).toMatch(/… > Rules: Logs are kept for 30 days.*\n {2}was: \[\w+\] Logs are kept for 7 days/);
    expect(others).toEqual([]);
  });

  test('a search of changes keeps a fact that was restated with many reasons', async () => {
    const team = newTeam();
    await note(team, 'The cache is warmed nightly.', '2025-01-01');
    for (let round = 0; round < 12; round++) {
      const reason = Array.from({ length: 20 }, (_, word) => `r${round}w${word}x`).join(' ');
      await note(team, 'The api cache is Redis.', '2025-02-01', {
        subject: 'api',
        predicate: 'cache',
        object: 'Redis',
        reason,
      });
    }
    const { changes } = await team.call('changes', { query: 'cache', after: '2024' });
    expect(changes.map(({ fact }) => fact.text).sort()).toEqual([
      'The api cache is Redis.',
      'The cache is warmed nightly.',
    ]);
  });

  test('changes says which ruling ended, withdrew or restored a fact', async () => {
    const team = newTeam();
    const { id } = await note(team, 'Deploys are frozen.', '2025-01-01');
    for (const how of ['wrong', 'restore', 'ended']) {
      team.clock.now += 1000;
      await team.call('retire', { id, how, reason: `it is ${how}` });
    }
    const { changes } = await team.call('changes', { clock: 'learned' });
    expect(changes.map(({ type, effect, ruling }) => [effect ?? type, ruling?.act])).toEqual([
      ['started', undefined],
      ['withdrawn', 'wrong'],
      ['restored', 'restore'],
      ['ended', 'ended'],
    ]);
    expect((await team.call('changes')).changes.at(-1).ruling.note).toBe('it is ended');
  });

  test('explain walks the graph to a depth, on both clocks', async () => {
    const team = newTeam();
    const depends = (subject, object, day, more) =>
      note(team, `${subject} depends on ${object}.`, day, {
        subject,
        predicate: 'depends on',
        object,
        exclusive: false,
        ...more,
      });
    await depends('orders', 'billing', '2025-01-01', { validTo: '2025-06-01' });
    await depends('shop', 'orders', '2025-01-01');
    await depends('reports', 'billing', '2025-09-01', { validFrom: '2025-02-01' });
    const around = async (more) =>
      (await team.call('explain', { id: 'billing', ...more })).graph.things
        .map(({ key, depth }) => `${key} ${depth}`)
        .sort();
    expect(await around({ depth: 3 })).toEqual(['billing 0', 'reports 1']);
    expect(await around({ at: '2025-03' })).toEqual(['billing 0', 'orders 1', 'reports 1']);
    expect(await around({ at: '2025-03', knownAt: '2025-04', depth: 2 })).toEqual(['billing 0', 'orders 1', 'shop 2']);
    expect(await team.text('explain', { id: 'billing', at: '2025-03', depth: 2 })).toMatch(
      /2 links away:\n- via orders: .*shop/,
    );
  });

  test('a file is one thing by its path and its name, until the name is ambiguous', async () => {
    const team = newTeam();
    await note(team, 'Totals in `billing.ts` are rounded.', '2025-01-10');
    await note(team, 'Never log cards in `src/pay/billing.ts`.', '2025-01-11');
    const about = async (id) => (await team.call('explain', { id })).related.length;
    expect([await about('billing.ts'), await about('src/pay/billing.ts')]).toEqual([2, 2]);
    expect(await team.facts({ subject: 'src/pay/billing.ts' })).toHaveLength(2);
    await note(team, 'Keep `web/billing.ts` free of secrets.', '2025-01-12');
    expect([await about('billing.ts'), await about('src/pay/billing.ts')]).toEqual([1, 1]);
    expect(await team.text('explain', { id: 'billing.ts' })).toContain('src/pay/billing.ts, web/billing.ts');
  });
});

const newSqliteTeam = useTeams(STORES[0]);

test('changes filters before it caps, however many facts have the words', async () => {
  const team = newSqliteTeam();
  for (const [path, at, size] of [
    ['old.md', '2024-01-01', 30],
    ['new.md', '2025-01-01', 1000],
  ]) {
    const facts = Array.from({ length: size }, (_, index) => ({
      text: `Widget ${path[0]}${index} exists.`,
      section: 0,
    }));
    await team.call('ingest_document', { path, at, sections: [facts[0].text], facts });
  }
  expect((await team.call('changes', { query: 'widget', before: '2025', limit: 200 })).changes).toHaveLength(30);
});
