import { readDeclarative } from './declaratives.ts';
import { anyOf, masked, pattern, wordCount } from './patterns.ts';
import { CONFIDENCE, type Reading } from './types.ts';
import { mentionsTool, PASSING_STATE, PRACTICE_VERB, TASK_VERB } from './vocabulary.ts';

interface Cue extends Reading {
  wording: RegExp;
  /** The wording fits one-off requests too, but choosing a named tool is rarely one. */
  sureWithTool?: true;
}

const { explicit, sure, likely, possible } = CONFIDENCE;

/** The start of the main clause: after a correction, a time or a condition. */
const START = pattern`^(?:(?:actually|correction|update|yesterday|today|last \w+|from now on|going forward)[,:]? |
  (?:in|on|for|when|whenever|if|before|after|as of|since|until|unless|starting|from|by default)\b[^,:]{0,120}[,:] |
  (?:in|on|as of|since|for) (?:\S+ ){1,3}(?=we ))?(?:please |just )?`.source;
const WE = String.raw`(?:we|the team|our team)(?:'ve|'re|'ll| have| has| are| will)?(?: (?:all|also|just|now|finally|already|recently|currently|only|still|mostly))?`;
const NOT = anyOf("don't, do not, no longer, never, won't, not");
/** After "always" or "never", an order has a bare verb; a complaint has "fails", "worked" or "seen". */
const BARE_VERB = String.raw`(?!(?:mind|again|been|seen|heard|had|got|the|a|an|\w+[^se]s|\w+[^e]ed|\w+[^u]es|\w{3,}ing)\b)[\w\x60]`;
const GUESS = anyOf(
  'have (?:been|\\w+ed|forgotten|gone), be (?:a bug|an issue|something|some|why|because|wrong|broken|missing|the (?:cause|problem|issue|reason))',
);
const EXPECTATION = anyOf(`work, pass, fix, do it, help, see, have (?:been|\\w+ed|\\w+en|done), already, now,
  be (?:able|done|fixed|working|good|enough|easy|ready|there|all|it|passing|green)`);

/** In order: the first that matches decides. */
const CUES: readonly Cue[] = [
  {
    kind: 'decision',
    confidence: explicit,
    wording: /^(?:decision|decided|agreed): |^(?:the|our) decision (?:is|was) to /i,
  },
  { kind: 'rule', confidence: explicit, wording: /^(?:new |team |house )?(?:rule|convention|policy): /i },
  {
    kind: 'decision',
    confidence: explicit,
    wording: pattern`${START}(?:${WE}|i|i've|i have) ${anyOf(`decided, agreed (?:to|on|that|not), chose, chosen, settled on, opted,
      standardi[sz](?:ed|ing|e) on, adopted, went with, going with`)}\b`,
  },
  {
    kind: 'decision',
    confidence: explicit,
    wording: pattern`${START}${WE} (?:${anyOf('switch(?:ed|ing), migrat(?:ed|ing), mov(?:ed|ing), (?:up|down)graded, went back')}\b(?! on\b).* (?:to|from|off)|
      replaced .* (?:with|by)|stopped \w+ing|deprecated|dropped support) `,
  },
  {
    kind: 'decision',
    confidence: likely,
    sureWithTool: true,
    wording: pattern`${START}${WE} ${anyOf('dropped, picked, retired, pinned, renamed, (?:changed|raised|lowered|increased|reduced|bumped|set) .* to')} `,
  },
  {
    kind: 'rule',
    confidence: explicit,
    wording: pattern`${START}(?:we |you )?(?:(?:should|must) )?(?:always|never|don'?t ever|do not ever),? ${BARE_VERB}(?<!^you \w+ .)`,
  },
  {
    kind: 'rule',
    confidence: sure,
    wording: /\b(?:from now on|going forward|from here on|as a rule)\b|^in (?:the )?future\b/i,
  },
  {
    kind: 'rule',
    confidence: sure,
    wording: pattern`\bmust(?:n'?t)? (?!${GUESS}\b)|\bshould (?:always|never) (?!have\b)`,
  },
  {
    kind: 'rule',
    confidence: sure,
    wording: pattern`${START}(?:all|every|each|no|any) (?:\S+ ){1,5}(?:should(?:n'?t)?|needs?|ha(?:s|ve) to|requires?) (?!${EXPECTATION}\b)`,
  },
  {
    kind: 'rule',
    confidence: sure,
    wording: pattern`\b(?:is|are) (?:not allowed|forbidden|banned|prohibited|mandatory|off[- ]limits)\b|^(?:our|the) (?:convention|policy|rule) is `,
  },
  {
    kind: 'fact',
    confidence: sure,
    wording: pattern`${START}${WE} (?:${NOT} )?(?:${PRACTICE_VERB}|(?:been |going to )?(?:using|use|storing|hosting)|been running) `,
  },
  {
    kind: 'preference',
    confidence: sure,
    wording: pattern`${START}(?:i|we) (?:always|never|\w+ly )? ?prefer |${START}prefer .* (?:over|to) `,
  },
];

