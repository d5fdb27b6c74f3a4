import { describe, expect, test } from 'vitest';
import { append } from '../../src/core/write/append.ts';
import { compose } from '../../src/core/write/compose.ts';
import { recordUses } from '../../src/features/usage/uses.ts';
import { Service } from '../../src/service/service.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

const texts = (facts) => facts.map(({ text, disputed }) => `${text}${disputed ? ' ?' : ''}`).sort();

describe.each(STORES)('review on $name', (store) => {
  const newTeam = useTeams(store);

  /** Each cache is claimed by a person of its own, a day apart. */
  async function disputed(caches, more = {}) {
    const team = newTeam();
    const sides = [];
    for (const [index, cache] of caches.entries()) {
      const day = `2025-03-${String(index + 1).padStart(2, '0')}`;
      sides.push(await team.cacheIs(cache, day, { author: `person-${index}`, ...more }));
    }
    const open = async (input = {}, caller = {}) => (await team.call('inbox', input, caller)).questions;
    return { team, sides, open, id: (await open())[0].id };
  }

  describe('a question with more sides than it has edges for', () => {
    const CACHES = Array.from({ length: 12 }, (_, index) => `cache-${index}`);
    test.each([
      ['right', (sides) => ({ keep: sides[0].id }), ['cache-0 2025-03-01..']],
      ['none', () => ({ answer: 'The api cache is Valkey.', object: 'Valkey' }), ['Valkey 2025-03-01..']],
      [
        'changed',
        (sides) => ({ keep: sides[11].id, at: '2025-06-01' }),
        CACHES.map((cache, index) =>
          index < 11 ? `${cache} 2025-03-${String(index + 1).padStart(2, '0')}..2025-06-01` : `${cache} 2025-06-01..`,
        ),
      ],
      ['both', () => ({}), CACHES.map((cache, index) => `${cache} 2025-03-${String(index + 1).padStart(2, '0')}..`)],
    ])('"%s" does as previewed, in one write that can be undone', async (verdict, argumentsFor, periods) => {
      const { team, sides, open, id } = await disputed(CACHES);
      expect(await open()).toMatchObject([{ sideCount: 12 }]);
      const before = await team.facts();
      expect(texts((await team.call('question', { id })).told)).toEqual(texts(before));

      const input = { id, verdict, ...argumentsFor(sides) };
      const clock = () => team.store().read(team.dataset, async (reader) => reader.clock);
      const [written, preview] = [await clock(), await team.call('settle', { ...input, preview: true })];
      expect([await clock(), await team.facts(), preview.receipt]).toEqual([written, before, undefined]);
      expect(await team.facts({ query: 'Valkey' })).toEqual([]);

      const { receipt } = await team.call('settle', input);
      expect(texts(preview.told)).toEqual(texts(await team.facts()));
      expect([await team.periods(), await open()]).toEqual([periods, []]);

      await team.call('unsettle', { receipt });
      expect(texts(await team.facts())).toEqual(texts(before));
      expect(await open()).toMatchObject([{ id, sideCount: 12 }]);
      await expect(team.call('unsettle', { receipt })).rejects.toMatchObject({ code: 'conflict' });
    });
  });

  test('keeping a side leaves alone the sides that do not clash with it', async () => {
    const team = newTeam();
    const redis = await team.cacheIs('Redis', '2025-03-01', { exclusive: false });
    await team.cacheIs('Varnish', '2025-03-02', { exclusive: false, author: 'dan' });
    await team.cacheIs('Valkey', '2025-03-03', { author: 'mei' });
    const [{ id, sideCount }] = (await team.call('inbox')).questions;
    const { receipt } = await team.call('settle', { id, verdict: 'right', keep: redis.id });
    expect([sideCount, await team.periods()]).toEqual([3, ['Redis 2025-03-01..', 'Varnish 2025-03-02..']]);
    expect(await team.call('unsettle', { receipt })).toEqual({ undone: 1 });
  });

  test('an answer in a project leaves the team-wide side standing elsewhere', async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-01', { project: 'web' });
    await team.cacheIs('Valkey', '2025-03-01', { author: 'dan', validFrom: '2025-03-01' });
    const [{ id }] = (await team.call('inbox')).questions;
    const answer = { answer: 'The api cache is Garnet.', object: 'Garnet' };
    const { told } = await team.call('settle', { id, verdict: 'none', ...answer });
    expect(texts(told)).toEqual(['The api cache is Garnet.']);
    expect(texts(await team.facts({ project: 'web' }))).toEqual(texts(told));
    expect(texts(await team.facts({ project: 'shop' }))).toEqual(['The api cache is Valkey.']);
  });

  test('an automatic win can be undone, and the undoing too', async () => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-01');
    const valkey = await team.cacheIs('Valkey', '2025-03-01');
    const [win] = (await team.call('inbox', { status: 'superseded' })).questions;
    expect(win.winner).toBe(valkey.id);
    await team.call('settle', { id: win.id, verdict: 'both' });
    expect(await team.periods()).toEqual(['Redis 2025-01-01..', 'Valkey 2025-03-01..']);
    await team.call('unsettle', { receipt: (await team.call('question', { id: win.id })).receipt });
    expect(await team.periods()).toEqual(['Redis 2025-01-01..2025-03-01', 'Valkey 2025-03-01..']);
  });

  test('of two reviewers who rule at once, the second is told of the first', async () => {
    const { team, sides, id } = await disputed(['Redis', 'Valkey']);
    const { version: seen } = await team.call('question', { id });
    const rule = (user, side) => team.call('settle', { id, seen, verdict: 'right', keep: sides[side].id }, { user });
    const outcomes = await Promise.allSettled([rule('ana', 0), rule('dan', 1)]);
    const first = outcomes.findIndex(({ status }) => status === 'fulfilled');
    expect(outcomes[1 - first].reason.message).toContain(`${['ana', 'dan'][first]} ruled on this question first`);
    expect((await team.facts()).map((fact) => fact.id)).toEqual([sides[first].id]);

    await team.call('resolve', { id, verdict: 'both' }, { user: 'mei' });
    await expect(team.call('unsettle', { receipt: outcomes[first].value.receipt })).rejects.toThrow(/mei last ruled/);
  });

  test('a new side or an answer changes the version, and a repeat does not', async () => {
    const { team, sides, id } = await disputed(['Redis', 'Valkey']);
    const version = async () => (await team.call('question', { id })).version;
    const keep = (seen) => team.call('settle', { id, seen, verdict: 'right', keep: sides[0].id });
    const seen = await version();
    await team.cacheIs('Redis', '2025-04-01', { author: 'mei' });
    expect(await version()).toBe(seen);
    await team.cacheIs('Garnet', '2025-04-02', { author: 'omar' });
    await expect(keep(seen)).rejects.toThrow(/changed since you saw it/);

    const later = await version();
    await team.call('settle', { id, verdict: 'none', answer: 'The api has no cache.' }, { user: 'lena' });
    for (const given of [later, undefined]) await expect(keep(given)).rejects.toThrow(/lena .* first/);
    expect((await team.call('question', { id })).status).toBe('lapsed');
  });

  test.each([
    [{ verdict: 'right' }, /keep is required/],
    [{ verdict: 'right', keep: 'f_other' }, /not a side/],
    [{ verdict: 'none' }, /answer is required/],
    [{ verdict: 'none', answer: 'The api cache is Redis.', object: 'redis' }, /says the same/],
    [{ verdict: 'none', answer: 'The api cache is Redis.' }, /says the same/],
    [{ verdict: 'both', at: '2025' }, /at does not go with/],
  ])('settle refuses %j', async (input, message) => {
    const { team, open, id } = await disputed(['Redis', 'Valkey']);
    await expect(team.call('settle', { id, ...input })).rejects.toThrow(message);
    expect(await open()).toHaveLength(1);
  });

  test('the inbox puts the most recalled first, filters and pages', async () => {
    const { team, open, sides } = await disputed(['Redis', 'Valkey'], { project: 'web' });
    for (const author of ['ana', 'dan']) await team.cacheIs(author, '2025-05-01', { project: 'shop', author });
    const projects = async (input) => (await open(input)).map((question) => question.sides[0].project);
    expect(await projects()).toEqual(['shop', 'web']);
    await recordRecall(team, sides[0].id);
    expect(await projects()).toEqual(['web', 'shop']);
    expect(await projects({ person: 'DAN' })).toEqual(['shop']);
    expect(await projects({ project: 'web' })).toEqual(['web']);
    expect(await projects({ confidence: 'medium' })).toEqual([]);
    expect(await team.call('inbox', { countOnly: true })).toMatchObject({ total: 2, questions: [] });
    expect((await team.call('inbox', { countOnly: true, person: 'dan' })).total).toBe(1);
    const { cursor, total } = await team.call('inbox', { limit: 1 });
    expect([total, await projects({ cursor })]).toEqual([2, ['shop']]);
  });

  test('an unsure fact is confirmed or dropped once, and either can be undone', async () => {
    const team = newTeam();
    const waiting = async () => (await team.call('unsure')).facts.map(({ fact }) => fact.id);
    const id = await unsureFact(team);
    for (const [verdict, facts] of [
      ['confirm', [{ id, confidence: 1, authors: ['ana', 'dan'], validFrom: '2025-03-01T00:00:00.000Z' }]],
      ['drop', []],
    ]) {
      expect(await waiting()).toEqual([id]);
      const { receipt } = await team.call('vet', { id, verdict }, { user: 'dan' });
      expect(await team.facts()).toMatchObject(facts);
      expect(await waiting()).toEqual([]);
      await expect(team.call('vet', { id, verdict: 'drop' })).rejects.toThrow(/^dan /);
      await team.call('unsettle', { receipt });
    }
    expect(await team.facts()).toMatchObject([{ id, confidence: 0.6, authors: ['ana'] }]);
  });

  test.each(['right', 'changed'])('"%s" for an unsure side confirms it, until that is undone', async (verdict) => {
    const team = newTeam();
    await team.call('remember', { text: 'Always squash commits.', author: 'dan', learnedAt: '2025-01-01' });
    const keep = await unsureFact(team, { text: 'Never squash commits.' });
    const before = await team.facts();
    const [{ id }] = (await team.call('inbox')).questions;
    const { receipt } = await team.call('settle', { id, verdict, keep });
    expect((await team.call('brief')).facts).toMatchObject([{ id: keep, confidence: 1 }]);
    await team.call('unsettle', { receipt });
    expect(await team.facts()).toEqual(before);
    expect((await team.call('inbox')).questions).toMatchObject([{ id }]);
  });

  test.each(['right', 'changed'])('"%s" for what an agent inferred makes it stated', async (verdict) => {
    const team = newTeam();
    await team.cacheIs('Redis', '2025-01-01');
    const { id: keep } = await team.cacheIs('Valkey', '2025-03-01', { basis: 'inferred' });
    const before = await team.facts();
    const [{ id }] = (await team.call('inbox')).questions;
    const { receipt } = await team.call('settle', { id, verdict, keep });
    team.clock.now += 100 * 86_400_000;
    expect((await team.call('brief')).facts).toMatchObject([
      { id: keep, basis: 'stated', validFrom: '2025-03-01T00:00:00.000Z' },
    ]);
    expect((await team.call('inbox', { status: 'superseded' })).questions).toEqual([]);
    await team.call('unsettle', { receipt });
    expect(await team.facts()).toEqual(before);
  });

  test("withdrawing takes back one's own statement, and nobody else's", async () => {
    const team = newTeam();
    const dan = { user: 'dan', role: 'writer' };
    const redis = await team.cacheIs('Redis', '2025-02-01');
    const say = async (object, more) => {
      const said = { text: `The api cache is ${object}.`, subject: 'api', predicate: 'cache', object };
      return (await team.call('remember', { ...said, ...more }, dan)).statement;
    };
    for (const [object, more] of [
      ['Redis'],
      ['Redis', { validFrom: '2025-01' }],
      ['Valkey', { replaces: [redis.id] }],
    ]) {
      await team.call('withdraw', { id: await say(object, more) }, dan);
      expect(await team.periods()).toEqual(['Redis 2025-02-01..']);
      expect(await team.facts()).toMatchObject([{ authors: ['ana'] }]);
    }
    await expect(team.call('withdraw', { id: redis.id }, dan)).rejects.toMatchObject({ code: 'forbidden' });

    const id = await say('Memcached');
    await team.call('settle', { id: (await team.edges('open'))[0].id, verdict: 'right', keep: id });
    await expect(team.call('withdraw', { id }, dan)).rejects.toThrow('local last ruled on it');
  });

  test('a topic shows what was believed when', async () => {
    const team = newTeam();
    const { id } = await team.cacheIs('Redis', '2025-01-10');
    await team.cacheIs('Redis', '2025-02-01', { author: 'mei' });
    await team.cacheIs('Valkey', '2025-06-09', { author: 'dan', validFrom: '2025-03-01' });
    await team.call('remember', { text: 'The api is written in Go.', subject: 'api' });
    const { beliefs, neighbours } = await team.call('topic', { id });
    const days = ({ validFrom, validTo, knownFrom, knownTo }) =>
      [validFrom, validTo, knownFrom, knownTo].map((time) => time?.slice(5, 10) ?? '…').join(' ');
    expect(beliefs.map(days)).toEqual(['01-10 … 01-10 06-09', '01-10 03-01 06-09 …', '03-01 … 06-09 …']);
    expect(neighbours[0]).toMatchObject({ entity: 'api', facts: [{ text: 'The api is written in Go.' }] });
  });

  test('sessions that overlap in time are each listed once, and a session pages', async () => {
    const team = newTeam();
    for (const [index, sessionId] of ['a', 'b', 'c'].entries()) {
      const messages = ['Always squash commits.', 'Noted.', 'Thanks.'].map((text, turn) => ({
        role: turn === 1 ? 'assistant' : 'user',
        text,
        at: `2025-03-0${turn + 1} 1${index}:00`,
      }));
      await team.call('ingest_session', { sessionId, messages });
    }
    const all = async (name, input, field) => {
      const page = await team.call(name, { ...input, limit: 1 });
      return [...page[field], ...(page.cursor ? await all(name, { ...input, cursor: page.cursor }, field) : [])];
    };
    expect(await all('sessions', {}, 'sessions')).toMatchObject(
      ['c', 'b', 'a'].map((id) => ({ id, title: 'Always squash commits.', facts: 1 })),
    );
    expect((await all('session', { sessionId: 'b' }, 'messages')).map(({ facts }) => facts.length)).toEqual([1, 0, 0]);
    for (const how of ['wrong', 'restore']) {
      await team.call('retire', { sessionId: 'b', how });
      expect((await team.call('session', { sessionId: 'b' })).undone).toBe(how === 'wrong');
    }
  });

  test("nothing shows of other projects or of other people's personal facts", async () => {
    const team = newTeam();
    const shared = await team.cacheIs('Redis', '2025-01-01');
    const hidden = await team.cacheIs('hidden-a', '2025-02-01', { project: 'hidden', author: 'hidden-1' });
    await team.cacheIs('hidden-b', '2025-02-02', { project: 'hidden', author: 'hidden-2' });
    for (const day of ['2025-02-03', '2025-02-04']) {
      await team.cacheIs(`hidden-${day}`, day, { personal: true, author: 'hidden-3' });
    }
    const unsureId = await unsureFact(team, { project: 'hidden', text: 'The hidden queue is slow.' });
    // One session, whose turns lie in two projects.
    const say = (project, text, author) =>
      team.call('ingest_session', { sessionId: 'mixed', project, messages: [{ role: 'user', text, author }] });
    await say('hidden', 'Never mention the hidden launch.', 'hidden-4');
    await say('web', 'Always squash commits.', 'ana');
    await say('web', 'Never squash commits.', 'dan');
    await say('hidden', 'The hidden launch is near.', 'hidden-4');
    await team.say('Always encrypt the hidden backups.', '2025-03-01', { project: 'hidden', author: 'hidden-5' });

    const web = { user: 'ana', role: 'reviewer', projects: ['web'] };
    const [own] = (await team.call('inbox', {}, web)).questions;
    for (const [name, input] of [
      ['inbox', {}],
      ['inbox', { status: 'superseded' }],
      ['question', { id: own.id }],
      ['unsure', {}],
      ['projects', {}],
      ['topic', { id: shared.id }],
      ['sessions', {}],
      ['session', { sessionId: 'mixed' }],
    ]) {
      expect(JSON.stringify(await team.call(name, input)), name).toContain('hidden');
      expect(JSON.stringify(await team.call(name, input, web)), name).not.toContain('hidden');
    }
    const [{ id }] = (await team.call('inbox', { project: 'hidden' })).questions;
    const { receipt } = await team.call('settle', { id, verdict: 'both' });
    for (const [name, input] of [
      ['question', { id }],
      ['settle', { id, verdict: 'both', preview: true }],
      ['unsettle', { receipt }],
      ['vet', { id: unsureId, verdict: 'drop' }],
      ['topic', { id: hidden.id }],
      ['session', { sessionId: 'hidden-5-2025-03-01' }],
    ]) {
      await expect(team.call(name, input, web), name).rejects.toMatchObject({ code: 'not_found' });
    }
    await expect(team.call('unsettle', { receipt: shared.id }, web)).rejects.toMatchObject({ code: 'forbidden' });
  });
});

function inWrite(team, work) {
  return new Service(team.store(), { now: () => team.clock.now }).runtimeIn(team.dataset).write(work);
}

function recordRecall(team, id) {
  return inWrite(team, (context) => recordUses(context, [{ id, user: 'ana', at: context.calendar.now }]));
}

/** Made directly, so that these tests do not depend on what the extractor happens to doubt. */
function unsureFact(team, { project, text = 'The queue is slow on Mondays.' } = {}) {
  return inWrite(team, async (context) => {
    const said = { author: 'ana', basis: 'stated', confidence: 0.6, learnedAt: Date.parse('2025-03-01') };
    const fresh = compose({ text, project, kind: 'fact', validity: { rest: text }, ...said }, context);
    await append(context, { facts: [fresh] });
    return fresh.fact.id;
  });
}
