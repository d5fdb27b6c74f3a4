import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineOperation, type Reply } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import type { Meaning } from '../../core/search/nearest.ts';
import { Pager } from '../../core/view/paging.ts';
import { isoIfSet, presentMessage, presentRows, presentWindow } from '../../core/view/present.ts';
import { readWithMeaning, textToEmbed } from './embedding.ts';
import { whatIsNear } from './near.ts';
import { type Question, readQuestion } from './question.ts';
import { replyText } from './reply.ts';
import { type Results, resultsOf } from './results.ts';

const DEFAULT_TOKENS = 2000;
/** About as many facts and passages as fit in those tokens. */
const ANSWER_LIMIT = 15;
/** Facts further down were offered, and most likely not read. */
const USED_RESULTS = 3;
const SHOWN_FACTS = 20;

const input = z.strictObject({
  query: fields.query.optional(),
  subject: fields.name.optional(),
  author: fields.name.optional(),
  project: fields.name.optional().describe('This repository plus team-wide facts; omit for all'),
  branch: fields.branch,
  at: fields.time.optional().describe('What was true then'),
  ...fields.range,
  match: z.enum(['held', 'started', 'ended']).optional().describe('What must fall in the window; default held'),
  knownAt: fields.time.optional().describe('What was believed then: ignores all learned later'),
  include: z.enum(['facts', 'messages', 'all']).optional(),
  maxTokens: z.int().min(50).optional().describe('Default 2000'),
  ...fields.paging,
  limit: fields.paging.limit.describe('Default 10, or 15 for a hard question; at most 200'),
});

const output = z.object({
  window: shapes.window,
  match: z.enum(['held', 'started', 'ended']),
  knownAt: z.iso.datetime().optional(),
  facts: z.array(shapes.fact),
  messages: z.array(shapes.message),
  order: z.array(z.enum(['fact', 'message'])).describe('From which list each result comes, best first.'),
  notes: z.array(z.string()).optional().describe('How a time was read, and what is near if nothing fits.'),
  cursor: shapes.cursor,
});

export const recall = defineOperation({
  title: 'Recall facts and messages',
  description:
    "Search the team's decisions, rules and past sessions. Call it before choosing a tool, convention or design, " +
    'and when asked what was decided, when or why. With no time it gives what holds now. Times are dates or ' +
    'periods (2025-03-14, Q2 2025, last week) or a fact\'s id. Or just ask: "what did we use before Vitest?"',
  role: 'reader',
  effect: 'reads',
  positional: 'query',
  input,
  output,

  async execute(given, runtime) {
    // The embedder takes longer than a search, so it runs only if the words alone do not settle the question.
    const byWords = await runtime.read(async (context) => {
      const found = await search(given, context);
      return found.isAnswered || textToEmbed(runtime, given.query) === undefined ? answer(given, found) : undefined;
    });
    return (
      byWords ??
      readWithMeaning(runtime, given, async (context, meaning) => answer(given, await search(given, context, meaning)))
    );
  },
});

interface Found extends Results {
  readonly pager: Pager;
  readonly question: Question;
}

/** Reads no more than it takes to tell whether a fact answers. The rest is read as the page is filled. */
async function search(given: z.output<typeof input>, context: Context, meaning?: Meaning): Promise<Found> {
  const pager = new Pager(given, context.calendar.now);
  const question = await readQuestion(given, context, pager.now);
  const reading = {
    dataset: context.caller.dataset,
    now: pager.now,
    limit: given.limit ?? fields.DEFAULT_LIMIT,
    meaning,
  };
  return { pager, question, ...(await resultsOf(question, reading)) };
}

async function answer(given: z.output<typeof input>, found: Found): Promise<Reply<z.output<typeof output>>> {
  const { pager, question, sources, scorer, isAnswered } = found;
  const { view, query, include } = question;
  const { window, match } = question.facts;
  const { limit = query.isQuestion && include === 'all' && !isAnswered ? ANSWER_LIMIT : fields.DEFAULT_LIMIT } = given;
  const page = await pager.read(sources, limit);

  const rows = page.items.flatMap((result) => (result.kind === 'fact' ? result.row : []));
  const facts = await presentRows(view, rows, window);
  const isFirst = given.cursor === undefined;
  const near = isFirst ? await whatIsNear({ ...question, scorer }, page.items, given.project) : [];
  const notes = [...question.notes, ...near];
  const maxTokens = given.maxTokens ?? DEFAULT_TOKENS;
  const text = await replyText({ ...question, scorer }, { page, facts, notes, isFirst, maxTokens });

  const searched = isFirst && (query.terms.length > 0 || given.subject !== undefined);
  const top = searched ? page.items.slice(0, USED_RESULTS) : [];
  const used = [...new Set(top.flatMap((result) => (result.kind === 'fact' ? result.row.id : [])))];
  return {
    data: {
      window: presentWindow(window),
      match,
      knownAt: isoIfSet(question.knownAt),
      facts,
      messages: page.items.flatMap((result) => (result.kind === 'message' ? presentMessage(result.message) : [])),
      order: page.items.map(({ kind }) => kind),
      notes: notes.length > 0 ? notes : undefined,
      cursor: page.cursorAfter(page.items.length),
    },
    used,
    shown: [...new Set(rows.map(({ id }) => id))].filter((id) => !used.includes(id)).slice(0, SHOWN_FACTS),
    text,
  };
}
