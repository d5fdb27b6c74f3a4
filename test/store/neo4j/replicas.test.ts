import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { NEO4J, settingsFor } from '../../support/neo4j.ts';
import { cli, serve } from '../../support/processes.ts';
import { newDataset } from '../../support/stores.ts';

describe.skipIf(!NEO4J)('two replicas on one Neo4j', () => {
  const replicas = [];
  beforeAll(async () => {
    const { host, protocol } = new URL(NEO4J.store);
    const login = [NEO4J.neo4jUser ?? 'neo4j', NEO4J.neo4jPassword].map(encodeURIComponent).join(':');
    const inUrl = { HITHERTO_STORE: `${protocol}//${login}@${host}`, HITHERTO_NEO4J_DATABASE: NEO4J.neo4jDatabase };
    replicas.push(...(await Promise.all([serve({ env: settingsFor(NEO4J) }), serve({ env: inUrl })])));
  });
  afterAll(() => Promise.all(replicas.map((replica) => replica.stop())));

  test('name the store when they are ready, and not its password', () => {
    for (const { output } of replicas) {
      expect(output.stdout).toContain(new URL(NEO4J.store).host);
      expect(output.stdout + output.stderr).not.toContain(NEO4J.neo4jPassword);
    }
  });

  test('record the contradiction when they take clashing facts at the same moment', async () => {
    // A new dataset each time, so that they race to make its head as well.
    for (let round = 0; round < 10; round++) {
      const dataset = newDataset();
      const replies = await Promise.all(
        ['Redis', 'Valkey'].map((object, index) => {
          const statement = { text: `The cache is ${object}.`, subject: 'api', predicate: 'cache', exclusive: true };
          return replicas[index].post(dataset, 'remember', { ...statement, object, author: `person${index}` });
        }),
      );
      expect(replies.map(({ body }) => body.contradictions.length).sort()).toEqual([0, 1]);
      expect((await replicas[0].post(dataset, 'contradictions')).body.contradictions).toMatchObject([
        { status: 'open' },
      ]);
    }
  });

  test('store a session once when both are sent it', async () => {
    const dataset = newDataset();
    const messages = Array.from({ length: 20 }, (_, index) => ({ role: 'user', text: `Look at file ${index}.` }));
    const replies = await Promise.all(
      replicas.map((replica) => replica.post(dataset, 'ingest_session', { sessionId: 's', messages })),
    );
    expect(replies.map(({ body }) => body.messages).sort()).toEqual([0, 20]);
  });

  test("use each other's aliases from the very next search", async () => {
    const dataset = newDataset();
    await replicas[0].post(dataset, 'remember', { text: 'Ledger runs at night.' });
    const found = async () => (await replicas[1].post(dataset, 'recall', { query: 'bookkeeper' })).body.facts.length;
    expect([await found(), await found()]).toEqual([0, 0]);
    await replicas[0].post(dataset, 'alias_add', { alias: 'bookkeeper', name: 'Ledger' });
    expect(await found()).toBe(1);
  });

  test("show each other's writes to the very next search", async () => {
    const dataset = newDataset();
    for (let round = 0; round < 20; round++) {
      const statement = { text: `The queue is broker${round}.`, subject: 'jobs', predicate: 'queue', exclusive: true };
      await replicas[round % 2].post(dataset, 'remember', { ...statement, object: `broker${round}` });
      const { body } = await replicas[1 - (round % 2)].post(dataset, 'recall', { query: 'queue' });
      expect(body.facts.map(({ object }) => object)).toEqual([`broker${round}`]);
    }
  });

  test.each([
    // Under a user of its own, since Neo4j locks a login after a few wrong passwords.
    [{ neo4jUser: newDataset(), neo4jPassword: 'hunter2' }, /refused the login/],
    [{ neo4jPassword: undefined }, /refused the login/],
    [{ neo4jDatabase: 'nowhere' }, /has no such database/],
    [{ store: NEO4J?.store.replace('://', '+s://') }, /cannot be reached/],
  ])('do not start with a wrong setting, and say why in one sentence: %#', async (wrong, reason) => {
    const { code, stderr } = await cli(['serve', '--port', '0', '--store-wait', '0'], {
      env: settingsFor({ ...NEO4J, ...wrong }),
    });
    expect(stderr).toMatch(reason);
    expect(stderr).toMatch(/^hitherto: Neo4j at [^\n]+\.\n$/);
    expect(stderr).not.toContain('hunter2');
    expect(code).toBe(1);
  });
});
