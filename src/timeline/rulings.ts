import { clashBetween } from './clash.ts';
import { compareEntries, type Entry, earliestOf, type Resolution, type Retirement, type Side } from './entry.ts';
import { ALWAYS, contains, type Interval, isEmpty } from './intervals.ts';
import { isPlain, type ResolveRuling, type RetireRuling } from './log.ts';
import type { Periods } from './periods.ts';
import type { Clash } from './resolved.ts';

// A ruling names one statement. What it covers is worked out here, from the rows as they were known when it was made,
// so that older material which is imported afterwards falls under it too. Each function returns the entries it changed.

export function retire(ruling: RetireRuling, entry: Entry, periods: Periods): Iterable<Entry> {
  if (ruling.how === 'restore') return restore(entry, ruling);
  const { alone, at } = ruling;
  const covers = alone ? new Set([entry]) : restatementsOf(entry, periods, at);
  const retirement: Retirement =
    ruling.how === 'ended'
      ? { covers, alone, endsAt: at ?? ruling.learnedAt, resumes: ruling.resumes }
      : { covers, alone, voids: alone ? ALWAYS : voidedBy(entry, periods, at) };
  for (const covered of covers) covered.retirements.push(retirement);
  return covers;
}

function restore(entry: Entry, { alone, last }: RetireRuling): Iterable<Entry> {
  const lifted = entry.retirements.filter((retirement) => retirement.alone || !alone).slice(last ? -1 : 0);
  const covers = lifted.flatMap((retirement) => [...retirement.covers]);
  for (const covered of covers) covered.retirements = covered.retirements.filter((other) => !lifted.includes(other));
  return covers;
}

export function resolve(ruling: ResolveRuling, a: Entry, b: Entry, periods: Periods): Iterable<Entry> {
  const wrongAt = (entry: Entry): number | undefined =>
    ruling.verdict === 'wrong' && ruling.keep !== entry.statement.id ? ruling.at : undefined;
  const [first, second] = [sideOf(a, periods, wrongAt(a)), sideOf(b, periods, wrongAt(b))];
  const current = resolutionBetween(first, second);

  if (ruling.verdict === 'reopen') {
    if (!current) return [];
    current.active = false;
    if (current.replaced) current.replaced.active = true;
    return [...coveredBy(current), ...coveredBy(current.replaced)];
  }

  if (current) inheritVoided(current, first, second);
  const clash = clashAmong(first, second);
  if (!clash) return [];
  if (current) current.active = false;
  const kept = [first, second].find(({ named }) => ruling.verdict !== 'both' && named.statement.id === ruling.keep);
  const resolution: Resolution = {
    ruling,
    first,
    second,
    kept,
    clash,
    at: ruling.at ?? earliestOf((kept ?? second).ruled).statement.validFrom,
    voids: ruling.verdict === 'wrong' ? voidedBy(kept === first ? b : a, periods, ruling.at) : undefined,
    replaced: current,
    active: true,
  };
  for (const entry of coveredBy(resolution)) entry.resolutions.push(resolution);
  if (!kept) for (const { group } of [a, b]) group.dismissals.add(resolution);
  return [...coveredBy(resolution), ...coveredBy(current)];
}

/** A dismissal also covers later plain repeats; one that announces a change starts afresh. */
export function inheritDismissals(entry: Entry): void {
  if (!isPlain(entry.statement)) return;
  for (const dismissal of entry.group.dismissals) {
    const side = dismissal.first.named.group === entry.group ? dismissal.first : dismissal.second;
    side.covers.add(entry);
    entry.resolutions.push(dismissal);
  }
}

/** The statements in the entry's rows, or in the one row that `at` picks. */
function restatementsOf(entry: Entry, periods: Periods, at: number | undefined): Set<Entry> {
  const all = entry.pieces.map((piece) => periods.of(piece));
  const picked = at === undefined ? undefined : all.findLast((period) => !isEmpty(period) && period.from <= at);
  const covers = new Set((picked ? [picked] : all).flatMap(({ pieces }) => pieces.map((piece) => piece.entry)));
  covers.add(entry);
  // Repeats to which an earlier retirement of this row left no time are in no period, but still belong to it.
  for (const retirement of entry.retirements) for (const other of holdingNowhere(retirement.covers)) covers.add(other);
  return covers;
}

function holdingNowhere(entries: Iterable<Entry>): Entry[] {
  return [...entries].filter(({ pieces }) => pieces.every(isEmpty));
}

/** "Wrong" takes everything, unless `at` picks one of a paused fact's rows. */
function voidedBy(entry: Entry, periods: Periods, at: number | undefined): Interval {
  const rows = entry.pieces.filter((piece) => !isEmpty(piece)).map((piece) => periods.of(piece));
  const picked = at === undefined ? undefined : rows.find((row) => contains(row, at));
  return picked && rows.some((row) => row !== picked) ? { from: picked.from, to: picked.to } : ALWAYS;
}

function sideOf(named: Entry, periods: Periods, at: number | undefined): Side {
  const covers = restatementsOf(named, periods, at);
  return { named, covers, ruled: [...covers].sort(compareEntries) };
}

function meets(a: Side, b: Side): boolean {
  return [...a.covers].some((entry) => b.covers.has(entry));
}

function resolutionBetween(first: Side, second: Side): Resolution | undefined {
  const candidates = new Set([...first.covers].flatMap(({ resolutions }) => resolutions));
  return [...candidates]
    .sort((a, b) => a.ruling.learnedAt - b.ruling.learnedAt)
    .findLast(
      (other) =>
        other.active &&
        ((meets(first, other.first) && meets(second, other.second)) ||
          (meets(first, other.second) && meets(second, other.first))),
    );
}

/** A new resolution covers the statements to which the one that it replaces had left no time. */
function inheritVoided(current: Resolution, first: Side, second: Side): void {
  const aligned = meets(first, current.first) && meets(second, current.second);
  for (const entry of holdingNowhere((aligned ? current.first : current.second).covers)) first.covers.add(entry);
  for (const entry of holdingNowhere((aligned ? current.second : current.first).covers)) second.covers.add(entry);
}

function clashAmong(first: Side, second: Side): Clash | undefined {
  for (const a of first.covers) {
    for (const b of second.covers) {
      const clash = a !== b && clashBetween(a, b);
      if (clash) return clash;
    }
  }
  return undefined;
}

function coveredBy(resolution: Resolution | undefined): Set<Entry> {
  return new Set(resolution && [...resolution.first.covers, ...resolution.second.covers]);
}
