import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { factLine } from '../../core/view/lines.ts';
import { Pager } from '../../core/view/paging.ts';
import { presentRows } from '../../core/view/present.ts';
import { readQuestion } from './question.ts';
import { resultsOf } from './results.ts';

export const sharedFacts = defineRead({
  title: 'List what holds for everybody',
  description:
    'What holds now, newest first, as if nobody had personal facts: unlike recall, it has the rules that the ' +
    "caller's own preferences override. `hitherto export --format markdown` writes it as a file.",
  role: 'reader',
  input: z.strictObject({
    project: fields.name.optional().describe('This project plus team-wide facts; omit for all'),
    ...fields.paging,
  }),
  output: z.object({ facts: z.array(shapes.fact), cursor: shapes.cursor }),

  async run(input, context) {
    // No person has an empty name.
    const caller = { ...context.caller, user: '', role: 'reader' } as const;
    const { limit = fields.DEFAULT_LIMIT } = input;
    const pager = new Pager(input, context.calendar.now);
    const question = await readQuestion({ ...input, include: 'facts' }, { ...context, caller }, pager.now);
    const { sources } = await resultsOf(question, { dataset: caller.dataset, now: pager.now, limit });
    const page = await pager.read(sources, limit);
    const rows = page.items.flatMap((result) => (result.kind === 'fact' ? result.row : []));
    const facts = await presentRows(question.view, rows, question.facts.window);
    const lines = facts.map((fact) => `- ${factLine(fact)}`);
    return {
      data: { facts, cursor: page.cursorAfter(rows.length) },
      text: () => withinBudget('What holds for everybody:', lines, (shown) => moreAt(page.cursorAfter(shown))),
    };
  },
});
