import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { append } from '../../src/core/write/append.ts';
import { compose } from '../../src/core/write/compose.ts';
import { Service } from '../../src/service/service.ts';
import { HithertoError } from '../../src/shared/errors.ts';
import { STORES } from '../support/stores.ts';
import { useTeams } from '../support/team.ts';
import { DAYS, Oracle, withEnd } from './oracle.ts';

// Plays random histories on a real store, and compares every answer with the oracle's. `node test/timeline/plant-faults.mjs`
// shows that it notices a wrong rule.

const DAY = 86_400_000;
const FIRST = Date.parse('2025-03-01T00:00:00Z');
const LAST_DAY = DAYS.at(-1);
const timeOf = (day) => (day === undefined ? undefined : FIRST + day * DAY);
const iso = (day) => (day === undefined ? undefined : new Date(timeOf(day)).toISOString());
const dayOf = (time) => (time === undefined ? LAST_DAY + 1 : (Date.parse(time) - FIRST) / DAY);

const day = fc.integer({ min: 0, max: 18 });
const rarely = (arbitrary, otherwise, weight = 4) =>
  fc.oneof({ arbitrary: fc.constant(otherwise), weight }, { arbitrary, weight: 1 });
const flag = (weight) => rarely(fc.constant(true), false, weight);
const branch = fc.constantFrom('try', 'try', 'fix');

// A fact may be dated at any day up to the clock's, so it can arrive after later facts and after rulings.
const say = (kinds) =>
  fc.record({
    step: fc.constant('say'),
    object: fc.constantFrom('Redis', 'Valkey', 'Dragonfly'),
    negated: flag(10),
    exclusive: rarely(fc.constant(false), true, 6),
    place: rarely(fc.constantFrom('web', 'web', 'cli', 'personal'), undefined),
    author: fc.constantFrom('ana', 'ana', 'dan', 'erin'),
    inferred: flag(8),
    confidence: rarely(fc.constant(0.5), 1, 8),
    wording: rarely(fc.constantFrom('announces', 'announces', 'corrects'), undefined, 3),
    age: rarely(day, 0, 1),
    validFrom: rarely(day, undefined, 2),
    length: rarely(fc.integer({ min: 1, max: 9 }), undefined),
    replaces: rarely(fc.nat(), undefined, 8),
    ...kinds,
  });
const pick = { pick: fc.nat(), at: rarely(day, undefined, 1) };
const retire = fc.record({
  step: fc.constant('retire'),
  how: fc.constantFrom('ended', 'ended', 'wrong', 'restore'),
  last: flag(2),
  ...pick,
});
const resolve = fc.record({
  step: fc.constant('resolve'),
  verdict: fc.constantFrom('changed', 'wrong', 'both', 'reopen'),
  side: fc.nat(1),
  ...pick,
});
const find = fc.record({
  step: fc.constant('find'),
  relation: rarely(fc.constant('same'), 'clash'),
  confidence: fc.constantFrom(0.6, 0.9, 0.9),
  picks: fc.tuple(fc.nat(), fc.nat()),
});
const end = fc.record({
  step: fc.constant('end'),
  name: branch,
  how: fc.constantFrom('merged', 'merged', 'merged', 'abandoned', 'unknown'),
  age: rarely(fc.nat(5), 0, 1),
});

const historyOf = (...steps) =>
  fc.array(
    fc.oneof(
      ...[...steps, [retire, 3], [resolve, 5], [fc.constant({ step: 'reopen store' }), 1]].map(
        ([arbitrary, weight]) => ({
          arbitrary,
          weight,
        }),
      ),
    ),
    { minLength: 3, maxLength: 16, size: 'max' },
  );

const HISTORIES = {
  'structured facts': historyOf([say({}), 12]),
  'plain texts and findings': historyOf([say({ plain: rarely(fc.constant(false), true, 3) }), 12], [find, 8]),
  branches: historyOf(
    [
      say({
        place: rarely(fc.constantFrom(undefined, 'personal'), 'web', 6),
        branch: rarely(branch, undefined, 1),
        rule: flag(1),
      }),
      14,
    ],
    [end, 4],
  ),
};

const probes = fc.array(
  fc.record({
    knownAt: fc.integer({ min: 0, max: 24 }),
    project: fc.constantFrom(undefined, 'web'),
    branch: fc.constantFrom(undefined, 'try'),
    match: fc.constantFrom('held', 'started', 'ended'),
    from: day,
    length: fc.nat(6),
    via: fc.constantFrom({}, { query: 'cache' }, { subject: 'API' }),
  }),
  { minLength: 4, maxLength: 4 },
);

