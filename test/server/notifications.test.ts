import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readAll } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { describe, expect, onTestFinished, test } from 'vitest';
import { digestOf } from '../../src/client/digest.ts';
import { append } from '../../src/core/write/append.ts';
import { deliverDue, nextDigestAt } from '../../src/features/notifications/delivery.ts';
import { Service } from '../../src/service/service.ts';
import { serve } from '../support/processes.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const [HOUR, DAY] = [3_600_000, 86_400_000];
const PUBLIC_URL = 'https://memory.example.com';

/** A receiver on loopback. It answers with `status`, or drops the connection if that is 0. */
async function startReceiver() {
  const receiver = { status: 200, headers: {}, requests: [], taken: [] };
  const server = createServer(async (request, response) => {
    const raw = await readAll(request);
    const seen = { path: request.url, headers: request.headers, raw, body: JSON.parse(raw) };
    receiver.requests.push(seen);
    if (receiver.status === 200) receiver.taken.push(seen);
    if (receiver.status === 0) request.socket.destroy();
    else response.writeHead(receiver.status, receiver.headers).end('ok');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  receiver.url = `http://127.0.0.1:${server.address().port}/hook?token=ghp_${'a1B2'.repeat(9)}`;
  receiver.events = () => receiver.taken.flatMap(({ body }) => body.data.events);
  return receiver;
}

const statement = (subject, object, more) => ({
  text: `The ${subject} cache is ${object}.`,
  ...{ subject, predicate: 'cache', object, exclusive: true },
  ...more,
});

describe.each(STORES)('webhooks on $name', (store) => {
  const newTeam = useTeams(store);

  async function start(settings = {}) {
    const [team, receiver] = [newTeam(), await startReceiver()];
    const added = await team.call('webhook_add', { receiver: receiver.url, ...settings });
    const runtime = () => new Service(team.store(), { now: () => team.clock.now }).runtimeIn(team.dataset);
    const say = async (author, subject, object, more) => {
      team.clock.now += 1000;
      return team.call('remember', statement(subject, object, more), { user: author });
    };
    return {
      ...{ team, receiver, added, runtime, say },
      async dispute(subject, more) {
        await say('ana', subject, 'Redis', more);
        return say('ben', subject, 'Valkey', more);
      },
      async deliver(after = 0) {
        team.clock.now += after;
        while ((await deliverDue(runtime(), PUBLIC_URL)) === 0);
      },
      state: async () => (await team.call('webhook_list')).webhooks[0],
    };
  }

  test('disputes, wins and stale rules arrive once, signed, with links and without names', async () => {
    const { team, receiver, added, runtime, say, dispute, deliver } = await start();
    const { contradictions, fact } = await dispute('api');
    await say('cy', 'api', 'Valkey');
    await say('ana', 'web', 'Redis');
    await say('ana', 'web', 'Varnish');
    await runtime().write((context) => {
      const entry = { key: 'p_1', at: context.calendar.now, type: 'still-true', facts: [fact.id] };
      return append(context, { ledgerWrites: [{ ledger: 'proposals', entry }] });
    });
    await Promise.all([deliver(), deliver()]);
    await deliver(DAY);

    const inbox = `${PUBLIC_URL}/#/${team.dataset}/inbox`;
    expect(receiver.events()).toMatchObject([
      { type: 'dispute', settled: false, url: `${inbox}/${contradictions[0].id}` },
      { type: 'win', facts: [{ text: 'The web cache is Varnish.' }, { text: 'The web cache is Redis.' }] },
      { type: 'stale', facts: [{ id: fact.id }], url: `${inbox}/p_1?tab=stale` },
    ]);
    const [{ raw, headers, path }] = receiver.requests;
    expect(receiver.url.endsWith(path)).toBe(true);
    expect(new Webhook(added.secret).verify(raw, headers).type).toBe('hitherto.events');
    expect(raw).not.toMatch(/\b(ana|ben)\b/);
    expect(await runtime().read(({ store }) => store.listEntries('outbox', { order: 'oldest', limit: 9 }))).toEqual([]);
  });

  test('a receiver that fails and returns gets every event, in order, across a restart', async () => {
    const { team, receiver, dispute, deliver, state } = await start();
    const subjects = Array.from({ length: 24 }, (_, index) => `service${index}`);
    for (const [index, subject] of subjects.entries()) {
      await dispute(subject);
      receiver.status = [500, 0, 302, 404][index % 4];
      await deliver(HOUR);
    }
    await deliver();
    expect(receiver.requests).toHaveLength(subjects.length);
    expect(await state()).toMatchObject({ status: 'retrying', problem: 'The receiver answered HTTP 404.' });
    await team.reopen();
    receiver.status = 200;
    await deliver(2 * HOUR);

    expect(receiver.events().map(({ facts }) => facts[0].text.split(' ')[1])).toEqual(subjects);
    expect(receiver.taken[0].headers['webhook-id']).toBe(receiver.requests[0].headers['webhook-id']);
    expect(await state()).toMatchObject({ status: 'active' });
  });

  test('Retry-After is obeyed, and after a 410 events wait for a test that gets through', async () => {
    const { team, receiver, added, dispute, deliver, state } = await start();
    await dispute('api');
    Object.assign(receiver, { status: 429, headers: { 'retry-after': '600' } });
    await deliver();
    receiver.status = 410;
    await deliver(500_000);
    expect(receiver.requests).toHaveLength(1);
    await deliver(HOUR);
    expect(await state()).toMatchObject({ status: 'paused' });
    expect(await team.call('webhook_test', { id: added.webhook.id })).toMatchObject({ delivered: false });
    receiver.status = 200;
    await deliver(DAY);
    expect(receiver.taken).toEqual([]);
    await team.call('webhook_test', { id: added.webhook.id });
    await deliver();
    expect(receiver.events()).toMatchObject([{ type: 'dispute' }]);
  });

  test('nothing personal, erased, unasked for or of another project is sent', async () => {
    const { team, receiver, added, say, dispute, deliver } = await start({ project: 'Shop', events: 'dispute' });
    expect(added.unknownProjects).toEqual(['Shop']);
    await say('ana', 'laptop', 'Redis', { personal: true });
    await say('ana', 'laptop', 'Valkey', { personal: true });
    await dispute('blog', { project: 'web' });
    await say('ana', 'cart', 'Redis', { project: 'shop' });
    await say('ana', 'cart', 'Valkey', { project: 'shop' });
    await team.call('forget', { id: (await dispute('secret', { project: 'shop' })).fact.id, confirm: true });
    await dispute('search', { project: 'shop' });
    await dispute('everyone');
    const everything = await startReceiver();
    await team.call('webhook_add', { receiver: everything.url });
    await say('ana', 'laptop', 'Varnish', { personal: true });
    await deliver();
    expect(receiver.events().map(({ facts }) => facts[0].text.split(' ')[1])).toEqual(['search', 'everyone']);
    expect(everything.requests).toEqual([]);
    const shown = JSON.stringify([await team.call('export'), await team.call('webhook_list')]);
    expect(shown).not.toMatch(/whsec_|ghp_/);
  });

  test('a branch is named in its own news, and its merge is news for everybody', async () => {
    const { team, receiver, say, dispute, deliver } = await start();
    const [shop, tried] = [{ project: 'shop' }, { project: 'shop', branch: 'try' }];
    const news = async () => {
      await deliver(1000);
      const events = receiver.events().map(({ type, branch, facts }) => [type, branch, facts[0].text]);
      receiver.taken.length = 0;
      return events;
    };
    await say('ana', 'api', 'Redis', shop);
    await say('ben', 'api', 'Valkey', tried);
    await say('ben', 'api', 'Garnet', { ...tried, branch: 'dropped' });
    expect(await news()).toEqual([]);
    await dispute('web', tried);
    expect(await news()).toEqual([['dispute', 'try', 'The web cache is Redis.']]);
    const at = new Date(team.clock.now).toISOString();
    const branches = [
      { name: 'try', state: 'merged', at },
      { name: 'dropped', state: 'abandoned', at },
    ];
    await team.call('settle_branches', { ...shop, branches });
    expect((await news()).sort()).toEqual([
      ['dispute', undefined, expect.stringContaining('The web cache')],
      ['win', undefined, 'The api cache is Valkey.'],
    ]);
  });

  test('an erasure is no news, and takes its words out of a message that waits for a retry', async () => {
    const { team, receiver, say, dispute, deliver } = await start();
    await dispute('api');
    await say('cy', 'api', 'Quokka');
    await say('ana', 'web', 'Quokka');
    await say('ben', 'web', 'Varnish');
    receiver.status = 500;
    await deliver();
    await team.call('forget', { containing: 'quokka', confirm: true });
    receiver.status = 200;
    await deliver(HOUR);
    await deliver(HOUR);
    expect(receiver.events()).toMatchObject([{ type: 'dispute', settled: false }]);
    expect(receiver.taken[0].raw).not.toMatch(/quokka/i);
  });

  test("a Slack digest waits for its hour, and keeps people's words as text", async () => {
    const { team, receiver, say, dispute, deliver, state } = await start({ format: 'slack', schedule: 'daily' });
    await say('ana', 'api', 'Redis', { text: '<!channel> *use* <https://example.com|Redis> & @here' });
    const { contradictions } = await say('ben', 'api', 'Valkey');
    await dispute('web');
    await team.call('resolve', { id: contradictions[0].id, verdict: 'both' });
    await deliver(8 * HOUR);
    expect(receiver.requests).toEqual([]);
    await deliver(HOUR);

    expect(receiver.requests).toHaveLength(1);
    const [{ body, raw }] = receiver.requests;
    expect(body.text).toBe(`Hitherto's daily digest (${team.dataset}): 2 new disputes.`);
    expect(body.blocks[1].elements[1].text).toBe('Team-wide, settled since');
    expect(body.blocks[2].text).toMatchObject({
      type: 'plain_text',
      text: expect.stringContaining('&lt;!channel&gt;'),
    });
    expect(raw).not.toMatch(/<!|<https:\/\/example/);
    expect((await state()).nextAttemptAt).toBe('2026-01-02T09:00:00.000Z');
    await deliver(DAY);
    expect(receiver.requests).toHaveLength(1);
  });

  test('the digest lists the shared decisions and changes of seven days', async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-11-01');
    await team.cacheIs('Valkey', '2025-12-30');
    const day = { author: 'ben', learnedAt: '2025-12-29' };
    await team.call('remember', {
      text: 'Escape <b> in [titles](x).',
      kind: 'rule',
      reason: 'It broke the feed.',
      ...day,
    });
    await team.call('remember', { text: 'I like tabs.', personal: true, learnedAt: '2025-12-29' });
    expect(await digestOf({ json: team.call }, {}, team.clock.now)).toBe(
      [
        '# What changed from 2025-12-25 to 2026-01-01',
        '## Decided',
        String.raw`- Escape \<b\> in \[titles\](x). Why: It broke the feed. (2025-12-29; ben)`,
        '## Changed',
        '- The api cache is Valkey. (2025-12-30; ana)\n  - Was: The api cache is Redis.\n',
      ].join('\n\n'),
    );
    expect(await digestOf({ json: team.call }, { period: 'November 2025' })).toMatch(
      /2025-11-01 to 2025-11-30.*Redis/s,
    );
  });

  test('the digest says who ended a fact and why, and what came back', async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-11-01');
    const slip = await team.cacheIs('Valkey', '2025-11-20');
    const { fact } = await team.call('remember', { text: 'Pair on Fridays.', reason: 'Fun', learnedAt: '2025-11-01' });
    await team.call('retire', { id: slip.id, how: 'wrong' });
    await team.call('retire', { id: fact.id, how: 'ended', reason: 'No time' }, { user: 'dan' });
    const digest = await digestOf({ json: team.call }, { learned: true }, team.clock.now + HOUR);
    expect(digest).toContain('- Withdrawn as never true: The api cache is Valkey.');
    expect(digest).toContain('- Holds again: The api cache is Redis.');
    expect(digest).toContain('- Pair on Fridays. (2026-01-01; local)\n  - Ruled by dan: No time');
  });
});

