import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { Pager, type Source } from '../../core/view/paging.ts';
import { walkLedger } from '../../core/view/scan.ts';
import { readViewOf, visibleFacts } from '../../core/view/view.ts';
import type { StepEntry } from './ledgers.ts';
import { loggedLines, presentSteps, step } from './steps.ts';

export const curationLog = defineRead({
  title: 'Show the curation log',
  description: 'What reviewers and consolidation did, newest first, with the ids that curation_undo takes.',
  role: 'reviewer',
  input: z.strictObject(fields.paging),
  output: z.object({ steps: z.array(step), cursor: shapes.cursor }),

  async run(input, context) {
    const { limit = fields.DEFAULT_LIMIT } = input;
    const view = readViewOf(context);
    const seesAll = view.viewer.seesEveryPerson && !view.viewer.allowed;
    const visible: Source<StepEntry> = async function* ({ position: start }) {
      for await (const { record, position } of walkLedger(view.store, 'steps', { order: 'newest', start, limit })) {
        if (seesAll || (await visibleFacts(view, record.facts)).size === record.facts.length)
          yield { item: record, place: { position, skip: 0 } };
      }
    };
    const page = await new Pager(input, view.knownAt).read([visible], limit);
    const steps = await presentSteps(view, page.items);
    const heading = steps.length > 0 ? 'Curation log:' : 'The curation log is empty.';
    return {
      data: { steps, cursor: page.cursorAfter(steps.length) },
      text: () => withinBudget(heading, steps.map(loggedLines), (shown) => moreAt(page.cursorAfter(shown))),
    };
  },
});
