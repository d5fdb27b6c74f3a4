import { describe, expect, test } from 'vitest';
import { judgingJobs } from '../../src/core/jobs/enqueue.ts';
import { append } from '../../src/core/write/append.ts';
import { runnersFor } from '../../src/features/jobs/runner.ts';
import { openModels } from '../../src/models/open.ts';
import { withModels } from '../support/jobs.ts';
import { extracts, judges, mockLanguageModel } from '../support/llm.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
/** The built-in extractor makes nothing of this. */
const ASIDE = 'heh, turns out kestrel got picked as queue for billing last time';
const KESTREL = {
  quote: 'kestrel got picked as queue for billing',
  text: 'The billing queue is kestrel.',
  subject: 'billing',
  predicate: 'queue',
  object: 'kestrel',
  exclusive: true,
};

describe.each(STORES)("a language model's jobs on $name", (store) => {
  const newTeam = useTeams(store);

  async function setUp(settings = {}) {
    const [team, mock] = [newTeam(), await mockLanguageModel()];
    const { url: llmUrl, model: llmModel, key: llmKey } = mock.settings;
    const models = openModels({ llmUrl, llmModel, llmKey, ...settings });
    const { service, replica, call } = withModels(team, models);
    return {
      team,
      mock,
      service,
      replica,
      call,
      say: (text, more = {}) =>
        call('ingest_session', {
          sessionId: 's',
          messages: [{ role: 'user', author: 'ana', at: '2025-03-01', text, ...more }],
        }),
      async later(ms) {
        team.clock.now += ms;
        await service.runJobs().catch(() => {});
      },
    };
  }

  test("a fact gets its message's author and time, after a restart too", async () => {
    const { team, mock, service, say } = await setUp();
    expect((await say(ASIDE)).facts).toEqual([]);
    expect(await service.pendingJobs()).toBe(1);
    await team.reopen();
    mock.script(extracts(KESTREL, { quote: 'words that nobody said', text: 'The queue is free.' }));
    await service.runJobs();
    expect(await team.facts()).toMatchObject([
      { object: 'kestrel', authors: ['ana'], learnedAt: '2025-03-01T00:00:00.000Z', confidence: 0.85 },
    ]);
    expect((await team.call('explain', { id: (await team.facts())[0].id })).sources).toMatchObject([{ text: ASIDE }]);
    expect(await service.pendingJobs()).toBe(0);
  });

  test('what both extractors find is one row, and a misreading cannot retire it', async () => {
    const { team, mock, service, say } = await setUp();
    const quote = 'We decided to use Valkey for the api cache';
    await say(`${quote}.`);
    await say('Never squash commits on main.');
    mock.script(
      extracts(
        { quote, text: 'The api cache is Valkey.', subject: 'api', predicate: 'cache', object: 'Valkey' },
        { quote: 'squash commits on main', text: 'Always squash commits on main.' },
      ),
    );
    await service.runJobs();
    const facts = await team.facts({ after: '2000' });
    expect(facts.map(({ object, text, validTo }) => [object ?? text, validTo]).sort()).toEqual([
      ['Never squash commits on main.', undefined],
      ['Valkey', undefined],
    ]);
  });

  test('a session that comes a turn at a time takes at most 2 calls for 10 KB, in prompts of bounded size', async () => {
    const { mock, say, later } = await setUp();
    let bytes = 0;
    for (let turn = 0; turn < 40; turn++) {
      const text = `turn${turn} ${'lorem ipsum '.repeat(turn === 20 ? 2000 : 60)}`;
      bytes += text.length;
      await say(text, { at: undefined });
      await later(MINUTE);
    }
    const before = mock.requests.length;
    await later(10 * MINUTE);
    expect(mock.requests.length).toBe(before + 1);
    expect(mock.requests.length).toBeLessThanOrEqual((1.5 * bytes) / 10_000);
    const sent = mock.requests.flatMap(({ records }) =>
      records.filter(({ message }) => message).map(({ text }) => text),
    );
    expect(sent.join('').length).toBe(bytes);
    expect(Math.max(...mock.requests.map(({ user }) => user.length))).toBeLessThan(16_000);
  });

  test('a rate limit holds back every replica for as long as it asks, and an outage costs no attempt', async () => {
    const { team, mock, replica, call, say, later } = await setUp();
    await say(ASIDE);
    mock.script(
      { status: 429, headers: { 'retry-after': '120' } },
      'drop',
      { status: 500 },
      { status: 401 },
      extracts(KESTREL),
    );
    await later(0);
    await call('ingest_session', { sessionId: 'other', messages: [{ role: 'user', text: 'hello', at: '2025' }] });
    team.clock.now += 110_000;
    await replica().runJobs();
    expect(mock.requests).toHaveLength(1);
    expect((await call('jobs')).llm).toMatchObject({ pausedUntil: expect.stringMatching(/^2026-01-01T00:02:00/) });
    mock.otherwise = extracts(KESTREL);
    for (let tries = 0; tries < 4; tries++) await later(MINUTE);
    expect(await team.facts()).toHaveLength(1);
    expect(await call('jobs')).toMatchObject({ waiting: [], failed: 0 });
  });

  test('after three malformed replies the job is set aside, in view, until it is retried', async () => {
    const { team, mock, service, call, say, later } = await setUp();
    await say(ASIDE);
    mock.script({ text: 'Sure!' }, { text: '{"facts": 3' }, { raw: '<html>' }, extracts(KESTREL));
    await later(0);
    expect((await call('jobs')).waiting).toMatchObject([
      { running: 0, problem: expect.stringContaining('not the JSON') },
    ]);
    for (let tries = 0; tries < 5; tries++) await later(2 * MINUTE);
    expect(await service.pendingJobs()).toBe(0);
    expect(await call('jobs')).toMatchObject({
      failed: 1,
      failures: [{ type: 'llm-extract' }],
      llm: { callsToday: 3 },
    });
    expect(await call('jobs_retry')).toEqual({ jobs: 1 });
    await service.runJobs();
    expect(await team.facts()).toHaveLength(1);
    expect((await call('jobs')).failed).toBe(0);
  });

  test('a spent budget stops the calls until the next day', async () => {
    const { mock, service, call, later } = await setUp({ llmDailyTokens: 150 });
    for (const sessionId of 'abc')
      await call('ingest_session', { sessionId, messages: [{ role: 'user', text: 'hi', at: '2025' }] });
    await later(0);
    await call('jobs_retry');
    await later(DAY / 2);
    expect(mock.requests).toHaveLength(2);
    expect((await call('jobs')).llm).toMatchObject({ tokensToday: 200, pausedUntil: '2026-01-02T00:00:00.000Z' });
    await later(DAY / 2);
    expect(await service.pendingJobs()).toBe(0);
  });

  test('replicas share the jobs, and each is done once', async () => {
    const { mock, replica, call } = await setUp();
    for (const sessionId of 'abcdef')
      await call('ingest_session', { sessionId, messages: [{ role: 'user', text: sessionId, at: '2025' }] });
    await Promise.all([replica().runJobs(), replica().runJobs(), replica().runJobs()]);
    expect(mock.requests.map(({ records }) => records[0].text).sort()).toEqual([...'abcdef']);
  });

  test('a replica that was given up for dead cannot finish late', async () => {
    const { team, mock, replica, say } = await setUp();
    await say(ASIDE);
    mock.script(async (request) => {
      team.clock.now += 10 * MINUTE;
      await replica().runJobs();
      return extracts({ ...KESTREL, text: 'Billing got kestrel.', subject: '' })(request);
    }, extracts(KESTREL));
    await replica().runJobs();
    expect(await team.facts()).toMatchObject([{ text: KESTREL.text }]);
  });

  test('a job that always runs out of time is paid for, and set aside once others get through', async () => {
    const { team, mock, service, call, say } = await setUp({ llmTimeout: 0.5 });
    const [runner] = runnersFor(service);
    const work = async () => {
      team.clock.now += 20 * MINUTE;
      while (await runner.round(new AbortController().signal, () => {}));
    };
    mock.otherwise = (request) => (request.records.at(-1).text === ASIDE ? 'hang' : extracts()(request));
    await say(ASIDE);
    for (let tries = 0; tries < 4; tries++) await work();
    expect(await call('jobs')).toMatchObject({ failed: 0, waiting: [{ jobs: 1 }], llm: { callsToday: 4 } });
    for (const sessionId of ['a', 'b', 'c', 'd', 'e']) {
      await call('ingest_session', { sessionId, messages: [{ role: 'user', text: 'Hello.', at: '2025' }] });
      await work();
    }
    expect(await call('jobs')).toMatchObject({ failures: [{ problem: expect.stringContaining('did not answer') }] });
  });

  test('a job shows as running during its call', async () => {
    const { mock, service, call, say } = await setUp();
    await say(ASIDE);
    const seen = [];
    mock.script(async (request) => seen.push(...(await call('jobs')).waiting) && extracts(KESTREL)(request));
    await service.runJobs();
    expect(seen).toMatchObject([{ type: 'llm-extract', jobs: 1, running: 1 }]);
  });

  test('reprocess refuses a session that it does not have', async () => {
    const { call, say } = await setUp();
    await say(ASIDE);
    expect(await call('reprocess', { sessionId: 's' })).toMatchObject({ messages: 1 });
    await expect(call('reprocess', { sessionId: 't' })).rejects.toMatchObject({ code: 'not_found' });
  });

  test('stopping breaks off the call and puts the job back', async () => {
    const { team, mock, service, say } = await setUp();
    await say(ASIDE);
    const stopping = new AbortController();
    mock.script(() => stopping.abort() ?? 'hang', extracts(KESTREL));
    await runnersFor(service)[0].round(stopping.signal, expect.unreachable);
    await service.runJobs();
    expect(await team.facts()).toHaveLength(1);
  });

  test.each([
    ['erased', 'forget', { sessionId: 's', confirm: true }],
    ['undone', 'retire', { sessionId: 's', how: 'wrong' }],
  ])('a session that is %s during the call gives no fact', async (_, name, input) => {
    const { team, mock, service, call, say } = await setUp();
    await say('Never squash commits on main.');
    await say(ASIDE);
    mock.script(async (request) => (await call(name, input)) && extracts(KESTREL)(request));
    await service.runJobs();
    expect(await team.facts()).toEqual([]);
    expect(await service.pendingJobs()).toBe(0);
  });

  test('reprocess brings old sessions to a new model, and again adds nothing', async () => {
    const { team, mock, service, call } = await setUp();
    await team.say(ASIDE, '2025-03-01');
    await team.call('ingest_document', { path: 'NOTES.md', sections: ['Never squash commits.'] });
    mock.otherwise = extracts(KESTREL);
    for (let run = 0; run < 2; run++) {
      expect(await call('reprocess')).toMatchObject({ messages: 1, facts: 0, jobs: 1 });
      await service.runJobs();
      expect((await call('export')).records.filter(({ fact }) => fact)).toHaveLength(1);
    }
  });

  test('reprocess finds what an older extractor missed', async () => {
    const { team, service } = await setUp();
    await team.say('Never squash commits on main.', '2025-03-01');
    const { header, records } = await team.call('export');
    const copy = newTeam();
    await copy.call('restore', {
      exportId: 'one',
      header,
      offset: 0,
      records: records.filter(({ message }) => message),
    });
    await copy.call('ingest_session', { sessionId: 'another', messages: [{ role: 'user', text: 'Hello.' }] });
    expect(await copy.call('reprocess', { sessionId: 'another' })).toMatchObject({ facts: 0 });
    expect(await copy.call('reprocess')).toMatchObject({ facts: 1 });
    expect(await copy.facts()).toMatchObject([{ authors: ['ana'], validFrom: '2025-03-01T00:00:00.000Z' }]);
    expect(await service.pendingJobs()).toBe(0);
  });

  describe('an unsure clash', () => {
    async function inDoubt() {
      const parts = await setUp();
      const { team, service, call } = parts;
      const first = (await call('remember', { text: 'Releases are cut by hand.', learnedAt: '2025-01-01' })).fact.id;
      const second = (await call('remember', { text: 'A bot ships every merge.', learnedAt: '2025-02-01' })).fact.id;
      const learnedAt = Date.parse('2025-02-01');
      const findings = [
        { first, second, relation: 'clash', confidence: 0.6, reason: 'alike', detector: 'built-in', learnedAt },
      ];
      await service
        .runtimeIn(team.dataset)
        .write(async (context) => append(context, { findings, ledgerWrites: await judgingJobs(context, findings) }));
      return parts;
    }

    test("takes the model's reason, and still retires nothing", async () => {
      const { team, mock, service } = await inDoubt();
      mock.script(judges('clash', 'One is manual and the other automatic.'));
      await service.runJobs();
      expect(mock.requests[0].records).toMatchObject([{ earlier: { from: '2025-01-01T00:00:00.000Z' } }]);
      expect(await team.edges()).toMatchObject([
        { status: 'open', detector: 'language model', reason: 'One is manual and the other automatic.' },
      ]);
      expect(await team.facts()).toHaveLength(2);
    });

    test('is withdrawn if both can hold, in an export too', async () => {
      const { team, mock, service } = await inDoubt();
      mock.script(judges('compatible'));
      await service.runJobs();
      const [copy, { header, records }] = [newTeam(), await team.call('export')];
      await copy.call('restore', { exportId: 'one', header, offset: 0, records });
      for (const memory of [team, copy]) {
        expect(await memory.edges()).toEqual([]);
        expect(await memory.facts()).toMatchObject([{ disputed: false }, { disputed: false }]);
      }
    });

    test('is left alone once a person has ruled', async () => {
      const { team, mock, service, call } = await inDoubt();
      const [{ id, second }] = await team.edges();
      mock.script(
        async (request) =>
          (await call('resolve', { id, verdict: 'changed', keep: second.id })) && judges('compatible')(request),
      );
      await service.runJobs();
      expect(await team.edges()).toMatchObject([{ status: 'resolved' }]);
    });
  });
});
