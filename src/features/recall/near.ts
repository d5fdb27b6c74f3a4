import { stagesOf, sumOf } from '../../core/search/search.ts';
import { factLine, inline } from '../../core/view/lines.ts';
import { presentRows } from '../../core/view/present.ts';
import { visibleFacts } from '../../core/view/view.ts';
import { foldName } from '../../language/names.ts';
import type { RowFilter } from '../../store/queries.ts';
import type { IndexedRow } from '../../store/records.ts';
import { ALWAYS } from '../../timeline/intervals.ts';
import { compareText } from '../../timeline/order.ts';
import { widened } from '../../timeline/scope.ts';
import { fallsIn } from '../../timeline/view.ts';
import { periodsOf } from '../history/periods.ts';
import { partsSeen } from './facts.ts';
import type { Result, Search } from './ranking.ts';

const CANDIDATES = 20;
const MAX_DROPPED = 2;
const MAX_PROJECTS = 5;
/** A fact is near if it has this much of the query. */
const NEAR = 0.5;

/**
 * Where no fact fits: the best one that holds at another time, and the other projects that have something.
 * Where one does: what a branch tried instead.
 */
export async function whatIsNear(search: Search, results: readonly Result[], project?: string): Promise<string[]> {
  if (search.include === 'messages') return [];
  if (results.some(({ kind }) => kind === 'fact')) return triedAndDropped(search);
  const hasWords = search.query.terms.length > 0 || search.subjects.length > 0;
  return [
    ...(hasWords ? await atAnotherTime(search) : []),
    ...(project !== undefined && results.length === 0 ? await inOtherProjects(search, project) : []),
  ];
}

async function triedAndDropped(search: Search): Promise<string[]> {
  const { view, query, facts: asked } = search;
  const isAboutNow = asked.window.from === view.knownAt && query.terms.length > 0;
  if (!isAboutNow || (await view.store.listEntries('branches', { order: 'newest', limit: 1 })).length === 0) return [];
  const ended = await nearest(search, { ...asked, window: ALWAYS, match: 'ended' });
  const dropped = ended.filter(({ branchEnd }) => branchEnd === 'dropped').slice(0, MAX_DROPPED);
  return (await presentRows(view, dropped)).map((fact) => `No longer holds: ${factLine(fact)}`);
}

async function atAnotherTime(search: Search): Promise<string[]> {
  const { view, facts: asked } = search;
  const rows = await nearest(search, { ...asked, window: ALWAYS, match: 'held' });
  const row = rows.find((other) => !fallsIn(other, asked.window, asked.match));
  if (!row) return [];
  const hasEnded = row.to <= Math.min(asked.window.from, view.knownAt);
  const { later } = hasEnded ? await periodsOf(view, row) : { later: [] };
  const [fact, next] = (await presentRows(view, [row, ...later.slice(0, 1)])).map(factLine);
  return [`Near, but ${hasEnded ? 'ended' : 'at another time'}: ${fact}`, ...(next ? [`Replaced by: ${next}`] : [])];
}

/** Only the names are given, as the caller did not ask for their facts. */
async function inOtherProjects(search: Search, project: string): Promise<string[]> {
  const viewer = widened(search.view.viewer);
  const ids = (await nearest(search, { ...search.facts, viewer })).map(({ id }) => id);
  const facts = await visibleFacts({ ...search.view, viewer }, ids);
  const [stage] = stagesOf(search.query, search.scorer.counts.messages);
  const found =
    stage && (await search.view.store.searchMessages({ ...stage, limit: CANDIDATES }, { ...search.messages, viewer }));
  const messages = (found ?? []).filter(({ terms }) => search.query.isCoveredBy(terms));
  const names = [...new Set([...facts.values(), ...messages].flatMap((record) => record.project ?? []))]
    .filter((name) => name.toLowerCase() !== project.toLowerCase())
    .sort();
  if (names.length === 0) return [];
  const listed = names.slice(0, MAX_PROJECTS).map((name) => inline(name));
  return [`Not in project ${inline(project)}, but there is something in: ${listed.join(', ')}.`];
}

/** Best first, and then latest first. */
async function nearest({ view: { store }, query, scorer, subjects }: Search, wide: RowFilter): Promise<IndexedRow[]> {
  const filter = { ...wide, subject: subjects[0] && foldName(subjects[0]) };
  const isSeen = (row: IndexedRow): boolean => partsSeen(row, filter).length > 0;
  if (query.terms.length === 0)
    return (await store.listRows(filter, { order: 'newest', limit: CANDIDATES })).filter(isSeen);
  const [stage] = stagesOf(query, scorer.counts.claims);
  const hits = stage ? await store.searchRows({ ...stage, limit: CANDIDATES }, filter) : [];
  return hits
    .filter(({ row, terms }) => isSeen(row) && query.admits(terms))
    .map(({ row, terms }) => ({ row, words: sumOf(scorer.match(terms, 'claims').values()) }))
    .filter(({ words }) => words >= NEAR)
    .sort((a, b) => b.words - a.words || b.row.from - a.row.from || compareText(a.row.key, b.row.key))
    .map(({ row }) => row);
}
