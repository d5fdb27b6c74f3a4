import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { inline, windowPhrase } from '../../core/view/lines.ts';
import { iso, isoIfSet, presentRows, presentRuling } from '../../core/view/present.ts';
import { distinctRows, type ReadView, readViewOf, requireFacts, rowsOfFacts } from '../../core/view/view.ts';
import { entitiesOf } from '../../core/write/compose.ts';
import type { StoredFact } from '../../store/records.ts';
import { contains, isEmpty } from '../../timeline/intervals.ts';
import { replay } from '../../timeline/replay.ts';
import type { RowVersion } from '../../timeline/resolved.ts';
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
    rulings: z.array(shapes.ruling).describe(`The topic's last ${MAX_RULINGS}, oldest first.`),
    neighbours: z.array(neighbour).describe('What the fact mentions, with other facts about each that hold now.'),
  }),

  async run({ id }, context) {
    const view = readViewOf(context);
    const [fact] = (await requireFacts(view, 'id', [id])) as [StoredFact];
    const own = await topicOf(view, fact);
    const beliefs = beliefsOn(view, own, fact);
    const lines = beliefs.map(({ id, text, validFrom, validTo, knownFrom, knownTo }) => {
      const [held, known] = [
        { from: validFrom, to: validTo },
        { from: knownFrom, to: knownTo },
      ].map(windowPhrase);
      return `- [${id}] ${inline(text)} (true ${held}; believed ${known})`;
    });
    const rulings = own.rulings.slice(-MAX_RULINGS).map(presentRuling);
    return {
      data: { beliefs, rulings, neighbours: await neighboursOf(view, fact, own.name) },
      text: () => withinBudget('What was believed:', lines, leftOut(lines)),
    };
  },
});

function beliefsOn({ viewer }: ReadView, { log }: Topic, fact: StoredFact): z.output<typeof belief>[] {
  const texts = new Map(log.facts.map(({ id, text }) => [id, text]));
  const versions = replay(log).rows.versions.filter((row) => !isEmpty(row) && isInView(row.scope, viewer));
  const distance = ({ from }: RowVersion): number => Math.abs(from - fact.validFrom);
  return merged(versions)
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
}

/** A row also gets a new version for a new supporter or a dispute, which leaves its period as it was. */
function merged(versions: readonly RowVersion[]): RowVersion[] {
  const beliefs: RowVersion[] = [];
  const latest = new Map<string, number>();
  for (const version of versions.toSorted((a, b) => a.knownFrom - b.knownFrom)) {
    const index = latest.get(version.key) ?? -1;
    const last = beliefs[index];
    if (last?.to === version.to && last.knownTo === version.knownFrom) {
      beliefs[index] = { ...last, knownTo: version.knownTo };
    } else latest.set(version.key, beliefs.push(version) - 1);
  }
  return beliefs;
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
