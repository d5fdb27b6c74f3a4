import { clock, DAY, monthOf, shortDay } from './dates.ts';
import { count } from './words.ts';

/** A quiet stretch is cut short once it is this many times as long as the rest, and then drawn at this share of it. */
const QUIET = { times: 3, drawn: 0.4 } as const;

export interface Scale {
  /** From 0 to 100, and never outside. No time is the open end. */
  at(time: string | number | undefined): number;
  readonly ticks: readonly { readonly at: number; readonly label: string }[];
  /** A stretch that is not to scale, with how long it is. */
  readonly cut?: { readonly from: number; readonly to: number; readonly label: string };
}

/** An axis over these times and the present, with room to show that a period goes on. */
export function scaleOver(times: readonly (string | undefined)[], ticks: number, now: number = Date.now()): Scale {
  const known = [...new Set([now, ...times.flatMap((time) => (time ? Date.parse(time) : []))])].sort((a, b) => a - b);
  const quiet = quietStretch(known);
  const { from: start = 0, to: end = 0, drawn = 0 } = quiet ?? {};
  const removed = end - start - drawn;
  const shortened = (time: number): number =>
    time <= start ? time : time >= end ? time - removed : start + ((time - start) / (end - start)) * drawn;

  const last = shortened(known.at(-1) as number);
  const span = Math.max(last - (known[0] as number), 10 * 60_000);
  const [from, to] = [last - span * 1.02, last + span * 0.1];
  const at: Scale['at'] = (time) =>
    time === undefined
      ? 100
      : Math.min(100, Math.max(0, ((shortened(new Date(time).getTime()) - from) / (to - from)) * 100));
  const label = (time: number): string => {
    if (span >= ticks * DAY) return span < 330 * DAY ? shortDay(time) : monthOf(time);
    return quiet || span > DAY / 2 ? `${shortDay(time)} ${clock(time)}` : clock(time);
  };
  const steps = Array.from({ length: ticks }, (_, index) => last - span + (span * index) / ticks)
    // A label needs room before the cut.
    .filter((step) => step < start - span * 0.12 || step > start + drawn)
    .map((step) => (step > start ? step + removed : step));
  return {
    at,
    ticks: steps.map((time) => ({ at: at(time), label: label(time) })),
    cut: quiet && { from: at(start), to: at(end), label: duration(end - start) },
  };
}

/** Teams change their minds within days and then not for months, which would leave those days a sliver. */
function quietStretch(times: readonly number[]): { from: number; to: number; drawn: number } | undefined {
  const gaps = times.slice(1).map((to, index) => ({ from: times[index] as number, to }));
  const [longest] = gaps.toSorted((a, b) => b.to - b.from - (a.to - a.from));
  if (!longest || longest === gaps[0]) return undefined;
  const length = longest.to - longest.from;
  const rest = (times.at(-1) as number) - (times[0] as number) - length;
  return length > Math.max(rest * QUIET.times, 2 * DAY) ? { ...longest, drawn: rest * QUIET.drawn } : undefined;
}

function duration(length: number): string {
  const days = length / DAY;
  if (days < 60) return count(Math.round(days), 'day');
  return days < 730 ? count(Math.round(days / 30.44), 'month') : count(Math.round(days / 365.25), 'year');
}
