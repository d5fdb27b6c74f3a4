import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { parseArguments } from '../../src/core/call/arguments.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';

describe('arguments', () => {
  const newTeam = useTeams(STORES[0]);

  test.each([
    ['remember', {}, /^text is required/],
    ['remember', { text: ' \n' }, /^text is empty/],
    ['remember', { text: 'x'.repeat(4001) }, /^text is too long: the limit is 4000/],
    ['remember', { text: { a: 1 } }, /^text must be text, not an object/],
    ['remember', { text: 'x', kind: 'law' }, /^kind must be one of decision, rule, preference, fact, not "law"/],
    ['remember', { text: 'x', valid_from: '2025' }, /^Unknown argument "valid_from"\. Use: text, .*validFrom/],
    ['remember', JSON.parse('{"text":"x","__proto__":{}}'), /^Unknown argument "__proto__"/],
    ['remember', { text: 'x', subject: 'a', predicate: 'b' }, /^predicate needs object too/],
    ['remember', { text: 'x', exclusive: true }, /^exclusive needs subject and predicate and object/],
    ['remember', { text: 'x', validTo: '2020' }, /^validTo: .*not after the fact's start/],
    ['remember', { text: 'x', validFrom: '03/04/2025' }, /^validFrom: .*ambiguous/],
    ['remember', { text: 'x', replaces: ['f_missing'] }, /^replaces: there is no fact "f_missing"/],
    ['remember', [], /^The arguments must be an object, not a list/],
    [
      'ingest_session',
      { sessionId: 's', messages: [{ role: 'user', content: 'x' }] },
      /Unknown argument "content" in messages\[0\]/,
    ],
    [
      'ingest_session',
      { sessionId: 's', messages: Array(1001).fill({ role: 'user', text: 'x' }) },
      /^messages has too many items/,
    ],
    ['recall', { limit: 201 }, /^limit must be at most 200/],
    ['recall', { limit: 'many' }, /^limit must be/],
    ['recall', { between: ['2025'] }, /^between needs exactly 2/],
    ['recall', { at: '2025', before: '2026' }, /^at and before each set the window/],
    ['recall', { after: '2025-03', before: '2025-04' }, /Use between/],
    ['recall', { query: 'the cache on 2025-02-30' }, /^query: .*2025-02-30/],
    ['recall', { cursor: 'nonsense' }, /^cursor does not belong/],
    ['retire', { how: 'wrong' }, /^Give either id or sessionId/],
    ['retire', { how: 'wrong', sessionId: 'nope' }, /^sessionId: there is no session "nope"/],
    ['resolve', { id: 'f_123', verdict: 'both' }, /That is a fact/],
    ['explain', { id: 'nothing' }, /no fact or entity "nothing"/],
    ['forecast', {}, /^There is no tool "forecast"/],
  ])('%s refuses %j', async (name, input, message) => {
    const team = newTeam();
    await expect(team.call(name, input)).rejects.toThrow(message);
    expect(await team.store().read(team.dataset, async ({ clock }) => clock)).toBe(0);
  });

  test('the ways in which models spell values are understood', async () => {
    const team = newTeam();
    const spelt = {
      text: 'Port 80.',
      subject: 'web',
      predicate: 'port',
      object: 80,
      exclusive: 'TRUE',
      kind: 'Decision',
    };
    const { fact } = await team.call('remember', {
      ...spelt,
      reason: '',
      validTo: null,
      replaces: [],
      validFrom: 2025,
    });
    expect(fact).toMatchObject({
      object: '80',
      exclusive: true,
      kind: 'decision',
      validFrom: '2025-01-01T00:00:00.000Z',
    });
    expect(await team.facts({ between: '["2025", "2025"]', limit: '3', query: '' })).toHaveLength(1);
  });

  test('rulings that make no sense are refused', async () => {
    const team = newTeam();
    const redis = await team.cacheIs('Redis', '2025-01-10');
    await team.cacheIs('Valkey', '2025-04-01', { author: 'dan' });
    const { fact: stranger } = await team.call('remember', { text: 'Never skip reviews.' });
    const [{ id }] = await team.edges();
    await expect(team.call('retire', { id: redis.id, how: 'ended', at: '2024' })).rejects.toThrow(/use how "wrong"/);
    await expect(team.call('retire', { id: redis.id, how: 'restore' })).rejects.toThrow(/no retirement/);
    await expect(team.call('resolve', { id, verdict: 'wrong' })).rejects.toThrow(/keep is required.*Redis.*Valkey/);
    await expect(team.call('resolve', { id, verdict: 'wrong', keep: stranger.id })).rejects.toThrow(/neither side/);
    expect(await team.edges('open')).toHaveLength(1);
  });
});

test('a number stays one, however it is spelled, and a whole one must be whole', () => {
  const input = z.strictObject({ share: z.number(), days: z.int().optional() });
  for (const share of [0.5, '0.5']) expect(parseArguments(input, { share })).toEqual({ share: 0.5 });
  expect(() => parseArguments(input, { share: 1, days: '1.5' })).toThrow('days must be a whole number, not 1.5.');
});
