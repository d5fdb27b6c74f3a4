import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withCuts } from '../../src/features/erasure/cut.ts';
import { DAWN, FOREVER } from '../../src/timeline/intervals.ts';
import { Replayer, replay } from '../../src/timeline/replay.ts';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 1500);
const day = fc.integer({ min: 1, max: 14 });
const rarely = (arbitrary, otherwise, freq = 4) =>
  fc.oneof({ arbitrary: fc.constant(otherwise), weight: freq }, { arbitrary, weight: 1 });

const fact = fc.record({
  scope: rarely(fc.constantFrom('project:a', 'project:b', 'person:ana'), 'dataset'),
  answer: fc.constantFrom('A', 'B', 'C'),
  plain: rarely(fc.constant(true), false, 3),
  negated: rarely(fc.constant(true), false, 8),
  exclusive: rarely(fc.constantFrom(false, undefined), true),
  learnedAt: day,
  start: rarely(day, undefined, 2),
  length: rarely(day, undefined),
  author: fc.constantFrom('ana', 'ana', 'dan'),
  basis: rarely(fc.constant('inferred'), 'stated', 8),
  confidence: rarely(fc.constant(0.5), 1, 8),
  announces: rarely(fc.constant(true), false),
  corrects: rarely(fc.constant(true), false, 10),
  replaces: rarely(fc.nat(), undefined, 8),
  branch: rarely(fc.constantFrom('x', 'x', 'y'), undefined, 1),
  portable: fc.boolean(),
  erased: rarely(fc.constant(true), undefined, 8),
});
const pair = { first: fc.nat(), second: fc.nat(), wait: fc.nat(6) };
const verdict = fc.record({ ...pair, same: fc.boolean(), confidence: fc.constantFrom(0.6, 0.9) });
const ruling = fc.record({
  ...pair,
  act: fc.constantFrom('ended', 'retire-wrong', 'restore', 'changed', 'changed', 'wrong', 'both', 'reopen'),
  at: rarely(day, undefined, 1),
  flag: fc.boolean(),
});

const branchEnd = fc.option(fc.record({ how: fc.constantFrom('merged', 'merged', 'abandoned'), day }), {
  nil: undefined,
});

const logs = fc
  .tuple(
    fc.array(fact, { minLength: 2, maxLength: 10, size: 'max' }),
    fc.array(verdict, { maxLength: 5 }),
    fc.array(ruling, { maxLength: 6 }),
    fc.record({ x: branchEnd, y: branchEnd }),
  )
  .map(([drafts, findings, rulings, ends]) => {
    const facts = [];
    for (const { answer, plain, negated, exclusive, start, length, replaces, ...rest } of drafts) {
      const validFrom = (start ?? rest.learnedAt) * 10;
      const named = facts[replaces % facts.length];
      facts.push({
        ...rest,
        id: `f${facts.length}`,
        claim: [rest.scope, answer, plain, negated].join(),
        triple: plain ? undefined : { question: 'q', answer, negated, exclusive },
        learnedAt: rest.learnedAt * 10,
        validFrom,
        validTo: length ? validFrom + length * 10 : FOREVER,
        startGiven: start !== undefined,
        place: 0,
        replaces: named ? [{ id: named.id, claim: named.claim }] : [],
      });
    }
    const sides = ({ first, second }) => [facts[first % facts.length], facts[second % facts.length]];
    return {
      facts,
      placements: facts.flatMap(({ id: key, scope, branch, portable, learnedAt }) => {
        if (!branch || scope === 'person:ana') return [];
        const { how, day = 0 } = ends[branch] ?? {};
        const end = learnedAt <= day * 10 ? { how, at: day * 10 } : undefined;
        return { key, line: [scope, branch, !end].join(), portable, end, learnedAt };
      }),
      findings: findings.map((draft) => {
        const [a, b] = sides(draft);
        const relation = draft.same && a.scope === b.scope && !(a.triple && b.triple) ? 'same' : 'clash';
        const learnedAt = Math.max(a.learnedAt, b.learnedAt);
        return {
          first: a.id,
          second: b.id,
          relation,
          confidence: draft.confidence,
          reason: '',
          detector: '',
          learnedAt,
        };
      }),
      rulings: rulings.map((draft, index) => {
        const [a, b] = sides(draft);
        const learnedAt = Math.max(a.learnedAt, b.learnedAt) + draft.wait * 10 + index + 1;
        const act = { id: `r${index}`, by: 'lead', learnedAt, at: draft.at && draft.at * 10 };
        return ['ended', 'retire-wrong', 'restore'].includes(draft.act)
          ? {
              ...act,
              type: 'retire',
              fact: a.id,
              how: draft.act.replace('retire-', ''),
              alone: draft.flag,
              resumes: true,
            }
          : { ...act, type: 'resolve', first: a.id, second: b.id, verdict: draft.act, keep: (draft.flag ? a : b).id };
      }),
    };
  });

const inOrder = (versions) => versions.toSorted((a, b) => a.key.localeCompare(b.key) || a.knownFrom - b.knownFrom);

/** Facts that tie on both clocks, as said or as merged, are ordered by keys that erasure replaces. */
function hasTies({ facts, placements }) {
  const merged = new Map();
  for (const { key, line, end } of placements.filter(({ end }) => end)) {
    const moment = `${Math.max(end.at, facts.find(({ id }) => id === key).validFrom)} ${end.at}`;
    // Those of one branch were put in order there.
    merged.set(`${line} ${moment}`, moment);
  }
  const moments = [...facts.map(({ validFrom, learnedAt }) => `${validFrom} ${learnedAt}`), ...merged.values()];
  return new Set(moments).size < moments.length;
}

