import { z } from 'zod';
import { auditEntry } from '../../core/call/audit.ts';
import * as fields from '../../core/call/fields.ts';
import { defineWrite } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { factLine } from '../../core/view/lines.ts';
import { append } from '../../core/write/append.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { DAY } from '../../timeline/intervals.ts';
import { WORTH } from '../usage/activation.ts';
import { addToShortlist } from '../usage/shortlists.ts';
import { addSignal } from '../usage/signals.ts';
import { subjectOf } from './subject.ts';

export const feedback = defineWrite({
  title: 'Rate a fact',
  description: 'Say that a fact helped with a task, or was noise. It changes rank only; if it is untrue, use retire.',
  role: 'writer',
  positional: 'id',
  input: z.strictObject({ id: fields.name, useful: z.boolean() }),
  output: z.object({ fact: shapes.fact }),

  async run({ id, useful }, context) {
    const { store, caller, calendar } = context;
    const { head, row, fact } = await subjectOf(context, id);
    const vote = { type: useful ? 'useful' : 'useless', user: caller.user.toLowerCase(), at: calendar.now } as const;
    const [latest] = (await store.entries('signals', row.claims))
      .flatMap(({ signals }) => signals)
      .filter(({ type, user }) => user === vote.user && (type === 'useful' || type === 'useless'))
      .sort((a, b) => b.at - a.at);
    if (latest?.type !== vote.type || vote.at - latest.at >= DAY) {
      const edits = new LedgerEdits(store);
      await addSignal(edits, head.claim, vote, vote.at);
      if (useful) await addToShortlist(edits, head, WORTH.useful, vote.at);
      await append(context, {
        ledgerWrites: [...edits.changes.ledgerWrites, auditEntry(context, { ids: [id], detail: vote.type })],
      });
    }
    return { data: { fact }, text: () => `Noted as ${useful ? 'useful' : 'not useful'}: ${factLine(fact)}` };
  },
});
