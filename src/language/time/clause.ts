import { CHANGED, SUSPENDED } from '../change-words.ts';
import { isState, verbsIn } from '../tense.ts';
import type { Extent } from './extents.ts';
import type { Lean } from './form.ts';
import { pattern } from './vocabulary.ts';

/** What the words around a time phrase say about its role in a statement. */
export interface Clause {
  readonly lean: Lean;
  /** It is a reason or a condition, so its time is not the statement's. */
  readonly subordinate: boolean;
  /** It reports or plans a change, which the time then dates. */
  readonly changes: boolean;
  /** It reports a decision, which the time dates only if it is not the plan's own. */
  readonly decides: boolean;
  /** It says that something is off for a while. */
  readonly suspends: boolean;
  /** It sets a date, so the time is its content. */
  readonly schedules: boolean;
  /** It tells of one past deed, whose object the time describes: "we imported the orders until May". */
  readonly happenedOnce: boolean;
  readonly temporary: boolean;
  readonly habitual: boolean;
  /** It says outright that it repeats: "every week". */
  readonly repeats: boolean;
  /** It says what is possible or lasts as a rule: "orders can be edited", "invoices stay in draft". */
  readonly permits: boolean;
  /** It tells people to hold off: "do not deploy". */
  readonly forbids: boolean;
  /** It says what something covers, so the time describes that: "the archive holds invoices until 2019". */
  readonly covers: boolean;
  /** It is in the present perfect: "we have used". */
  readonly perfect: boolean;
  /** "We did not move until March": what held before then is not stated. */
  readonly deniesPast: boolean;
  readonly opensWithTime: boolean;
  readonly endsWithTime: boolean;
  readonly previousWord: string;
}

const REACH = 200;
const SUBORDINATOR =
  'because|if|unless|when|whenever|which|whose|where|although|though|since|after|so that|while|due to|(?<=, )with';
const BOUNDARY = pattern(String.raw`[;(]|\b(?:(?<subordinator>${SUBORDINATOR})|but|so)\b`, 'g');

const WILL_CHANGE =
  'mov(?:e|es|ing)|switch(?:es|ing)?|migrat(?:e|es|ing)|upgrad(?:e|es|ing)|chang(?:es|ing)|replac(?:e|es|ing)|' +
  'adopt(?:s|ing)?|drop(?:s|ping)?|retir(?:e|es|ing)|becomes?|takes? (?:over|effect)|(?:start|stop)s? \\w+ing';
const AWAY =
  'closed|offline|read-only|unavailable|down|off|ooo|on (?:hold|pause|call|(?:\\w+ )?leave|holiday|vacation|sabbatical)|away|out|in maintenance';

const CHANGE = words(`${CHANGED}|${WILL_CHANGE}|will (?:use|run|require|be using)`);
const DECISION = words('decided|agreed|settled');
const SUSPENSION = words(
  `(?:is|are|be|been|stays?|remains?) (?:now |still |all )?(?:${SUSPENDED}|${AWAY})|we(?:['’][rv]e| are| have)? (?:freezing|pausing|${SUSPENDED})|to (?:freeze|pause|suspend)|(?:code|merge|deploy|release|feature) freeze`,
);
/** "We are trialling Linear" and "we will use the mirror" say by their form that they are for a while. */
const FOR_A_WHILE = words(
  "temporarily|(?:is|are|am|\\w+['’]re) (?:not )?(?!keeping|storing|caching|retaining)\\w{3,}ing|we(?: will|['’]ll) use",
);
const SCHEDULING = words('(?:re)?scheduled|planned|postponed|due|deadline|expires?|expired');
const HABIT = words('always|never|every|each|usually|daily|weekly|monthly|yearly|annually');
const REPEAT = words('every|each|usually|daily|nightly|weekly|monthly|yearly|annually|weekdays|weekends|\\w{3,6}days');
const PERMISSION = words(
  'can|may|(?:is|are) (?:open|accepted|allowed|editable|valid)|accepts?|stays?|remains?|last|ha(?:s|ve)(?= $)',
);
const PROHIBITION =
  /^\W*(?:please\s+)?(?:do not|don['’]t|no|hold off|avoid|pause|freeze|skip|we (?:won['’]t|will not))\s/i;
const COVERAGE = words(
  'covers?|contains?|holds|includes?|spans?|shows?|lists?|ranges?|counts|goes back|has (?:all|only|no)',
);
const PERFECT = words("(?:have|has|\\w+['’]ve) (?:\\w+ )?(?:been|had|run|kept|\\w+ed)");
const DENIED_PAST = words("(?:did|was|were)(?:n['’]t| not)");
const FUTURE = words(`will|shall|won['’]t|\\w+['’]ll|going to|plans? to|(?:are|\\w+['’]re|is) (?:${WILL_CHANGE})`);
const OBJECT = /\b(?:[a-z]+[^\Wsui]s|data|everything) $/;

function words(alternatives: string): RegExp {
  return pattern(String.raw`(?<![\w./-])(?:${alternatives})(?![\w/-])`);
}

export function clauseAround(prose: string, phrase: Extent): Clause {
  const earlier = prose.slice(Math.max(0, phrase.start - REACH), phrase.start);
  const opening = [...earlier.matchAll(BOUNDARY)].at(-1);
  const before = opening ? earlier.slice(opening.index + opening[0].length) : earlier;
  const later = prose.slice(phrase.end, phrase.end + REACH);
  const closing = later.search(BOUNDARY);
  const after = closing < 0 ? later : later.slice(0, closing);
  const text = `${before} ${after}`;
  const verbs = verbsIn(text);
  const verb = verbs.findLast(({ start }) => start < before.length) ?? verbs[0];
  // "The timeout is 30 s, up from 10 s until May."
  const isAfterthought =
    verb !== undefined && /, (?!and |or )[^,]*\w[^,]*$/.test(before.slice(verb.start)) && !/,.*,/.test(before);
  const isPast = verb !== undefined && verb.tense !== 'present' && !DECISION.test(verb.words);
  return {
    lean: FUTURE.test(text) ? 'future' : isPast ? 'past' : 'nearest',
    happenedOnce: isPast && !isState(verb) && OBJECT.test(before),
    temporary: FOR_A_WHILE.test(before),
    // A comma ends a leading "because ..." and returns to the main clause.
    subordinate: isAfterthought || (opening?.groups?.subordinator !== undefined && !before.includes(',')),
    changes: CHANGE.test(text),
    decides: DECISION.test(text),
    suspends: SUSPENSION.test(text),
    schedules: SCHEDULING.test(text),
    habitual: HABIT.test(text),
    repeats: REPEAT.test(text) || /^\s*(?:after an?|whenever|unless)\b/i.test(later),
    permits: PERMISSION.test(before),
    forbids: PROHIBITION.test(before),
    covers: COVERAGE.test(before),
    perfect: PERFECT.test(before),
    deniesPast: DENIED_PAST.test(before),
    opensWithTime: !/\w/.test(before.slice(before.lastIndexOf(':') + 1)),
    endsWithTime: !/^\s*\w/.test(after),
    previousWord: /([\w-]{1,30})\s{1,8}$/.exec(before)?.[1]?.toLowerCase() ?? '',
  };
}
