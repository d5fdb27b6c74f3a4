import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { askedBy } from '../../core/call/times.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { excerpt } from '../../core/view/excerpt.ts';
import { count, inline, when } from '../../core/view/lines.ts';
import { type ReadView, readViewOf } from '../../core/view/view.ts';
import { queryTerms } from '../../language/terms.ts';
import { isDocument } from '../../shared/ids.ts';
import type { MessageFilter, Position } from '../../store/queries.ts';
import type { StoredMessage } from '../../store/records.ts';
import { ALWAYS, contains } from '../../timeline/intervals.ts';
import { compareText } from '../../timeline/order.ts';
import { type FilteredList, filteredPage, positionIn } from './filtered-page.ts';
import { END, isSpoken, summarize, summary } from './session-summary.ts';

const MAX_MATCHES = 2000;
const MAX_TERMS = 16;

const match = z.object({ id: z.string(), text: z.string() });

export const sessions = defineRead({
  title: 'List sessions',
  description: 'The captured sessions and imported documents, by their latest message that matches, newest first.',
  role: 'reader',
  input: z.strictObject({
    query: fields.query.optional().describe('Words that one message must all have'),
    kind: z.enum(['sessions', 'documents']).optional().describe('Default: both'),
    project: fields.name.optional(),
    person: fields.name.optional().describe('Who spoke in it'),
    ...fields.range,
    ...fields.paging,
  }),
  output: z.object({
    sessions: z.array(summary.extend({ match: match.optional().describe('The message that has the words.') })),
    partial: z.boolean().optional().describe(`Only the newest ${MAX_MATCHES} messages with the words were looked at.`),
    cursor: shapes.cursor,
  }),

  async run({ query = '', kind, person, ...input }, context) {
    const view = readViewOf(context, input.project);
    const { store, viewer, knownAt } = view;
    const { window } = askedBy(input, context.calendar);
    const filter = { knownAt, viewer, window };
    const terms = queryTerms(query).slice(0, MAX_TERMS);
    const matches = query.trim() === '' ? undefined : await search(view, terms, filter);
    const isWanted = (message: StoredMessage): boolean =>
      isSpoken(message, view) &&
      // The store also gives the messages that merely mention a day in the window.
      contains(window ?? ALWAYS, message.at) &&
      (kind === undefined || isDocument(message.sessionId) === (kind === 'documents')) &&
      (person === undefined || (message.role === 'user' && message.author.toLowerCase() === person.toLowerCase()));

    const start = input.cursor === undefined ? undefined : positionIn(input.cursor);
    const wasOnEarlierPage = async (id: string): Promise<boolean> =>
      start !== undefined &&
      (matches ?? (await store.lastMessages(id, END))).some(
        (message) => message.sessionId === id && isWanted(message) && newestFirst(message, start) < 0,
      );
    const met = new Set<string>();
    const list: FilteredList<StoredMessage, StoredMessage> = {
      fetch: async (page) =>
        matches?.filter((message) => !page.start || newestFirst(message, page.start) >= 0).slice(0, page.limit) ??
        store.listMessages(filter, page),
      positionOf: ({ at, key }) => ({ at, key }),
      async pick(messages) {
        const picked: (StoredMessage | undefined)[] = [];
        for (const message of messages) {
          const isFirst = !met.has(message.sessionId) && isWanted(message);
          if (isFirst) met.add(message.sessionId);
          picked.push(isFirst && !(await wasOnEarlierPage(message.sessionId)) ? message : undefined);
        }
        return picked;
      },
    };
    const { items, cursor } = await filteredPage(list, input.limit ?? fields.DEFAULT_LIMIT, input.cursor);
    const found = (await summarize(view, items)).map((session, index) => {
      const { id, text } = items[index] as StoredMessage;
      return { ...session, match: matches && { id, text: inline(excerpt(text, terms), 240) } };
    });
    const lines = found.map(
      ({ id, title, author, lastAt, facts, undone }) =>
        `- ${when(lastAt)} ${inline(id)} (${inline(author)}, ${count(facts, 'fact')}${undone ? ', undone' : ''}): ${title}`,
    );
    return {
      data: { sessions: found, partial: matches?.length === MAX_MATCHES || undefined, cursor },
      text: () => withinBudget(`${count(found.length, 'session')}.`, lines, () => moreAt(cursor)),
    };
  },
});

function newestFirst(a: Position, b: Position): number {
  return b.at - a.at || compareText(b.key, a.key);
}

async function search({ store }: ReadView, allOf: readonly string[], filter: MessageFilter): Promise<StoredMessage[]> {
  if (allOf.length === 0) return [];
  const found = await store.searchMessages({ allOf, anyOf: [], order: 'arrival', limit: MAX_MATCHES }, filter);
  return found.sort(newestFirst);
}
