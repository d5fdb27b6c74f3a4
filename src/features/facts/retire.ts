import { z } from 'zod';
import { quote, refuse } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { checkMayChange } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { defineWrite } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { startOf } from '../../core/call/times.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { count, factLine } from '../../core/view/lines.ts';
import { iso, rowPresenter } from '../../core/view/present.ts';
import { distinctRows, isVisible, type ReadView, readViewOf, requireFacts, rowsOfFacts } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { checkPick, periodsOf } from '../../core/write/pick.ts';
import { HithertoError } from '../../shared/errors.ts';
import { newId } from '../../shared/ids.ts';
import type { StoredFact } from '../../store/records.ts';
import { isEmpty } from '../../timeline/intervals.ts';
import type { RetireRuling } from '../../timeline/log.ts';
import { isInView } from '../../timeline/scope.ts';
import { noteUndo, withoutWithdrawn } from '../sessions/undo.ts';

const DONE = { ended: 'Ended', wrong: 'Marked as never true', restore: 'Restored' } as const;

export const retire = defineWrite({
  title: 'Retire a fact',
  description:
    'Withdraw a fact (id) or all that a session said (sessionId). ended: true until `at` (default now). wrong: ' +
    'never true, so what it replaced comes back. restore: undo either. Nothing is deleted. If there is a new ' +
    'value, use remember instead.',
  role: 'writer',
  destructive: true,
  positional: 'id',
  input: z.strictObject({
    id: fields.name.optional(),
    sessionId: fields.name.optional(),
    how: z.enum(['ended', 'wrong', 'restore']),
    at: fields.time.optional(),
    last: z.boolean().optional().describe('restore only the latest'),
    reason: fields.prose.optional(),
  }),
  output: z.object({
    facts: z.array(shapes.fact).describe('The named facts as they now stand.'),
    alsoChanged: z.array(shapes.fact).describe('Other facts whose periods moved as a result.'),
  }),

  async run({ id, sessionId, how, reason, last, ...given }, context) {
    const { caller, calendar } = context;
    const view = readViewOf(context);
    const at = how === 'restore' ? undefined : startOf('at', given.at, calendar);
    if ((id === undefined) === (sessionId === undefined)) refuse('Give either id or sessionId, and not both.');
    if (last && how !== 'restore') refuse('last goes with how "restore" only. Leave it out.');
    const alone = id === undefined;
    const facts = alone ? await factsOfSession(view, sessionId as string) : await requireFacts(view, 'id', [id]);
    checkMayChange(caller, facts);
    if (!alone && how === 'ended') await checkEnd(view, facts[0] as StoredFact, at ?? calendar.now);
    if (!alone && how === 'wrong') await checkPick(view, facts[0] as StoredFact, at);

    const act = { type: 'retire', by: caller.user, learnedAt: calendar.now, how, alone, last, note: reason } as const;
    const rulings = facts.map(({ id: fact }): RetireRuling => ({ ...act, id: newId('r'), fact, at }));
    const noted = auditEntry(context, { ids: facts.map((fact) => fact.id), sessionId, detail: how });
    const before = how === 'restore' && !alone ? [...(await rowsOfFacts(view, facts)).values()].flat() : undefined;
    const undo = alone ? noteUndo(context, sessionId as string, { how, at }) : { ledgerWrites: [] };
    const effects = await append(context, { ...undo, rulings, ledgerWrites: [noted, ...undo.ledgerWrites] });
    const rows = distinctRows([...(await rowsOfFacts(view, facts)).values()].flat());
    if (effects.rows.length === 0 && before?.every(({ key }) => rows.some((row) => row.key === key))) {
      throw new HithertoError(
        'conflict',
        `how: no retirement keeps ${id} from holding. If it lost a contradiction, explain shows which, and resolve undoes it.`,
      );
    }

    const named = rows.filter((row) => !isEmpty(row) || !rows.some((other) => other.id === row.id && !isEmpty(other)));
    const others = effects.rows.filter(
      (row) =>
        row.news && !isEmpty(row) && isInView(row.scope, view.viewer) && !rows.some(({ key }) => key === row.key),
    );
    const present = await rowPresenter(view, [...named, ...others]);
    const data = { facts: named.map((row) => present(row)), alsoChanged: others.map((row) => present(row)) };
    return {
      data,
      text() {
        const howToUndo = how === 'restore' ? '' : ' To undo, call retire with how "restore".';
        const lines = [
          ...data.facts.map((fact) => `- ${factLine(fact)}`),
          ...data.alsoChanged.map((fact) => `As a result: ${factLine(fact)}`),
        ];
        return withinBudget(`${DONE[how]}: ${count(facts.length, 'fact')}.${howToUndo}`, lines, leftOut(lines));
      },
    };
  },
});

async function factsOfSession({ store, viewer }: ReadView, sessionId: string): Promise<StoredFact[]> {
  const facts = (await store.facts({ sessionId })).filter((fact) => isVisible(fact, viewer));
  if (facts.length === 0 && !(await store.lastMessages(sessionId, 1)).some(({ scope }) => isInView(scope, viewer))) {
    throw new HithertoError(
      'not_found',
      `sessionId: there is no session ${quote(sessionId)} in this dataset. explain shows the session that a fact came from.`,
    );
  }
  return withoutWithdrawn(store, facts);
}

async function checkEnd(view: ReadView, fact: StoredFact, at: number): Promise<void> {
  const periods = await periodsOf(view, fact);
  const [first] = periods;
  if (!first)
    throw new HithertoError(
      'conflict',
      `how: ${fact.id} never held, so it cannot end. Restore it first if it was retired.`,
    );
  if (at <= first.from) {
    refuse(
      `at: ${fact.id} starts at ${iso(first.from)}, so it cannot end at ${iso(at)}. Give a later time, or use how "wrong".`,
    );
  }
  if (at >= fact.validTo && periods.every(({ to }) => to <= at)) {
    refuse(`at: ${fact.id} already ends at ${iso(fact.validTo)}. Give an earlier time.`);
  }
}
