import { namesTool } from '../entities.ts';
import { anyOf, pattern } from './patterns.ts';

/** Verbs that open a request for one piece of work. */
export const TASK_VERB = anyOf(`
  add, analy[sz]e, ask, build, change, check, commit, confirm, continue, create, debug, delete, explain, figure,
  find, finish, fix, give, go, help, implement, investigate, look, make, merge, move, open, print, proceed, pull,
  push, read, rebase, refactor, remove, rename, rerun, revert, review, run, see, show, start, summari[sz]e, tell,
  test, think, try, update, verify, write`);

/** Verbs for how a team does things, as opposed to what it happens to be doing. */
export const PRACTICE_VERB = anyOf(`
  use, store, keep, deploy, host, run, support, require, follow, target, pin, release, ship, publish, write, name,
  track, manage, squash, rebase, allow, rely, depend, build, format, lint, test, version, log, cache, send, serve,
  bill, charge, encrypt, rotate, retain, commit, merge, tag, review, maintain, own, treat, generate, accept,
  default to`);

/** Trouble and progress: true for the next ten minutes. */
export const PASSING_STATE = pattern`\b${anyOf(`
  again, still, right now, at the moment, failing, failed, fails, broken, broke, flaky, crash(?:es|ed|ing),
  hang(?:s|ing), stuck, wrong, weird, missing, not working, doesn't work, timed out, undefined, NaN, seems?,
  looks like`)}\b`;

export const HYPOTHETICAL = pattern`\b${anyOf(`
  maybe, perhaps, might, could, would, (?:i|we|it)'d(?<='d)(?! (?:rather|prefer|like)), what if, suppose, imagine,
  pretend, hypothetically, let's say, wonder(?:ing)?, not sure, i guess, whether, considering,
  thinking (?:about|of), hopefully, i wish, if we (?:\\w+ed|were|had|ever),
  (?:not|haven't|hasn't) (?:yet )?(?:decided|agreed), just kidding`)}\b(?<!\bi would(?= (?:rather|prefer|like)))`;

export const HEDGE = pattern`\b${anyOf('i think, i believe, i feel, i assume, probably, ideally, afaik, iirc, apparently, imo, in (?:some|other|a few) places')}\b`;

/** Limits a statement to the work in hand. */
export const THIS_ONCE = pattern`\b${anyOf(`
  for now, this time, just once, for the moment, temporarily, yet, here(?! on),
  (?:this|the current) (?:pr|branch|task|commit|session|change|run), lines? \\d+, step \\d+`)}\b`;

export function mentionsTool(text: string): boolean {
  return (text.match(/[\w@][\w.+#/-]*/g) ?? []).some((word) => namesTool(word.replace(/\.$/, '')));
}
