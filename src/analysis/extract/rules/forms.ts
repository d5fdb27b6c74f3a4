import { namesTool } from '../../../language/entities.ts';
import { anyOf, pattern, withoutLiterals } from './patterns.ts';

export type Kind = 'decision' | 'rule' | 'preference' | 'fact';

/** One plain way to state something that lasts. Every form starts at the start of the sentence. */
interface Form {
  readonly kind: Kind;
  readonly opening: RegExp;
  /** A further test of what follows the opening. */
  readonly rest?: (rest: string) => boolean;
}

/** A correction, a time, a place or a condition may come before the main clause. */
const LEAD = pattern`^(?:(?:actually|correction|update|yesterday|today|last \w+)[,:]? |
  (?:in|on|for|when|whenever|before|after|as of|since|until|starting|from|by default)\b[^,:]{0,80}[,:] |
  (?:in|on|as of|since|for) (?:\S+ ){1,3}(?=we |use ))?`.source;
const ADVERB = '(?: (?:all|also|just|now|finally|recently|currently|only|still|always))?';
const WE = `(?:we|the team|our team)(?:'ve|'re|'ll| have| has| are| will)?${ADVERB}`;
const NOT = anyOf("don't, do not, no longer, never, won't");

const OVER = anyOf('instead of, rather than, and not');

const DECIDED = anyOf(`
  decided, agreed (?:to|on|that|not), chose, chosen, settled on, opted, standardi[sz](?:ed|ing|e) on, adopted,
  going with, replaced .* (?:with|by), stopped \\w+ing, deprecated, dropped support,
  (?:switch|migrat|mov|upgrad|downgrad)(?:ed|ing)\\b(?! on\\b).* (?:to(?! (?:the|an?|my) )|from|off),
  (?:changed|raised|lowered|increased|reduced|bumped|set|pinned) .*to v?[\\d\`]\\S*`);

/** Verbs for how a team does things, as opposed to what it happens to be doing. */
const PRACTICE = anyOf(`
  use, store, keep(?! \\w+ing), deploy, host, run(?! into| out), support, require, follow, target, pin, release, ship,
  publish, write, track, squash, rebase, allow, rely, depend, format, lint, version, bill, charge, encrypt, rotate,
  retain, commit, merge, tag, review, maintain, own, mock, (?:been )?using, been (?:running|on), on(?= \\S+ v?\\d)`);

/** After "always" or "never", an order has a bare verb; chatter and complaints have "happy", "fails" or "worked". */
const NOT_A_VERB = anyOf(`
  mind, again, been, seen, heard, had, got, the, a, an, on, in, so, too, there, happy, glad, good, great, nice,
  fun, look forward, give up, \\w+[^se]s, (?!embed)\\w+[^e]ed, \\w+es, \\w{3,}ing`);
/** After "must", these make a guess and no obligation. */
const GUESS = anyOf(`
  have (?:been|had|\\w+ed|\\w+en|gone|done|made), mean, still,
  be (?:(?!using|passing)\\w+ing|a bug|an issue|some\\w*|why|because|wrong|broken|the (?:cause|problem|issue|reason))`);
const MUST = `(?:must(?:n'?t)? (?!${GUESS}\\b)|should (?:always|never) |(?:is|are) (?:not allowed|forbidden|banned|mandatory)\\b)`;

/** Verbs that say how a system is set up or who answers for it. */
const SET_UP = anyOf(`
  (?:runs?|lives?|listens?) (?:in|on|at|under|behind|every), depends? on, belongs? to, owns, maintains,
  is responsible for, expires? (?:after|in), go(?:es)? (?:through|out|in|under), happens? (?:on \\w+days|every),
  deploys (?:to|from|on), (?:stores|keeps|sends|publishes) (?:its|their|all),
  (?:is|are) (?:now |only |always |no longer |not )?(?:(?:owned|maintained|managed) by|
  (?:written|stored|kept|hosted|deployed|built|served|retained|rotated) (?:in|on|to|with|by|from|for|at|as|every)|
  (?:pinned|(?:rate[- ])?limited|capped) (?:to|at)|deprecated|
  (?:en|dis)abled (?:by default|in (?:production|prod|staging|ci|development)))`);
const SETTING = anyOf(`
  timeout, limit, port, version, size, ttl, interval, threshold, quota, budget, retention, period, window, maximum,
  minimum, deadline, sl[ao], region, branch, url, endpoint, host, domain, prefix, owner, lead, maintainer, contact,
  database, db, cache, queue, broker, provider, manager, framework, runner, linter, formatter, bundler, language,
  licen[sc]e, format, timezone, currency, bucket, cluster, length, day, store, platform`);
/** Words that open a bug report, a request or a subordinate clause, and so are no part of a plain subject. */
const NOT_IN_A_SUBJECT = anyOf(`
  i, we, you, my, some, no, just, now, there, if, when, that, which, what, where, why, how, to, but, so, sure, should,
  can, will, do, don't, let's, use, check, see, make, problem, issue, bug, fix, output, result, answer, reason, cause,
  goal, idea, point, question, task, step, diff, value, thing, plan, pr, example, current, new, old, other, only`);
