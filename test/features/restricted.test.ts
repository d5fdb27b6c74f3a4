import { describe, expect, test } from 'vitest';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const WEB = { user: 'wes', role: 'reviewer', projects: ['web', 'docs'] };

describe.each(STORES)('a token for some projects, on $name', (store) => {
  const newTeam = useTeams(store);

  /** The same visible history, with or without one that the token may not read. */
  async function build(withHidden) {
    const team = newTeam();
    const hidden = { fact: 'f_000000000000', edge: 'c_000000000000' };
    const shared = await team.cacheIs('Redis', '2025-01-01');
    const web = await team.cacheIs('Memcached', '2025-02-01', { project: 'web' });
    await team.say('the gateway is slow', '2025-02-02', { project: 'web' });
    if (withHidden) {
      const pay = { project: 'pay' };
      await team.cacheIs('Valkey', '2025-03-01', pay);
      hidden.fact = (await team.cacheIs('Dragonfly', '2025-03-02', { ...pay, author: 'dan', subject: 'API' })).id;
      await team.cacheIs('KeyDB', '2025-03-03', { personal: true });
      for (let index = 0; index < 55; index++)
        await team.call('remember', { ...pay, text: `Redis shard ${index} exists.`, subject: 'gateway' });
      const messages = [{ id: '1', role: 'assistant', text: 'I suggest Stripe for the gateway.' }];
      await team.call('ingest_session', { sessionId: 'secret', messages, ...pay });
      hidden.edge = (await team.edges('open', pay))[0].id;
    }
    team.clock.now += 60_000;
    return { team, hidden, shared, web };
  }

  const calls = ({ hidden, shared, web }) => [
    ['recall', { after: '1990' }],
    ['recall', { query: 'api cache Valkey Dragonfly KeyDB gateway Stripe', after: '1990' }],
    ['recall', { subject: 'gateway' }],
    ['recall', { match: 'ended' }],
    ['recall', { project: 'pay' }],
    ['changes', {}],
    ['changes', { clock: 'learned' }],
    ['changes', { subject: 'gateway' }],
    ['changes', { query: 'Dragonfly' }],
    ['contradictions', { status: 'all' }],
    ['brief', {}],
    ['inject', { sessionId: 'secret', project: 'web', prompt: 'which api cache, Valkey or Dragonfly?' }],
    ['told', { sessionId: 'secret' }],
    ...[shared.id, web.id, hidden.fact, 'api', 'Redis', 'Dragonfly', 'gateway'].map((id) => ['explain', { id }]),
    ['resolve', { id: hidden.edge, verdict: 'both' }],
    ['retire', { id: hidden.fact, how: 'wrong' }],
    ['retire', { sessionId: 'secret', how: 'wrong' }],
    ['remember', { text: 'No cache.', project: 'web', replaces: [hidden.fact] }],
    [
      'ingest_session',
      { sessionId: 'secret', project: 'web', messages: [{ id: '1', role: 'user', text: 'yes, do that' }] },
    ],
    [
      'ingest_session',
      { sessionId: 'secret', project: 'web', messages: [{ id: '1', role: 'user', text: 'yes, do that' }] },
    ],
    [
      'remember',
      { text: 'The api cache is Valkey.', subject: 'api', predicate: 'cache', object: 'Valkey', project: 'docs' },
    ],
  ];

  test('gets the same answers and errors whether or not the rest exists', async () => {
    const transcripts = [];
    for (const withHidden of [false, true]) {
      const built = await build(withHidden);
      const replies = [];
      for (const [name, input] of calls(built)) {
        const reply = await built.team.call(name, input, WEB).catch(({ code, message }) => ({ code, message }));
        replies.push(`${name} ${JSON.stringify(reply).replace(/\b[fct]_\w{12}\b|(?<="recordedAt":")[^"]+/g, '…')}`);
      }
      transcripts.push(replies);
    }
    expect(transcripts[1]).toEqual(transcripts[0]);
    expect(transcripts[0][0]).toMatch(/Memcached.*Redis.*gateway is slow/);
  });

  test("is not shown a contradiction whose other side is another project's", async () => {
    const { team, web } = await build(false);
    await team.cacheIs('Valkey', '2025-05-01', { project: 'pay', replaces: [web.id] });
    expect(await team.edges()).toHaveLength(1);
    for (const [name, input] of [
      ['contradictions', { status: 'all' }],
      ['explain', { id: web.id }],
      ['changes', {}],
    ]) {
      expect(JSON.stringify(await team.call(name, input, WEB))).not.toContain('Valkey');
    }
  });

  test("writes only in its own projects, and changes none of the whole dataset's facts", async () => {
    const { team, shared } = await build(false);
    for (const [name, input, message] of [
      ['remember', { text: 'x' }, /project is required .*web, docs/],
      ['remember', { text: 'x', project: 'web', replaces: [shared.id] }, /whole dataset/],
      ['remember', { text: 'x', personal: true, author: 'ana' }, /your own/],
      ['retire', { id: shared.id, how: 'wrong' }, /whole dataset/],
    ]) {
      await expect(team.call(name, input, WEB)).rejects.toThrow(message);
    }
    const { fact } = await team.call('remember', { text: 'x' }, { ...WEB, projects: ['web'] });
    expect(fact).toMatchObject({ project: 'web', authors: ['wes'] });
  });
});
