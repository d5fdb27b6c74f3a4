import { z } from 'zod';
import { refuse } from '../../core/call/arguments.ts';
import * as fields from '../../core/call/fields.ts';
import { defineRead, type Reply } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { askedBy } from '../../core/call/times.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { excerpt } from '../../core/view/excerpt.ts';
import { withFewHeadings } from '../../core/view/headings.ts';
import {
  contradictionBlock,
  factLine,
  inline,
  messageLine,
  rulingLine,
  when,
  windowPhrase,
} from '../../core/view/lines.ts';
import {
  iso,
  presentEdges,
  presentMessage,
  presentRuling,
  presentWindow,
  rowPresenter,
} from '../../core/view/present.ts';
import { type ReadView, readViewOf, visibleFacts } from '../../core/view/view.ts';
import { searchTerms } from '../../language/terms.ts';
import { contains, instant } from '../../timeline/intervals.ts';
import { isInView, widened } from '../../timeline/scope.ts';
import { isEdgeInView } from '../../timeline/view.ts';
import { misled, telling, tellingLine } from '../usage/misled.ts';
import { ranking, rankingOf } from '../usage/reasons.ts';
import { aboutEntity, aboutFact, MAX_ITEMS, MAX_RELATED, type Provenance } from './provenance.ts';

const MAX_DEPTH = 3;

const output = z.object({
  fact: shapes.fact.optional(),
  entity: z.string().optional(),
  statements: z
    .array(
      z.object({
        id: z.string(),
        text: z.string(),
        author: z.string(),
        learnedAt: z.iso.datetime(),
        recordedAt: z.iso.datetime(),
        recordedBy: z.string(),
        sessionId: z.string().optional(),
        extractor: z.string().optional(),
        quotes: z.array(z.string()).optional(),
      }),
    )
    .describe('Each time that it was said.'),
  ranking: ranking.optional().describe('Why it ranks as it does.'),
  told: z.array(telling).describe('Who was given it as true for a time when, as is now known, it was not.'),
  sources: z.array(shapes.message),
  activity: z.array(shapes.message).describe('For a file: the latest edits and commands, newest first.'),
  contradictions: z.array(shapes.contradiction),
  rulings: z.array(shapes.ruling),
  history: z.array(shapes.fact).describe("The topic's or the entity's rows, oldest first."),
  related: z.array(shapes.fact).describe('Other facts that hold now and mention the same entities.'),
  candidates: z.array(z.string()).optional().describe('The files that an ambiguous name could mean.'),
  graph: z
    .object({
      things: z.array(z.object({ key: z.string(), name: z.string(), depth: z.int() })),
      links: z.array(z.object({ fact: shapes.fact, things: z.array(z.string()), depth: z.int() })),
      truncated: z.boolean(),
    })
    .optional()
    .describe('For a thing: its neighbours, and the facts between them.'),
});

type Explanation = z.output<typeof output>;

export const explain = defineRead({
  title: 'Explain a fact',
  description:
    'Show where a fact came from: source messages, its history, contradictions, rulings and related facts. ' +
    'Use it to answer "why" or "who said so". For a thing, it gives the facts that link it to others.',
  role: 'reader',
  positional: 'id',
  input: z.strictObject({
    id: fields.name.describe("A fact's id, or the name of a service, tool or file"),
    depth: z.int().min(1).max(MAX_DEPTH).optional().describe('Links to follow from a thing; default 1'),
    at: fields.time.optional(),
    knownAt: fields.time.optional(),
    project: fields.name.optional(),
  }),
  output,

  async run({ id, depth = 1, project, ...times }, context) {
    const asked = askedBy(times, context.calendar);
    const view = readViewOf(context, project, asked.knownAt);
    const window = asked.window ?? instant(view.knownAt);
    const fact = (await visibleFacts(view, [id])).get(id);
    if (fact && fact.learnedAt > view.knownAt)
      refuse(`knownAt: ${id} was not learned until ${iso(fact.learnedAt)}. Give a later time, or leave it out.`);
    const provenance = fact ? await aboutFact(view, fact, window) : await aboutEntity(view, id, window, depth);
    const belief = asked.knownAt === undefined ? '' : `, as known at ${when(iso(asked.knownAt))}`;
    const held = asked.window || belief ? `Held ${windowPhrase(presentWindow(window))}${belief}` : 'Holds now';
    return reply(view, provenance, held);
  },
});

