import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { z } from 'zod';
import { auditEntry } from '../../core/call/audit.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineOperation, type Effects } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { count, factLine, inline } from '../../core/view/lines.ts';
import { distinctRows, readViewOf } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { clashLines } from '../../core/write/clashes.ts';
import type { NewFact } from '../../core/write/compose.ts';
import { type Receipt, receiptFor } from '../../core/write/receipt.ts';
import { HithertoError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { StoredFact, StoredMessage } from '../../store/records.ts';
import type { Writer } from '../../store/store.ts';
import { isInView } from '../../timeline/scope.ts';
import { extractByRules, factFrom, LOOK_BACK } from './found.ts';
import { type GivenSession, type KeyedMessage, type Sorted, sortOutKeyed, withKeys } from './messages.ts';
import { withoutEchoes } from './told.ts';
import { takeBack } from './undo.ts';

/** A call is stored in parts of about this size, so that other writes can go between them. */
const PART = { messages: 200, characters: 300_000, facts: 25 } as const;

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

export const ingestSession = defineOperation({
  title: 'Ingest a session',
  description:
    'Store conversation messages verbatim, make them searchable and extract facts from them. Sending the same ' +
    'messages again adds nothing. For one known fact, use remember.',
  role: 'writer',
  effect: 'stores',
  frequent: true,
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

  async execute(session, { write }) {
    let progress: Progress | undefined;
    try {
      progress = await write((context) => storePart(session, startOf(session, context), context));
      while (!progress.receipt) {
        await yieldToCalls();
        const before: Progress = progress;
        progress = await write((context) => storePart(session, before, context));
      }
    } catch (error) {
      if (!progress?.stored || !(error instanceof HithertoError)) throw error;
      const kept = `Before that, this call had stored ${count(progress.stored, 'message')}. Sending it again adds the rest.`;
      throw new HithertoError(error.code, `${error.message} ${kept}`, { cause: error });
    }
    const { stored, reused, receipt } = progress;
    return {
      data: { messages: stored, reusedIds: reused, facts: receipt.facts, contradictions: receipt.contradictions },
      text() {
        const heading = `Stored ${count(stored, 'new message')} of ${session.messages.length}`;
        const warnings = reused.map((id) => `Not stored: the id ${inline(id)} already names other text. Use a new id.`);
        const lines = [...warnings, ...receipt.facts.map(factLine), ...clashLines(receipt)];
        return withinBudget(`${heading}; found ${count(receipt.facts.length, 'fact')}.`, lines, leftOut(lines));
      },
    };
  },
});

/** How far a call has got. */
interface Progress {
  readonly waiting: readonly KeyedMessage[];
  /** How many of those the next part looks at. */
  readonly reach: number;
  readonly stored: number;
  readonly reused: string[];
  readonly written: readonly StoredFact[];
  readonly effects: Effects;
  /** Set by the last part. */
  readonly receipt?: Receipt;
}

/** Whatever is wrong with any message is refused here, before the first part is stored. */
function startOf(session: GivenSession, { calendar }: Context): Progress {
  const waiting = withKeys(session, calendar);
  return { waiting, reach: PART.messages, stored: 0, reused: [], written: [], effects: { rows: [], edges: [] } };
}

async function storePart(session: GivenSession, before: Progress, context: Context<Writer>): Promise<Progress> {
  const { sessionId } = session;
  const view = readViewOf(context);
  const latest = await context.store.lastMessages(sessionId, LOOK_BACK);
  const sortOut = (messages: readonly KeyedMessage[]): Promise<Sorted> =>
    sortOutKeyed({ ...session, messages }, (latest[0]?.place ?? -1) + 1, context);
  let part = withinCharacters(before.waiting.slice(0, before.reach));
  let sorted = await sortOut(part);
  const previous = latest.find(({ role, scope }) => role !== 'tool' && isInView(scope, view.viewer));
  const { found, read } = factsIn(sorted.fresh, previous, context);
  const next = sorted.fresh[read];
  if (next) {
    part = part.slice(0, sorted.indexes[read]);
    sorted = await sortOut(part);
  }

  const { fresh, reused, rewound } = sorted;
  const facts = await withoutEchoes(found, sessionId, context);
  const noted = { sessionId, ids: facts.map(({ fact }) => fact.id), detail: count(fresh.length, 'message') };
  const { rulings, marks } = await takeBack(context, rewound);
  const additions = { messages: fresh, facts, rulings, ledgerWrites: [auditEntry(context, noted), ...marks] };
  const { rows, edges } = fresh.length + marks.length > 0 ? await append(context, additions) : { rows: [], edges: [] };

  const waiting = before.waiting.slice(part.length);
  const written = [...before.written, ...facts.map(({ fact }) => fact)];
  const effects = { rows: distinctRows([...before.effects.rows, ...rows]), edges: [...before.effects.edges, ...edges] };
  return {
    waiting,
    reach: next ? part.length : Math.min(2 * before.reach, PART.messages),
    stored: before.stored + fresh.length,
    reused: [...before.reused, ...reused],
    written,
    effects,
    receipt: waiting.length === 0 ? await receiptFor(view, written, effects) : undefined,
  };
}

function withinCharacters(messages: readonly KeyedMessage[]): KeyedMessage[] {
  let characters = 0;
  return messages.filter(({ text }) => {
    characters += text.length;
    return characters - text.length < PART.characters;
  });
}

/** Stops once it has a part's worth of facts, and says how many messages it has read. */
function factsIn(
  messages: readonly StoredMessage[],
  before: StoredMessage | undefined,
  context: Context,
): { found: NewFact[]; read: number } {
  const found: NewFact[] = [];
  let [previous, read] = [before, 0];
  for (const message of messages) {
    if (found.length >= PART.facts) break;
    for (const [index, one] of extractByRules({ message, previous }).entries())
      found.push(factFrom(message, one, index, context));
    if (message.role !== 'tool') previous = message;
    read++;
  }
  return { found, read };
}
