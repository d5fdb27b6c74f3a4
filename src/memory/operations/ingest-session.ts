import { z } from 'zod';
import { extractFacts, type Turn } from '../../language/extract/extract.ts';
import { findValidity } from '../../language/time/statement.ts';
import type { StoredMessage } from '../../store/records.ts';
import { isInView } from '../../timeline/scope.ts';
import { audited } from '../access/audit.ts';
import { withoutRecalledLines } from '../capture/envelope.ts';
import { withoutEchoes } from '../capture/told.ts';
import * as fields from '../input/fields.ts';
import { LIMITS } from '../limits.ts';
import { type Context, defineWrite } from '../operation.ts';
import { lensOf } from '../read/lens.ts';
import * as shapes from '../shapes.ts';
import { leftOut, withinBudget } from '../text/budget.ts';
import { clashLines } from '../text/clashes.ts';
import { count, factLine, inline } from '../text/lines.ts';
import { append } from '../write/append.ts';
import { compose, type NewFact } from '../write/compose.ts';
import { sortOutMessages } from '../write/messages.ts';
import { receiptFor } from '../write/receipt.ts';

/** How far back to look for the turn that the first new message answers. */
const LOOK_BACK = 10;
/** Leaves room to order the facts inside one message. */
const PLACES_PER_MESSAGE = 100;

const message = z.strictObject({
  role: shapes.role,
  text: z.string().max(LIMITS.messageText),
  id: fields.name.optional(),
  at: fields.time.optional(),
  author: fields.name.optional(),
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
    project: fields.name.optional(),
  }),
  output: z.object({
    messages: z.int().describe('How many were new.'),
    reusedIds: z.array(z.string()).describe('Ids that already name other text; those messages were not stored.'),
    facts: z.array(shapes.fact),
    contradictions: z.array(shapes.contradiction),
  }),

  async run(session, context) {
    const lens = lensOf(context);
    const latest = await context.store.lastMessages(session.sessionId, LOOK_BACK);
    const { fresh, reused } = await sortOutMessages(session, (latest[0]?.place ?? -1) + 1, context);
    const found = factsIn(
      fresh,
      latest.find(({ role, scope }) => role !== 'tool' && isInView(scope, lens.viewer)),
      context,
    );
    const facts = await withoutEchoes(found, session.sessionId, context);
    const written = facts.map(({ fact }) => fact);
    const noted = {
      sessionId: session.sessionId,
      ids: written.map(({ id }) => id),
      detail: count(fresh.length, 'message'),
    };
    const additions = { messages: fresh, facts, postings: [audited(context, noted)] };
    const effects = fresh.length > 0 ? await append(context, additions) : { rows: [], edges: [] };
    const receipt = await receiptFor(lens, written, effects);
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

function factsIn(messages: readonly StoredMessage[], before: Turn | undefined, context: Context): NewFact[] {
  let previous = before;
  return messages.flatMap((message) => {
    const { key, sessionId, at, author, project } = message;
    const extracted = extractFacts({ ...message, text: withoutRecalledLines(message.text) }, previous);
    if (message.role !== 'tool') previous = message;
    return extracted.map((found, index) => {
      const validity = findValidity(found.text, { ...context.calendar, now: at });
      const source = { key, sessionId, place: message.place * PLACES_PER_MESSAGE + index };
      return compose({ ...found, project, author, learnedAt: at, validity, source }, context);
    });
  });
}
