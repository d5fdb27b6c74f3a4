import { z } from 'zod';
import { quote, refuse } from '../../core/call/arguments.ts';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { count, inline, messageLine } from '../../core/view/lines.ts';
import { presentMessage, rowPresenter } from '../../core/view/present.ts';
import { isVisible, type ReadView, readViewOf, rowOfEach } from '../../core/view/view.ts';
import { HithertoError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { StoredFact, StoredMessage } from '../../store/records.ts';
import { isInView } from '../../timeline/scope.ts';
import { lastRulingOn, topicOf } from './topic-log.ts';

const MESSAGE_CHARACTERS = 4000;

export const session = defineRead({
  title: 'Show a session',
  description: "A page of a session's messages, in order, and the facts that it made as they stand now.",
  role: 'reader',
  positional: 'sessionId',
  input: z.strictObject({ sessionId: fields.name, ...fields.paging }),
  output: z.object({
    messages: z.array(shapes.message.extend({ cut: z.boolean(), facts: z.array(z.string()) })),
    facts: z.array(shapes.fact).describe(`The first ${LIMITS.page}.`),
    statements: z.int(),
    undone: z.boolean().describe('It was retired as a whole, and not restored.'),
    recordedBy: z.string().describe('Whose agent sent it, for told.'),
    cursor: shapes.cursor,
  }),

  async run({ sessionId, limit = fields.DEFAULT_LIMIT, cursor = '0' }, context) {
    if (!/^\d{1,9}$/.test(cursor)) refuse('cursor is not one that this session gave. Leave it out to start again.');
    const view = readViewOf(context);
    const { store, viewer } = view;
    const [first, last] = [Number(cursor), Number(cursor) + limit - 1];
    const inView = ({ scope }: StoredMessage): boolean => isInView(scope, viewer);
    const page = (await store.turns([{ sessionId, first, last }])).filter(inView).sort((a, b) => a.place - b.place);
    const latest = (await store.lastMessages(sessionId, limit)).find(inView) ?? page.at(-1);
    if (!latest) {
      throw new HithertoError('not_found', `sessionId: there is no session ${quote(sessionId)}. sessions lists them.`);
    }
    const made = (await store.facts({ sessionId }))
      .filter((fact) => isVisible(fact, viewer))
      .sort((a, b) => a.place - b.place);
    const rows = await rowOfEach(view, made.slice(0, LIMITS.page));
    const present = await rowPresenter(view, [...rows.values()]);
    const messages = page.map((message) => ({
      ...presentMessage(message),
      text: message.text.slice(0, MESSAGE_CHARACTERS).toWellFormed(),
      cut: message.text.length > MESSAGE_CHARACTERS,
      facts: made.flatMap(({ id, source }) => (source === message.key && rows.get(id)?.id) || []),
    }));
    const data = {
      messages,
      facts: [...new Map([...rows.values()].map((row) => [row.id, present(row)])).values()],
      statements: made.length,
      undone: await isUndone(view, made.at(-1)),
      recordedBy: latest.recordedBy,
      cursor: latest.place > last ? String(last + 1) : undefined,
    };
    const heading = `Session ${inline(sessionId)} made ${count(made.length, 'statement')}.`;
    const lines = messages.map((message) => `- ${messageLine(message)}`);
    return { data, text: () => withinBudget(heading, lines, () => moreAt(data.cursor)) };
  },
});

/** Retiring a session rules on each of its statements alone, so its last one tells. */
async function isUndone(view: ReadView, fact: StoredFact | undefined): Promise<boolean> {
  const ruling = fact && lastRulingOn(await topicOf(view, fact), [fact.id]);
  return ruling?.type === 'retire' && ruling.alone && ruling.how === 'wrong';
}
