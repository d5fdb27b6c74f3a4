import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LOCAL_USER } from '../../src/core/call/caller.ts';
import { append } from '../../src/core/write/append.ts';
import { compose } from '../../src/core/write/compose.ts';
import { openMemory } from '../../src/index.ts';
import { Service } from '../../src/service/service.ts';
import { Database } from '../../src/store/sqlite/driver.ts';
import { filesHolding } from '../support/files.ts';
import { cypher, NEO4J } from '../support/neo4j.ts';
import { scratch } from '../support/scratch.ts';
import { openStore, STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

describe.each(STORES)('forget on $name', (store) => {
  const newTeam = useTeams(store);

  /** All that can be got out of a dataset, and on Neo4j all that is in its part of the graph. */
  async function everything(team) {
    const answers = [
      await team.call('export'),
      await team.edges(),
      await team.call('changes', { clock: 'learned', limit: 200 }),
    ];
    for (const knownAt of ['2025-02', '2025-03', '2025-04', undefined]) {
      answers.push(
        await team.call('recall', { after: '1990', knownAt, limit: 200 }),
        await team.edges('all', { knownAt }),
      );
    }
    if (store.name === 'Neo4j') {
      const query =
        'MATCH (n {dataset: $dataset}) RETURN properties(n) AS node, [(n)-[e]->() | properties(e)] AS edges';
      answers.push(await cypher(NEO4J, query, { dataset: team.dataset }));
    }
    return JSON.stringify(answers);
  }

  async function withQuokka() {
    const team = newTeam();
    await team.say('We use Jest for unit tests.', '2025-01-10');
    const session = {
      sessionId: 'march',
      messages: [
        { role: 'user', text: 'We switched from Jest to Quokkatest for unit tests.', at: '2025-03-01', author: 'zed' },
      ],
    };
    const { facts, contradictions } = await team.call('ingest_session', session);
    const rule = (verdict) => team.call('resolve', { id: contradictions[0].id, verdict, note: 'Quokkatest is quick' });
    await rule('both');
    await rule('reopen');
    return { team, session, id: facts[0].id };
  }

  test.each(['id', 'sessionId', 'author', 'containing'])(
    'by %s leaves no word, and does not bring back what was replaced',
    async (by) => {
      const { team, session, id } = await withQuokka();
      const target = { [by]: { id, sessionId: 'march', author: 'ZED', containing: 'quokkaTEST' }[by] };
      const erased = { facts: 1, messages: 1, entities: 1, contradictions: 1, rulings: 2 };
      expect(await team.call('forget', target)).toMatchObject({
        confirmed: false,
        erased,
        samples: [/Quokka/, /Quokka/],
      });
      expect(await everything(team)).toMatch(/quokka/i);

      const { receipt, ...result } = await team.call('forget', { ...target, confirm: true });
      expect(result).toMatchObject({ confirmed: true, erased, scrubbed: store.name === 'SQLite' });
      expect((await team.call('audit', { limit: 1 })).entries).toMatchObject([{ id: receipt, action: 'forget' }]);
      expect((await team.call('ingest_session', session)).messages).toBe(0);
      expect(await everything(team)).not.toMatch(/quokka|\bzed\b/i);
      expect(await team.periods()).toEqual(['We use Jest for unit tests. 2025-01-10..2025-03-01']);
      expect(await team.periods({ knownAt: '2025-02' })).toEqual(['We use Jest for unit tests. 2025-01-10..']);
      expect(await team.edges()).toEqual([]);
      await expect(team.call('explain', { id })).rejects.toThrow(/no fact/);
      await expect(team.call('explain', { id: 'Quokkatest' })).rejects.toThrow(/no fact or entity/);
    },
  );

  test('by author also takes the name off what they recorded or ruled for others', async () => {
    const team = newTeam();
    const zed = { user: 'zed', role: 'reviewer' };
    const messages = [{ role: 'user', text: 'We use Jest for unit tests.', author: 'ana', at: '2025-01-10' }];
    const { facts } = await team.call('ingest_session', { sessionId: 's', messages }, zed);
    await team.call('retire', { id: facts[0].id, how: 'ended', at: '2025-06-01', reason: 'zed says so' }, zed);
    await team.call('remember', { text: 'I prefer tabs.', personal: true }, zed);
    await team.call('forget', { author: 'zed', confirm: true });
    expect(await everything(team)).not.toMatch(/\bzed\b|tabs/);
    expect(await team.call('explain', { id: facts[0].id })).toMatchObject({
      fact: { validTo: '2025-06-01T00:00:00.000Z' },
      sources: [{ author: 'ana' }],
      rulings: [{ by: '(erased)' }],
    });
  });

  test('a repeat outlives the erased statement, under the rulings that covered both', async () => {
    const team = newTeam();
    const first = await team.cacheIs('Redis', '2025-01-10', { reason: 'quokka' });
    await team.cacheIs('Redis', '2025-02-10', { author: 'dan' });
    await team.cacheIs('Valkey', '2025-03-10', { author: 'erin' });
    await team.call('resolve', { id: (await team.edges())[0].id, verdict: 'both' });
    await team.call('retire', { id: first.id, how: 'ended', at: '2025-05-01' });
    expect((await team.call('forget', { id: first.id, confirm: true })).repeats).toHaveLength(1);
    expect(await team.periods()).toEqual(['Redis 2025-02-10..2025-05-01', 'Valkey 2025-03-10..']);
    expect(await team.edges()).toMatchObject([{ status: 'dismissed', first: { authors: ['dan'] } }]);
    expect(await team.facts({ query: 'quokka', after: '1990' })).toEqual([]);
  });

  test('the topic goes on afterwards, and the erased value can be said afresh', async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-10');
    await team.call('forget', { id: (await team.cacheIs('Valkey', '2025-03-01')).id, confirm: true });
    await team.cacheIs('Valkey', '2025-06-01');
    await team.cacheIs('Memcached', '2024-06-01');
    expect(await team.periods()).toEqual([
      'Memcached 2024-06-01..2025-01-10',
      'Redis 2025-01-10..2025-03-01',
      'Valkey 2025-06-01..',
    ]);
  });

  test('a confirmation that names its preview erases nothing more, and nothing else', async () => {
    const team = newTeam();
    await team.call('remember', { text: 'The quokka host is slow.' });
    const { version: seen } = await team.call('forget', { containing: 'quokka' });
    expect(await team.text('forget', { containing: 'quokka' })).toContain(`--confirm --seen ${seen}`);
    await expect(team.call('forget', { containing: 'host', confirm: true, seen })).rejects.toThrow(
      /Nothing was erased/,
    );
    await team.call('remember', { text: 'Builds run on quokka.' });
    const confirm = (seen) => team.call('forget', { containing: 'quokka', confirm: true, seen });
    await expect(confirm(seen)).rejects.toThrow(/would now erase 2 facts/);
    expect(await team.facts()).toHaveLength(2);

    const { version } = await team.call('forget', { containing: 'quokka' });
    await team.call('remember', { text: 'Reviews take a day.' });
    await confirm(version);
    expect(await team.facts()).toMatchObject([{ text: 'Reviews take a day.' }]);
  });

  test.each([
    ['forget', () => ({ containing: 'quokka' })],
    ['dataset_delete', (team) => ({ name: team.dataset })],
  ])("%s with no version is held to its caller's last preview", async (operation, targetOf) => {
    const team = newTeam();
    const target = targetOf(team);
    await team.call('remember', { text: 'The quokka host is slow.' });
    await team.call(operation, target);
    await team.call('remember', { text: 'Builds run on quokka.' });
    await team.call(operation, target, { user: 'dan' });
    const confirm = () => team.call(operation, { ...target, confirm: true });
    await expect(confirm()).rejects.toThrow(/2 facts.*Preview it again/);
    await expect(confirm()).rejects.toThrow(/Preview it again/);
    expect(await team.facts()).toHaveLength(2);
    await team.call(operation, target);
    await confirm();
    await team.call('remember', { text: 'The quokka host is back.' });
    await confirm();
    expect(await team.facts()).toEqual([]);
  });

  test('a preview lists each thing with its cause, and words match a name only whole', async () => {
    const team = newTeam();
    await team.say('Always squash commits.', '2025-01-10', { author: 'roberta' });
    await team.say('Good morning.', '2025-01-11', { author: 'Bert Lee' });
    await team.call('remember', { text: 'Search ranks with a model.', reason: 'BERT is small' });
    await team.call('alias_add', { alias: 'tinybert', name: 'ranker' });
    const linked = { role: 'user', text: 'See the thread.', url: 'https://example.com/bert' };
    await team.call('ingest_session', { sessionId: 'a', messages: [linked] });
    await team.call('ingest_session', {
      sessionId: 'b',
      branch: 'try/bert',
      messages: [{ role: 'user', text: 'Hi.' }],
    });
    const { items } = await team.call('forget', { containing: 'BERT' });
    expect(items.map(({ type, text, why }) => `${type}: ${text} (${why})`).sort()).toEqual([
      'alias: tinybert means ranker (it contains it)',
      'fact: Search ranks with a model. (its reason contains it)',
      'message: Good morning. (its author is Bert Lee)',
      'message: Hi. (its branch contains it)',
      'message: See the thread. (its link contains it)',
    ]);
  });

  test("by author takes their agent's replies, and leaves the replies to others", async () => {
    const team = newTeam();
    const messages = [
      { role: 'user', text: 'What is my address?', author: 'zed' },
      { role: 'assistant', text: 'It is 4 Quokka Road.' },
      { role: 'tool', text: 'cat quokka.txt' },
      { role: 'user', text: 'And the weather?', author: 'ana' },
      { role: 'assistant', text: 'Rain.' },
    ];
    await team.call('ingest_session', { sessionId: 's', messages });
    await team.call('forget', { author: 'zed', confirm: true });
    const { messages: left } = await team.call('session', { sessionId: 's' });
    expect(left.map(({ text }) => text)).toEqual(['And the weather?', 'Rain.']);
  });

  test.each([{ sessionId: 'proposal' }, { author: 'zed' }, { containing: 'quokka' }])(
    'a fact that stays loses its quote of a message that goes by %j',
    async (target) => {
      const team = newTeam();
      const said = { proposal: ['zed', 'As the quokka asked, shall we?'], assent: ['ana', 'Yes, fine.'] };
      for (const [sessionId, [author, text]] of Object.entries(said)) {
        await team.call('ingest_session', { sessionId, messages: [{ role: 'user', author, text }] });
      }
      await new Service(team.store()).runtimeIn(team.dataset).write(async (context) => {
        const cited = await context.store.turns(
          Object.keys(said).map((sessionId) => ({ sessionId, first: 0, last: 0 })),
        );
        const read = (text, more) => {
          const draft = { text, kind: 'rule', author: 'ana', basis: 'stated', confidence: 1, validity: { rest: text } };
          return compose({ ...draft, learnedAt: Date.UTC(2025, 0), ...more }, context);
        };
        const quoting = { quotes: cited.map(({ text }) => text), cites: cited.map(({ key }) => key) };
        const about = target.containing ? [read('The mascot is drawn by hand.', { things: ['Quokka'] })] : [];
        await append(context, { facts: [read('Commits are squashed.', quoting), ...about] });
      });
      expect((await team.call('forget', { ...target, confirm: true })).erased.quotes).toBe(1);
      expect(await everything(team)).not.toMatch(/quokka/i);
      const facts = await team.facts();
      const stored = await team.store().read(team.dataset, (store) => store.facts({ ids: facts.map(({ id }) => id) }));
      expect(stored).toMatchObject([{ text: 'Commits are squashed.', quotes: ['Yes, fine.'] }]);
    },
  );

  test('writes go on during its scan, and what they add is erased too', async () => {
    const { team } = await withQuokka();
    const store = team.store();
    let [reads, late] = [0, 0];
    // Before each of the erasure's reads, somebody writes.
    const busy = Object.assign(Object.create(store), {
      async read(dataset, work) {
        if (reads++ < 8) await team.call('remember', { text: `Step ${late++} is ready.` }, { user: 'zed' });
        return store.read(dataset, work);
      },
      write: (dataset, work) => store.write(dataset, work),
      scrub: async () => false,
    });
    const target = { author: 'zed', confirm: true };
    await new Service(busy).run('forget', target, { ...LOCAL_USER, dataset: team.dataset });
    expect(late).toBeGreaterThan(4);
    expect(await everything(team)).not.toMatch(/\bzed\b|is ready/);
  });

  test.each([
    [{}, /exactly one/],
    [{ author: 'a', containing: 'abc' }, /exactly one/],
    [{ containing: ' a ' }, /at least 3/],
    [{ id: 'f_missing', confirm: true }, /no fact "f_missing"/],
  ])('refuses %j', (input, message) => expect(newTeam().call('forget', input)).rejects.toThrow(message));

  test('a deleted dataset is gone, can be used again, and leaves the others alone', async () => {
    const [{ team }, { team: other }] = [await withQuokka(), await withQuokka()];
    const name = team.dataset;
    expect(await team.call('dataset_delete', { name })).toEqual({
      confirmed: false,
      dataset: { name, facts: 2, messages: 2 },
      version: expect.any(String),
    });
    await team.call('dataset_delete', { name, confirm: true });
    expect(await everything(team)).not.toMatch(/quokka|jest/i);
    const listed = async () => (await team.call('dataset_list')).datasets.map((dataset) => dataset.name);
    expect(await listed()).not.toContain(name);
    await team.call('dataset_create', { name });
    await expect(team.call('dataset_create', { name })).rejects.toThrow(/already exists/);
    expect(await listed()).toEqual(expect.arrayContaining([name, other.dataset]));
    expect(await other.facts({ query: 'Quokkatest' })).toHaveLength(1);
  });

  test('secrets are masked in every text that is stored, and the reply says so', async () => {
    const team = newTeam();
    const secret = `ghp_${'Ab3dEf6hIj9k'.repeat(3)}`;
    const fields = ['text', 'subject', 'predicate', 'object', 'reason', 'author'].map((name) => [
      name,
      `${name} ${secret}`,
    ]);
    const { fact, masked } = await team.call('remember', Object.fromEntries(fields), { project: secret });
    expect(masked).toHaveLength(1);
    const messages = [{ role: 'tool', id: secret, text: 'ssh <private>into quokka</private>' }];
    expect(await team.text('ingest_session', { sessionId: secret, messages })).toMatch(
      /Masked before storing: .*private text/,
    );
    await team.call('retire', { id: fact.id, how: 'wrong', reason: secret });
    expect(await everything(team)).not.toMatch(/Ab3dEf|quokka/i);
  });
});

