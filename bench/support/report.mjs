import { p50 } from './timing.mjs';

/** Every figure is the median of this many runs. */
export const RUNS = Number(process.env.BENCH_RUNS ?? 5);

const rounded = (value) => (value < 100 ? value.toFixed(1) : Math.round(value).toLocaleString('en'));
export const ms = (time) => `${rounded(time)} ms`;
export const mb = (size) => `${Math.round(size)} MB`;

/** The median of the runs' values, and their range. */
export function spread(values, unit = '') {
  const range = values.length > 1 ? ` (${rounded(Math.min(...values))} to ${rounded(Math.max(...values))})` : '';
  return `${rounded(p50(values))}${unit && ` ${unit}`}${range}`;
}

/** What `run` gives each time. It is told which run it is, from 1. */
export async function repeated(run) {
  const results = [];
  for (let number = 1; number <= RUNS; number++) results.push(await run(number));
  return results;
}

export function report(measure, figures, verdict = '') {
  console.log(`| ${measure} | ${figures} | ${verdict} |`);
}

export const against = (target, isMet) => `(target: ${target}) ${isMet ? 'met' : 'MISSED'}`;

/** Each of `pairs` is one run's figure and what it is compared with. */
function reportRatio(measure, pairs, ratioOf, words, unit, verdictOn) {
  const [ratios, sides] = [pairs.map(ratioOf), [0, 1].map((side) => pairs.map((pair) => pair[side]))];
  const figures = sides.map((values) => spread(values, unit)).join(' against ');
  report(measure, figures, `${spread(ratios, words)} ${verdictOn(p50(ratios))}`);
}

export function reportFaster(measure, pairs, target) {
  const verdictOn = (ratio) => against(target, ratio >= target);
  reportRatio(measure, pairs, ([ours, theirs]) => theirs / ours, 'times faster', 'ms', verdictOn);
}

export function reportAtMost(measure, pairs, target) {
  const verdictOn = (ratio) => against(`at most ${target}`, ratio <= target);
  reportRatio(measure, pairs, ([time, base]) => time / base, 'times', 'ms', verdictOn);
}

export function reportAtLeast(measure, pairs, unit, target) {
  const verdictOn = (ratio) => against(`at least ${target}`, ratio >= target);
  reportRatio(measure, pairs, ([rate, base]) => rate / base, 'times', unit, verdictOn);
}
