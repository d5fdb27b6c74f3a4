import { carriedBy } from './branch-end.ts';
import { contest, type Outcome } from './contest.ts';
import { compareEntries, type Entry, type Loss, type Piece, type Retirement } from './entry.ts';
import { ALWAYS, contains, DAWN, FOREVER, type Interval, intersect, subtract } from './intervals.ts';

// From an entry to its pieces: the time for which it is in force, less the time that others win from it.

interface Cut extends Interval {
  readonly by: Entry;
  readonly loss?: Loss;
}

/** When an entry can hold and can win over others: its own interval, as rulings and a merge have changed it. */
export function timeInForce(entry: Entry): Interval[] {
  let from = entry.statement.validFrom;
  const voided = entry.retirements.flatMap(({ voids }) => voids ?? []);
  for (const { active, kept, voids, at } of entry.resolutions) {
    if (!active || !kept) continue;
    if (voids && !kept.covers.has(entry)) voided.push(voids);
    // A change dated before the kept fact's own start means that it was true earlier than anyone said.
    if (!voids && kept.ruled[0] === entry) from = Math.min(from, at);
  }
  // Ending a freeze early lifts it. Ending an open-ended fact brings nothing back, so that one stays in force.
  const { validTo } = entry.statement;
  const ending = endingOf(entry);
  const to = ending?.resumes && validTo < FOREVER ? Math.min(validTo, ending.endsAt as number) : validTo;
  if (entry.origin?.branch) voided.push(...subtract([ALWAYS], carriedBy(entry.origin.branch)));
  return subtract([{ from, to }], voided);
}

function endingOf({ retirements }: Entry): Retirement | undefined {
  return retirements.findLast(({ endsAt }) => endsAt !== undefined);
}

/** The part of time in which `winner` takes the place of `loser`, wherever `winner` is in force. */
export function windowWon(outcome: Outcome | undefined, winner: Entry, loser: Entry): Interval | undefined {
  switch (outcome?.kind) {
    case 'win':
      return outcome.winner === winner ? ALWAYS : undefined;
    case 'changed':
      return outcome.kept === winner ? { from: outcome.at, to: FOREVER } : { from: DAWN, to: outcome.at };
    case 'override':
      if (outcome.narrower !== loser || outcome.yieldsAt === undefined) return undefined;
      return { from: outcome.yieldsAt, to: FOREVER };
    default:
      return undefined;
  }
}

/**
 * A statement holds while in force, less its winners' time in force, less what follows an `ended` ruling.
 * `later` are the statements after it, in order; `overruling` are those that may win from anywhere.
 */
export function cutByWinners(
  entry: Entry,
  later: Iterable<Entry>,
  overruling: Iterable<Entry>,
): { pieces: Piece[]; winners: Entry[] } {
  const endsAt = endingOf(entry)?.endsAt ?? FOREVER;
  const live = subtract(entry.inForce, [{ from: endsAt, to: FOREVER }]);
  const cuts: Cut[] = [];
  let horizon = live.at(-1)?.to ?? DAWN;
  for (const rival of overruling) if (rival !== entry) cuts.push(...cutsBy(rival, entry));
  for (const rival of later) {
    if (rival.statement.validFrom >= horizon) break;
    for (const cut of cutsBy(rival, entry)) {
      cuts.push(cut);
      // Nothing is left from here on, so a long history costs one step per statement.
      if (cut.loss && cut.to >= horizon) horizon = Math.min(horizon, cut.from);
    }
  }
  return { pieces: piecesOf(entry, live, cuts), winners: cuts.map(({ by }) => by) };
}

function cutsBy(rival: Entry, entry: Entry): Cut[] {
  const outcome = contest(rival, entry);
  const window = windowWon(outcome, rival, entry);
  if (!window) return [];
  const loss = outcome?.kind === 'win' ? outcome : undefined;
  const cuts: Cut[] = [];
  for (const part of rival.inForce) {
    const { from, to } = intersect(part, window);
    if (from < to) cuts.push({ from, to, by: rival, loss });
  }
  return cuts;
}

function piecesOf(entry: Entry, live: readonly Interval[], cuts: Cut[]): Piece[] {
  cuts.sort((a, b) => compareEntries(a.by, b.by));
  const lossAt = (at: number): Loss | undefined =>
    live.some((part) => contains(part, at)) ? cuts.find((cut) => cut.loss && contains(cut, at))?.loss : undefined;

  const pieces: Piece[] = subtract(live, cuts).map(({ from, to }) => ({ from, to, entry, loss: lossAt(to) }));
  const start = live[0]?.from ?? entry.statement.validFrom;
  const loss = lossAt(start);
  // An entry that loses its start gets an empty piece, so that its contradiction has a row to name. The piece lies at
  // the winner's start if that is earlier: all repeats that lose to one winner then share one row and one contradiction.
  const mark = Math.min(start, loss?.winner.statement.validFrom ?? start);
  if (loss || pieces.length === 0) pieces.unshift({ from: mark, to: mark, entry, loss });
  return pieces;
}
