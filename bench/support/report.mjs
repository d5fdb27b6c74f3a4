export const ms = (time) => `${time < 100 ? time.toFixed(1) : Math.round(time).toLocaleString('en')} ms`;
export const mb = (size) => `${Math.round(size)} MB`;

export function report(measure, figures, verdict = '') {
  console.log(`| ${measure} | ${figures} | ${verdict} |`);
}

export const against = (target, isMet) => `(target: ${target}) ${isMet ? 'met' : 'MISSED'}`;

export function reportFaster(measure, ours, theirs, target) {
  const ratio = theirs / ours;
  const verdict = `${ratio.toFixed(1)} times faster ${against(target, ratio >= target)}`;
  report(measure, `${ms(ours)} against ${ms(theirs)}`, verdict);
}

export function reportAtMost(measure, time, base, target) {
  const ratio = time / base;
  report(measure, `${ms(time)} against ${ms(base)}`, `${ratio.toFixed(1)} times ${against(target, ratio <= target)}`);
}
