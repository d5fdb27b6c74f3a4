import { z } from 'zod';
import { auditEntry } from '../../core/call/audit.ts';
import { checkMayChange } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { defineWrite } from '../../core/call/operation.ts';
import { inline, when } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import { readViewOf, requireFacts } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { HithertoError } from '../../shared/errors.ts';
import { newId } from '../../shared/ids.ts';
import type { StoredFact } from '../../store/records.ts';
import type { Ruling } from '../../timeline/log.ts';
import { lastRulingOn, type Topic, topicOf } from './topic-log.ts';

export type Stamp = Pick<Ruling, 'by' | 'learnedAt'>;

export const withdraw = defineWrite({
  title: 'Undo a remember',
  description:
    "Take back one of the caller's own statements. What it replaced comes back, and what others said to the same " +
    'effect stands. It is refused if somebody has ruled on it since.',
  role: 'writer',
  input: z.strictObject({ id: fields.name.describe('The statement that remember returned') }),
  output: z.object({}),

  async run({ id }, context) {
    const { caller, calendar } = context;
    const view = readViewOf(context);
    const [fact] = (await requireFacts(view, 'id', [id])) as [StoredFact];
    checkMayChange(caller, [fact]);
    if (fact.sessionId !== undefined || fact.recordedBy.toLowerCase() !== caller.user.toLowerCase())
      throw new HithertoError('forbidden', `id: ${id} did not come from your own remember. Use retire.`);
    const ruling = withdrawalOf(await topicOf(view, fact), id, { by: caller.user, learnedAt: calendar.now });
    await append(context, { rulings: [ruling], ledgerWrites: [auditEntry(context, { ids: [id] })] });
    return { data: {}, text: () => `Took back ${id}.` };
  },
});

/** Takes back the one statement, and not what others have said to the same effect. */
export function withdrawalOf(topic: Topic, fact: string, stamp: Stamp): Ruling {
  const last = lastRulingOn(topic, [fact]);
  if (last && (last.type === 'retire' ? last.how !== 'restore' : last.verdict !== 'reopen')) {
    throw overtaken(topic, [fact]);
  }
  return { type: 'retire', id: newId('r'), how: 'wrong', fact, alone: true, note: 'Undone', ...stamp };
}

export function overtaken(topic: Topic, ids: readonly string[]): HithertoError {
  const { by, learnedAt } = lastRulingOn(topic, ids) as Ruling;
  return new HithertoError(
    'conflict',
    `This can no longer be undone: ${inline(by)} last ruled on it at ${when(iso(learnedAt))}. Nothing was stored. ` +
      "The fact's history shows what stands.",
  );
}