describe('replay', () => {
  test('starting from any moment gives the versions that a full replay has from then on', () => {
    fc.assert(
      fc.property(logs, (log) => {
        const full = replay(log);
        for (const since of new Set([...log.facts, ...log.rulings].map(({ learnedAt }) => learnedAt))) {
          const part = replay(log, since);
          for (const kind of ['rows', 'edges']) {
            const { versions } = full[kind];
            expect(inOrder(part[kind].versions)).toEqual(inOrder(versions.filter((v) => v.knownFrom >= since)));
            const closed = versions.filter((v) => v.knownFrom < since && v.knownTo >= since && v.knownTo < FOREVER);
            expect(part[kind].closed).toEqual(new Map(closed.map((v) => [v.key, v.knownTo])));
          }
        }
      }),
      { seed: 20_250_301, numRuns: RUNS },
    );
  });

  test('a replayer that is used again gives what a new one does, whatever it was given before', () => {
    const knownBy = (log, moment) =>
      Object.fromEntries(
        Object.entries(log).map(([name, list]) => [name, list.filter((one) => one.learnedAt <= moment)]),
      );
    const sorted = ({ rows, edges }) => [rows, edges].map(({ closed, versions }) => [closed, inOrder(versions)]);
    fc.assert(
      fc.property(logs, fc.nat(), fc.nat(), (log, place, lost) => {
        const replayer = new Replayer();
        const moments = [...new Set([...log.facts, ...log.rulings].map(({ learnedAt }) => learnedAt))].sort(
          (a, b) => a - b,
        );
        for (const [index, since] of moments.entries()) {
          const known = knownBy(log, since);
          // As after a write that was rolled back, or one by another process.
          if (index === place % moments.length) {
            replayer.replay(knownBy({ ...log, findings: log.findings.slice(lost % 3) }, since - (lost % 2)), DAWN);
          }
          expect(sorted(replayer.replay(known, since))).toEqual(sorted(replay(known, since)));
        }
      }),
      { seed: 20_250_306, numRuns: Math.ceil(RUNS / 3) },
    );
  });

  test('erasing facts gives no other claim a moment more or less, at any time of knowledge', () => {
    fc.assert(
      fc.property(logs, (log) => {
        const whole = { ...log, facts: log.facts.map((fact) => ({ ...fact, erased: undefined, recordedBy: '' })) };
        const doomed = log.facts.filter(({ erased }) => erased);
        const going = {
          facts: new Set(doomed.map(({ id }) => id)),
          messages: new Set(),
          isName: () => false,
          isIn: () => false,
        };
        const cut = withCuts(whole, going);
        fc.pre(cut !== undefined && !hasTies(log));
        const [before, after] = [
          replay(whole).rows.versions,
          replay({ ...cut, placements: log.placements }).rows.versions,
        ];
        const shares = ({ claims }) => doomed.some(({ claim }) => claims.includes(claim));
        for (const { knownFrom: moment } of before) {
          const held = (versions) =>
            versions.filter((v) => v.knownFrom <= moment && moment < v.knownTo && v.from < v.to);
          const span = ({ id, from, to }) => ({ id, from, to });
          expect(held(after).map(span)).toEqual(
            expect.arrayContaining(
              held(before)
                .filter((row) => !shares(row))
                .map(span),
            ),
          );
          for (const row of held(after)) {
            const within = ({ claims, from, to }) => claims.includes(row.claims[0]) && from <= row.from && row.to <= to;
            expect(held(before).some(within)).toBe(true);
            expect(doomed.map(({ id }) => id)).not.toContain(row.id);
          }
        }
      }),
      { seed: 20_250_305, numRuns: RUNS },
    );
  });

  test('the order of the log does not matter', () => {
    fc.assert(
      fc.property(logs, (log) => {
        const reversed = Object.fromEntries(Object.entries(log).map(([name, list]) => [name, list.toReversed()]));
        const [a, b] = [replay(log), replay(reversed)];
        expect(inOrder(b.rows.versions)).toEqual(inOrder(a.rows.versions));
        expect(inOrder(b.edges.versions)).toEqual(inOrder(a.edges.versions));
      }),
      { seed: 20_250_302, numRuns: RUNS },
    );
  });

  test('at every moment, edges and hand-overs name rows that exist, and every disputed row has an edge', () => {
    fc.assert(
      fc.property(logs, (log) => {
        const { rows, edges } = replay(log);
        for (const moment of new Set(rows.versions.map(({ knownFrom }) => knownFrom))) {
          const known = ({ versions }) => versions.filter((v) => v.knownFrom <= moment && moment < v.knownTo);
          const ids = known(rows).map(({ id }) => id);
          const named = [
            ...known(edges).flatMap(({ first, second }) => [first, second]),
            ...known(rows).flatMap(({ previous, corrected }) => [previous ?? [], corrected ?? []].flat()),
          ];
          expect(ids).toEqual(expect.arrayContaining(named));
          const disputing = known(edges).flatMap((edge) => (edge.openUntil > DAWN ? [edge.first, edge.second] : []));
          expect(disputing).toEqual(
            expect.arrayContaining(known(rows).flatMap((row) => (row.disputed.length > 0 ? row.id : []))),
          );
        }
      }),
      { seed: 20_250_303, numRuns: RUNS },
    );
  });
});
