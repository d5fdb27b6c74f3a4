import { quote } from '../../core/call/arguments.ts';
import { loadAliases } from '../../core/search/aliases.ts';
import { namesFor } from '../../core/search/spellings.ts';
import { distinctRows, isVisible, type ReadView, rowsOfFacts } from '../../core/view/view.ts';
import { entitiesOf } from '../../core/write/compose.ts';
import { foldName } from '../../language/names.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { Entity, IndexedRow, StoredFact, StoredMessage } from '../../store/records.ts';
import { type Interval, isEmpty, overlaps } from '../../timeline/intervals.ts';
import { factsNamedBy, type Ruling } from '../../timeline/log.ts';
import { compareStatements } from '../../timeline/order.ts';
import { isInView } from '../../timeline/scope.ts';
import { rowNear } from '../../timeline/view.ts';
import { namesOf } from './files.ts';
import { type Graph, walkGraph } from './graph.ts';

// What the log and the index hold about one fact or entity.

/** Each list is cut to this many; `changes` and `recall` page through the rest. */
export const MAX_ITEMS = 50;
export const MAX_RELATED = 10;

export interface Provenance {
  readonly row?: IndexedRow;
  readonly entity?: Entity;
  /** The files that an ambiguous name could mean. */
  readonly candidates?: readonly string[];
  readonly graph?: Graph;
  readonly activity?: readonly StoredMessage[];
  readonly statements: readonly StoredFact[];
  readonly rulings: readonly Ruling[];
  readonly history: readonly IndexedRow[];
  readonly related: readonly IndexedRow[];
}

export async function aboutFact(view: ReadView, fact: StoredFact, window: Interval): Promise<Provenance> {
  const { store, viewer, knownAt } = view;
  const topic = (await store.claims([fact.claim]))[0]?.topic as string;
  const log = (await store.logs([topic])).get(topic);
  const rows = (await store.rows({ topic }, knownAt)).filter(({ scope }) => isInView(scope, viewer));
  const own = (await rowsOfFacts(view, [fact])).get(fact.id) ?? [];
  const visible = (log?.facts ?? []).filter((other) => isVisible(other, viewer) && other.learnedAt <= knownAt);
  // Replaced from its start by its own rewording, it has no row but that one's.
  const rewording = visible.find(
    ({ id, replaces }) => id !== fact.id && replaces.some(({ claim }) => claim === fact.claim),
  );
  if (own.length === 0 && rewording && rewording.learnedAt > fact.learnedAt) return aboutFact(view, rewording, window);
  const row = rowNear(own, knownAt);

  const saying = visible.filter(({ claim }) => claim === fact.claim || row?.claims.includes(claim));
  const rowsOfEach = await rowsOfFacts(view, saying);
  const statements = saying.filter(({ id }) => rowsOfEach.get(id)?.[0]?.id === row?.id).sort(compareStatements);
  const ids = new Set(statements.map(({ id }) => id));
  const visibleIds = new Set(visible.map(({ id }) => id));
  const rulings = (log?.rulings ?? []).filter((ruling) => {
    const named = factsNamedBy(ruling);
    return ruling.learnedAt <= knownAt && named.some((id) => ids.has(id)) && named.every((id) => visibleIds.has(id));
  });

  const history = historyOf(rows);
  const start = Math.max(
    0,
    Math.min(history.findIndex(({ key }) => key === row?.key) - MAX_ITEMS / 2, history.length - MAX_ITEMS),
  );
  const neighbours = await rowsMentioning(view, fact.mentions, 2 * MAX_RELATED);
  return {
    row,
    statements,
    rulings: rulings.sort((a, b) => a.learnedAt - b.learnedAt),
    history: history.slice(start, start + MAX_ITEMS),
    related: neighbours.rows.filter((other) => other.topic !== topic && overlaps(other, window)),
  };
}

export async function aboutEntity(view: ReadView, name: string, window: Interval, depth: number): Promise<Provenance> {
  const { store, viewer, knownAt } = view;
  const { keys: spellings, candidates } = await namesOf(view, name);
  const keys = [...new Set([...spellings, ...namesFor(name, await loadAliases(store)).map(foldName)])];
  const { facts, rows } = await rowsMentioning(view, keys, MAX_ITEMS);
  const activity = (await store.messagesOn(spellings, MAX_RELATED, viewer))
    .filter(({ at }) => at <= knownAt)
    .sort((a, b) => b.at - a.at)
    .slice(0, MAX_RELATED);
  const key = spellings[0] as string;
  // Spelt as in a fact that the caller can see.
  const spelt = facts.flatMap(entitiesOf).findLast((mentioned) => mentioned.key === key);
  const entity = spelt ?? { key, name: key === foldName(name) ? name : key };
  const graph = await walkGraph(view, { ...entity, keys }, window, depth);
  if (facts.length + activity.length + graph.links.length === 0) {
    const fix = candidates
      ? `Give one of its paths: ${candidates.join(', ')}.`
      : 'Search for it with recall, which shows ids.';
    const what = candidates
      ? `several files are called ${quote(name)}`
      : `there is no fact or entity ${quote(name)} in this dataset`;
    throw new HithertoError('not_found', `id: ${what}. ${fix}`);
  }
  return {
    entity,
    candidates,
    graph,
    activity,
    statements: facts.sort(compareStatements),
    rulings: [],
    history: historyOf(rows).slice(-MAX_ITEMS),
    related: graph.links.flatMap((link) => (link.depth === 1 ? link.row : [])),
  };
}

/** The latest facts that mention these entities, with their rows; those that share more come first. */
async function rowsMentioning(
  view: ReadView,
  mentions: readonly string[],
  each: number,
): Promise<{ facts: StoredFact[]; rows: IndexedRow[] }> {
  const shared = (fact: StoredFact): number => fact.mentions.filter((key) => mentions.includes(key)).length;
  const found = await view.store.facts({ mentions, each, viewer: view.viewer });
  const facts = [...new Map(found.map((fact) => [fact.id, fact])).values()]
    .filter(({ learnedAt }) => learnedAt <= view.knownAt)
    .sort((a, b) => shared(b) - shared(a));
  return { facts, rows: distinctRows([...(await rowsOfFacts(view, facts)).values()].flat()) };
}

/** Oldest first. A fact's empty row is left out if it did hold at some time. */
function historyOf(rows: readonly IndexedRow[]): IndexedRow[] {
  const held = new Set(rows.filter((row) => !isEmpty(row)).map(({ id }) => id));
  return rows.filter((row) => !isEmpty(row) || !held.has(row.id)).sort((a, b) => a.from - b.from || a.to - b.to);
}
