import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HithertoError } from '../../src/shared/errors.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';
import { DAYS, NaiveModel } from './naive-model.ts';

const DAY = 86_400_000;
const FIRST = Date.parse('2025-03-01T00:00:00Z');
const LAST_DAY = DAYS.at(-1);
const iso = (day) => (day === undefined ? undefined : new Date(FIRST + day * DAY).toISOString());
const dayOf = (time) => (time === undefined ? LAST_DAY + 1 : (Date.parse(time) - FIRST) / DAY);

const day = fc.integer({ min: 0, max: 18 });
const rarely = (arbitrary, otherwise, weight = 4) =>
  fc.oneof({ arbitrary: fc.constant(otherwise), weight }, { arbitrary, weight: 1 });

// A fact may be dated at any day up to the clock's, so it can arrive after later facts and after rulings.
const remember = fc.record({
  step: fc.constant('remember'),
  object: fc.constantFrom('Redis', 'Valkey', 'Dragonfly'),
  negated: rarely(fc.constant(true), false, 10),
  exclusive: rarely(fc.constant(false), true, 6),
  project: rarely(fc.constantFrom('web', 'web', 'cli'), undefined),
  author: fc.constantFrom('ana', 'ana', 'dan', 'erin'),
  inferred: rarely(fc.constant(true), false, 8),
  announces: rarely(fc.constant(true), false, 6),
  age: rarely(day, 0, 1),
  validFrom: rarely(day, undefined, 2),
  length: rarely(fc.integer({ min: 1, max: 6 }), undefined),
  replaces: rarely(fc.nat(), undefined, 8),
});
const pick = { pick: fc.nat(), at: rarely(day, undefined, 1) };
const retire = fc.record({ step: fc.constant('retire'), how: fc.constantFrom('ended', 'wrong', 'restore'), ...pick });
const resolve = fc.record({
  step: fc.constant('resolve'),
  verdict: fc.constantFrom('changed', 'wrong', 'both', 'reopen'),
  side: fc.nat(1),
  ...pick,
});
const steps = fc.array(
  fc.oneof(
    { arbitrary: remember, weight: 12 },
    { arbitrary: retire, weight: 3 },
    { arbitrary: resolve, weight: 5 },
    { arbitrary: fc.constant({ step: 'reopen store' }), weight: 1 },
  ),
  { minLength: 3, maxLength: 16, size: 'max' },
);
const probes = fc.array(
  fc.record({
    knownAt: fc.integer({ min: 0, max: 24 }),
    project: fc.constantFrom(undefined, 'web'),
    match: fc.constantFrom('held', 'started', 'ended'),
    from: day,
    length: fc.nat(6),
    via: fc.constantFrom({}, { query: 'cache' }, { subject: 'API' }),
  }),
  { minLength: 6, maxLength: 6 },
);

/** Plays the steps, one a day, and returns what the model needs to know of those that were accepted. */
async function play(team, history) {
  const [facts, rulings] = [[], []];
  const byId = (id) => facts.find((fact) => fact.id === id);
  for (const [index, step] of history.entries()) {
    const today = index + 5;
    // Rulings are made at noon, after all that was said that day.
    team.clock.now = FIRST + today * DAY + DAY / 2;
    try {
      if (step.step === 'reopen store') await team.reopen();
      else if (step.step === 'remember') facts.push(await tell(team, step, today, facts));
      else if (step.step === 'retire' && facts.length > 0) {
        const fact = facts[step.pick % facts.length];
        const at = step.how === 'ended' ? (step.at ?? today) : step.at;
        await team.call('retire', { id: fact.id, how: step.how, at: iso(at) });
        rulings.push({ fact, how: step.how, at, learnedAt: today + 0.5 });
      } else if (step.step === 'resolve') {
        const edges = (await team.edges()).filter((edge) => step.verdict !== 'reopen' || edge.status !== 'superseded');
        const order = ({ first, second }) => facts.indexOf(byId(first.id)) * 100 + facts.indexOf(byId(second.id));
        const edge = edges.sort((a, b) => order(a) - order(b))[step.pick % edges.length];
        if (!edge) continue;
        const named = [byId(edge.first.id), byId(edge.second.id)];
        const keep = ['changed', 'wrong'].includes(step.verdict) ? named[step.side] : undefined;
        const at = keep && step.at;
        await team.call('resolve', { id: edge.id, verdict: step.verdict, keep: keep?.id, at: iso(at) });
        rulings.push({ named, verdict: step.verdict, keep, at, learnedAt: today + 0.5 });
      }
    } catch (error) {
      // A ruling that makes no sense is refused, and must then leave no trace.
      if (!(error instanceof HithertoError) || step.step === 'remember') throw error;
    }
  }
  team.clock.now = FIRST + 30 * DAY;
  return { facts, rulings };
}

