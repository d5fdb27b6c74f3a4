import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HithertoError } from '../../../src/shared/errors.ts';
import { STORES } from '../../support/stores.ts';
import { as, DAY, useCuratedTeams } from './support.ts';

// Use, feedback, fading, pins, consolidation, retention, confirming, dismissing and undoing any of them change no
// answer's set of facts. Promotion, demotion and undoing them are writes: they change nothing that was known before
// them, and nothing about the time before them.

const SEED = Number(process.env.PROPERTY_SEED ?? 8);
const START = Date.parse('2025-01-01');
const iso = (at) => new Date(at).toISOString();
const index = fc.nat(50);
const person = fc.constantFrom('ana', 'bo');
const project = fc.constantFrom(undefined, 'api', 'web');

const cache = (object) => ({
  text: `The cache is ${object}.`,
  subject: 'app',
  predicate: 'cache',
  object,
  exclusive: true,
});
const statement = fc.record({
  said: fc.constantFrom(
    cache('Redis'),
    cache('Valkey'),
    { text: 'In CI, warm the cache first.' },
    { text: 'Please warm the cache first in CI.' },
    { text: 'Cache keys must be short.', kind: 'rule' },
  ),
  author: person,
  project,
  personal: fc.constantFrom(false, false, false, true),
  basis: fc.constantFrom('stated', 'stated', 'inferred'),
  day: fc.integer({ min: 0, max: 120 }),
  lasts: fc.constantFrom(undefined, undefined, undefined, 30, 2000),
});

const action = fc.record({
  type: fc.constantFrom(
    ...'use feedback pin wait consolidate consolidate settle undo retention promote demote'.split(' '),
  ),
  index,
  user: person,
  yes: fc.boolean(),
});

const QUESTIONS = [
  { after: '2000' },
  { after: '2000', query: 'cache' },
  { at: '2025-02', query: 'cache', project: 'api' },
  { between: ['2025-02', '2025-12'], match: 'ended', project: 'web' },
  { knownAt: '2025-03', query: 'cache' },
];

describe.each(STORES)('curation changes no answer, on $name', (store) => {
  const newTeam = useCuratedTeams(store);
  const runs = Number(process.env.PROPERTY_RUNS ?? (store.propertyRuns ? 4 : 25));

  const answers = (team, questions, shape = (fact) => fact) =>
    Promise.all(
      questions.map(async (question, place) => {
        const facts = await team.facts(question, place % 2 === 0 ? {} : as('ana'));
        return facts.map((fact) => JSON.stringify(shape(fact))).sort();
      }),
    );
  const everything = async (team) => [
    await answers(team, QUESTIONS),
    (await team.call('changes', { after: '2000', limit: 200 })).changes,
    (await team.edges()).map(({ id, first, second }) => [id, first.id, second.id]),
  ];
  const past = async (team, moment) => [
    await answers(team, [
      { after: '2000', knownAt: iso(moment) },
      { query: 'cache', project: 'api', knownAt: iso(moment) },
    ]),
    await answers(
      team,
      [{ before: iso(moment) }, { before: iso(moment), project: 'web' }],
      ({ id, validFrom, validTo }) => [id, validFrom, Math.min(moment, validTo ? Date.parse(validTo) : moment)],
    ),
  ];

  /** The calls that an action makes, and whether they move a fact between scopes. */
  async function plan(team, ids, { type, index, user, yes }) {
    const pick = (items) => items[index % items.length];
    const id = pick(ids);
    if (type === 'use') {
      const search = () => team.use('explain', { id }, as(user, 'admin')).then(() => team.pass(1.5));
      return {
        run: async () => {
          for (let time = 0; time < 5; time++) await search();
        },
      };
    }
    if (type === 'wait') return { run: async () => team.pass(yes ? 200 : 40) };
    const call = (name, input, moves = false) => ({ run: () => team.call(name, input, as(user, 'admin')), moves });
    if (type === 'settle') {
      const proposal = pick((await team.call('proposals')).proposals);
      const verdict = yes ? 'confirm' : 'dismiss';
      return call('proposal_settle', { id: proposal?.id ?? 'none', verdict }, yes && proposal?.type === 'promotion');
    }
    if (type === 'undo') {
      const step = pick((await team.call('curation_log', { limit: 200 })).steps.filter(({ undoable }) => undoable));
      return call('curation_undo', { id: step?.id ?? 'none' }, /mote$/.test(step?.action));
    }
    return {
      feedback: call(type, { id, useful: yes }),
      pin: call(type, { id }),
      consolidate: call(type, {}),
      retention: call(type, { days: 30 }),
      promote: call(type, { id }, true),
      demote: call(type, yes ? { id, project: 'api' } : { id, personal: true }, true),
    }[type];
  }

  test('over random histories and steps', { timeout: 600_000 }, async () => {
    const taken = new Set();
    const histories = fc.array(statement, { minLength: 6, maxLength: 10 });
    const property = fc.asyncProperty(
      histories,
      fc.array(action, { minLength: 10, maxLength: 14 }),
      async (history, actions) => {
        const team = newTeam();
        const ids = (await team.say('We use pnpm for the cache.', '2025-01-05')).facts.map(({ id }) => id);
        for (const { said, day, lasts, ...rest } of history) {
          const learnedAt = START + day * DAY;
          const validTo = lasts && iso(learnedAt + lasts * DAY);
          ids.push((await team.note(said.text, { ...said, ...rest, learnedAt: iso(learnedAt), validTo })).id);
        }
        team.pass(1);
        const beginning = team.clock.now;
        let before = await everything(team);
        for (const next of actions) {
          team.pass(1);
          const { run, moves } = await plan(team, ids, next);
          // Undoing a move takes it back from its start, so the time that no step touches is that before the first.
          const moment = next.type === 'undo' ? beginning : team.clock.now - 1;
          const earlier = moves && (await past(team, moment));
          await run().catch((error) => {
            if (!(error instanceof HithertoError) || error.status >= 500) throw error;
          });
          const after = await everything(team);
          if (moves) expect(await past(team, moment)).toEqual(earlier);
          else expect(after).toEqual(before);
          before = after;
        }
        for (const { action } of (await team.call('curation_log', { limit: 200 })).steps) taken.add(action);
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: runs });
    // Refusals pass trivially, so the steps must also have been taken.
    if (runs >= 25 && !process.env.PROPERTY_SEED)
      expect([...taken]).toEqual(
        expect.arrayContaining(['pin', 'link', 'propose', 'flag', 'expire', 'promote', 'demote', 'undo']),
      );
  });
});
