import { anyOf, pattern } from './patterns.ts';
import { CONFIDENCE, type Reading } from './types.ts';
import { PRACTICE_VERB, TASK_VERB } from './vocabulary.ts';

export interface Cue extends Reading {
  wording: RegExp;
  /** The wording fits one-off requests too, but choosing a named tool is rarely one. */
  sureWithTool?: true;
}

const { explicit, sure, likely, possible } = CONFIDENCE;

/** The start of the main clause: after a correction, a time or a condition. */
const START =
  pattern`^(?:i (?:think|believe) )?(?:(?:actually|correction|update|yesterday|today|last \w+|from now on|going forward)[,:]? |
  (?:in|on|for|when|whenever|if|before|after|as of|since|until|unless|starting|from|by default)\b[^,:]{0,120}[,:] |
  (?:in|on|as of|since|for) (?:\S+ ){1,3}(?=we ))?(?:please |just )?`.source;
const WE = `(?:we|the team|our team)(?:'ve|'re|'ll| have| has| are| will)?(?: (?:all|also|just|now|finally|already|recently|currently|only|still|mostly))?`;
const NOT = anyOf("don't, do not, no longer, never, won't, not");

/** After "always" or "never", an order has a bare verb; chatter and complaints have "happy", "fails" or "worked". */
const NOT_A_VERB = anyOf(`
  mind, again, been, seen, heard, had, got, the, a, an, on, in, so, too, there, happy, glad, good, great, nice,
  fun, look forward, give up, \\w+[^se]s, (?!embed)\\w+[^e]ed, \\w+es, \\w{3,}ing`);
const BARE_VERB = String.raw`(?!${NOT_A_VERB}\b)[\w\x60]`;

/** After "must", these make a guess or a compliment rather than an obligation. */
const GUESS = anyOf(`
  have (?:been|had|felt|put|\\w+ed|\\w+en|gone|done|made), feel, love, know, say, admit, mean, still,
  be (?:(?!using|running|passing)\\w+ing|so|such|really|quite|very|pretty|great|nice|cool|awesome|incredible|hard|tough|a bug|an issue|some),
  be (?:why|because|wrong|broken|the (?:cause|problem|issue|reason))`);

/** After "should", these predict what will happen rather than say what is right. */
const EXPECTATION = anyOf(`
  work, pass, fail, fix, do it, help, take, matter, happen, affect, break, see, already, now,
  have (?:been|\\w+ed|\\w+en|done),
  be (?:able|done|fixed|working|good|fine|ok|enough|easy|ready|there|all|it|passing|green)`);
const SHOULD = String.raw`should(?:n'?t)? (?!${EXPECTATION}\b)`;

const DECIDED = anyOf(
  'decided, agreed (?:to|on|that|not), chose, chosen, settled on, opted, standardi[sz](?:ed|ing|e) on, adopted',
);
const MOVED = anyOf('switch(?:ed|ing), migrat(?:ed|ing), mov(?:ed|ing), (?:up|down)graded, went back');
const ADJUSTED = anyOf('changed, raised, lowered, increased, reduced, bumped, set');
const LETS = `${START}(?:let'?s|we should|we'll|we will|(?:i|we) want to) (?:just |only |not )?`;
const DONT = anyOf("don't, do not");

/** Idioms that only look like a team's practice. */
export const NOT_A_PRACTICE = pattern`^we(?:'ll| will)? (?:run (?:into|out)|keep \w+ing)\b|\ba must\b|^must |^your |^any ?time |^all (?:i|we|you) `;

function cue(kind: Cue['kind'], confidence: number, wording: RegExp): Cue {
  return { kind, confidence, wording };
}

function toolCue(kind: Cue['kind'], wording: RegExp): Cue {
  return { kind, confidence: likely, wording, sureWithTool: true };
}

/** Wording that marks a statement as lasting, whatever it is about. The first that matches decides. */
export const STRONG_CUES: readonly Cue[] = [
  cue('decision', explicit, /^(?:decision|decided|agreed): |^(?:the|our) decision (?:is|was) to /i),
  cue(
    'rule',
    explicit,
    /^(?:new |team |house )?(?:rule|convention|policy): |^(?:our|the) (?:convention|policy|rule) is /i,
  ),
  cue('decision', explicit, pattern`${START}${WE} ${DECIDED}\b`),
  cue('decision', explicit, pattern`${START}${WE} ${MOVED}\b(?! on\b).* (?:to(?! (?:the|an?|my) )|from|off) `),
  cue(
    'decision',
    explicit,
    pattern`${START}${WE} (?:replaced .* (?:with|by)|stopped \w+ing|deprecated|dropped support) `,
  ),
  cue('decision', sure, pattern`${START}${WE} ${ADJUSTED} .* to (?:v?\d|\x60)`),
  toolCue('decision', pattern`${START}(?:i|i've|i have) (?:decided|chose|chosen|settled on) `),
  toolCue(
    'decision',
    pattern`${START}${WE} (?:went with|going with|dropped|picked|retired|pinned|renamed|(?:${ADJUSTED}|${MOVED})\b.* to) `,
  ),
  cue('decision', explicit, /^it (?:was|has been) (?:decided|agreed) (?:that|to) /i),
  cue('rule', explicit, pattern`${START}(?:we )?(?:always|never|${DONT} ever),? ${BARE_VERB}`),
  cue('rule', sure, /\b(?:from now on|going forward|from here on|as a rule)\b|^in (?:the )?future\b/i),
  cue('rule', sure, pattern`\bmust(?:n'?t)? (?!${GUESS}\b)|\bshould (?:always|never) (?!have\b)`),
  cue(
    'rule',
    sure,
    pattern`${START}(?:all|every|each|no|any) (?:\S+ ){1,5}(?:${SHOULD}|(?:needs?|ha(?:s|ve) to|requires?) )`,
  ),
  cue('rule', sure, /\b(?:is|are) (?:not allowed|forbidden|banned|prohibited|mandatory|off[- ]limits)\b/i),
  cue(
    'fact',
    sure,
    pattern`${START}${WE} (?:${NOT} )?(?:${PRACTICE_VERB}|(?:been |going to )?(?:use|using|storing|hosting)|been running) `,
  ),
  cue('preference', sure, pattern`${START}(?:(?:i|we) (?:\w+ly )?prefer|prefer .* (?:over|to)) `),
];

