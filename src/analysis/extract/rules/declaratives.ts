import { anyOf, pattern } from './patterns.ts';
import { mentionsTool, PASSING_STATE, TASK_VERB } from './vocabulary.ts';

/** Verbs that say how a system is set up or who answers for it. */
const SET_UP =
  anyOf(`(?:runs?|lives?|listens?) (?:in|on|at|under|behind|every), depends? on, rel(?:y|ies) on, belongs? to, owns, maintains,
  is responsible for, defaults? to, expires? (?:after|in), go(?:es)? (?:through|out|in|under|next to),
  happens? (?:on \\w+days|every), talks to, deploys (?:to|from|on),
  (?:stores|keeps|sends|publishes) (?:its|their|all),
  (?:is|are) (?:now |only |always |no longer |not )?(?:(?:owned|maintained|managed|generated) (?:by|with|in|from)|
    (?:written|stored|kept|hosted|deployed|built|served|retained|rotated) (?:in|on|to|with|by|from|for|at|as|every)|
    run (?:with|by)|(?:pinned|(?:rate[- ])?limited|capped) (?:to|at)|deprecated|
    (?:en|dis)abled (?:by default|in (?:production|prod|staging|ci|development)))`).replace(/\n */g, '');
/** These describe any piece of code equally well, so they need a named tool to count for much. */
const DESCRIBES = anyOf(
  'uses?, requires?, supports?, stores, sends, needs, handles, (?:moved|migrated|switched) (?:to|from), (?:has|have) (?:moved|been using)',
);

const STATEMENT = pattern`^(?:(?:actually|correction|update)[,:]? |(?:as of|since|from|in|on|for) [^,]{1,40}, )?
  (?<subject>(?:[^\s,:]+ ){1,6}?)(?:(?:now|only|always|never|no longer|currently|also|doesn'?t|does not|don'?t|do not) )?
  (?:(?<setUp>${SET_UP})\b|(?<describes>${DESCRIBES}) |(?:is|are) (?:now |actually |currently |no longer |not |set to )?)`;

/** Subjects of bug reports and chatter, and openings that are no subject at all. */
const NOT_A_SUBJECT = pattern`^(?:${TASK_VERB} (?:the|a|an|all|my|our)|use|let'?s|my|some|no|just|now|don'?t|do) |
  \b${anyOf(`
  i, i'm, we, you, your, there, here, if, when, that, which, what, where, why, how, to, but, so, sure, should, can,
  will, problem, issue, bug, error(?= $), fix, output, result, answer, reason, cause, goal, idea, point, question,
  task, step, diff, difference, value, thing, plan, pr, status, response, message(?= $), screenshot, example, name,
  weather`)}\b`;

const SETTING = pattern`\b${anyOf(`
  timeout, limit, port, version, size, ttl, interval, threshold, quota, budget, retention, period, window, maximum,
  max, minimum, min, default, deadline, target, sl[ao], region, branch, url, endpoint, host, domain, prefix, owner,
  lead, maintainer, contact, database, db, cache, queue, broker, provider, manager, framework, runner, linter,
  formatter, language, licen[sc]e, format, zone, timezone, currency, bucket, cluster, length, freeze, day, store,
  platform, system`)}s?\b`;

/** A value opens with a number, a capital, a code span, a path or an identifier. */
const VALUE = /^(?:[$€£~/@`]|v?\d|\p{Lu}|[a-z]+(?:[-_./:][a-z]*)*[-_./:][a-z\d]|(?:main|master|trunk|develop)\b)/u;
const ROLE = pattern`^(?:our|the) (?:\S+ ){0,3}(?:${SETTING.source}|source of truth)`;
const SCHEDULED_STATE =
  /^(?:frozen|paused|suspended|disabled|locked|blocked|read-only|on hold|on call|on leave|away|closed) .*\b(?:until|till|through|from|during)\b|^(?:frozen|paused|on call) (?:until|till|through|this|next) /i;

/** "X is Y, but …" leads up to a complaint or a question more often than it records a setting. */
const LEADS_ON = /\b(?:but|though|i|you)\b|^the (?:test|file|function|code|script) (?:uses|needs)/i;

/** Whether a claim states configuration or ownership, as "The request timeout is 30 seconds" does. */
export function statesSetUp(claim: string, plain: string): boolean {
  const match = STATEMENT.exec(plain);
  const { subject = '', setUp, describes } = match?.groups ?? {};
  if (!match || NOT_A_SUBJECT.test(subject) || PASSING_STATE.test(plain) || LEADS_ON.test(plain)) return false;
  const rest = claim.slice(match[0].length);
  if (setUp) return true;
  return describes ? mentionsTool(rest.split(' ', 3).join(' ')) : equatesSetting(subject, rest);
}

function equatesSetting(subject: string, complement: string): boolean {
  if (SCHEDULED_STATE.test(complement)) return true;
  if (ROLE.test(complement) && (mentionsTool(subject) || /^\p{Lu}\S* $/u.test(subject))) return true;
  const value = complement.replace(/^(?:on|at|in) /, '');
  return mentionsTool(value.split(' ', 1).join('')) || (VALUE.test(value) && SETTING.test(subject));
}