describe("SQLite's files", () => {
  test('hold no byte of what was erased, among thousands of records and rewritten rows', async () => {
    const data = scratch();
    const memory = await openMemory({ data });
    for (let batch = 0; batch < 20; batch++) {
      const messages = Array.from({ length: 100 }, (_, index) => ({
        role: 'user',
        text:
          index % 25 === 0
            ? `The worker-${batch} queue is Xylokarst${index}.`
            : `note ${batch} ${index} ${'filler '.repeat(index)}`,
        at: new Date(Date.UTC(2025, 0, 100 - index)).toISOString(),
      }));
      await memory.ingestSession({ sessionId: `s${batch}`, messages });
    }
    expect(filesHolding(data, 'xylok')).not.toEqual([]);
    expect((await memory.forget({ containing: 'xylokarst', confirm: true })).erased.messages).toBe(80);
    expect(filesHolding(data, 'xylok')).toEqual([]);
    expect((await memory.recall({ query: 'filler', limit: 200 })).messages).toHaveLength(200);
    await memory.close();

    const file = new Database(join(data, 'hitherto.db'));
    for (const index of ['messages_text', 'claims_text'])
      file.exec(`INSERT INTO ${index} (${index}, rank) VALUES ('integrity-check', 1)`);
    file.close();
  });

  test('are scrubbed at the next start if an erasure was cut short', async () => {
    const data = scratch();
    const memory = await openMemory({ data });
    await memory.remember({ text: 'The queue is Xylokarst.' });
    await memory.close();
    const store = await openStore({ data });
    await store.drop('main');
    await store.close();
    expect(filesHolding(data, 'xylok')).not.toEqual([]);
    await (await openStore({ data })).close();
    expect(filesHolding(data, 'xylok')).toEqual([]);
  });
});