/** Wording that requests and bug reports share, so any sign of trouble lowers it. The first that matches decides. */
export const WEAK_CUES: readonly Cue[] = [
  cue('rule', sure, pattern`(?<!\bi )\bshould(?:n'?t| not| only) (?!${EXPECTATION}\b)`),
  cue('rule', sure, /\bshould (?:use|be using) .*\b(?:instead of|rather than|wherever|everywhere)\b/i),
  // A bare plural or a condition makes "should" general: "errors should name the field".
  cue(
    'rule',
    sure,
    pattern`^(?!(?:the|my|your|these|those|this)\b)(?:[\w-]+ ){0,2}\w{3,}s ${SHOULD}|^(?:when|whenever|if) (?!i |you ).*, (?!(?:i|we|you) ).* ${SHOULD}`,
  ),
  cue(
    'rule',
    sure,
    pattern`${START}${DONT} ${anyOf('use, store, log, hard-?code, mock, import, expose, rely on')} (?!the |my |if )\S`,
  ),
  cue('decision', sure, pattern`${LETS}${anyOf('store, adopt, standardi[sz]e, default to')} `),
  toolCue(
    'decision',
    pattern`${LETS}${anyOf('use, go with, stick (?:with|to), (?:switch|migrate) (?!back)(?:\\S+ ){0,4}to, set .* to')} `,
  ),
  toolCue('rule', pattern`${START}(?:(?:only )?use .*\b(?:for|instead|not|rather than|when)\b|stop using )`),
  toolCue('fact', /^we(?:'re| are) (?:now |still )?on (?!the |a |it\b|track\b)\S+ v?\d/i),
  cue(
    'rule',
    likely,
    /^no (?!more |idea |need |i |it |that )(?:[\w-]+ ){0,2}\w+[^s]s (?:in|on|to|without|after|before) /i,
  ),
  cue('rule', likely, /^(?:[\w-]+ ){0,2}\w+s (?:need|require|have to) (?!to be (?:fixed|updated)|fixing|updating)/i),
  cue(
    'rule',
    likely,
    pattern`(?<!\b(?:i|we|you) )\b${SHOULD}|\b(?:we|you) ${SHOULD}(?!(?:also |probably |definitely )?(?:${TASK_VERB}|do|get)\b)`,
  ),
  cue(
    'rule',
    likely,
    pattern`${START}(?:${DONT}|avoid) (?!(?:worry|bother|know|think|see|care|understand|be afraid)\b)\S+ \S`,
  ),
  cue('rule', likely, pattern`(?:\b(?:to|and|but)|,) (?:always|never) ${BARE_VERB}|, always$|\bin all cases\b`),
  cue('preference', likely, pattern`\b(?:i|we)(?:'d| would)? (?:prefer|rather|dislike|${DONT} like)\b|${START}prefer `),
  cue('decision', possible, pattern`\bwe ${NOT} (?:need|want|care)\b`),
  cue(
    'decision',
    possible,
    /\b(?:i|we) (?:want|need)\b.*\b(?:only|always|never|instead|rather|not|every|by default)\b/i,
  ),
  cue(
    'rule',
    possible,
    pattern`${START}(?:make sure|ensure|remember to)\b.*\b${anyOf("always, never, only, when, whenever, every, any, before, doesn't, don't")}\b`,
  ),
  cue('rule', possible, pattern`${START}(?:use|keep(?! \w+ing)|only \w+) \S+ .*\b(?:in|as|with|under|out of)\b`),
  cue(
    'rule',
    possible,
    pattern`${START}(?:run|put|write)\b.*(?:, not|instead of|rather than| (?:before|after) (?:every|each|\w+ing))\b`,
  ),
  cue(
    'rule',
    possible,
    /^(?:whenever|every time|each time|if|when) [^,]+, (?:then )?(?:use|return|keep|prefer|treat)\b/i,
  ),
];