const WEAK_CUES: readonly Cue[] = [
  {
    kind: 'decision',
    confidence: likely,
    sureWithTool: true,
    wording: pattern`${START}(?:let'?s|we should|we'll|we will|(?:i|we) want to) (?:just |only |not )?
      ${anyOf('use, go with, stick (?:with|to), store, adopt, standardi[sz]e, (?:switch|migrate) (?!back)(?:\\S+ ){0,4}to, default to')} `,
  },
  {
    kind: 'rule',
    confidence: likely,
    sureWithTool: true,
    wording: pattern`${START}(?:only |${NOT} |stop )?us(?:e|ing) .*\b(?:for|instead|not|rather than|when)\b`,
  },
  {
    kind: 'rule',
    confidence: likely,
    wording: pattern`\bshould(?:n'?t)? (?!${EXPECTATION}\b)(?<!\b(?:i|we|you) should )|\b(?:we|you) should(?:n'?t| not| only)? (?!(?:also |probably )?(?:${TASK_VERB}|${EXPECTATION})\b)`,
  },
  {
    kind: 'rule',
    confidence: likely,
    wording: pattern`${START}(?:don'?t|do not|avoid|no need (?:to|for)) (?!(?:worry|bother|know|think|see|care|understand)\b)\S+ \S`,
  },
  {
    kind: 'rule',
    confidence: likely,
    wording: pattern`\b(?:to|and|but|,) (?:always|never) ${BARE_VERB}|, always\W*$|\bin all cases\b`,
  },
  {
    kind: 'preference',
    confidence: likely,
    wording: pattern`\b(?:i|we)(?:'d| would)? (?:prefer|rather|hate|dislike|don'?t like)\b|${START}prefer `,
  },
  {
    kind: 'decision',
    confidence: possible,
    wording: pattern`\bwe ${NOT} (?:need|want|care)\b|\b(?:i|we) (?:want|need|'d like)\b.*\b(?:only|always|never|instead|rather|not|every|by default)\b`,
  },
  {
    kind: 'rule',
    confidence: possible,
    wording: pattern`${START}(?:make sure|ensure|remember to)\b.*\b(?:always|never|only|when|whenever|every|before|doesn'?t|don'?t)\b`,
  },
  {
    kind: 'rule',
    confidence: possible,
    wording: pattern`${START}(?:use|keep|only \w+) \S+ .*\b(?:in|as|with|under|out of)\b|${START}(?:run|put|write)\b.*(?:, not|instead of|rather than| (?:before|after) (?:every|each|\w+ing))\b`,
  },
  {
    kind: 'rule',
    confidence: possible,
    wording: pattern`^(?:whenever|every time|each time|if|when) [^,]+, (?:then )?(?!i\b|it\b|the\b|we\b|there\b|you\b)(?:use|return|keep|prefer|treat)\b`,
  },
];

/** What kind of lasting statement a claim is, and how surely; nothing when it is not one. */
export function readClaim(claim: string): Reading | undefined {
  if (wordCount(claim) < 3) return undefined;
  const plain = masked(claim);
  const matches = (cue: Cue): boolean => cue.wording.test(plain);
  const strong = CUES.find(matches);
  if (!strong) {
    const declared = readDeclarative(claim);
    if (declared) return declared;
  }
  const cue = strong ?? WEAK_CUES.find(matches);
  if (!cue) return undefined;
  const confidence = cue.sureWithTool && mentionsTool(claim) ? sure : cue.confidence;
  // "We use Jest but it is hanging" is a bug report; "never merge a failing build" is still a rule.
  const reportsTrouble = PASSING_STATE.test(plain) && (cue.kind === 'fact' || !strong);
  return { kind: cue.kind, confidence: reportsTrouble ? Math.min(confidence, possible) : confidence };
}
