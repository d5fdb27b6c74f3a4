import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import { inline } from '../../core/view/lines.ts';
import { type ReadView, visibleFacts } from '../../core/view/view.ts';
import { DAWN } from '../../timeline/intervals.ts';
import { enveloped } from '../sessions/envelope.ts';
import { idsIn, sinceLastStart, toldEntry } from '../sessions/told.ts';
import { briefing } from './briefing.ts';
import { digestLines, disputeItem, factsOf, fitted, type Item, omittedLines } from './digest.ts';
import { relevantFacts } from './relevance.ts';
import { disputesAmong, ownView, unfaded } from './standing.ts';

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
    branch: fields.branch,
    prompt: fields.query.optional(),
    told: z.array(fields.name).max(2000).optional().describe('Facts that the session already has'),
    recorded: z.boolean().optional().describe('Take those from record_told instead'),
    startedAt: z.iso.datetime().optional().describe('When its context was last empty. It has what it said since'),
  }),
  output: z.object({ context: z.string().describe('Empty if there is nothing to say.'), ids: z.array(z.string()) }),

  async run({ sessionId, project, prompt, told, recorded, startedAt }, context) {
    const view = ownView(context, project);
    const entry = recorded && (await toldEntry(context.store, sessionId, context.caller.user));
    const known = new Set(entry ? idsIn(sinceLastStart(entry)) : told);
    const brief = prompt === undefined ? await briefing(view, project, TOKENS.brief) : undefined;
    const offered = brief?.items ?? (await bearingOn(view, prompt as string));

    const own = await saidIn(view, sessionId, startedAt ? Date.parse(startedAt) : DAWN, offered);
    const news = offered.filter(({ facts }) => facts.some(({ id }) => !known.has(id) && !own.has(id)));
    const items = brief ? news : fitted([{ share: 1, items: news }], TOKENS.prompt, project);
    const lines = digestLines(items, project);
    // A session that has heard nothing yet needs the project's name, even with an empty brief.
    if (brief && (items.length > 0 || known.size + own.size === 0)) {
      lines.unshift(`This project is ${inline(project)}. Give that as project to Hitherto's tools.`);
      lines.push(...omittedLines(brief.omitted, brief.atLeast));
    }
    const text = lines.length === 0 ? '' : enveloped(project, lines.join('\n'));
    return { data: { context: text, ids: factsOf(items).map(({ id }) => id) }, text: () => text };
  },
});

/** The ids of the facts that came from this very session. */
async function saidIn(view: ReadView, sessionId: string, since: number, items: readonly Item[]): Promise<Set<string>> {
  const ids = factsOf(items).map(({ id }) => id);
  const facts = [...(await visibleFacts(view, ids)).values()];
  return new Set(facts.filter((fact) => fact.sessionId === sessionId && fact.learnedAt > since).map(({ id }) => id));
}

/** A disputed fact comes with its other side, whether or not that one's words match. */
async function bearingOn(view: ReadView, prompt: string): Promise<Item[]> {
  const facts = await unfaded(view, await relevantFacts(view, prompt));
  const disputed = facts.flatMap(({ id, disputed }) => (disputed ? id : []));
  const edges = disputed.length === 0 ? [] : await view.store.edges({ facts: disputed }, view.knownAt);
  const disputes = (await disputesAmong(view, edges)).map(disputeItem);
  const paired = new Set(factsOf(disputes).map(({ id }) => id));
  const heading = 'May bear on this prompt:';
  return [...disputes, ...facts.filter(({ id }) => !paired.has(id)).map((fact) => ({ heading, facts: [fact] }))];
}
