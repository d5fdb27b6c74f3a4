import type { IndexedRow } from '../../store/records.ts';
import { FOREVER, instant } from '../../timeline/intervals.ts';
import { type Lens, rowsOfFacts } from '../read/lens.ts';
import { presentRows } from '../read/present.ts';
import type { Fact } from '../shapes.ts';
import { disputeItem, factsOf, fitted, type Item, type Section } from './digest.ts';
import { disputesAmong, standing } from './standing.ts';

/** How far each list is read. Far more than any budget holds, and few enough that a session does not wait. */
const DEPTH = { disputes: 50, ending: 50, rule: 500, decision: 200, preference: 100, latest: 300 } as const;

export interface Briefing {
  readonly items: readonly Item[];
  readonly omitted: number;
  /** The lists were not read to their ends, so `omitted` is a lower bound. */
  readonly atLeast: boolean;
}

export async function briefing(lens: Lens, project: string | undefined, maxTokens: number): Promise<Briefing> {
  const { store, viewer, knownAt } = lens;
  const edges = await store.listEdges({ knownAt, viewer, status: 'open' }, { order: 'newest', limit: DEPTH.disputes });
  const disputes = (await disputesAmong(lens, edges)).map(disputeItem);
  const { rows, ruleRows, atLeast } = await candidates(lens);
  const all = await presentRows(lens, rows, instant(knownAt));

  const placed = new Set(factsOf(disputes).map(({ id }) => id));
  const section = (heading: string, share: number, belongs: (fact: Fact) => boolean): Section => {
    const facts = all.filter((fact) => !placed.has(fact.id) && belongs(fact));
    for (const { id } of facts) placed.add(id);
    return { share, items: facts.map((fact) => ({ heading, facts: [fact] })) };
  };
  const sections = [
    { share: 0.3, items: disputes },
    section('Temporary:', 0.2, ({ validTo }) => validTo !== undefined),
    section('Rules:', 0.55, ({ id, kind }) => kind === 'rule' || ruleRows.has(id)),
    section('Recent decisions:', 0.35, ({ kind }) => kind === 'decision'),
    section('Preferences:', 0.15, ({ kind }) => kind === 'preference'),
    section('Other facts:', 0, () => true),
  ];
  // Plain facts only fill what nothing else wants.
  const leading = fitted(sections.slice(0, -1), maxTokens, project);
  const items = fitted([{ share: 1, items: leading }, ...sections.slice(-1)], maxTokens, project);
  return { items, omitted: placed.size - factsOf(items).length, atLeast };
}

/** Newest first. Rules are fetched by kind, since the oldest of them may matter most. */
async function candidates(lens: Lens): Promise<{ rows: IndexedRow[]; ruleRows: Set<string>; atLeast: boolean }> {
  const { store, viewer, knownAt } = lens;
  const ofKind = async (kind: 'rule' | 'decision' | 'preference'): Promise<IndexedRow[]> =>
    [...(await rowsOfFacts(lens, await store.facts({ kind, limit: DEPTH[kind], viewer }))).values()].flat();
  const latest = await store.listRows(
    { knownAt, viewer, window: instant(knownAt), match: 'held' },
    { order: 'newest', limit: DEPTH.latest },
  );
  const ending = await store.listRows(
    { knownAt, viewer, window: { from: knownAt + 1, to: FOREVER }, match: 'ended' },
    { order: 'oldest', limit: DEPTH.ending },
  );
  const rules = await ofKind('rule');
  const atLeast = latest.length === DEPTH.latest;
  const older = atLeast ? [...(await ofKind('decision')), ...(await ofKind('preference'))] : [];
  const rows = standing(lens, [...latest, ...ending, ...rules, ...older]).sort((a, b) => b.from - a.from);
  return { rows, ruleRows: new Set(rules.map(({ id }) => id)), atLeast };
}