async function tell(team, { age, length, replaces, ...step }, today, earlier) {
  const { object, negated, exclusive, project, author, validFrom } = step;
  const learnedAt = Math.max(0, today - age);
  const others = earlier.filter((fact) => fact.object !== object);
  const fact = { ...step, learnedAt, replaces: others[replaces % others.length] };
  fact.validTo = length && (validFrom ?? learnedAt) + length;
  const marker = `said${earlier.length}`;
  await team.call('remember', {
    text: step.announces ? `We switched the api cache to ${object}.` : `The api cache is ${object}.`,
    subject: 'api',
    predicate: 'cache',
    reason: marker,
    basis: step.inferred ? 'inferred' : 'stated',
    ...{ object, negated, exclusive, project, author },
    ...{ learnedAt: iso(learnedAt), validFrom: iso(validFrom), validTo: iso(fact.validTo) },
    replaces: fact.replaces && [fact.replaces.id],
  });
  // The reply names the row, which for a restatement has an earlier fact's id.
  const stored = await team.store().read(team.dataset, (reader) => reader.facts({ mentions: ['api'], each: 1 }));
  const { id, claim, reason } = stored[0];
  expect(reason).toBe(marker);
  return { ...fact, id, tieBreak: [claim, author, id].join() };
}

const describeRow = (id, from, to, authors) => `${id} ${from}..${to} ${[...new Set(authors)].sort()}`;

async function compare(team, model, { knownAt, project, match, from, length, via }) {
  const found = await team.facts({
    knownAt: iso(knownAt).slice(0, 10),
    between: [from, from + length].map((bound) => iso(bound).slice(0, 10)),
    ...{ project, match, ...via },
  });
  const inWindow = (point) => from <= point && point <= from + length;
  const falls = {
    held: (days) => days.some(inWindow),
    started: (days) => inWindow(days[0]),
    ended: (days) => inWindow(days.at(-1) + 1),
  };
  const expected = model.view(project).filter(({ days }) => falls[match](days));
  expect(found.map((row) => describeRow(row.id, dayOf(row.validFrom), dayOf(row.validTo), row.authors)).sort()).toEqual(
    expected
      .map(({ days, members }) =>
        describeRow(
          members[0].id,
          days[0],
          days.at(-1) + 1,
          members.map(({ author }) => author),
        ),
      )
      .sort(),
  );
}

async function compareDisputes(team, model, knownAt) {
  const asked = { knownAt: iso(knownAt).slice(0, 10) };
  const pairs = model.openDisputes(knownAt).map((pair) => pair.map(({ id }) => id).sort());
  const open = await team.edges('open', asked);
  expect(open.map(({ first, second }) => [first.id, second.id].sort().join()).sort()).toEqual(
    [...new Set(pairs.map(String))].sort(),
  );
  const marked = (await team.facts({ ...asked, after: asked.knownAt })).filter(({ disputed }) => disputed);
  expect(pairs.flat()).toEqual(expect.arrayContaining(marked.map(({ id }) => id)));
  for (const id of model
    .openDisputes(knownAt + 1)
    .flat()
    .map((fact) => fact.id))
    expect(marked.map((row) => row.id)).toContain(id);
}

describe.each(STORES)('the stored graph on $name', (store) => {
  const newTeam = useTeams(store);

  test('answers as a naive day-by-day model does, whatever the history, rulings and order of arrival', async () => {
    await fc.assert(
      fc.asyncProperty(steps, probes, async (history, questions) => {
        const team = newTeam();
        const { facts, rulings } = await play(team, history);
        const everything = { knownAt: 29, match: 'held', from: 0, length: LAST_DAY, via: {} };
        for (const question of [everything, { ...everything, project: 'web' }, ...questions]) {
          const model = new NaiveModel(facts, rulings, question.knownAt + 0.9);
          await compare(team, model, question);
          if (!question.project) await compareDisputes(team, model, question.knownAt);
        }
      }),
      {
        seed: Number(process.env.PROPERTY_SEED ?? 20_250_304),
        numRuns: Number(process.env.PROPERTY_RUNS ?? store.propertyRuns ?? 200),
      },
    );
  }, 600_000);
});
