import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineRead } from '../../core/call/operation.ts';
import { inline } from '../../core/view/lines.ts';
import { presentRows } from '../../core/view/present.ts';
import { type ReadView, visibleFacts } from '../../core/view/view.ts';
import { DAWN, instant } from '../../timeline/intervals.ts';
import { projectScope, widened } from '../../timeline/scope.ts';
import { enveloped } from '../sessions/envelope.ts';
import { idsIn, sinceLastStart, toldEntry } from '../sessions/told.ts';
import type { RatedRow } from '../usage/ratings.ts';
import { briefing, openDisputes } from './briefing.ts';
import {
  digestLines,
  disputeItem,
  factsOf,
  fitted,
  type Item,
  isPartyTo,
  omittedLines,
  tokensOf,
  visible,
} from './digest.ts';
import { earlierTurns } from './earlier-turns.ts';
import { disputesAmong, type LoadedFiles, ownView, statedInFiles } from './eligible.ts';
import { factsForFiles } from './file-facts.ts';
import { asksToContinue, handoffFor, TRUNK, withoutLookingBack } from './handoff.ts';
import { wrongProjectAdvice } from './project-advice.ts';
import { factsForPrompt } from './relevance.ts';

const TOKENS = { brief: 1500, prompt: 600, disputesElsewhere: 300, atStart: 2000 } as const;
/** Clients cut a hook's context at 10,000 bytes, and the envelope takes some. */
const MAX_BYTES = 9000;

const path = z.string().min(1).max(1000);

const input = z.strictObject({
  sessionId: fields.name,
  project: fields.name,
  branch: fields.branch,
  prompt: fields.query.optional(),
  files: z.array(path).min(1).max(20).optional().describe("About to be changed; from the repository's root"),
  loaded: z
    .array(path)
    .max(100)
    .optional()
    .describe('Rule files that the client reads itself. Their rules are left out'),
  told: z.array(fields.name).max(2000).optional().describe('Facts and turns that the session already has'),
  recorded: z.boolean().optional().describe('Take those from record_told instead'),
  startedAt: z.iso.datetime().optional().describe('When its context was last empty. It has what it said since'),
  compacted: z
    .boolean()
    .optional()
    .describe('It was compacted then, so give back earlier turns that bear on the prompt'),
  orTeamWide: z.boolean().optional().describe("If the token is not for the project, give the whole dataset's facts"),
});

/** A call, with what its session already has. */
interface Request extends z.output<typeof input> {
  readonly view: ReadView;
  readonly user: string;
  readonly known: ReadonlySet<string>;
  readonly ruleFiles: LoadedFiles;
}

interface Injection {
  readonly lines: readonly string[];
  readonly items: readonly Item[];
  readonly turns?: string[];
}

export const inject = defineRead({
  title: 'Context for a hook',
  description:
    "What a hook puts before the model: the project's brief, or the few facts that bear on a prompt or on files. It " +
    'writes nothing; the hook reports what it used to record_told.',
  role: 'reader',
  input,
  output: z.object({
    context: z.string().describe('Empty if there is nothing to say.'),
    ids: z.array(z.string()).describe('The facts in it.'),
    turns: z.array(z.string()).optional().describe('The earlier turns in it, to be sent back in told.'),
    warning: z.string().optional().describe('For the person: the token is not for this project.'),
  }),

  async run(given, context) {
    const { sessionId, project, prompt, files, loaded = [] } = given;
    const { user } = context.caller;
    const warning = given.orTeamWide ? foreignProjectWarning(context, project) : undefined;
    const view = warning ? teamWideView(context) : ownView(context, project);
    const entry = given.recorded && (await toldEntry(context.store, sessionId, user));
    const known = new Set(entry ? idsIn(sinceLastStart(entry)) : given.told);
    const request = { ...given, view, user, known, ruleFiles: { project, paths: loaded } };

    const { lines, items, turns } = await (prompt !== undefined
      ? atPrompt(request, prompt)
      : files
        ? beforeEdit(request, files)
        : atStart(request, warning));
    const text = lines.length === 0 ? '' : enveloped(visible(project), visible(lines.join('\n')));
    return { data: { context: text, ids: factsOf(items).map(({ id }) => id), turns, warning }, text: () => text };
  },
});

function foreignProjectWarning({ caller: { projects } }: Context, project: string): string | undefined {
  if (!projects || projects.map(projectScope).includes(projectScope(project))) return undefined;
  return wrongProjectAdvice(
    inline(project),
    projects.map((name) => inline(name)),
  );
}

function teamWideView(context: Context): ReadView {
  const view = ownView(context, undefined);
  return { ...view, viewer: { ...view.viewer, allowed: [] } };
}