test.each([
  ['daily', '2026-03-28T08:00:00Z', '2026-03-29T07:00:00.000Z'],
  ['weekly', '2026-03-23T07:59:00Z', '2026-03-23T08:00:00.000Z'],
  ['weekly', '2026-03-23T08:00:00Z', '2026-03-30T07:00:00.000Z'],
])('the %s digest after %s is at nine in Berlin', (schedule, now, expected) => {
  expect(new Date(nextDigestAt({ schedule }, { now: Date.parse(now), zone: 'Europe/Berlin' })).toISOString()).toBe(
    expected,
  );
});

test('a running server delivers by itself, and counts disputes and unread sessions', async () => {
  const [server, receiver] = [await serve({ args: ['--timezone', 'UTC'] }), await startReceiver()];
  await server.post('main', 'webhook_add', { receiver: receiver.url });
  await server.post('main', 'remember', statement('api', 'Redis', { author: 'ana' }));
  await server.post('main', 'remember', statement('api', 'Valkey', { author: 'ben' }));
  const messages = [{ role: 'user', text: 'We decided to squash all commits.', at: '2025-01-01' }];
  await server.post('main', 'ingest_session', { sessionId: 's', messages });
  await expect
    .poll(receiver.events, { timeout: 60_000 })
    .toMatchObject([{ url: expect.stringContaining(`${server.url}/#/main/inbox/c_`) }]);
  const metrics = await (await fetch(`${server.url}/metrics`)).text();
  expect(metrics).toContain('hitherto_open_disputes{dataset="main"} 1');
  expect(metrics).toContain('hitherto_unread_sessions{dataset="main"} 1');
  expect((await server.stop()).code).toBe(0);
});
