import { clashBetween } from './clash.ts';
import type { Entry, OnBranch, Period, Piece } from './entry.ts';
import { contains, DAWN, FOREVER, type Interval, isEmpty, subtract } from './intervals.ts';
import type { RetireRuling, Statement } from './log.ts';
import { areNested, isPersonal } from './scope.ts';

// What becomes of a fact when its branch ends. Its entry stops there, and a copy with the same id may carry on in the
// default branch. The copy is in force just when the entry would have gone on holding, so a fact that lost on its
// branch, or is retired there afterwards, never reaches the default branch.

/** What the default branch takes over at the end of the entry's branch, if anything. `periods` are those known then. */
export function copyAtEnd(entry: Entry, periods: readonly Period[]): Statement | undefined {
  const { statement, group, branch } = entry;
  if (!branch?.end) return undefined;
  const { how, at } = branch.end;
  const onDefault = periods.filter(({ head }) => !head.branch);
  const holdsOnDefault = (moment: number): boolean =>
    onDefault.some((period) => period.group === group && contains(period, moment));

  // As in git, a branch changes nothing by keeping what it started from.
  const isRepeat = holdsOnDefault(statement.validFrom);
  if (isRepeat && !holdsOnDefault(at)) return undefined;
  if (how === 'abandoned' && !(branch.portable && !clashesFrom(at, entry, onDefault))) return undefined;
  const isChange = how === 'merged' && !isRepeat;
  return {
    ...statement,
    validFrom: Math.max(at, statement.validFrom),
    learnedAt: at,
    startGiven: false,
    announces: isChange,
    corrects: false,
    replaces: isChange ? statement.replaces : [],
  };
}

function clashesFrom(at: number, entry: Entry, periods: readonly Period[]): boolean {
  return periods
    .flatMap(({ pieces }) => pieces.filter((piece) => !isEmpty(piece) && piece.to > at))
    .some(({ entry: other }) => {
      const { scope } = other.statement;
      return !isPersonal(scope) && areNested(scope, entry.statement.scope) && clashBetween(entry, other);
    });
}

/** When an entry would have held after its branch ended. */
export function carriedBy({ held, end }: OnBranch): Interval[] {
  return subtract(held, [{ from: DAWN, to: end?.at ?? FOREVER }]);
}

/** An entry's pieces up to the end of its branch. Of an entry and its copy, one may be left with none. */
export function withinBranch(entry: Entry, pieces: Piece[]): Piece[] {
  const { branch, origin, statement } = entry;
  if (origin?.branch) {
    const carried = carriedBy(origin.branch).filter(({ from }) => from < statement.validTo);
    return carried.length > 0 ? pieces : [];
  }
  if (!branch?.end) return pieces;
  const { at } = branch.end;
  const left = pieces.flatMap((piece) => {
    if (piece.from >= at) return [];
    return piece.to >= at ? [{ from: piece.from, to: at, entry }] : [piece];
  });
  const isCarried = branch.copy && carriedBy(branch).length > 0;
  return left.length > 0 || isCarried ? left : [{ from: statement.validFrom, to: statement.validFrom, entry }];
}

/** The entries that a retirement acts on. A time after the branch's end is about the copy alone. */
export function retiredBy({ how, at, learnedAt }: RetireRuling, entry: Entry): Entry[] {
  const { copy, end } = entry.branch ?? {};
  if (!copy || !end) return [entry];
  if (how === 'ended') return (at ?? learnedAt) > end.at ? [copy] : [entry];
  return how === 'wrong' && at !== undefined && at >= end.at ? [copy] : [copy, entry];
}

/** The pairs that a ruling on two facts acts on: as they are now, and as they were if they shared a branch. */
export function pairsOf(a: Entry, b: Entry): [Entry, Entry][] {
  const [first, second] = [a.branch?.copy ?? a, b.branch?.copy ?? b];
  if (!a.branch || a.branch.line !== b.branch?.line) return [[first, second]];
  const both: [Entry, Entry][] = first !== a && second !== b ? [[first, second]] : [];
  return [...both, [a, b]];
}
