import { z } from 'zod';
import { auditEntry } from '../../core/call/audit.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineWrite } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { count, factLine, inline } from '../../core/view/lines.ts';
import { readViewOf } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { clashLines } from '../../core/write/clashes.ts';
import type { NewFact } from '../../core/write/compose.ts';
import { receiptFor } from '../../core/write/receipt.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { StoredMessage } from '../../store/records.ts';
import { isInView } from '../../timeline/scope.ts';
import { extractByRules, factFrom, LOOK_BACK } from './found.ts';
import { sortOutMessages } from './messages.ts';
import { withoutEchoes } from './told.ts';
import { takeBack } from './undo.ts';

const message = z.strictObject({
  role: shapes.role,
  text: z.string().max(LIMITS.messageText),
  id: fields.name.optional(),
  at: fields.time.optional(),
  author: fields.name.optional(),
  withdrawn: z.boolean().optional().describe('Rewound or edited: gives no fact'),
  branch: fields.name.optional(),
  url: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .optional(),
});

export const ingestSession = defineWrite({
  title: 'Ingest a session',
  description:
    'Store conversation messages verbatim, make them searchable and extract facts from them. Sending the same ' +
    'messages again adds nothing. For one known fact, use remember.',
  role: 'writer',
  positional: 'sessionId',
  input: z.strictObject({
    sessionId: fields.name,
    messages: z.array(message).max(LIMITS.messagesPerCall),
    branch: fields.branch,
    project: fields.name.optional(),
  }),
  output: z.object({
    messages: z.int().describe('How many were new.'),
    reusedIds: z.array(z.string()).describe('Ids that already name other text; those messages were not stored.'),
    facts: z.array(shapes.fact),
    contradictions: z.array(shapes.contradiction),
  }),

  async run(session, context) {
    const view = readViewOf(context);
    const latest = await context.store.lastMessages(session.sessionId, LOOK_BACK);
    const { fresh, reused, rewound } = await sortOutMessages(session, (latest[0]?.place ?? -1) + 1, context);
    const found = factsIn(
      fresh,
      latest.find(({ role, scope }) => role !== 'tool' && isInView(scope, view.viewer)),
      context,
    );
    const facts = await withoutEchoes(found, session.sessionId, context);
    const written = facts.map(({ fact }) => fact);
    const noted = {
      sessionId: session.sessionId,
      ids: written.map(({ id }) => id),
      detail: count(fresh.length, 'message'),
    };
    const { rulings, marks } = await takeBack(context, rewound);
    const additions = { messages: fresh, facts, rulings, ledgerWrites: [auditEntry(context, noted), ...marks] };
    const effects = fresh.length + marks.length > 0 ? await append(context, additions) : { rows: [], edges: [] };
    const receipt = await receiptFor(view, written, effects);
    return {
      data: { messages: fresh.length, reusedIds: reused, facts: receipt.facts, contradictions: receipt.contradictions },
      text() {
        const stored = `Stored ${count(fresh.length, 'new message')} of ${session.messages.length}`;
        const warnings = reused.map((id) => `Not stored: the id ${inline(id)} already names other text. Use a new id.`);
        const lines = [...warnings, ...receipt.facts.map(factLine), ...clashLines(receipt)];
        return withinBudget(`${stored}; found ${count(receipt.facts.length, 'fact')}.`, lines, leftOut(lines));
      },
    };
  },
});

function factsIn(messages: readonly StoredMessage[], before: StoredMessage | undefined, context: Context): NewFact[] {
  let previous = before;
  return messages.flatMap((message) => {
    const extracted = extractByRules({ message, previous });
    if (message.role !== 'tool') previous = message;
    return extracted.map((found, index) => factFrom(message, found, index, context));
  });
}
