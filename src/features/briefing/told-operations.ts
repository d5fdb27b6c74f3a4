import { z } from 'zod';
import { checkRequirement } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { defineRead, defineWrite } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { count, factLine, inline, when } from '../../core/view/lines.ts';
import { iso, presentRows } from '../../core/view/present.ts';
import { readViewOf, rowOfEach, visibleFacts } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { LIMITS } from '../../shared/limits.ts';
import { OCCASIONS, type ToldEntry } from '../sessions/ledgers.ts';
import { idsIn, toldEntry, toldKey } from '../sessions/told.ts';
import { recordDeliveries } from '../usage/deliveries.ts';

/** A session's entry keeps its latest ones. */
const MAX_TELLINGS = 200;

const occasion = z.enum(OCCASIONS);

export const recordTold = defineWrite({
  title: 'Record what a session was told',
  description: "Note which facts a hook gave one of the caller's sessions. Sending the same again adds nothing.",
  // It changes no memory, and a reader's sessions are told things too.
  role: 'reader',
  input: z.strictObject({
    sessionId: fields.name,
    project: fields.name,
    occasion,
    at: z.iso.datetime(),
    ids: z.array(fields.name).max(LIMITS.page),
  }),
  output: z.object({ recorded: z.int() }),

  async run({ sessionId, project, occasion, ...given }, context) {
    const { store, caller, calendar } = context;
    const visible = await visibleFacts(readViewOf(context, project), given.ids);
    const telling = { at: Date.parse(given.at), occasion, ids: given.ids.filter((id) => visible.has(id)) };
    const before = await toldEntry(store, sessionId, caller.user);
    const tellings = before?.tellings ?? [];
    const isNew = !tellings.some(({ at, ids }) => at === telling.at && ids.join() === telling.ids.join());
    const recorded = isNew ? telling.ids.length : 0;
    if (recorded > 0) {
      const entry: ToldEntry = {
        ...(before ?? {
          key: toldKey(sessionId, caller.user),
          at: calendar.now,
          sessionId,
          user: caller.user,
          project,
        }),
        tellings: [...tellings, telling].sort((a, b) => a.at - b.at).slice(-MAX_TELLINGS),
      };
      const edits = new LedgerEdits(store);
      const delivery = {
        user: caller.user.toLowerCase(),
        at: Math.min(telling.at, calendar.now),
        by: 'hook',
        sessionId,
      } as const;
      edits.put('told', entry);
      await recordDeliveries(
        edits,
        [...visible.values()].map(({ claim }) => ({ claim, delivery })),
        calendar.now,
      );
      await append(context, edits.changes);
    }
    return { data: { recorded }, text: () => `Recorded ${count(recorded, 'fact')}.` };
  },
});

export const told = defineRead({
  title: 'List what a session was told',
  description: 'The facts that hooks gave a session and when, each as it stands now.',
  role: 'reader',
  input: z.strictObject({
    sessionId: fields.name,
    user: fields.name.optional().describe("Whose session; by default the caller's. Another's needs the role admin"),
  }),
  output: z.object({
    tellings: z.array(z.object({ at: z.iso.datetime(), occasion, ids: z.array(z.string()) })),
    facts: z.array(shapes.fact),
  }),

  async run({ sessionId, user }, context) {
    const { store, caller } = context;
    if (user !== undefined && user.toLowerCase() !== caller.user.toLowerCase())
      checkRequirement(caller, "Another person's session", { role: 'admin' });
    const view = readViewOf(context);
    const recorded = (await toldEntry(store, sessionId, user ?? caller.user))?.tellings ?? [];
    const visible = await visibleFacts(view, idsIn(recorded));
    const rows = await rowOfEach(view, [...visible.values()]);
    const facts = await presentRows(view, [...rows.values()]);
    const tellings = recorded
      .map(({ at, occasion, ids }) => ({ at: iso(at), occasion, ids: ids.filter((id) => visible.has(id)) }))
      .filter(({ ids }) => ids.length > 0);
    return {
      data: { tellings, facts },
      text() {
        const lineOf = new Map([...rows.keys()].map((id, index) => [id, factLine(facts[index] as shapes.Fact)]));
        const lines = tellings.flatMap(({ at, occasion, ids }) => [
          `${when(at)}, at ${occasion}:`,
          ...ids.map((id) => `- ${lineOf.get(id) ?? id}`),
        ]);
        const heading = `Session ${inline(sessionId)} was told ${count(facts.length, 'fact')}.`;
        return withinBudget(heading, lines, leftOut(lines));
      },
    };
  },
});
