import { describe, expect, test } from 'vitest';
import { resumeReading } from '../../../src/features/jobs/reading.ts';
import { openModels } from '../../../src/models/open.ts';
import { withModels } from '../../support/jobs.ts';
import { mockLanguageModel } from '../../support/llm.ts';
import { LAZY, PROPOSAL, replyTo, talk } from '../../support/reader.ts';
import { STORES } from '../../support/stores.ts';
import { useTeams } from '../../support/team.ts';

const MINUTE = 60_000;
const finds =
  (fact) =>
  ({ user }) => ({ json: replyTo(user, fact) });

describe.each(STORES)("the server's model as a reader on $name", (store) => {
  const newTeam = useTeams(store);

  async function setUp({ provider, ...options } = {}) {
    const [team, mock] = [newTeam(), await mockLanguageModel({ provider })];
    const { url: llmUrl, model: llmModel, key: llmKey } = mock.settings;
    const served = withModels(team, openModels({ llmProvider: provider, llmUrl, llmModel, llmKey, ...options }));
    const unread = async () => (await team.call('reading_status')).sessions;
    return { team, mock, served, unread, run: () => served.service.runJobs() };
  }

  test.each(['openai', 'anthropic'])(
    'reads through %s, once across replicas, and not during the write',
    async (provider) => {
      const { team, mock, served } = await setUp({ provider });
      mock.script(finds(LAZY));
      await talk(served, 's', '2025-03-10', PROPOSAL);
      expect(mock.requests).toEqual([]);
      await Promise.all([served.service.runJobs(), served.replica().runJobs()]);
      expect(await team.facts()).toMatchObject([{ text: LAZY.text, authors: ['ana'] }]);
      expect(await served.call('jobs')).toMatchObject({ waiting: [], llm: { callsToday: 1, tokensToday: 100 } });
    },
  );

  test('reads what was stored before there was a model', async () => {
    const { team, served, unread, run } = await setUp();
    await talk(team, 's', '2025-03-10', PROPOSAL);
    await resumeReading(served.service.runtimeIn(team.dataset), new AbortController().signal);
    await run();
    expect(await unread()).toBe(0);
  });

  test('waits for a session to go quiet, unless jobs are retried', async () => {
    const { team, served, unread, run } = await setUp();
    const say = (text) => served.call('ingest_session', { sessionId: 's', messages: [{ role: 'user', text }] });
    for (const text of ['one', 'two']) {
      await say(text);
      team.clock.now += 6 * MINUTE;
      await run();
      expect(await unread()).toBe(1);
    }
    team.clock.now += 5 * MINUTE;
    await run();
    expect(await unread()).toBe(0);
    await say('three');
    await served.call('jobs_retry');
    await run();
    expect(await unread()).toBe(0);
  });

  test('is told why a reply was refused', async () => {
    const { team, mock, served, run } = await setUp();
    mock.script(finds({ ...LAZY, decided: 'the third' }), finds(LAZY));
    await talk(served, 's', '2025-03-10', PROPOSAL);
    await run();
    expect(mock.requests[1].user).toContain('decided.quote is not in turn');
    expect(await team.facts()).toHaveLength(1);
  });

  test('gives up on nonsense after three tries, and leaves the turns to any reader', async () => {
    const { team, mock, served, run } = await setUp();
    mock.otherwise = { text: 'Sorry.' };
    await talk(served, 's', '2025-03-10', PROPOSAL);
    for (let tries = 0; tries < 3; tries++, team.clock.now += 2 * MINUTE) await expect(run()).rejects.toThrow(/checks/);
    expect(await served.call('jobs')).toMatchObject({ waiting: [], failed: 1 });
    expect((await team.call('reading_next')).task.prompt).toContain('the second');
  });

  test('waits out an outage without losing a try', async () => {
    const { team, mock, served, unread, run } = await setUp();
    await talk(served, 's', '2025-03-10', PROPOSAL);
    for (const step of [
      { status: 529 },
      'drop',
      { status: 429 },
      { status: 400, message: 'You have reached your specified API usage limits.' },
    ]) {
      mock.script(step);
      await expect(run()).rejects.toThrow(/language model/);
      expect((await served.call('jobs')).llm.pausedUntil).toBeDefined();
      team.clock.now += 20 * MINUTE;
    }
    await run();
    expect(await unread()).toBe(0);
  });

  test("stops at the day's budget, and goes on the next day", async () => {
    const { team, served, unread, run } = await setUp({ llmDailyTokens: 100 });
    for (const project of ['shop', 'blog']) await talk(served, project, '2025-03-10', PROPOSAL, { project });
    await run();
    expect(await unread()).toBe(1);
    team.clock.now += 24 * 60 * MINUTE;
    await run();
    expect(await unread()).toBe(0);
  });

  test('stores nothing of what was erased during the call', async () => {
    const { team, mock, served, run } = await setUp();
    mock.script(async (request) => {
      await team.call('forget', { containing: 'thumbnails', confirm: true });
      return finds(LAZY)(request);
    });
    await talk(served, 's', '2025-03-10', PROPOSAL);
    await run();
    expect(JSON.stringify(await team.call('export'))).not.toMatch(/thumbnails/i);
  });
});
