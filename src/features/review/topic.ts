import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { inline, windowPhrase } from '../../core/view/lines.ts';
import { iso, isoIfSet, presentRows, presentRuling } from '../../core/view/present.ts';
import { distinctRows, type ReadView, readViewOf, requireFacts, rowsOfFacts } from '../../core/view/view.ts';
import { entitiesOf } from '../../core/write/compose.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { ALWAYS, contains, DAWN, isEmpty } from '../../timeline/intervals.ts';
import { isInView } from '../../timeline/scope.ts';
import { type Topic, topicOf } from './topic-log.ts';

const MAX_BELIEFS = 200;
const MAX_RULINGS = 50;
const MAX_ENTITIES = 5;
const FACTS_PER_ENTITY = 3;

const time = z.iso.datetime();

const belief = z.object({
  id: z.string(),
  text: z.string(),
  validFrom: time,
  validTo: time.optional(),
  knownFrom: time,
  knownTo: time.optional(),
});

const neighbour = z.object({ entity: z.string(), facts: z.array(shapes.fact) });

export const topic = defineRead({
  title: "Show a fact's topic on both clocks",
  description: 'What the team believed of each period of a topic, and from when to when it believed it.',
  role: 'reader',
  positional: 'id',
  input: z.strictObject({ id: fields.name.describe("A fact's id") }),
  output: z.object({
    beliefs: z.array(belief).describe(`The ${MAX_BELIEFS} nearest to the fact, in the order learned.`),
    earlierBeliefs: z
      .boolean()
      .describe(`The team learned of more than ${MAX_BELIEFS} changes; only the last are drawn on.`),
    facts: z.array(z.string()).describe('The ids of all its facts, oldest first. Restatements are left out.'),
    rulingCount: z.int(),
    rulings: z.array(shapes.ruling).describe(`The topic's last ${MAX_RULINGS}, oldest first.`),
    neighbours: z.array(neighbour).describe('What the fact mentions, with other facts about each that hold now.'),
  }),

  async run({ id }, context) {
    const view = readViewOf(context);
    const [fact] = (await requireFacts(view, 'id', [id])) as [StoredFact];
    const own = await topicOf(view, fact);
    const { beliefs, earlierBeliefs } = await beliefsOn(view, own, fact);
    const rows = (await view.store.rows({ topic: own.name }, view.knownAt)).filter(({ scope }) =>
      isInView(scope, view.viewer),
    );
    const facts = [...new Set(rows.sort((a, b) => a.from - b.from || a.to - b.to).map((row) => row.id))];
    const lines = beliefs.map(({ id, text, validFrom, validTo, knownFrom, knownTo }) => {
      const [held, known] = [
        { from: validFrom, to: validTo },
        { from: knownFrom, to: knownTo },
      ].map(windowPhrase);
      return `- [${id}] ${inline(text)} (true ${held}; believed ${known})`;
    });
    const rulings = own.rulings.slice(-MAX_RULINGS).map(presentRuling);
    return {
      data: {
        beliefs,
        earlierBeliefs,
        facts,
        rulings,
        rulingCount: own.rulings.length,
        neighbours: await neighboursOf(view, fact, own.name),
      },
      text: () => withinBudget('What was believed:', lines, leftOut(lines)),
    };
  },
});

async function beliefsOn(
  view: ReadView,
  { name, log }: Topic,
  fact: StoredFact,
): Promise<{ beliefs: z.output<typeof belief>[]; earlierBeliefs: boolean }> {
  const news = await view.store.listNews(
    { viewer: view.viewer, window: ALWAYS, topics: [name] },
    { order: 'newest', limit: MAX_BELIEFS + 1 },
  );
  const earlierBeliefs = news.length > MAX_BELIEFS;
  const moments = new Set(news.slice(0, MAX_BELIEFS).map(({ knownFrom }) => knownFrom));
  const versions = await periodVersions(view, name, moments, earlierBeliefs ? Math.min(...moments) : DAWN);
  const texts = new Map(log.facts.map(({ id, text }) => [id, text]));
  const distance = ({ from }: IndexedRow): number => Math.abs(from - fact.validFrom);
  const beliefs = versions
    .filter((row) => !isEmpty(row) && isInView(row.scope, view.viewer))
    .sort((a, b) => distance(a) - distance(b))
    .slice(0, MAX_BELIEFS)
    .sort((a, b) => a.knownFrom - b.knownFrom || a.from - b.from)
    .map(({ id, from, to, knownFrom, knownTo }) => ({
      id,
      text: texts.get(id) as string,
      validFrom: iso(from),
      validTo: isoIfSet(to),
      knownFrom: iso(knownFrom),
      knownTo: isoIfSet(knownTo),
    }));
  return { beliefs, earlierBeliefs };
}

/**
 * One version for each time that a row's period changed. A row also gets a new version for a new supporter or a
 * dispute. A period changes only at a moment with news, so the other versions are known by name alone and never loaded.
 */
async function periodVersions(
  { store }: ReadView,
  topic: string,
  news: ReadonlySet<number>,
  since: number,
): Promise<IndexedRow[]> {
  const [stored] = await store.versions([{ topics: [topic], since, rowKeys: [], edgeKeys: [] }]);
  const spans: { key: string; knownFrom: number; knownTo: number }[] = [];
  const latest = new Map<string, (typeof spans)[number]>();
  for (const { key, knownFrom, knownTo } of (stored?.rows ?? []).toSorted((a, b) => a.knownFrom - b.knownFrom)) {
    const last = latest.get(key);
    if (last?.knownTo === knownFrom && !news.has(knownFrom)) last.knownTo = knownTo;
    else latest.set(key, spans[spans.push({ key, knownFrom, knownTo }) - 1] as (typeof spans)[number]);
  }

  const versions: IndexedRow[] = [];
  const lastIndex = new Map<string, number>();
  for (const moment of new Set(spans.map(({ knownFrom }) => knownFrom))) {
    const starting = spans.filter(({ knownFrom }) => knownFrom === moment);
    // A row's key begins with its fact's id.
    const rows = await store.rows(
      { ids: [...new Set(starting.map(({ key }) => key.split('@')[0] as string))] },
      moment,
    );
    for (const { key, knownTo } of starting) {
      const row = rows.find((other) => other.key === key) as IndexedRow;
      const index = lastIndex.get(key) ?? -1;
      const last = versions[index];
      if (last?.to === row.to && last.knownTo === moment) versions[index] = { ...last, knownTo };
      else lastIndex.set(key, versions.push({ ...row, knownTo }) - 1);
    }
  }
  return versions;
}

async function neighboursOf(view: ReadView, fact: StoredFact, topic: string): Promise<z.output<typeof neighbour>[]> {
  const { store, viewer, knownAt } = view;
  const neighbours: z.output<typeof neighbour>[] = [];
  for (const { key, name } of entitiesOf(fact).slice(0, MAX_ENTITIES)) {
    const mentioning = await store.facts({ mentions: [key], each: 10 * FACTS_PER_ENTITY, viewer });
    const rows = distinctRows([...(await rowsOfFacts(view, mentioning)).values()].flat()).filter(
      (row) => row.topic !== topic && contains(row, knownAt),
    );
    neighbours.push({ entity: name, facts: await presentRows(view, rows.slice(0, FACTS_PER_ENTITY)) });
  }
  return neighbours;
}
