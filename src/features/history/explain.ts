import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead, type Reply } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { excerpt } from '../../core/view/excerpt.ts';
import { contradictionBlock, factLine, inline, messageLine, rulingLine } from '../../core/view/lines.ts';
import { iso, presentEdges, presentMessage, presentRuling, rowPresenter } from '../../core/view/present.ts';
import { type ReadView, readViewOf, visibleFacts } from '../../core/view/view.ts';
import { searchTerms } from '../../language/terms.ts';
import { contains } from '../../timeline/intervals.ts';
import { isEdgeInView } from '../../timeline/view.ts';
import { misled, telling, tellingLine } from '../usage/misled.ts';
import { ranking, rankingOf } from '../usage/reasons.ts';
import { aboutEntity, aboutFact, MAX_ITEMS, MAX_RELATED, type Provenance } from './provenance.ts';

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
});

type Explanation = z.output<typeof output>;

export const explain = defineRead({
  title: 'Explain a fact',
  description:
    'Show where a fact came from: source messages, its history, contradictions, rulings and related facts. ' +
    'Use it to answer "why" or "who said so".',
  role: 'reader',
  positional: 'id',
  input: z.strictObject({ id: fields.name.describe("A fact's id, or the name of a service, tool or file") }),
  output,

  async run({ id }, context) {
    const view = readViewOf(context);
    const fact = (await visibleFacts(view, [id])).get(id);
    return reply(view, fact ? await aboutFact(view, fact) : await aboutEntity(view, id));
  },
});

async function reply(view: ReadView, provenance: Provenance): Promise<Reply<Explanation>> {
  const { row, entity, history } = provenance;
  const [statements, related] = [provenance.statements.slice(0, MAX_ITEMS), provenance.related.slice(0, MAX_RELATED)];
  const present = await rowPresenter(view, [...(row ? [row] : []), ...history, ...related]);
  const sources = await view.store.messages([...new Set(statements.flatMap(({ source }) => source ?? []))]);
  const edges = (await view.store.edges({ facts: (row ? [row] : history).map(({ id }) => id) }, view.knownAt))
    .filter((edge) => isEdgeInView(edge, view.viewer))
    .sort((a, b) => a.at - b.at);
  const data: Explanation = {
    fact: row && present(row),
    entity: entity?.name,
    statements: statements.map(({ id, text, author, learnedAt, recordedAt, recordedBy }) => ({
      id,
      text,
      author,
      learnedAt: iso(learnedAt),
      recordedAt: iso(recordedAt),
      recordedBy,
    })),
    ranking: row && (await rankingOf(view, row)),
    told: row ? await misled(view, row) : [],
    sources: sources.sort((a, b) => a.at - b.at).map(presentMessage),
    activity: (provenance.activity ?? []).map(presentMessage),
    contradictions: await presentEdges(view, edges.slice(-MAX_ITEMS)),
    rulings: provenance.rulings.slice(-MAX_ITEMS).map(presentRuling),
    history: history.map((other) => present(other)),
    related: related.map((other) => present(other)),
  };
  return { data, text: () => render(data), used: row && contains(row, view.knownAt) ? [row.id] : undefined };
}

function render(explanation: Explanation): string {
  const { fact, entity = '', sources, activity, contradictions, rulings, history, related } = explanation;
  const terms = searchTerms(fact?.text ?? entity);
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.map((line, index) => `${index === 0 ? `${title}:\n` : ''}- ${line}`);
  const lines = [
    ...section('Holds now', fact ? [] : related.map(factLine)),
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
    ...section('History', history.length > (fact ? 1 : related.length) ? history.map(factLine) : []),
    ...section('Related', fact ? related.map(factLine) : []),
  ];
  return withinBudget(fact ? factLine(fact) : `About ${inline(entity)}`, lines, leftOut(lines));
}
