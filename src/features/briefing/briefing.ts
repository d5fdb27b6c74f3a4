import type { Contradiction } from '../../core/call/shapes.ts';
import { rowPresenter } from '../../core/view/present.ts';
import { type ReadView, rowsOfFacts } from '../../core/view/view.ts';
import { MAX_REPLY_TOKENS } from '../../shared/limits.ts';
import type { IndexedRow } from '../../store/records.ts';
import { DAWN, DAY, FOREVER, instant } from '../../timeline/intervals.ts';
import { SURE } from '../../timeline/log.ts';
import { isNarrower } from '../../timeline/scope.ts';
import { loadRatings, type RatedRow } from '../usage/ratings.ts';
import { claimsOn, isPinned, shortlistsInView } from '../usage/shortlists.ts';
import { disputeItem, factsOf, fitted, type Item, isPartyTo, type Section, tokensOf } from './digest.ts';
import { briefable, disputesAmong, type LoadedFiles, RULES_READ, statedInFiles } from './eligible.ts';
import { byImportance } from './importance.ts';

/** How far each list is read. Far more than any budget holds, and few enough that a session does not wait. */
const DEPTH = {
  disputes: 100,
  ending: 50,
  rule: RULES_READ,
  decision: 200,
  preference: 100,
  latest: 300,
  wanted: 200,
} as const;
/** One search that it answered keeps a fact in use for nine days, and one useful vote for over a year. */
const IN_USE = 0.1;
const JUST_CONFIRMED_MS = 7 * DAY;
/** Pins come before the caller's budget. Only a brief for very many projects can reach this. */
const MAX_PINNED_TOKENS = MAX_REPLY_TOKENS - 100;

export interface Briefing {
  readonly items: readonly Item[];
  readonly omitted: number;
  /** The lists were not read to their ends, so `omitted` is a lower bound. */
  readonly atLeast: boolean;
}

/** Who is briefed, and what their client gives them anyway. */
export interface Audience {
  readonly user?: string;
  readonly ruleFiles?: LoadedFiles;
}

export async function briefing(
  view: ReadView,
  project: string | undefined,
  maxTokens: number,
  { user, ruleFiles }: Audience = {},
): Promise<Briefing> {
  const { knownAt } = view;
  const disputes = (await openDisputes(view))
    .sort((a, b) => Number(isPartyTo(b, user)) - Number(isPartyTo(a, user)))
    .map((dispute) => disputeItem(dispute, user));
  const shortlists = await shortlistsInView(view);
  const { rows, ruleRows, atLeast } = await candidates(view, claimsOn(shortlists, DEPTH.wanted, knownAt));
  const present = await rowPresenter(view, rows, instant(knownAt));
  const rated = rows.map(await loadRatings(view, rows));
  const loaded = ruleFiles ? await statedInFiles(view, ruleFiles, rated) : new Set();
  // The client has the file, but cannot know that a rule in it has gone stale.
  const ranked = rated.filter(({ row }) => !loaded.has(row.id) || present(row).stale);

  const placed = new Set<string>();
  const section = (heading: string, share: number, belongs: (one: RatedRow) => boolean): Section => {
    const items: Item[] = [];
    for (const { row, linked } of byImportance(ranked.filter((one) => !placed.has(one.row.id) && belongs(one)))) {
      if (placed.has(row.id)) continue;
      items.push({ heading, facts: [present(row)] });
      for (const { id } of [row, ...linked]) placed.add(id);
    }
    return { share, items };
  };
  const pinned = fitted([section('Pinned:', 1, ({ row }) => isPinned(row, shortlists))], MAX_PINNED_TOKENS, project);
  for (const { id } of factsOf(disputes)) placed.add(id);
  // A promoted fact is given in its wider scope.
  const held = new Set(rows.map(({ id }) => id));
  for (const { row, linked } of ranked) {
    if (linked.some(({ id, scope }) => held.has(id) && isNarrower(row.scope, scope))) placed.add(row.id);
  }
  const isRule = ({ row, head, faded }: RatedRow): boolean =>
    (head.kind === 'rule' || ruleRows.has(row.id)) && (row.basis === 'stated' || !faded);
  // A reviewer confirms an unsure fact by restating it, and a doubted one by a signal.
  const isJustConfirmed = ({ head, confirmedAt, reviewedAt }: RatedRow): boolean =>
    knownAt - (head.confidence < SURE ? confirmedAt : (reviewedAt ?? DAWN)) < JUST_CONFIRMED_MS;
  const sections = [
    { share: 0.3, items: disputes },
    section('Temporary:', 0.2, ({ row, faded }) => row.to !== FOREVER && !faded),
    section('Just confirmed:', 0.15, isJustConfirmed),
    section('Rules:', 0.45, isRule),
    section('Gotchas:', 0.2, ({ head, faded }) => head.kind === 'fact' && head.portable === true && !faded),
    section('In use:', 0.35, ({ earned, approval, faded }) => earned >= IN_USE && approval >= 0 && !faded),
    section('Decisions:', 0.25, ({ head, faded }) => head.kind === 'decision' && !faded),
    section('Preferences:', 0.15, ({ head, faded }) => head.kind === 'preference' && !faded),
  ];
  const room = maxTokens - tokensOf(pinned, project);
  // Plain facts that nobody has used only fill what nothing else wants.
  const leading = { share: 1, items: fitted(sections, room, project) };
  const items = [...pinned, ...fitted([leading, section('Other facts:', 0, ({ faded }) => !faded)], room, project)];

  const shown = new Set(factsOf(items).map(({ id }) => id));
  const unsaid = ranked.filter(({ row, linked }) => ![row, ...linked].some(({ id }) => shown.has(id)));
  const left = [...unsaid.map(({ row }) => row), ...factsOf(disputes).filter(({ id }) => !shown.has(id))];
  return { items, omitted: new Set(left.map(({ id }) => id)).size, atLeast };
}

/** Newest first, back to those that were raised at `since`. */
export async function openDisputes(view: ReadView, since: number = DAWN): Promise<Contradiction[]> {
  const { store, viewer, knownAt } = view;
  const edges = await store.listEdges({ knownAt, viewer, status: 'open' }, { order: 'newest', limit: DEPTH.disputes });
  return disputesAmong(
    view,
    edges.filter(({ knownFrom }) => knownFrom >= since),
  );
}

/** Newest first. */
async function candidates(
  view: ReadView,
  shortlisted: readonly string[],
): Promise<{ rows: IndexedRow[]; ruleRows: Set<string>; atLeast: boolean }> {
  const { store, viewer, knownAt } = view;
  const ofKind = async (kind: 'rule' | 'decision' | 'preference'): Promise<IndexedRow[]> =>
    [...(await rowsOfFacts(view, await store.facts({ kind, limit: DEPTH[kind], viewer }))).values()].flat();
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
  const wanted = shortlisted.length === 0 ? [] : await store.rows({ claims: shortlisted }, knownAt);
  const rows = briefable(view, [...latest, ...ending, ...rules, ...older, ...wanted]).sort((a, b) => b.from - a.from);
  return { rows, ruleRows: new Set(rules.map(({ id }) => id)), atLeast };
}
