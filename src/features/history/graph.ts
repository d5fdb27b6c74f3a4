import { wordingOf } from '../../core/view/headings.ts';
import { type ReadView, visibleFacts } from '../../core/view/view.ts';
import { entitiesOf } from '../../core/write/compose.ts';
import type { Entity, IndexedRow, StoredFact } from '../../store/records.ts';
import { type Interval, overlaps } from '../../timeline/intervals.ts';
import { compareText } from '../../timeline/order.ts';
import { seenBy } from '../../timeline/view.ts';
import { namesOfEach } from './files.ts';

/** The latest facts that are followed from the thing itself, and from each of the others. */
const LINKS = { first: 50, later: 10 } as const;
/** The things that the walk goes on from, at each step. */
const MAX_FRONTIER = 20;

export interface Thing extends Entity {
  readonly depth: number;
}

/** A fact, as the link between the things that it mentions. */
export interface Link {
  readonly row: IndexedRow;
  readonly things: readonly string[];
  readonly depth: number;
}

export interface Graph {
  readonly things: Thing[];
  readonly links: Link[];
  /** Some thing has more facts or neighbours than were followed. */
  readonly truncated: boolean;
}

/** A name that is only in a rule's headings would link all the rules under them, so it leads nowhere. */
function linkedBy(fact: StoredFact, reached: readonly string[]): Entity[] {
  const { headings, body } = wordingOf(fact);
  return entitiesOf(fact).filter(({ key, name }) => !headings || body.includes(name) || reached.includes(key));
}

/** What is linked to a thing by facts that held in the window, breadth first. `keys` are all that mean the thing. */
export async function walkGraph(
  view: ReadView,
  start: Entity & { readonly keys: readonly string[] },
  window: Interval,
  maxDepth: number,
): Promise<Graph> {
  const { store, viewer, knownAt } = view;
  const things = new Map<string, Thing>([[start.key, { key: start.key, name: start.name, depth: 0 }]]);
  const names = new Map([[start.key, start.keys]]);
  const usual = new Map(start.keys.map((key) => [key, start.key]));
  const links = new Map<string, Link>();
  let [frontier, truncated] = [[start.key], false];

  for (let depth = 1; depth <= maxDepth && frontier.length > 0; depth++) {
    const keys = frontier.slice(0, MAX_FRONTIER).flatMap((key) => names.get(key) ?? key);
    const each = depth === 1 ? LINKS.first : LINKS.later;
    const found = await store.rowsMentioning(keys, { knownAt, viewer, window, match: 'held' }, each + 1);
    const ids = found.map(({ id }) => id);
    const facts = await visibleFacts(view, ids);
    const entitiesIn = ({ id }: IndexedRow): Entity[] =>
      [facts.get(id) ?? []].flat().flatMap((fact) => linkedBy(fact, keys));
    const isFull = (key: string): boolean =>
      found.filter(({ id }) => facts.get(id)?.mentions.includes(key)).length > each;
    truncated ||= frontier.length > MAX_FRONTIER || keys.some(isFull);
    const rows = found
      .filter((row) => !links.has(row.key) && seenBy(row, viewer).some((part) => overlaps(part, window)))
      .sort((a, b) => b.from - a.from || compareText(a.key, b.key));

    const unmet = [...new Set(rows.flatMap(entitiesIn).map(({ key }) => key))].filter((key) => !usual.has(key));
    for (const [key, { keys: all }] of await namesOfEach(view, unmet)) {
      usual.set(key, all[0] as string);
      names.set(all[0] as string, all);
    }
    frontier = [];
    for (const row of rows) {
      const mentioned = entitiesIn(row).map(({ key, name }) => {
        const thing = usual.get(key) ?? key;
        return { key: thing, name: thing === key ? name : thing, depth };
      });
      links.set(row.key, { row, things: [...new Set(mentioned.map(({ key }) => key))], depth });
      for (const thing of mentioned) {
        if (things.has(thing.key)) continue;
        things.set(thing.key, thing);
        frontier.push(thing.key);
      }
    }
  }
  return { things: [...things.values()], links: [...links.values()], truncated };
}
