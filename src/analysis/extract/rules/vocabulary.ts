import { namesTool } from '../../../language/entities.ts';
import { anyOf, pattern } from './patterns.ts';

/** Verbs that open a request for one piece of work. */
export const TASK_VERB = anyOf(`
  add, address, analy[sz]e, apply, audit, begin, build, bump, check, clean, close, commit, compare, confirm,
  continue, copy, create, debug, delete, deploy, describe, do(?! not), document, examine, explain, extract, figure, find,
  finish, fix, focus, generate, get(?! rid), give, go(?! with), help, implement, improve, initiali[sz]e, install, investigate,
  launch, list, look, mark, merge, open, plan, print, proceed, pull, push, read, rebase, refactor, rerun, resolve,
  restart, revert, review, run, search, see, show, start, summari[sz]e, talk, tell, test, think, try, undo, update,
  verify, work, write`);

/** Verbs that ask for a change, which may be a detail or a matter of design. */
export const CHANGE_VERB = anyOf('change, make(?! sure), move, put, remove, rename, replace, set, split, switch');

/** Verbs that settle how something is done. */
export const CHOICE_VERB = anyOf(`
  use, reuse, go with, stick (?:with|to), keep(?! \\w+ing), store, save, persist, adopt, standardi[sz]e, default to,
  migrate, treat, drop, get rid of, support, allow, limit, require, return, call, name, host, expose, disable,
  enable, fall ?back`);

/** Verbs for how a team does things, as opposed to what it happens to be doing. */
export const PRACTICE_VERB = anyOf(`
  use, store, keep(?! \\w+ing), deploy, host, run(?! into| out), support, require, follow, target, pin, release, ship,
  publish, write, name, track, manage, squash, rebase, allow, rely, depend, build, format, lint, test, version, log,
  cache, send, serve, bill, charge, encrypt, rotate, retain, commit, merge, tag, review, maintain, own, treat,
  generate, accept, default to, mock, import, expose, hard-?code`);

/** Trouble and progress: true for the next ten minutes. */
export const PASSING_STATE = pattern`\b${anyOf(`
  again, still, right now, at the moment, failing, failed, fails, broken, broke, flaky, crash(?:es|ed|ing),
  hang(?:s|ing), stuck, wrong, weird, missing, not working, doesn't work, timed out, undefined, NaN, seems?,
  looks like`)}\b`;

export const HYPOTHETICAL = pattern`\b${anyOf(`
  maybe, perhaps, might, could, would, (?:i|we|it)'d(?<='d)(?! (?:rather|prefer|like)), what if, suppose, imagine,
  pretend, hypothetically, let's say, wonder(?:ing)?, not sure, i guess, whether, considering,
  thinking (?:about|of), hopefully, i wish, if we (?:\\w+ed|were|had|ever),
  (?:not|haven't|hasn't) (?:yet )?(?:decided|agreed), just kidding`)}\b(?<!\b(?:i|rather) would(?= (?:rather|prefer|like)))`;

export const HEDGE = pattern`\b${anyOf('i think, i believe, i feel, i assume, probably, ideally, afaik, iirc, apparently, imo, in (?:some|other|a few) places')}\b`;

/** Limits a statement to the work in hand. */
export const THIS_ONCE = pattern`\b${anyOf(`
  for now, this time, just once, for the moment, temporarily, yet, here(?! on),
  (?:this|the current) (?:pr|branch|task|commit|session|change|run), lines? \\d+, step \\d+`)}\b`;

export function mentionsTool(text: string): boolean {
  return (text.match(/[\w@][\w.+#/-]*/g) ?? []).some((word) => namesTool(word.replace(/\.$/, '')));
}