const SUBJECT = `(?:(?:the|our) )?(?:(?!(?:${NOT_IN_A_SUBJECT}|the|an?) )[^\\s,:]+ ){1,4}?`;
const STILL = "(?:(?:now|only|always|never|no longer|currently|also|doesn'?t|does not|don'?t|do not) )?";
const IS = '(?:is|are) (?:now |actually |currently |no longer |not |set to )?';

/** A value opens with a number, a capital, a code span, a path or an identifier. */
const VALUE = /^(?:[$€£~/@`]|v?\d|\p{Lu}|[a-z]+[-_./:][a-z\d]|(?:main|master|trunk|develop)\b)/u;

function opensWithTool(rest: string): boolean {
  const words = rest.match(/[\w@][\w.+#/-]*/g) ?? [];
  return words.slice(0, 2).some((word) => namesTool(word.replace(/\.$/, '')));
}

const isNamed = (rest: string): boolean =>
  opensWithTool(rest) || /^\p{Lu}\p{Ll}+(?:$| (?:for|as|in|instead)\b)/u.test(rest);
const isValue = (rest: string): boolean => VALUE.test(rest) || opensWithTool(rest);

const FORMS: readonly Form[] = [
  { kind: 'decision', opening: pattern`${LEAD}(?:${WE}|i|i've|i have) ${DECIDED}(?!\w)` },
  { kind: 'decision', opening: /^(?:it (?:was|has been) (?:decided|agreed) |(?:decision|decided|agreed): )/i },
  { kind: 'decision', opening: pattern`${LEAD}let'?s (?:use|go with|switch to|adopt) `, rest: isNamed },
  { kind: 'decision', opening: pattern`${LEAD}${WE} (?:dropped|removed|got rid of|went with) `, rest: opensWithTool },
  { kind: 'decision', opening: pattern`${LEAD}(?:let'?s|we should|we will|we'll) (?:use|be using) .+ ${OVER} \S` },
  {
    kind: 'rule',
    opening: /^(?:(?:new |team |house )?(?:rule|convention|policy): |our (?:convention|policy|rule) is )/i,
  },
  { kind: 'rule', opening: /^(?:from now on|going forward|from here on|as a rule)\b/i },
  {
    kind: 'rule',
    opening: pattern`${LEAD}(?:we )?(?:always|never|(?:don'?t|do not) ever) (?!${NOT_A_VERB}\b)[\w\x60]`,
  },
  { kind: 'rule', opening: pattern`${LEAD}we (?:must|should) (?:always|never) ` },
  {
    kind: 'rule',
    opening: pattern`${LEAD}(?!the )${SUBJECT}(?<=s )(?:${MUST}|(?:need|require) (?:at least )?(?:\d|one|two|three))`,
  },
  {
    kind: 'rule',
    opening: pattern`${LEAD}(?:all|every|no) (?!(?:longer|except|but) )(?:(?!no )[^\s,]+ ){1,4}(?:${MUST}|(?:should|needs?|ha(?:s|ve) to|requires?) )`,
  },
  { kind: 'rule', opening: pattern`${LEAD}(?:(?:don'?t|do not|only) use|stop using|use) `, rest: isNamed },
  { kind: 'rule', opening: pattern`${LEAD}(?:don'?t|do not) ${PRACTICE} (?!the |an? |any)(?:\S+ ){1,3}\w+[^s]s\b` },
  { kind: 'preference', opening: /^(?:i|we) (?:\w+ly )?prefer (?!the |to |that |if |an? )/i },
  { kind: 'fact', opening: pattern`${LEAD}${WE} (?:${NOT} )?${PRACTICE}(?! the\b| an?\b)\b ` },
  { kind: 'fact', opening: pattern`${LEAD}${SUBJECT}${STILL}${SET_UP}\b` },
  {
    kind: 'fact',
    opening: pattern`${LEAD}${SUBJECT}${STILL}(?:uses?|requires?|supports?|(?:moved|migrated|switched) (?:to|from)) `,
    rest: opensWithTool,
  },
  { kind: 'fact', opening: pattern`${LEAD}${SUBJECT}(?<=\b${SETTING} )${IS}`, rest: isValue },
  { kind: 'fact', opening: pattern`${LEAD}${SUBJECT}is our (?:\S+ ){0,2}(?:${SETTING}|source of truth)\b` },
  {
    kind: 'fact',
    opening: pattern`${LEAD}${SUBJECT}${IS}(?:frozen|paused|suspended|read-only|on hold|on call) (?:until|till|through|from|for|this|next)\b`,
  },
];

/** What kind of lasting statement a claim is, if it has one of the plain forms. */
export function kindOf(claim: string): Kind | undefined {
  const plain = withoutLiterals(claim);
  return FORMS.find(({ opening, rest }) => {
    const found = opening.exec(plain);
    return found && (rest?.(claim.slice(found[0].length)) ?? true);
  })?.kind;
}

/** "Use tabs in Makefiles" is about a whole class of things, and yet may only be meant for the task in hand. */
const MAY_BE_RULE =
  /^(?:we should )?use (?!the |my |an? )(?:\S+ ){1,2}(?:for|in) (?!the |my |an? )(?:\S+ ){0,2}\w+[^s]s$/i;

export function mayBeRule(claim: string): boolean {
  return MAY_BE_RULE.test(withoutLiterals(claim));
}
