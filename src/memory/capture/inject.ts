import { z } from 'zod';
import * as fields from '../input/fields.ts';
import { defineRead } from '../operation.ts';
import { type Lens, visibleFacts } from '../read/lens.ts';
import { inline } from '../text/lines.ts';
import { briefing } from './briefing.ts';
import { digestLines, disputeItem, factsOf, fitted, type Item, omittedLines } from './digest.ts';
import { enveloped } from './envelope.ts';
import { relevantFacts } from './relevance.ts';
import { disputesAmong, ownLens } from './standing.ts';
import { idsIn, sinceLastStart, toldEntry } from './told.ts';

/** Clients cut a hook's context at 10,000 bytes. */
const TOKENS = { brief: 1500, prompt: 600 } as const;

export const inject = defineRead({
  title: 'Context for a hook',
  description:
    "What a hook puts before the model: the project's brief, or with a prompt the few facts that bear on it. It " +
    'writes nothing; the hook reports what it used to record_told.',
  role: 'reader',
  input: z.strictObject({
    sessionId: fields.name,
    project: fields.name,
    prompt: fields.query.optional(),
    told: z.array(fields.name).max(2000).optional().describe('Facts that the session has; by default, as recorded'),
    compactedAt: z.iso.datetime().optional().describe('What the session itself said before then is news to it again'),
  }),
  output: z.object({ context: z.string().describe('Empty if there is nothing to say.'), ids: z.array(z.string()) }),

  async run({ sessionId, project, prompt, told, compactedAt }, context) {
    const lens = ownLens(context, project);
    const entry = told ? undefined : await toldEntry(context.store, sessionId, context.caller.user);
    const known = new Set(told ?? (entry && idsIn(sinceLastStart(entry))));
    const isNews = ({ facts }: Item): boolean => facts.some(({ id }) => !known.has(id));

    let [items, lines]: [Item[], string[]] = [[], []];
    if (prompt === undefined) {
      const brief = await briefing(lens, project, TOKENS.brief);
      items = brief.items.filter(isNews);
      const naming = `This project is ${inline(project)}. Give that as project to Hitherto's tools.`;
      if (items.length > 0 || known.size === 0)
        lines = [naming, ...digestLines(items, project), ...omittedLines(brief.omitted, brief.atLeast)];
    } else {
      const bearing = await bearingOn(lens, prompt);
      const sources = await visibleFacts(
        lens,
        factsOf(bearing).map(({ id }) => id),
      );
      const since = compactedAt ? Date.parse(compactedAt) : 0;
      for (const fact of sources.values())
        if (fact.sessionId === sessionId && fact.learnedAt > since) known.add(fact.id);
      items = fitted([{ share: 1, items: bearing.filter(isNews) }], TOKENS.prompt, project);
      lines = digestLines(items, project);
    }
    const text = lines.length === 0 ? '' : enveloped(project, lines.join('\n'));
    return { data: { context: text, ids: factsOf(items).map(({ id }) => id) }, text: () => text };
  },
});

/** A disputed fact comes with its other side, whether or not that one's words match. */
async function bearingOn(lens: Lens, prompt: string): Promise<Item[]> {
  const facts = await relevantFacts(lens, prompt);
  const disputed = facts.flatMap(({ id, disputed }) => (disputed ? id : []));
  const edges = disputed.length === 0 ? [] : await lens.store.edges({ facts: disputed }, lens.knownAt);
  const disputes = (await disputesAmong(lens, edges)).map(disputeItem);
  const paired = new Set(factsOf(disputes).map(({ id }) => id));
  const heading = 'May bear on this prompt:';
  return [...disputes, ...facts.filter(({ id }) => !paired.has(id)).map((fact) => ({ heading, facts: [fact] }))];
}
