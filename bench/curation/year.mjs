// Plays one simulated year through the real operations, and counts what each way of briefing would have held.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { factLine } from '../../dist/core/view/lines.js';
import { Service } from '../../dist/service/service.js';
import { openStore } from '../../dist/store/open.js';
import { World } from './world.mjs';

const TOKENS = 1000;
const HOUR = 3_600_000;
const PROJECT = 'shop';

/** As many as fit in the brief's budget, printed as the brief prints them. */
function fitting(facts) {
  let room = TOKENS * 4;
  return facts.filter(({ bytes }) => {
    room -= bytes;
    return room >= 0;
  });
}

/** The baselines are given only what holds now, as if somebody kept the file up to date. */
function rivals(world, day) {
  const firstLines = world.facts.slice(0, 200);
  return {
    'newest first': fitting(world.facts.toSorted((a, b) => b.written - a.written)),
    'first 200 lines, cut to the budget': fitting(firstLines),
    'first 200 lines, whole': firstLines,
    'best possible': fitting(world.facts.toSorted((a, b) => world.demandFor(b, day) - world.demandFor(a, day))),
  };
}

/** For each way of briefing, the share of needed facts that it held: over the year, and in its last quarter. */
export async function playYear(seed, assumed) {
  const data = mkdtempSync(join(tmpdir(), 'hitherto-curation-'));
  const clock = { now: 0 };
  const service = new Service(await openStore({ data }), { now: () => clock.now });
  const call = async (name, input, user) => {
    clock.now += 1000;
    return (await service.run(name, input, { user, role: 'admin', dataset: 'main' })).data;
  };
  const world = new World(seed, assumed);
  const chance = (probability) => world.whim() < probability;
  const statementOf = ({ subject, predicate, object, kind }) => ({
    text: `The ${subject} ${predicate} is ${object}.`,
    ...{ subject, predicate, object, kind, exclusive: true, project: PROJECT },
  });

  async function write(fact) {
    const replaces = fact.id && [fact.id];
    const stored = (await call('remember', { ...statementOf(fact), basis: fact.basis, replaces }, fact.author)).fact;
    const bytes = Buffer.byteLength(`- ${factLine({ ...stored, project: undefined })}\n`);
    Object.assign(fact, { id: stored.id, written: clock.now, bytes });
  }

  async function work(user, needs, briefed) {
    for (const fact of needs) {
      let has = briefed.has(fact.id);
      if (!has && chance(assumed.searches)) {
        const query = `${fact.subject} ${fact.predicate}`;
        const { facts } = await call('recall', { query, project: PROJECT, include: 'facts' }, user);
        has = facts.some(({ id }) => id === fact.id);
      }
      if (has && chance(assumed.praises)) await call('feedback', { id: fact.id, useful: true }, user);
      if (!has && chance(assumed.restates)) {
        await call('remember', statementOf(fact), user);
        // A person has vouched for it, so a later change must come from one too.
        fact.basis = 'stated';
      }
    }
    if (briefed.size > 0 && chance(assumed.strayVotes))
      await call('feedback', { id: world.pick([...briefed], world.whim), useful: chance(0.5) }, user);
    await service.recordUses('main');
  }

  const sessions = [];
  for (let day = 0; day < assumed.workingDays; day++) {
    clock.now = Date.UTC(2025, 0, 6, 9) + (day + 2 * Math.floor(day / 5)) * 24 * HOUR;
    for (const fact of new Set(world.writesOn(day))) await write(fact);
    for (let session = 0; session < assumed.sessionsPerDay; session++) {
      clock.now += 2 * HOUR;
      const [user, needs] = [world.pick(assumed.people), world.needsOn(day)];
      const briefed = new Set(
        (await call('brief', { project: PROJECT, maxTokens: TOKENS }, user)).facts.map(({ id }) => id),
      );
      const held = { brief: needs.filter(({ id }) => briefed.has(id)).length };
      for (const [name, facts] of Object.entries(rivals(world, day)))
        held[name] = needs.filter((fact) => facts.includes(fact)).length;
      sessions.push({ needed: needs.length, held });
      await work(user, needs, briefed);
    }
  }
  await service.close();
  rmSync(data, { recursive: true });
  return { year: shares(sessions), lastQuarter: shares(sessions.slice(-sessions.length / 4)) };
}

function shares(sessions) {
  const total = (amountOf) => sessions.reduce((sum, session) => sum + amountOf(session), 0);
  const names = Object.keys(sessions[0].held);
  return Object.fromEntries(
    names.map((name) => [name, total(({ held }) => held[name]) / total(({ needed }) => needed)]),
  );
}
