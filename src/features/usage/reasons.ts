import { z } from 'zod';
import { count } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import type { ReadView } from '../../core/view/view.ts';
import type { IndexedRow } from '../../store/records.ts';
import { weightOf } from './rank.ts';
import { loadRatings, type RatedRow } from './ratings.ts';
import { isPinned, shortlistKey } from './shortlists.ts';

export const ranking = z.object({
  weight: z.number().describe('What recall multiplies its text score by.'),
  activation: z.number().describe('0 for one fresh statement. It falls with disuse.'),
  sources: z.number().describe("People who said it independently; an agent's conclusion is half of one."),
  uses: z.int().describe('Of the latest searches and explanations that it answered, how many count.'),
  useful: z.int(),
  notUseful: z.int(),
  confirmedAt: z.iso.datetime(),
  pinned: z.boolean(),
  faded: z.boolean().describe('It is left out of briefs and injection.'),
  linked: z.array(z.string()).describe('Ids of facts that say the same, and share their evidence with it.'),
  reasons: z.array(z.string()).describe('The same in words.'),
});

export async function rankingOf(view: ReadView, row: IndexedRow): Promise<z.output<typeof ranking>> {
  const one = (await loadRatings(view, [row]))(row);
  const pinned = isPinned(row, await view.store.entries('shelves', [shortlistKey(row.scope)]));
  return {
    weight: rounded(weightOf(one)),
    activation: rounded(one.activation),
    sources: one.sources,
    uses: one.uses.length,
    useful: one.useful,
    notUseful: one.useless,
    confirmedAt: iso(one.confirmedAt),
    pinned,
    faded: one.faded && !pinned,
    linked: one.linked.map(({ id }) => id),
    reasons: reasonsFor(one, pinned),
  };
}

function reasonsFor(one: RatedRow, pinned: boolean): string[] {
  const { sources, uses, useful, useless, linked, confirmedAt, row } = one;
  const day = (at: number): string => iso(at).slice(0, 10);
  const lastUse = uses.at(-1);
  const origin = row.basis === 'inferred' ? 'Inferred by an agent' : `${count(sources, 'independent source')}, last`;
  const reasons = [
    `Search weight ${weightOf(one).toFixed(2)}.`,
    `${origin} on ${day(confirmedAt)}.`,
    lastUse && `${count(uses.length, 'recent use')}, last on ${day(lastUse.at)}.`,
    useful + useless > 0 && `Feedback: ${useful} useful, ${useless} not.`,
    linked.length > 0 && `Shares evidence with ${linked.map(({ id }) => id).join(', ')}.`,
    pinned && 'Pinned.',
    one.lasting && !pinned && 'It does not fade.',
    one.faded && !pinned && 'Faded: left out of briefs and injection until it is used or restated.',
  ];
  return reasons.filter((reason) => typeof reason === 'string');
}

function rounded(value: number): number {
  return Math.round(value * 1000) / 1000;
}