/** Plays the steps, one a day, and returns what the oracle needs to know of those that were accepted. */
async function play(team, steps, tally) {
  const log = { facts: [], findings: [], rulings: [], ends: [] };
  for (const [index, step] of steps.entries()) {
    const today = index + 5;
    // Rulings are made at noon, after all that was said that day.
    team.clock.now = timeOf(today + 0.5);
    if (step.step === 'reopen store') await team.reopen();
    if (step.step === 'say') await tell(team, log, step, today);
    if (step.step === 'find') await link(team, log, step);
    if (step.step === 'end') {
      const { name, how } = step;
      const at = today - step.age;
      await team.call('settle_branches', { project: 'web', branches: [{ name, state: how, at: iso(at) }] });
      log.ends = withEnd(log.ends, { name, how, at });
    }
    const ruling = await rulingFor(team, log, step, today);
    if (ruling) await rule(team, log, { ...ruling, learnedAt: today + 0.5 }, tally);
  }
  team.clock.now = timeOf(30);
  return log;
}

function write(team, work) {
  return new Service(team.store(), { now: () => team.clock.now }).runtimeIn(team.dataset).write(work);
}

const WORDS = {
  announces: 'We switched the api cache to',
  corrects: 'Correction: the api cache is',
  undefined: 'The api cache is',
};

/** Written as a reader writes, since `remember` takes no confidence and would add the detector's own findings. */
async function tell(team, { facts }, { age, length, replaces, place, wording, ...step }, today) {
  const { object, plain, author, validFrom, confidence } = step;
  const learnedAt = Math.max(0, today - age);
  const validTo = length && (validFrom ?? learnedAt) + length;
  const personal = place === 'personal';
  const replaceable = facts.filter((fact) => fact.object !== object && !fact.plain && !fact.personal);
  const replaced = plain || personal ? undefined : replaceable[replaces % replaceable.length];
  const text = `${WORDS[wording]} ${object}.`;
  const draft = {
    ...(plain ? {} : { subject: 'api', predicate: 'cache', object, negated: step.negated, exclusive: step.exclusive }),
    ...{
      text,
      author,
      confidence,
      personal,
      branch: place === 'web' ? step.branch : undefined,
      project: personal ? undefined : place,
    },
    kind: step.rule ? 'rule' : 'fact',
    basis: step.inferred ? 'inferred' : 'stated',
    learnedAt: timeOf(learnedAt),
    validity: { validFrom: timeOf(validFrom), validTo: timeOf(validTo), rest: text },
    replaces: replaced && [replaced.stored],
  };
  const stored = await write(team, async (context) => {
    const fresh = compose(draft, context);
    await append(context, { facts: [fresh], findings: [] });
    return fresh.fact;
  });
  const scope = personal ? `person ${author}` : place ? `project ${place}` : 'dataset';
  facts.push({
    ...step,
    ...{ id: stored.id, stored, scope, personal, learnedAt, validTo, replaces: replaced },
    claim: [scope, plain ? text : [object, step.negated]].join(),
    branch: place === 'web' ? step.branch : undefined,
    dated: validFrom !== undefined,
    announces: stored.announces,
    corrects: wording === 'corrects',
    tieBreak: [stored.claim, author, stored.id].join(),
  });
}

async function link(team, { facts, findings }, { relation, confidence, picks }) {
  const plain = facts.filter((fact) => fact.plain);
  const a = plain[picks[0] % plain.length];
  const others = facts.filter(
    (b) => b.claim !== a?.claim && (relation === 'clash' || (b.plain && b.scope === a?.scope)),
  );
  const b = others[picks[1] % others.length];
  if (!a || !b) return;
  const learnedAt = Math.max(a.learnedAt, b.learnedAt);
  const finding = { first: a.id, second: b.id, relation, confidence, reason: 'given', detector: 'test' };
  await write(team, (context) => append(context, { findings: [{ ...finding, learnedAt: timeOf(learnedAt) }] }));
  findings.push({ relation, confidence, learnedAt, between: [a.claim, b.claim] });
}

async function rulingFor(team, { facts }, { step, how, verdict, pick, side, at, last }, today) {
  if (step === 'retire' && facts.length > 0) {
    const { id } = facts[pick % facts.length];
    return how === 'restore' ? { id, how, last } : { id, how, at: how === 'ended' ? (at ?? today) : at };
  }
  if (step !== 'resolve') return undefined;
  const place = ({ id }) => facts.findIndex((fact) => fact.id === id);
  const order = ({ first, second }) => place(first) * 100 + place(second);
  const all = (await team.edges()).sort((a, b) => order(a) - order(b));
  const ruled = all.filter(({ ruling }) => ruling);
  const edges = verdict === 'reopen' && side === 0 && ruled.length > 0 ? ruled : all;
  const edge = edges[pick % edges.length];
  if (!edge) return undefined;
  const ids = [edge.first.id, edge.second.id];
  const keep = ['changed', 'wrong'].includes(verdict) ? ids[side] : undefined;
  return { edge, ids, verdict, keep, at: keep && at };
}

