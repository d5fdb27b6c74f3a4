import { clashBetween } from './clash.ts';
import { contest } from './contest.ts';
import { compareEntries, type Entry, type Period, type Piece } from './entry.ts';
import { DAWN, type Interval, intersect, isEmpty, overlaps, subtract, union } from './intervals.ts';
import { SURE } from './log.ts';
import { compareText, indexAfter } from './order.ts';
import { comparePeriods, membersOf, type Periods } from './periods.ts';
import { windowWon } from './pieces.ts';
import type { Clash, Row, ScopedInterval } from './resolved.ts';
import { areNested, isNarrower, isPersonal, type Scope } from './scope.ts';

/** Keeps the edges of a many-sided dispute linear in number. Settling these brings the next ones up. */
const MAX_EARLIER_RIVALS = 8;

export interface Dispute extends Interval {
  readonly rival: Period;
  readonly clash: Clash;
  /** How long this row counts as disputed by it: an unsure challenger does not mark a sure fact. */
  readonly markedUntil: number;
}

export interface BuiltRow {
  readonly row: Row;
  /** The disputes that get an edge. */
  readonly disputes: readonly Dispute[];
}

/** A period as it is stored: with its authors, and with what its neighbours are to it. */
export function buildRow(period: Period, periods: Periods): BuiltRow {
  const { id, scope, corrects } = period.head.statement;
  const { earlier, later } = neighboursOf(period, periods);
  const previous = earlier.find((other) => handsOver(other, period))?.head.statement.id;
  const { disputes, disputed } = disputesOf(period, earlier, later);
  const members = [...new Set(membersOf(period))].sort(compareEntries);
  const statements = members.map(({ statement }) => statement);
  const supplements = [statements.find(({ triple }) => triple), statements.find(({ reason }) => reason)];
  const row: Row = {
    key: `${id}@${period.from}${isEmpty(period) ? '-' : ''}${period.head.origin ? '+' : ''}`,
    id,
    scope,
    from: period.from,
    to: period.to,
    claims: [...new Set(statements.map(({ claim }) => claim))].sort(),
    supplements: [...new Set(supplements.flatMap((other) => (other && other.id !== id ? other.id : [])))],
    authors: authorsOf(members),
    basis: statements.some(({ basis }) => basis === 'stated') ? 'stated' : 'inferred',
    confidence: statements.reduce((best, { confidence }) => Math.max(best, confidence), 0),
    disputed,
    overridden: overridesOf(period, [...earlier, ...later]),
    previous,
    corrected: wipedOutBy(period, periods)?.head.statement.id ?? (corrects ? previous : undefined),
    followed: isEmpty(period) ? period.pieces.some(({ loss }) => loss) : later.some((next) => handsOver(period, next)),
  };
  const { branch, origin } = period.head;
  if (branch) Object.assign(row, branchMarksOf(period, members, [...earlier, ...later]));
  if (origin?.branch?.end?.how === 'merged') Object.assign(row, { mergedFrom: origin.statement.branch });
  return { row, disputes };
}

function branchMarksOf(period: Period, members: readonly Entry[], neighbours: readonly Period[]): Partial<Row> {
  const { statement, branch } = period.head;
  const clashing = neighbours
    .filter(({ head }) => head.branch?.line !== branch?.line && !isPersonal(head.statement.scope))
    .filter(({ head }) => areNested(head.statement.scope, statement.scope))
    .flatMap((other) => [...overlappingPieces(period, other)])
    .filter(([mine, theirs]) => clashBetween(mine.entry, theirs.entry));
  const clashesUntil = clashing.reduce((latest, [mine, theirs]) => Math.max(latest, intersect(mine, theirs).to), DAWN);
  const portableFrom = members.some((entry) => entry.branch?.portable) ? clashesUntil : undefined;
  const marks = { branch: statement.branch, portableFrom };
  if (isEmpty(period) || period.to !== branch?.end?.at) return marks;
  if (branch.end.how === 'merged') return { ...marks, branchEnd: 'merged', followed: true };
  return members.some((entry) => entry.branch?.copy)
    ? { ...marks, followed: true }
    : { ...marks, branchEnd: 'dropped' };
}

/** The periods that overlap or touch this one, nearest first. */
function neighboursOf(period: Period, { solid }: Periods): { earlier: Period[]; later: Period[] } {
  const [earlier, later]: [Period[], Period[]] = [[], []];
  if (isEmpty(period)) return { earlier, later };
  const { from } = period;
  const next = indexAfter(solid, period, comparePeriods);
  for (let index = next - 2; index >= 0; index--) {
    const other = solid[index] as Period;
    if (other.to >= from) earlier.push(other);
  }
  for (let index = next; (solid[index]?.from ?? Number.POSITIVE_INFINITY) <= period.to; index++) {
    later.push(solid[index] as Period);
  }
  return { earlier, later };
}

function authorsOf(members: readonly Entry[]): string[] {
  const spellings = new Map<string, string>();
  for (const { person, statement } of members) if (!spellings.has(person)) spellings.set(person, statement.author);
  return [...spellings.values()];
}

