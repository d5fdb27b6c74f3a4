import { z } from 'zod';
import { refuse } from '../../core/call/arguments.ts';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { count, factLine, inline } from '../../core/view/lines.ts';
import { iso, rowPresenter } from '../../core/view/present.ts';
import { type ReadView, readViewOf, visibleFacts } from '../../core/view/view.ts';
import type { IndexedEdge } from '../../store/records.ts';
import { widened } from '../../timeline/scope.ts';
import { isEdgeInView } from '../../timeline/view.ts';
import { recallCounts } from '../usage/uses.ts';
import { confidenceOf, type Dispute, grouped, withSides } from './dispute.ts';
import { filteredPage } from './filtered-page.ts';
import { passes, reviewFilters } from './filters.ts';
import { documentOf } from './side.ts';

/** The newest this many open contradictions are ranked. Older ones come up as these are settled. */
const MAX_OPEN = 5000;
const SIDES_LISTED = 3;

const summary = z.object({
  id: z.string().describe('For question and settle.'),
  sides: z.array(shapes.fact).describe(`The first ${SIDES_LISTED}.`),
  sideCount: z.int(),
  documents: z.array(z.string()).describe('The paths of the files that state those sides.'),
  reason: z.string(),
  detector: z.string(),
  confidence: z.number(),
  recalls: z.int().describe('How often agents were given its sides.'),
  learnedAt: z.iso.datetime(),
  winner: shapes.contradiction.shape.winner,
});

const input = z.strictObject({
  status: z.enum(['open', 'superseded']).optional().describe('superseded lists automatic wins, newest first'),
  ...reviewFilters,
  countOnly: z.boolean().optional().describe('Only the total of open questions, which is quicker'),
});

type Input = z.output<typeof input>;
type Listing = { items: Dispute[]; cursor?: string; total?: number; atLeast?: boolean };

export const inbox = defineRead({
  title: 'List disputed questions',
  description: 'One item for each disputed question, however many sides it has. The most recalled come first.',
  role: 'reader',
  input,
  output: z.object({
    questions: z.array(summary),
    total: z.int().optional().describe('How many open questions match.'),
    atLeast: z.boolean().optional().describe('There are older ones beyond the total.'),
    cursor: shapes.cursor,
  }),

  async run(given, context) {
    const view = readViewOf(context, given.project);
    const { items, ...rest } = await (given.status === 'superseded' ? wins : open)(view, given);
    const listed = items.flatMap(({ sides }) => sides.slice(0, SIDES_LISTED));
    const present = await rowPresenter({ ...view, viewer: widened(view.viewer) }, listed);
    const stored = await visibleFacts(
      view,
      listed.map(({ id }) => id),
    );
    const recalls = await recallsOf(view, items);
    const questions = items.map((dispute) => {
      const { edges, sides } = dispute;
      return {
        id: edges[0].id,
        sides: sides.slice(0, SIDES_LISTED).map((row) => present(row)),
        sideCount: sides.length,
        documents: [...new Set(sides.flatMap(({ id }) => documentOf(stored.get(id)?.sessionId) ?? []))],
        reason: edges[0].reason,
        detector: edges[0].detector,
        confidence: confidenceOf(dispute),
        recalls: recalls(dispute),
        learnedAt: iso(raisedAt(dispute)),
        winner: given.status === 'superseded' ? edges[0].winner : undefined,
      };
    });
    const blocks = questions.map(({ id, reason, sides }) =>
      [`[${id}] ${inline(reason, 300)}`, ...sides.map((side) => `  ${factLine(side)}`)].join('\n'),
    );
    const heading = `${count(rest.total ?? questions.length, 'question')}.`;
    return { data: { questions, ...rest }, text: () => withinBudget(heading, blocks, () => moreAt(rest.cursor)) };
  },
});

async function open(view: ReadView, given: Input): Promise<Listing> {
  const { store, viewer, knownAt } = view;
  const { limit = fields.DEFAULT_LIMIT, cursor = '0' } = given;
  if (!/^\d{1,9}$/.test(cursor)) refuse('cursor is not one that this list gave. Leave it out to start from the top.');
  const edges = await store.listEdges({ knownAt, viewer, status: 'open' }, { order: 'newest', limit: MAX_OPEN });
  const groups = grouped(edges.filter((edge) => isEdgeInView(edge, viewer)));
  const atLeast = edges.length === MAX_OPEN;
  if (given.countOnly && !given.person && !given.confidence) return { items: [], total: groups.length, atLeast };
  const all = await withSides(view, groups);
  const matching = all.filter((dispute) => matches(dispute, given));
  if (given.countOnly) return { items: [], total: matching.length, atLeast };
  const recalls = await recallsOf(view, matching);
  const ranked = matching
    .map((dispute) => ({ dispute, used: recalls(dispute), sure: confidenceOf(dispute), at: raisedAt(dispute) }))
    .sort((a, b) => b.used - a.used || b.sure - a.sure || b.at - a.at);
  const end = Number(cursor) + limit;
  return {
    items: ranked.slice(Number(cursor), end).map(({ dispute }) => dispute),
    cursor: end < ranked.length ? String(end) : undefined,
    total: ranked.length,
    atLeast,
  };
}

function wins(view: ReadView, given: Input): Promise<Listing> {
  const { store, viewer, knownAt } = view;
  return filteredPage<IndexedEdge, Dispute>(
    {
      fetch: (page) => store.listEdges({ knownAt, viewer, status: 'superseded' }, page),
      positionOf: ({ learnedAt, key }) => ({ at: learnedAt, key }),
      async pick(edges) {
        const pairs = edges.map((edge) => [edge]);
        return (await withSides(view, pairs)).map((pair) =>
          isEdgeInView(pair.edges[0], viewer) && matches(pair, given) ? pair : undefined,
        );
      },
    },
    given.limit ?? fields.DEFAULT_LIMIT,
    given.cursor,
  );
}

function matches(dispute: Dispute, given: Input): boolean {
  const authors = dispute.sides.flatMap((side) => side.authors);
  return passes(given, confidenceOf(dispute), authors);
}

function raisedAt({ edges }: Dispute): number {
  return (edges.at(-1) as IndexedEdge).learnedAt;
}

async function recallsOf({ store }: ReadView, disputes: readonly Dispute[]): Promise<(dispute: Dispute) => number> {
  const claimsOf = ({ sides }: Dispute): string[] => sides.flatMap(({ claims }) => claims);
  const counts = await recallCounts(store, disputes.flatMap(claimsOf));
  return (dispute) => claimsOf(dispute).reduce((sum, claim) => sum + (counts.get(claim) ?? 0), 0);
}
