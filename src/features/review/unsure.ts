import { z } from 'zod';
import { auditEntry } from '../../core/call/audit.ts';
import { checkMayChange } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineOperation, defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { count, factLine, inline, when } from '../../core/view/lines.ts';
import { iso, presentRows } from '../../core/view/present.ts';
import { readViewOf, requireFacts, rowsOfFacts } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { HithertoError } from '../../shared/errors.ts';
import { newId } from '../../shared/ids.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { FOREVER, isEmpty } from '../../timeline/intervals.ts';
import { type RetireRuling, SURE } from '../../timeline/log.ts';
import { previewInput, previewOutput, writeOrPreview } from '../curation/preview.ts';
import { filteredPage } from './filtered-page.ts';
import { passes, reviewFilters } from './filters.ts';
import { restatementOf } from './restatement.ts';
import { side, sidesOf } from './side.ts';
import { lastRulingOn, topicOf } from './topic-log.ts';

export const unsure = defineRead({
  title: 'List unsure facts',
  description: 'The facts that hold now or later and that the extractor was unsure of, newest first, in context.',
  role: 'reader',
  input: z.strictObject(reviewFilters),
  output: z.object({ facts: z.array(side), cursor: shapes.cursor }),

  async run(input, context) {
    const view = readViewOf(context, input.project);
    const { store, viewer, knownAt } = view;
    const filter = { knownAt, viewer, window: { from: knownAt, to: FOREVER }, match: 'held' } as const;
    const { items, cursor } = await filteredPage<IndexedRow, IndexedRow>(
      {
        fetch: (page) => store.listRows(filter, page),
        positionOf: ({ from, key }) => ({ at: from, key }),
        pick: async (rows) =>
          rows.map((row) => (row.confidence < SURE && passes(input, row.confidence, row.authors) ? row : undefined)),
      },
      input.limit ?? fields.DEFAULT_LIMIT,
      input.cursor,
    );
    const found = await presentRows(view, items);
    const lines = found.map((fact) => `- ${factLine(fact)}`);
    return {
      data: { facts: await sidesOf(view, found), cursor },
      text: () => withinBudget(`${count(found.length, 'unsure fact')}.`, lines, () => moreAt(cursor)),
    };
  },
});

export const vet = defineOperation({
  title: 'Confirm or drop an unsure fact',
  description:
    "confirm restates it in the caller's name, and drop says that it never held. It is refused if somebody has " +
    'done either meanwhile.',
  role: 'reviewer',
  effect: 'stores',
  positional: 'id',
  input: z.strictObject({ id: fields.name, verdict: z.enum(['confirm', 'drop']), ...previewInput }),
  output: z.object({ receipt: z.string().describe('For unsettle.'), ...previewOutput }),

  execute: ({ id, verdict, ...previewing }, runtime) =>
    writeOrPreview(runtime, previewing, async (context) => {
      const { caller, calendar } = context;
      const [fact] = (await requireFacts(readViewOf(context), 'id', [id])) as [StoredFact];
      checkMayChange(caller, [fact]);
      await checkUnsure(context, fact);
      const ledgerWrites = [auditEntry(context, { ids: [id], detail: verdict })];
      const act = { type: 'retire', id: newId('r'), by: caller.user, learnedAt: calendar.now } as const;
      const ruling: RetireRuling = { ...act, how: 'wrong', fact: id, alone: false };
      const restated = verdict === 'confirm' ? restatementOf(fact, context) : undefined;
      await append(context, restated ? { facts: [restated], ledgerWrites } : { rulings: [ruling], ledgerWrites });
      const receipt = restated?.fact.id ?? ruling.id;
      return { data: { receipt }, text: () => `${restated ? 'Confirmed' : 'Dropped'} ${id} (receipt ${receipt}).` };
    }),
});

async function checkUnsure(context: Context, fact: StoredFact): Promise<void> {
  const view = readViewOf(context);
  const rows = (await rowsOfFacts(view, [fact])).get(fact.id) ?? [];
  const row = rows.find((row) => !isEmpty(row) && row.to > view.knownAt);
  if (row && row.confidence < SURE) return;
  const ruling = row ? undefined : lastRulingOn(await topicOf(view, fact), [fact.id]);
  let cause = row ? `${inline(row.authors.at(-1) ?? '')} has stated this fact` : 'This fact no longer holds';
  if (ruling) cause = `${inline(ruling.by)} ruled on this fact first, at ${when(iso(ruling.learnedAt))}`;
  throw new HithertoError('conflict', `${cause}, so it is not waiting for review. Nothing was stored.`);
}