/** Makes the ruling, which must be refused just when the oracle says so. */
async function rule(team, log, ruling, tally) {
  const { id, how, last, edge, verdict, keep, at, learnedAt } = ruling;
  const [before, after] = [log.rulings, [...log.rulings, ruling]].map(
    (rulings) => new Oracle({ ...log, rulings }, learnedAt),
  );
  const shape = (oracle) =>
    oracle
      .rows()
      .map(({ head, days }) => `${head.id} ${days}`)
      .sort()
      .join();
  let expected = before.refuses(ruling);
  if ((how === 'restore' && shape(before) !== shape(after)) || (verdict === 'reopen' && edge.ruling))
    expected ??= false;

  const call = how
    ? team.call('retire', { id, how, last, at: iso(at) })
    : team.call('resolve', { id: edge.id, verdict, keep, at: iso(at) });
  const refusal = await call.then(
    () => undefined,
    (error) =>
      error instanceof HithertoError && ['invalid', 'conflict'].includes(error.code) ? error : Promise.reject(error),
  );
  if (expected !== undefined) expect(refusal !== undefined, `${how ?? verdict}: ${refusal?.message}`).toBe(expected);
  tally[expected]++;
  if (!refusal) log.rulings.push(ruling);
}

const describeRow = (id, branch, from, to, authors) =>
  `${id} on ${branch} ${from}..${to} ${[...new Set(authors)].sort()}`;

async function compareRows(team, oracle, { knownAt, project, branch, match, from, length, via }) {
  const between = [from, from + length].map((bound) => iso(bound).slice(0, 10));
  const asked = { knownAt: iso(knownAt).slice(0, 10), between, project, branch, match, ...via };
  const found = await team.facts(asked, { user: 'ana', role: 'reader' });
  const inWindow = (point) => from <= point && point <= from + length;
  const falls = {
    held: (days) => days.some(inWindow),
    started: (days) => inWindow(days[0]),
    ended: (days) => inWindow(days.at(-1) + 1),
  };
  const expected = oracle.view({ project, branch, person: 'ana' }).filter(({ days }) => falls[match](days));
  expect(
    found.map((row) => describeRow(row.id, row.branch, dayOf(row.validFrom), dayOf(row.validTo), row.authors)).sort(),
  ).toEqual(
    expected
      .map(({ days, head, members }) =>
        describeRow(
          head.id,
          head.line && head.branch,
          days[0],
          days.at(-1) + 1,
          members.map(({ author }) => author),
        ),
      )
      .sort(),
  );
}

async function compareDisputes(team, oracle, knownAt) {
  const asked = { knownAt: iso(knownAt).slice(0, 10) };
  const pairs = oracle
    .disputes(knownAt)
    .flatMap(({ row, other }) => (row.head === other.head ? [] : [[row.head.id, other.head.id].sort().join()]));
  const open = (await team.edges('open', asked)).map(({ first, second }) => [first.id, second.id].sort().join());
  expect(new Set(open)).toEqual(new Set(pairs));

  const rows = await team.facts({ ...asked, after: asked.knownAt });
  const marks = (day) => oracle.disputes(day).flatMap(({ row, marks }) => (marks ? row.head.id : []));
  const marked = rows.flatMap(({ id, disputed }) => (disputed ? id : []));
  expect(marks(knownAt)).toEqual(expect.arrayContaining(marked));
  const shown = oracle.disputes(knownAt + 1).filter(({ row, marks }) => marks && !row.head.line);
  expect(marked).toEqual(expect.arrayContaining(shown.map(({ row }) => row.head.id)));
}

describe.each(STORES)('the stored graph on $name', (store) => {
  const newTeam = useTeams(store);

  test.each(Object.keys(HISTORIES))(
    'answers and refuses as the oracle does, for any history of %s',
    async (kind) => {
      const tally = { true: 0, false: 0, undefined: 0 };
      await fc.assert(
        fc.asyncProperty(HISTORIES[kind], probes, async (steps, questions) => {
          const team = newTeam();
          const log = await play(team, steps, tally);
          const everything = { knownAt: 29, match: 'held', from: 0, length: LAST_DAY, via: {} };
          for (const question of [everything, { ...everything, project: 'web', branch: 'try' }, ...questions]) {
            const oracle = new Oracle(log, question.knownAt + 0.9);
            // A plain text has no subject of its own.
            await compareRows(team, oracle, log.facts.some(({ plain }) => plain) ? { ...question, via: {} } : question);
            if (!question.project) await compareDisputes(team, oracle, question.knownAt);
          }
        }),
        {
          seed: Number(process.env.PROPERTY_SEED ?? 20_250_304),
          numRuns: Number(process.env.PROPERTY_RUNS ?? (store.propertyRuns ? 30 : 100)),
          endOnFailure: process.env.PROPERTY_SHRINK === 'off',
        },
      );
      expect(tally.true).toBeGreaterThan(0);
      expect(tally.undefined).toBeLessThan((tally.true + tally.false) / 3);
    },
    600_000,
  );
});
