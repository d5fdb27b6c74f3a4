import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { factLine, inline } from '../../core/view/lines.ts';
import { presentEdges, presentRuling } from '../../core/view/present.ts';
import { type ReadView, readViewOf, requireFacts } from '../../core/view/view.ts';
import type { StoredFact } from '../../store/records.ts';
import type { ResolveRuling } from '../../timeline/log.ts';
import { confidenceOf, type Dispute, disputeOf, versionOf } from './dispute.ts';
import { outcome, outcomeOf } from './outcome.ts';
import { side, sidesOf } from './side.ts';
import { lastRulingOn, topicOf } from './topic-log.ts';

const SIDES_IN_CONTEXT = 12;

export const question = defineRead({
  title: 'Show a disputed question',
  description: 'Every side of the question that a contradiction belongs to, each with its source in context.',
  role: 'reader',
  positional: 'id',
  input: z.strictObject({ id: fields.name.describe('Contradiction id') }),
  output: z.object({
    ...shapes.contradiction.pick({ id: true, status: true, detector: true, confidence: true }).shape,
    ...shapes.contradiction.pick({ winner: true, rule: true, ruling: true }).shape,
    reason: z.string().describe("The first contradiction's."),
    pairs: z.int().describe('How many contradictions it has.'),
    sides: z.array(side),
    ...outcome.pick({ told: true, history: true }).shape,
    answer: shapes.fact.optional().describe('What a reviewer put in the place of every side.'),
    version: z.string().describe('Give it to settle as seen.'),
    receipt: z.string().optional().describe('For unsettle, if a verdict is in force.'),
  }),

  async run({ id }, context) {
    const view = readViewOf(context);
    const dispute = await disputeOf(view, id);
    const [edge] = dispute.edges;
    const current = edge.knownTo > view.knownAt;
    const [pair] = await presentEdges({ ...view, knownAt: Math.min(view.knownAt, edge.knownTo - 1) }, [edge]);
    const { status, detector, winner, rule, ruling } = pair as shapes.Contradiction;
    const answered = current ? undefined : await answerOf(view, dispute);
    const { told, periods: all, history } = await outcomeOf(view, dispute, answered?.keep);
    const [periods, answer] = answered ? [all.slice(0, -1), all.at(-1)] : [all, undefined];
    const data = {
      id: edge.id,
      detector,
      confidence: confidenceOf(dispute),
      ...(current ? { status, winner, rule, ruling, receipt: ruling && edge.ruling } : { status: 'lapsed' as const }),
      ...(answered && { answer, ruling: presentRuling(answered), receipt: answered.keep }),
      reason: edge.reason,
      pairs: dispute.edges.length,
      sides: await sidesOf(view, periods, SIDES_IN_CONTEXT),
      told,
      history,
      version: versionOf(dispute),
    };
    const lines = periods.map((fact) => `- ${factLine(fact)}`);
    const heading = `[${edge.id}] ${data.status}: ${inline(edge.reason, 300)}`;
    return { data, text: () => withinBudget(heading, lines, leftOut(lines)) };
  },
});

/** The verdict "none" leaves no contradiction between the sides, so it is found by the ruling that keeps its answer. */
async function answerOf(view: ReadView, { edges: [edge] }: Dispute): Promise<ResolveRuling | undefined> {
  const sides = [edge.first, edge.second];
  const topic = await topicOf(view, (await requireFacts(view, 'id', sides))[0] as StoredFact);
  const last = lastRulingOn(topic, sides);
  if (last?.type !== 'resolve' || last.keep === undefined) return undefined;
  const answer = topic.log.facts.find(({ id }) => id === last.keep);
  return answer?.recordedAt === last.learnedAt && answer.replaces.length > 0 ? last : undefined;
}