/** `held` is the title for what held at the time that was asked about. */
async function reply(view: ReadView, provenance: Provenance, held: string): Promise<Reply<Explanation>> {
  const { row, entity, history, graph } = provenance;
  const [statements, related] = [provenance.statements.slice(0, MAX_ITEMS), provenance.related.slice(0, MAX_RELATED)];
  const present = await rowPresenter(view, [
    ...(row ? [row] : []),
    ...history,
    ...related,
    ...(graph?.links ?? []).map((link) => link.row),
  ]);
  const cited = statements.flatMap(({ source, cites = [] }) => [source ?? [], cites].flat());
  // A fact that was shared with the whole team still has its source in one project.
  const sources = (await view.store.messages([...new Set(cited)])).filter(({ scope }) =>
    isInView(scope, widened(view.viewer)),
  );
  const isShown = (source?: string): boolean => sources.some(({ key }) => key === source);
  const edges = (await view.store.edges({ facts: (row ? [row] : history).map(({ id }) => id) }, view.knownAt))
    .filter((edge) => isEdgeInView(edge, view.viewer))
    .sort((a, b) => a.at - b.at);
  const data: Explanation = {
    fact: row && present(row),
    entity: entity?.name,
    statements: statements.map(
      ({ id, text, author, learnedAt, recordedAt, recordedBy, source, sessionId, extractor, quotes }) => ({
        id,
        text,
        author,
        learnedAt: iso(learnedAt),
        recordedAt: iso(recordedAt),
        recordedBy,
        extractor,
        ...(isShown(source) && { sessionId, quotes: quotes && [...quotes] }),
      }),
    ),
    ranking: row && (await rankingOf(view, row)),
    told: row ? await misled(view, row) : [],
    sources: sources.sort((a, b) => a.at - b.at).map(presentMessage),
    activity: (provenance.activity ?? []).map(presentMessage),
    contradictions: await presentEdges(view, edges.slice(-MAX_ITEMS)),
    rulings: provenance.rulings.slice(-MAX_ITEMS).map(presentRuling),
    history: history.map((other) => present(other)),
    related: related.map((other) => present(other)),
    candidates: provenance.candidates && [...provenance.candidates],
    graph: graph && {
      ...graph,
      links: graph.links.map((link) => ({ fact: present(link.row), things: [...link.things], depth: link.depth })),
    },
  };
  return { data, text: () => render(data, held), used: row && contains(row, view.knownAt) ? [row.id] : undefined };
}

function render(explanation: Explanation, held: string): string {
  const {
    fact,
    entity = '',
    sources,
    activity,
    contradictions,
    rulings,
    history,
    related,
    candidates,
    graph,
  } = explanation;
  const terms = searchTerms(fact?.text ?? entity);
  const linked = new Set(graph?.links.map((link) => link.fact.id));
  const lines = [
    ...(candidates
      ? [`Several files have this name: ${inline(candidates.join(', '))}. Give a path for one of them.`]
      : []),
    ...(graph ? graphLines(graph, held) : []),
    ...section(
      'Sources',
      sources.slice(0, 5).map((message) => messageLine(message, excerpt(message.text, terms))),
    ),
    ...section(
      'Activity',
      activity.map((action) => `${messageLine(action)} (${inline(action.author ?? '')})`),
    ),
    ...section('Was told this before it proved wrong', explanation.told.map(tellingLine)),
    ...section('Rulings', rulings.map(rulingLine)),
    ...section('Contradictions', contradictions.slice(-10).map(contradictionBlock)),
    ...(explanation.ranking ? [`Rank: ${explanation.ranking.reasons.join(' ')}`] : []),
    ...section(
      fact ? 'History' : 'At other times',
      fact && history.length < 2 ? [] : history.filter(({ id }) => !linked.has(id)).map(factLine),
    ),
    ...section('Related', fact ? related.map(factLine) : []),
  ];
  return withinBudget(fact ? factLine(fact) : `About ${inline(entity)}`, lines, leftOut(lines));
}

function graphLines({ things, links, truncated }: NonNullable<Explanation['graph']>, held: string): string[] {
  const lines = links.length === 0 ? [`${held}: nothing.`] : [];
  for (let depth = 1; depth <= MAX_DEPTH; depth++) {
    const namesAt = (level: number, among?: readonly string[]): string =>
      things
        .filter((thing) => thing.depth === level && (among?.includes(thing.key) ?? true))
        .map(({ name }) => inline(name))
        .join(', ');
    const facts = links
      .filter((link) => link.depth === depth)
      .map(
        (link) =>
          `${depth === 1 ? '' : `via ${namesAt(depth - 1, link.things)}: `}${factLine({ ...link.fact, text: withFewHeadings(link.fact) })}`,
      );
    lines.push(...section(depth === 1 ? held : `${depth} links away`, facts));
    if (namesAt(depth)) lines.push(`${depth === 1 ? 'Neighbours' : 'These lead to'}: ${namesAt(depth)}`);
  }
  return truncated
    ? [...lines, 'Only the latest links were followed. recall with a subject pages through the rest.']
    : lines;
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.map((line, index) => `${index === 0 ? `${title}:\n` : ''}- ${line}`);
}
