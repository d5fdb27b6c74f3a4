import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { knownAtOf } from '../../core/call/times.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { contradictionBlock, when } from '../../core/view/lines.ts';
import { listed, Pager, walk } from '../../core/view/paging.ts';
import { iso, presentEdges } from '../../core/view/present.ts';
import { readViewOf } from '../../core/view/view.ts';
import { HOW_TO_SETTLE } from '../../core/write/clashes.ts';
import type { IndexedEdge } from '../../store/records.ts';
import { isEdgeInView } from '../../timeline/view.ts';

export const contradictions = defineRead({
  title: 'List contradictions',
  description:
    'List facts that disagree, newest first, with both sides and the reason. By default the open disputes; ' +
    'superseded shows automatic wins.',
  role: 'reader',
  input: z.strictObject({
    status: z.enum([...shapes.STATUSES, 'all']).optional(),
    project: fields.name.optional(),
    knownAt: fields.time.optional(),
    ...fields.paging,
  }),
  output: z.object({ contradictions: z.array(shapes.contradiction), cursor: shapes.cursor }),

  async run(input, context) {
    const { status = 'open', limit = fields.DEFAULT_LIMIT } = input;
    const pager = new Pager(input, context.calendar.now);
    const asked = knownAtOf(input.knownAt, { ...context.calendar, now: pager.now });
    const view = readViewOf(context, input.project, asked ?? pager.now);
    const filter = { knownAt: view.knownAt, viewer: view.viewer, status: status === 'all' ? undefined : status };
    const newest = listed<IndexedEdge, IndexedEdge>(
      (start) =>
        walk(
          (page) => view.store.listEdges(filter, page),
          ({ learnedAt, key }) => ({ at: learnedAt, key }),
          { order: 'newest', start, limit: limit + 1 },
        ),
      (edge) => (isEdgeInView(edge, view.viewer) ? [edge] : []),
    );
    const page = await pager.read([newest], limit);
    const found = await presentEdges(view, page.items);
    return {
      data: { contradictions: found, cursor: page.cursorAfter(found.length) },
      text() {
        const what = `contradictions (${status})${asked === undefined ? '' : `, as known at ${when(iso(asked))}`}`;
        if (found.length === 0) return `No ${what}.`;
        const advice = found.some((edge) => edge.status === 'open') ? ` ${HOW_TO_SETTLE}` : '';
        return withinBudget(`The ${what}.${advice}`, found.map(contradictionBlock), (shown) =>
          moreAt(page.cursorAfter(shown)),
        );
      },
    };
  },
});
