import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { factLine, inline } from '../../core/view/lines.ts';
import { presentEdges } from '../../core/view/present.ts';
import { readViewOf, visibleFacts } from '../../core/view/view.ts';
import { confidenceOf, disputeOf, versionOf } from './dispute.ts';
import { outlook, outlookOf } from './outlook.ts';
import { surroundings, surroundingsOf } from './surroundings.ts';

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
    sides: z.array(z.object({ fact: shapes.fact, context: surroundings })),
    told: outlook.shape.told,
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
    const { told, periods } = await outlookOf(view, dispute);
    const heads = periods.slice(0, SIDES_IN_CONTEXT).map((side) => side.id);
    const contexts = await surroundingsOf(view, [...(await visibleFacts(view, heads)).values()]);
    const data = {
      id: edge.id,
      detector,
      confidence: confidenceOf(dispute),
      ...(current ? { status, winner, rule, ruling, receipt: ruling && edge.ruling } : { status: 'lapsed' as const }),
      reason: edge.reason,
      pairs: dispute.edges.length,
      sides: periods.map((fact) => ({ fact, context: contexts.get(fact.id) ?? [] })),
      told,
      version: versionOf(dispute),
    };
    const lines = periods.map((fact) => `- ${factLine(fact)}`);
    const heading = `[${edge.id}] ${data.status}: ${inline(edge.reason, 300)}`;
    return { data, text: () => withinBudget(heading, lines, leftOut(lines)) };
  },
});
