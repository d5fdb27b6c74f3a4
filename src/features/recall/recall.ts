import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineOperation, type Reply } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { excerpt } from '../../core/view/excerpt.ts';
import { factLine, messageLine, when, windowPhrase } from '../../core/view/lines.ts';
import { isoIfSet, presentMessage, presentRows, presentWindow } from '../../core/view/present.ts';
import { type ReadView, rowsOfFacts } from '../../core/view/view.ts';
import type { IndexedRow, StoredMessage } from '../../store/records.ts';
import { isEmpty } from '../../timeline/intervals.ts';
import { withModels } from './assisted.ts';
import { type Recalled, recalled } from './recalled.ts';

const DEFAULT_TOKENS = 2000;
/** Facts further down were offered, and most likely not read. */
const USED_FACTS = 3;
const SHOWN_FACTS = 20;

const question = z.strictObject({
  query: fields.query.optional(),
  subject: fields.name.optional(),
  project: fields.name.optional().describe('This repository plus team-wide facts; omit for all'),
  branch: fields.branch,
  at: fields.time.optional().describe('What was true then'),
  ...fields.range,
  match: z.enum(['held', 'started', 'ended']).optional().describe('What must fall in the window; default held'),
  knownAt: fields.time.optional().describe('What was believed then: ignores all learned later'),
  include: z.enum(['facts', 'messages', 'all']).optional(),
  maxTokens: z.int().min(50).optional().describe('Default 2000'),
  ...fields.paging,
});

const answer = z.object({
  window: shapes.window,
  match: z.enum(['held', 'started', 'ended']),
  knownAt: z.iso.datetime().optional(),
  facts: z.array(shapes.fact),
  messages: z.array(shapes.message),
  cursor: shapes.cursor,
});

export const recall = defineOperation({
  title: 'Recall facts and messages',
  description:
    "Search the team's decisions, rules and past sessions. Call it before choosing a tool, convention or design, " +
    'and when asked what was decided, when or why. With no time it gives what holds now. Times are dates or ' +
    'periods: 2025-03-14, March 2025, Q2 2025, last week. A time phrase in query works too.',
  role: 'reader',
  effect: 'reads',
  positional: 'query',
  input: question,
  output: answer,

  async execute(input, runtime) {
    const { reply } = await withModels(runtime, input, async (context, hints) => {
      const found = await recalled(input, context, hints);
      return { ...found, reply: await replyTo(input, found) };
    });
    return reply;
  },
});

async function replyTo(input: z.output<typeof question>, found: Recalled): Promise<Reply<z.output<typeof answer>>> {
  const { subject, include = 'all', maxTokens = DEFAULT_TOKENS } = input;
  const { asked, view, window, page } = found;
  const [{ match }, { terms }] = [asked, found.query];
  const messages = page.items.filter((item) => 'sessionId' in item);
  const rows = page.items.filter((item) => 'topic' in item);
  const outdated = await outdatedAmong(view, messages);
  const data = {
    window: presentWindow(window),
    match,
    knownAt: isoIfSet(asked.knownAt),
    facts: await presentRows(view, rows, window),
    messages: messages.map(presentMessage),
    cursor: page.cursorAfter(page.items.length),
  };
  const searched = (terms.length > 0 || subject !== undefined) && input.cursor === undefined;
  const ids = [...new Set(data.facts.map(({ id }) => id))];
  const used = ids.slice(0, searched ? USED_FACTS : 0);
  return {
    data,
    used,
    shown: ids.slice(used.length, used.length + SHOWN_FACTS),
    text() {
      const belief = data.knownAt ? `, as known at ${when(data.knownAt)}` : '';
      const span = `${windowPhrase(data.window)}${belief}`;
      const messageLines = messages.map((message, index) => {
        const line = messageLine(presentMessage(message), excerpt(message.text, terms));
        const warning = outdated.has(message.key) ? ' (OUTDATED: its fact no longer holds)' : '';
        return `${index === 0 ? 'Messages (as said then; they may be out of date):\n' : ''}- ${line}${warning}`;
      });
      const entries = [...data.facts.map((fact) => `- ${factLine(fact)}`), ...messageLines];
      let heading = `Facts that ${match} ${span}:`;
      if (entries.length === 0) heading = `Nothing recorded that ${match} ${span}.`;
      else if (include === 'messages' || (input.cursor && rows.length === 0)) {
        heading = `Window: ${asked.window ? windowPhrase(data.window) : 'any time'}${belief}.`;
      } else if (rows.length === 0) heading = `No facts found that ${match} ${span}.`;
      return withinBudget(heading, entries, (shown) => moreAt(page.cursorAfter(shown)), maxTokens);
    },
  };
}

/** The keys of the messages that gave a fact which holds neither now nor later. */
async function outdatedAmong(view: ReadView, messages: readonly StoredMessage[]): Promise<Set<string | undefined>> {
  const facts = messages.length === 0 ? [] : await view.store.facts({ sources: messages.map(({ key }) => key) });
  const rows = await rowsOfFacts(view, facts);
  const stands = (row: IndexedRow): boolean => !isEmpty(row) && row.to > view.knownAt;
  return new Set(facts.filter(({ id }) => !rows.get(id)?.some(stands)).map(({ source }) => source));
}
