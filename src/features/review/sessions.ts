import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { count, inline, when } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import { positionIn, sift } from '../../core/view/sift.ts';
import { isVisible, type ReadView, readViewOf } from '../../core/view/view.ts';
import type { StoredMessage } from '../../store/records.ts';
import { isInView } from '../../timeline/scope.ts';

/** How far to read from either end of a session, for its title and for its last word. */
const END = 20;

const summary = z.object({
  id: z.string(),
  title: z.string().describe('How it opens.'),
  author: z.string(),
  project: z.string().optional(),
  lastAt: z.iso.datetime(),
  facts: z.int().describe('How many statements it made.'),
});

export const sessions = defineRead({
  title: 'List sessions',
  description: 'The captured sessions and imported documents, by their latest message, newest first.',
  role: 'reader',
  input: z.strictObject({ project: fields.name.optional(), ...fields.paging }),
  output: z.object({ sessions: z.array(summary), cursor: shapes.cursor }),

  async run(input, context) {
    const view = readViewOf(context, input.project);
    const { store, viewer, knownAt } = view;
    const start = input.cursor === undefined ? undefined : positionIn(input.cursor);
    const met = new Set<string>();
    const wasOnEarlierPage = async (sessionId: string): Promise<boolean> =>
      start !== undefined &&
      (await store.lastMessages(sessionId, END)).some(
        (message) =>
          isSpoken(message, view) && (message.at === start.at ? message.key > start.key : message.at > start.at),
      );
    const { items, cursor } = await sift<StoredMessage, StoredMessage>(
      {
        fetch: (page) => store.listMessages({ knownAt, viewer }, page),
        positionOf: ({ at, key }) => ({ at, key }),
        async pick(messages) {
          const picked: (StoredMessage | undefined)[] = [];
          for (const message of messages) {
            const listed = met.has(message.sessionId) || (await wasOnEarlierPage(message.sessionId));
            met.add(message.sessionId);
            picked.push(listed ? undefined : message);
          }
          return picked;
        },
      },
      input.limit ?? fields.DEFAULT_LIMIT,
      input.cursor,
    );
    const found = await summarize(view, items);
    const lines = found.map(
      ({ id, title, author, lastAt, facts }) =>
        `- ${when(lastAt)} ${inline(id)} (${inline(author)}, ${count(facts, 'fact')}): ${title}`,
    );
    return {
      data: { sessions: found, cursor },
      text: () => withinBudget(`${count(found.length, 'session')}.`, lines, () => moreAt(cursor)),
    };
  },
});

function isSpoken({ role, scope }: StoredMessage, { viewer }: ReadView): boolean {
  return role !== 'tool' && isInView(scope, viewer);
}

async function summarize(view: ReadView, latest: readonly StoredMessage[]): Promise<z.output<typeof summary>[]> {
  const spans = latest.map(({ sessionId }) => ({ sessionId, first: 0, last: END }));
  const openings = (spans.length === 0 ? [] : await view.store.turns(spans))
    .filter((message) => isSpoken(message, view))
    .sort((a, b) => a.place - b.place);
  const summaries: z.output<typeof summary>[] = [];
  for (const last of latest) {
    const { sessionId: id, project, at } = last;
    const { text, author } = openings.find(({ sessionId }) => sessionId === id) ?? last;
    const facts = (await view.store.facts({ sessionId: id })).filter((fact) => isVisible(fact, view.viewer));
    summaries.push({ id, title: inline(text, 160), author, project, lastAt: iso(at), facts: facts.length });
  }
  return summaries;
}
