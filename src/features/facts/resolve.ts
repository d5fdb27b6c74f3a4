import { z } from 'zod';
import { quote, refuse } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { checkMayChange } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { defineWrite } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { startOf } from '../../core/call/times.ts';
import { edgeBetween } from '../../core/view/edge-between.ts';
import { contradictionBlock } from '../../core/view/lines.ts';
import { iso, presentEdges } from '../../core/view/present.ts';
import { type ReadView, readViewOf, requireFacts, rowOfEach } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { checkPick } from '../../core/write/pick.ts';
import { HithertoError } from '../../shared/errors.ts';
import { newId } from '../../shared/ids.ts';
import type { IndexedEdge, StoredFact } from '../../store/records.ts';
import { DAWN } from '../../timeline/intervals.ts';
import type { ResolveRuling } from '../../timeline/log.ts';
import { isEdgeInView } from '../../timeline/view.ts';

export const resolve = defineWrite({
  title: 'Resolve a contradiction',
  description:
    'Settle a contradiction once the user has said what is right. changed: keep took over at `at` (default its ' +
    'own start). wrong: the other side never held. both: no conflict; also undoes an automatic win. reopen: undo ' +
    'the last verdict.',
  role: 'reviewer',
  destructive: true,
  positional: 'id',
  input: z.strictObject({
    id: fields.name.describe('Contradiction id'),
    verdict: z.enum(['changed', 'wrong', 'both', 'reopen']),
    keep: fields.name.optional().describe('Id of the fact that stands; needed for changed and wrong'),
    at: fields.time.optional(),
    note: fields.prose.optional(),
  }),
  output: z.object({ contradiction: shapes.contradiction }),

  async run({ id, verdict, note, ...given }, context) {
    const view = readViewOf(context);
    const edge = await currentEdge(view, id);
    const sides = (await requireFacts(view, 'id', [edge.first, edge.second])) as [StoredFact, StoredFact];
    checkMayChange(context.caller, sides);
    const ruling: ResolveRuling = {
      type: 'resolve',
      id: newId('r'),
      by: context.caller.user,
      learnedAt: context.calendar.now,
      first: edge.first,
      second: edge.second,
      verdict,
      note,
      ...(verdict === 'changed' || verdict === 'wrong'
        ? await choiceOf(view, verdict, sides, given.keep, startOf('at', given.at, context.calendar))
        : {}),
    };
    if (verdict === 'reopen' && edge.ruling === undefined) {
      throw new HithertoError(
        'conflict',
        `verdict: ${id} has no verdict to reopen. To undo an automatic win, use "both".`,
      );
    }

    await append(context, {
      rulings: [ruling],
      ledgerWrites: [auditEntry(context, { ids: [edge.id], detail: verdict })],
    });
    const after = await edgeBetween(view, sides);
    // Reopened, the two may no longer meet at all.
    const lapsed = { ...edge, openUntil: DAWN, closedAs: 'lapsed', winner: undefined, ruling: undefined } as const;
    const presented = after
      ? await presentEdges(view, [after])
      : await presentEdges({ ...view, knownAt: view.knownAt - 1 }, [lapsed]);
    const contradiction = presented[0] as shapes.Contradiction;
    return { data: { contradiction }, text: () => contradictionBlock(contradiction) };
  },
});

/** An id outlives its edge: when rows merge, it leads to the edge between the merged rows. */
async function currentEdge(view: ReadView, id: string): Promise<IndexedEdge> {
  const [edge] = await view.store.edges({ id }, view.knownAt);
  if (!edge || !isEdgeInView(edge, view.viewer)) {
    const fix = id.startsWith('f_') ? 'That is a fact: explain lists its contradictions.' : 'contradictions shows ids.';
    throw new HithertoError('not_found', `id: there is no contradiction ${quote(id)} in this dataset. ${fix}`);
  }
  if (edge.knownTo > view.knownAt) return edge;
  const successor = await edgeBetween(view, await requireFacts(view, 'id', [edge.first, edge.second]));
  if (successor) return successor;
  throw new HithertoError(
    'conflict',
    `id: the two facts of ${id} no longer meet, after a later write or ruling. Call explain on ${edge.first} to see what stands.`,
  );
}

async function choiceOf(
  view: ReadView,
  verdict: 'changed' | 'wrong',
  [first, second]: readonly [StoredFact, StoredFact],
  keep: string | undefined,
  at: number | undefined,
): Promise<{ keep: string; at?: number }> {
  const choices = `${first.id} (${quote(first.text)}) or ${second.id} (${quote(second.text)})`;
  if (keep === undefined) refuse(`keep is required for the verdict "${verdict}": ${choices}.`);
  const isSide = keep === first.id || keep === second.id;
  const rowId = isSide ? keep : (await rowOfEach(view, await requireFacts(view, 'keep', [keep]))).get(keep)?.id;
  if (rowId !== first.id && rowId !== second.id) refuse(`keep: ${quote(keep)} is neither side. Give ${choices}.`);

  const [kept, other] = rowId === first.id ? [first, second] : [second, first];
  if (verdict === 'wrong') await checkPick(view, other, at);
  else if (at !== undefined && at >= kept.validTo) {
    refuse(`at: ${kept.id} ends at ${iso(kept.validTo)}, so it cannot take over at ${iso(at)}. Give an earlier time.`);
  }
  return { keep: kept.id, at };
}
