import { z } from 'zod';
import { quote, refuse } from '../../core/call/arguments.ts';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { count, inline, messageLine } from '../../core/view/lines.ts';
import { presentMessage, rowPresenter } from '../../core/view/present.ts';
import { type ReadView, readViewOf, rowOfEach } from '../../core/view/view.ts';
import { HithertoError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { StoredMessage } from '../../store/records.ts';
import { isInView } from '../../timeline/scope.ts';
import { statementsOf, summarize, summary } from './session-summary.ts';

const MESSAGE_CHARACTERS = 4000;
const SEARCHED_AT_ONCE = 500;

export const session = defineRead({
  title: 'Show a session',
  description: "A page of a session's messages, in order, and the facts that it made as they stand now.",
  role: 'reader',
  positional: 'sessionId',
  input: z.strictObject({
    sessionId: fields.name,
    message: fields.name.optional().describe("Start at this message's id, and give that one whole"),
    ...fields.paging,
  }),
  output: z.object({
    messages: z.array(shapes.message.extend({ cut: z.boolean(), facts: z.array(z.string()) })),
    facts: z.array(shapes.fact).describe(`The first ${LIMITS.page}.`),
    statements: z.int(),
    ...summary.pick({ title: true, author: true, lastAt: true, done: true, open: true, document: true, undone: true })
      .shape,
    sinceUndone: z.int().describe('How many of its statements came after it was undone, and so still count.'),
    recordedBy: z.string().describe('Whose agent sent it, for told.'),
    start: z.int().describe('The place at which the page starts. As a cursor, a smaller number starts earlier.'),
    cursor: shapes.cursor,
  }),

  async run({ sessionId, message: opened, limit = fields.DEFAULT_LIMIT, cursor }, context) {
    if (!/^\d{1,9}$/.test(cursor ?? '0'))
      refuse('cursor is not one that this session gave. Leave it out to start again.');
    const view = readViewOf(context);
    const { store, viewer } = view;
    const inView = ({ scope }: StoredMessage): boolean => isInView(scope, viewer);
    const newest = await store.lastMessages(sessionId, limit);
    const first = Number(cursor ?? (opened ? await placeOf(view, opened, newest[0]) : 0));
    const last = first + limit - 1;
    const page = (await store.turns([{ sessionId, first, last }])).filter(inView).sort((a, b) => a.place - b.place);
    const latest = newest.find(inView) ?? page.at(-1);
    if (!latest) {
      throw new HithertoError('not_found', `sessionId: there is no session ${quote(sessionId)}. sessions lists them.`);
    }
    const { made, sinceUndone } = await statementsOf(view, sessionId);
    const [{ title, author, lastAt, done, open, document, undone }] = (await summarize(view, [latest])) as [
      z.output<typeof summary>,
    ];
    const rows = await rowOfEach(view, made.slice(0, LIMITS.page));
    const present = await rowPresenter(view, [...rows.values()]);
    const messages = page.map((message) => {
      const cut = message.id !== opened && message.text.length > MESSAGE_CHARACTERS;
      return {
        ...presentMessage(message),
        text: cut ? message.text.slice(0, MESSAGE_CHARACTERS).toWellFormed() : message.text,
        cut,
        facts: made.flatMap(({ id, source }) => (source === message.key && rows.get(id)?.id) || []),
      };
    });
    const data = {
      messages,
      facts: [...new Map([...rows.values()].map((row) => [row.id, present(row)])).values()],
      statements: made.length,
      ...{ title, author, lastAt, done, open, document, undone, sinceUndone },
      recordedBy: latest.recordedBy,
      start: first,
      cursor: latest.place > last ? String(last + 1) : undefined,
    };
    const heading = `Session ${inline(sessionId)} made ${count(made.length, 'statement')}.`;
    const lines = messages.map((message) => `- ${messageLine(message)}`);
    return { data, text: () => withinBudget(heading, lines, () => moreAt(data.cursor)) };
  },
});

/** A message that has expired or was erased opens the session at its start. */
async function placeOf({ store, viewer }: ReadView, id: string, latest: StoredMessage | undefined): Promise<number> {
  for (let first = 0; latest && first <= latest.place; first += SEARCHED_AT_ONCE) {
    const turns = await store.turns([{ sessionId: latest.sessionId, first, last: first + SEARCHED_AT_ONCE - 1 }]);
    const found = turns.find((message) => message.id === id && isInView(message.scope, viewer));
    if (found) return found.place;
  }
  return 0;
}
