import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { inline } from '../../core/view/lines.ts';
import { MAX_REPLY_TOKENS } from '../../shared/limits.ts';
import { briefing } from './briefing.ts';
import { digestLines, factsOf, omittedLines, visible } from './digest.ts';
import { ownView } from './eligible.ts';

const DEFAULT_TOKENS = 1500;

export const brief = defineRead({
  title: 'Brief on a project',
  description: 'What to know before starting work: pins, disputes, exceptions, rules, decisions and much-used facts.',
  role: 'reader',
  positional: 'project',
  input: z.strictObject({
    project: fields.name.optional(),
    branch: fields.branch,
    maxTokens: z.int().min(50).optional().describe('Default 1500'),
  }),
  output: z.object({
    facts: z.array(shapes.fact),
    contradictions: z.array(shapes.contradiction),
    omitted: z.int().describe('How many more sure facts hold now. Past a few hundred it is a lower bound.'),
  }),

  async run(input, context) {
    const { project = context.caller.project, maxTokens = DEFAULT_TOKENS } = input;
    const heading = `Brief for ${project === undefined ? 'all projects' : inline(project)}.`;
    const tokens = Math.min(maxTokens, MAX_REPLY_TOKENS) - Buffer.byteLength(heading) / 4;
    const { items, omitted, atLeast } = await briefing(ownView(context, project), project, tokens, context.caller);
    const lines = [...digestLines(items, project), ...omittedLines(omitted, atLeast)];
    return {
      data: { facts: factsOf(items), contradictions: items.flatMap(({ dispute }) => dispute ?? []), omitted },
      shown: factsOf(items).map(({ id }) => id),
      text: () => visible([heading, ...(lines.length > 0 ? lines : ['Nothing is recorded yet.'])].join('\n')),
    };
  },
});