async function atStart(request: Request, warning: string | undefined): Promise<Injection> {
  const { view, project, user, known, ruleFiles } = request;
  const isNew = known.size === 0 && !request.compacted;
  const handoff = isNew && !warning ? await handoffFor(view, request) : undefined;
  const brief = await briefing(view, project, TOKENS.brief, { user, ruleFiles });
  const offered = brief.items;
  const elsewhere = isNew ? await ownDisputesElsewhere(request, offered, handoff?.at ?? DAWN) : [];
  const [items, away] = [await newTo(request, offered), await newTo(request, elsewhere)];
  // A session that has heard nothing yet needs the project's name, even with an empty brief.
  if (items.length + away.length === 0 && (known.size > 0 || offered.length > 0) && !handoff && !warning)
    return { lines: [], items };
  const opening = warning ? `Tell the user: ${warning}` : whereabouts(request);
  const lines = [
    opening,
    ...(handoff ? [handoff.line] : []),
    ...digestLines(away, undefined),
    ...digestLines(items, project),
    ...omittedLines(brief.omitted, brief.atLeast),
  ];
  return { lines, items: [...away, ...items] };
}

/** An agent that leaves out its branch would end the facts of the default one. */
function whereabouts({ project, branch }: Request): string {
  return branch && !TRUNK.test(branch)
    ? `This project is ${inline(project)}, on the branch ${inline(branch)}. Give them as project and branch to Hitherto's tools.`
    : `This project is ${inline(project)}. Give that as project to Hitherto's tools.`;
}

/** An author hears of a dispute in their next session, whichever project that is in. */
async function ownDisputesElsewhere(
  { view, project, user }: Request,
  briefed: readonly Item[],
  since: number,
): Promise<Item[]> {
  const disputes = (await openDisputes({ ...view, viewer: widened(view.viewer) }, since)).filter(
    (dispute) => isPartyTo(dispute, user) && !briefed.some((item) => item.dispute?.id === dispute.id),
  );
  // Pins can take a brief past its budget.
  const room = Math.min(TOKENS.disputesElsewhere, TOKENS.atStart - tokensOf(briefed, project));
  return fitted([{ share: 1, items: disputes.map((dispute) => disputeItem(dispute, user)) }], room, undefined);
}

async function atPrompt(request: Request, prompt: string): Promise<Injection> {
  const { view, sessionId, known, compacted, startedAt } = request;
  const handoff = !compacted && (await asksToContinue(view, prompt, sessionId)) && (await handoffFor(view, request));
  const facts = await factsWithin(
    request,
    await factsForPrompt(view, withoutLookingBack(prompt)),
    'May bear on this prompt:',
  );
  const lines = [...facts.lines];
  const turns: string[] = [];
  const add = (text: string): boolean =>
    Buffer.byteLength([...lines, text].join('\n')) <= MAX_BYTES && lines.push(text) > 0;
  if (handoff) for (const line of [handoff.line, ...handoff.details]) add(line);
  const passages = compacted && startedAt ? await earlierTurns(view, sessionId, Date.parse(startedAt), prompt) : [];
  for (const { id, text } of passages.filter(({ id }) => !known.has(id))) {
    const heading = turns.length === 0 ? 'Said in this session before it was compacted, word for word:\n' : '';
    if (add(heading + text)) turns.push(id);
  }
  return { lines, items: facts.items, turns: turns.length > 0 ? turns : undefined };
}

async function beforeEdit(request: Request, files: readonly string[]): Promise<Injection> {
  return factsWithin(
    request,
    await factsForFiles(request.view, request.project, files),
    `Known about ${inline(files.join(', '), 200)}:`,
  );
}

/** Those of the facts that are new to the session and fit. A disputed one comes with its other side. */
async function factsWithin(request: Request, found: readonly RatedRow[], heading: string): Promise<Injection> {
  const { view, project, user, ruleFiles } = request;
  const distinct = found.filter(
    ({ row }, index) => !found.slice(0, index).some(({ linked }) => linked.some(({ id }) => id === row.id)),
  );
  const loaded = await statedInFiles(view, ruleFiles, distinct);
  const facts = await presentRows(
    view,
    distinct.map(({ row }) => row),
    instant(view.knownAt),
  );
  const disputed = facts.flatMap(({ id, disputed }) => (disputed ? id : []));
  const edges = disputed.length === 0 ? [] : await view.store.edges({ facts: disputed }, view.knownAt);
  const disputes = (await disputesAmong(view, edges)).map((dispute) => disputeItem(dispute, user));
  const paired = new Set(factsOf(disputes).map(({ id }) => id));
  const single = facts
    .filter(({ id, stale }) => !paired.has(id) && (stale || !loaded.has(id)))
    .map((fact) => ({ heading, facts: [fact] }));
  const items = fitted([{ share: 1, items: await newTo(request, [...disputes, ...single]) }], TOKENS.prompt, project);
  return { lines: digestLines(items, project), items };
}

/** Without what the session has been told, or has said itself since its context was last empty. */
async function newTo({ view, sessionId, startedAt, known }: Request, items: readonly Item[]): Promise<Item[]> {
  const since = startedAt ? Date.parse(startedAt) : DAWN;
  const stored = await visibleFacts(
    view,
    factsOf(items).map(({ id }) => id),
  );
  const isOwn = (id: string): boolean =>
    stored.get(id)?.sessionId === sessionId && (stored.get(id)?.learnedAt ?? DAWN) > since;
  return items.filter(({ facts }) => facts.some(({ id }) => !known.has(id) && !isOwn(id)));
}