/** One ends where the other starts, because one of them won. */
function handsOver(before: Period, after: Period): boolean {
  if (before.to !== after.from) return false;
  const starting = after.pieces.filter((piece) => !isEmpty(piece) && piece.from === after.from);
  return before.pieces.some(
    ({ entry: a, to }) =>
      to === before.to &&
      starting.some(({ entry: b }) => {
        const outcome = a === b ? undefined : contest(a, b);
        return windowWon(outcome, a, b) ?? windowWon(outcome, b, a);
      }),
  );
}

function wipedOutBy(period: Period, periods: Periods): Period | undefined {
  if (isEmpty(period)) return undefined;
  const wiped = [...period.head.losers].filter(
    ({ statement, pieces: [only, ...more] }) =>
      !statement.erased &&
      only?.loss?.winner === period.head &&
      only.from === period.from &&
      more.length === 0 &&
      isEmpty(periods.of(only)),
  );
  const latest = wiped.sort(compareEntries).at(-1);
  return latest && periods.of(latest.pieces[0] as Piece);
}

function disputesOf(
  period: Period,
  earlier: readonly Period[],
  later: readonly Period[],
): { disputes: Dispute[]; disputed: ScopedInterval[] } {
  const own = period.head.statement.scope;
  const disputes: Dispute[] = [];
  const marks = new Map<Scope, ScopedInterval>();
  const look = (rivals: readonly Period[], wanted: number): void => {
    let found = 0;
    for (const rival of rivals) {
      const scope = isNarrower(rival.head.statement.scope, own) ? rival.head.statement.scope : own;
      const mark = marks.get(scope);
      if (found >= wanted && mark?.to === period.to) continue;
      const dispute = disputeWith(period, rival);
      if (!dispute) continue;
      if (found++ < wanted) disputes.push(dispute);
      if (dispute.markedUntil === DAWN) continue;
      const from = Math.min(dispute.from, mark?.from ?? dispute.from);
      marks.set(scope, { scope, from, to: Math.max(dispute.markedUntil, mark?.to ?? DAWN) });
    }
  };
  look(earlier, MAX_EARLIER_RIVALS);
  // One later rival too, so that no disputed row is left without an edge to rule on.
  look(later, 1);
  return { disputes, disputed: [...marks.values()].sort((a, b) => compareText(a.scope, b.scope)) };
}

function disputeWith(period: Period, rival: Period): Dispute | undefined {
  const shared = intersect(period, rival);
  if (isEmpty(shared)) return undefined;
  let clash: Clash | undefined;
  let [to, markedUntil] = [DAWN, DAWN];
  for (const [mine, theirs] of overlappingPieces(period, rival)) {
    const outcome = contest(mine.entry, theirs.entry);
    if (outcome?.kind !== 'dispute') continue;
    clash ??= outcome.clash;
    const until = Math.min(mine.to, theirs.to);
    to = Math.max(to, until);
    const marks = theirs.entry.statement.confidence >= SURE || mine.entry.statement.confidence < SURE;
    if (marks) markedUntil = Math.max(markedUntil, until);
    if (markedUntil === shared.to) break;
  }
  return clash && { rival, clash, from: shared.from, to, markedUntil };
}

function overridesOf(period: Period, neighbours: readonly Period[]): ScopedInterval[] {
  const places = new Map<string, { scope: Scope; branch?: string; hidden: Interval[] }>();
  for (const other of neighbours) {
    const hidden = hiddenBy(other, period);
    if (hidden.length === 0) continue;
    const { scope } = other.head.statement;
    const branch = other.head.branch && other.head.statement.branch;
    const key = branch === undefined ? scope : `${scope}\n${branch}`;
    places.set(key, { scope, branch, hidden: [...(places.get(key)?.hidden ?? []), ...hidden] });
  }
  return [...places]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, { scope, branch, hidden }]) =>
      union(hidden).map((interval) => ({ scope, ...interval, ...(branch && { branch }) })),
    );
}

/** When `other` takes the place of `period`, for those who read from where `other` applies. */
function hiddenBy(other: Period, period: Period): Interval[] {
  const [theirs, mine] = [other.head, period.head];
  // A branch that only repeats the default branch has no row of its own to show.
  if (mine.branch && !theirs.branch && other.group === period.group) return union([intersect(period, other)]);
  const isOnBranch = theirs.branch !== undefined && mine.branch === undefined;
  if (!isOnBranch && !isNarrower(theirs.statement.scope, mine.statement.scope)) return [];
  const [overridden, disputed]: [Interval[], Interval[]] = [[], []];
  for (const [a, b] of overlappingPieces(period, other)) {
    const outcome = contest(a.entry, b.entry);
    if (outcome?.kind === 'override' && outcome.narrower === b.entry) overridden.push(intersect(a, b));
    if (outcome?.kind === 'dispute') disputed.push(intersect(a, b));
  }
  return subtract(union(overridden), disputed);
}

function* overlappingPieces(a: Period, b: Period): Iterable<[Piece, Piece]> {
  for (const mine of a.pieces) for (const theirs of b.pieces) if (overlaps(mine, theirs)) yield [mine, theirs];
}
