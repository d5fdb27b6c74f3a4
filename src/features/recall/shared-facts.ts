import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { factLine } from '../../core/view/lines.ts';
import { presentRows } from '../../core/view/present.ts';
import { recalled } from './recalled.ts';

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
    const { view, window, page } = await recalled({ ...input, include: 'facts' }, { ...context, caller }, {});
    const rows = page.items.filter((item) => 'topic' in item);
    const facts = await presentRows(view, rows, window);
    const lines = facts.map((fact) => `- ${factLine(fact)}`);
    return {
      data: { facts, cursor: page.cursorAfter(rows.length) },
      text: () => withinBudget('What holds for everybody:', lines, (shown) => moreAt(page.cursorAfter(shown))),
    };
  },
});
