import { statesSetUp } from './declaratives.ts';
import { anyOf, masked, pattern, wordCount } from './patterns.ts';
import type { Extracted } from './types.ts';
import {
  CHANGE_VERB,
  CHOICE_VERB,
  HEDGE,
  mentionsTool,
  PASSING_STATE,
  PRACTICE_VERB,
  TASK_VERB,
  THIS_ONCE,
} from './vocabulary.ts';

/** The start of the main clause: after a correction, a time or a condition. */
const START =
  pattern`^(?:i (?:think|believe) )?(?:(?:actually|correction|update|yesterday|today|last \w+|from now on|going forward|now|then)[,:]? |
  (?:in|on|for|when|whenever|if|before|after|as of|since|until|unless|starting|from|by default|instead of)\b[^,:]{0,120}[,:] |
  (?:in|on|as of|since|for) (?:\S+ ){1,3}(?=we |use ))?(?:please |pls |just )?`.source;
const ADVERB =
  '(?: (?:all|also|just|now|finally|already|recently|currently|only|still|mostly|simply|really|probably))?';
const WE = `(?:we|the team|our team)(?:'ve|'re|'ll| have| has| are| will)?${ADVERB}`;
const DONT = anyOf("don't, do not");
const NOT = anyOf("don't, do not, no longer, never, won't, not, can't, cannot");
const LETS = String.raw`\b(?:let'?s|we'll|we will|(?:i|we)(?: want|'d like) to)${ADVERB} (?:not )?`;

/** After "always" or "never", an order has a bare verb; chatter and complaints have "happy", "fails" or "worked". */
const NOT_A_VERB = anyOf(`
  mind, again, been, seen, heard, had, got, the, a, an, on, in, so, too, there, happy, glad, good, great, nice,
  fun, look forward, give up, \\w+[^se]s, (?!embed)\\w+[^e]ed, \\w+es, \\w{3,}ing`);

/** After "must", these make a guess or a compliment rather than an obligation. */
const GUESS = anyOf(`
  have (?:been|had|felt|put|\\w+ed|\\w+en|gone|done|made), feel, love, know, say, admit, mean, still,
  be (?:(?!using|running|passing)\\w+ing|so|such|really|quite|very|pretty|great|nice|cool|awesome|incredible|hard|tough|a bug|an issue|some),
  be (?:why|because|wrong|broken|the (?:cause|problem|issue|reason))`);

/** After "should", these predict what will happen rather than say what is right. */
const EXPECTATION = anyOf(`
  work, pass, fail, fix, do it, help, take, matter, happen, affect, break, see, already, now,
  have (?:been|\\w+ed|\\w+en|done|access),
  be (?:done|fixed|working|good|fine|ok|enough|easy|ready|there|all|it|passing|green)`);
const SHOULD = String.raw`(?:shoul?dl?(?:n'?t)?|shall) (?!${EXPECTATION}\b)`;

const DECIDED = anyOf(`
  decided, agreed (?:to|on|that|not), chose, chosen, settled on, opted, standardi[sz](?:ed|ing|e) on, adopted,
  going with, replaced .* (?:with|by), stopped \\w+ing, deprecated, dropped support,
  (?:switch|migrat|mov|upgrad|downgrad)(?:ed|ing)\\b(?! on\\b).* (?:to(?! (?:the|an?|my) )|from|off),
  (?:changed|raised|lowered|increased|reduced|bumped|set|pinned) .*to v?[\\d\`]\\S*`);

const anyWord = (list: string): RegExp => pattern`\b${anyOf(list)}\b`;

/** Wording that bears on whether a claim outlasts its task. How much each counts is in weights.ts. */
const WORDING = {
  // Decisions
  announcesDecision: pattern`${START}(?:${WE}|i|i've|i have) ${DECIDED}(?!\w)|^it (?:was|has been) (?:decided|agreed) |
    ^(?:decision|decided|agreed): |^(?:the|our) decision (?:is|was) to `,
  proposesChoice: pattern`(?:${LETS}|\bwe should${ADVERB} )${CHOICE_VERB}\b|\bwe went with\b`,
  proposesChange: pattern`(?:${LETS}|\bwe should${ADVERB} )${CHANGE_VERB}\b`,
  proposesTask: pattern`(?:${LETS}|\b(?:we|you) (?:should|(?:\w+ )?need to|have to|can)${ADVERB} )${TASK_VERB}\b`,
  wants: /\b(?:i|we)(?: \w+)? (?:want|wanted)\b(?! you| u )|\b(?:i|we)'d like\b/i,
  wantsThingTo: /\b(?:i|we)(?: \w+)? want (?!you |u |to |an? )(?:\S+ ){1,3}to \w/i,
  doesWithout: pattern`\b(?:we|i)${ADVERB} ${NOT} (?:need|want|care|have)\b|\bno need\b`,
  prefers: pattern`\b(?:i|we)(?:'d| would)? (?:\w+ly )?(?:prefer|rather|dislike)\b|${START}prefer `,
  // Rules
  namesRule: /^(?:new |team |house )?(?:rule|convention|policy): |^(?:our|the) (?:convention|policy|rule) is /i,
  ordersAlways: pattern`(?:${START}(?:we )?|(?:\b(?:to|and|but|should|must)|,) )(?:always|never|${DONT} ever),? (?!${NOT_A_VERB}\b)[\w\x60]`,
  standing: anyWord('from now on, going forward, from here on, as a rule, ^in (?:the )?future, in all cases'),
  must: pattern`(?<!^|\ba )\bmust(?:n'?t)? (?!${GUESS}\b)|\b(?:is|are) (?:not allowed|forbidden|banned|prohibited|mandatory|off[- ]limits)\b`,
  should: pattern`\b${SHOULD}`,
  thingShould: pattern`(?<!\b(?:i|we|you|there) )\b${SHOULD}`,
  shouldNot: /\bshould(?:n'?t| not| never| only| always)\b/i,
  thingsNeed: /^(?!(?:the|my|this|it|its)\b)(?:[\w-]+ ){0,2}\w{2,}s (?:need|require|have to|should)\b/i,
  thingNeeds: /(?<!\b(?:i|we|you|also|still|now|just|do|don'?t|will) )\b(?:needs?|requires?|ha(?:s|ve) to)\b/i,
  allMust: pattern`${START}(?:all|every|each|no|any) (?:\S+ ){1,5}(?:${SHOULD}|(?:must|needs?|ha(?:s|ve) to|requires?) )`,
  forbids: pattern`(?:${START}|, )(?:${DONT}|avoid|stop(?= \w+ing)) (?!(?:worry|bother|know|think|see|care|understand|forget|hesitate)\b)\S+ \S`,
  forbidsPractice: pattern`(?:${START}|, )(?:${DONT} (?:${PRACTICE_VERB}|${CHOICE_VERB})|stop using) (?!the |my |if |it\b)\S`,
  bansThings: /^no (?!more |idea |need |i |it |that )(?:[\w-]+ ){0,2}\w+[^s]s \w/i,
  ordersKind: /^(?:only )?use (?!the |my |an? |your |that |this |it )\S+ (?:\S+ )?(?:for|in|on|when) /i,
  ordersChoice: pattern`${START}(?:only )?${CHOICE_VERB} `,
  makeSure: anyWord('make sure, ensure'),
  // How things are
  ourPractice: pattern`(?:\b${WE}|\bi(?: \w+ly)?(?= use)|\bi(?: am|'m)(?= using)) (?:${NOT} )?(?:${PRACTICE_VERB}|(?:been |going to )?(?:use|using|storing|hosting)|been running|on (?=\S+ v?\d))\b`,
  weDoNot: pattern`\b${WE} ${NOT}\b|\bwe only\b`,
  passive: /\b(?:is|are|be) (?:\w+ly |not |never |always )?(?:\w{3,}ed|kept|built|written|sent|run)\b/i,
  thingDoes: pattern`\w ${anyOf(`
    uses, sends, stores, reads, returns, requires, supports, runs, owns, belongs, contains, allows, handles,
    lives?, comes? from, matters, defaults, can (?:have|only)`)}\b`,
  // Breadth
  always: anyWord('always, never'),
  only: anyWord('only'),
  universal: anyWord('every, each, any, per, everywhere, wherever, whenever, anywhere, across, regardless, entirely'),
  contrast: pattern`\b(?:instead|rather|over|and not)\b|, not\b|\bnot\b.*\bbut\b|(?<!\b(?:is|are|am|was|do|does|did|it'?s|still|should|can|will)) not (?!\w+ing\b)`,
  byDefault: anyWord('defaults?, optional, configurable, opt[- ]?(?:in|out), fall ?back'),
  noLonger: anyWord('any ?more, no longer'),
  condition: /\b(?:if|when|whenever|unless|before)\b(?! (?:i|you)\b)/i,
  design: anyWord(`
    stor(?:e|es|ed|ing), sav(?:e|ed), persist\\w*, schema, tables?, fields?, columns?, flags?, config\\w*, settings?, api,
    endpoints?, database, librar(?:y|ies), dependenc(?:y|ies), layer, clients?, users?, format, types?, version, folder,
    director(?:y|ies), compat\\w*, auth\\w*, metadata, ids?, data, separate, single, pattern, design, logic`),
  // The work in hand
  ordersTask: pattern`${START}${TASK_VERB}\b`,
  ordersChange: pattern`${START}${CHANGE_VERB}\b`,
  chore: anyWord(`
    commit(?:s|ted)?, push(?:ed)?, merged?, rebase, prs?, branch, plan, tasks?, steps?, phase, spec, review, readme,
    docs?, changes?, fix(?:es|ed)?, issues?, bugs?, problems?, tests?, agents?, subagents?, screenshot`),
  looks: anyWord(`
    buttons?, icons?, colou?rs?, font, left, the right, top, bottom, page, screen, title, header, modal, dialog, looks?,
    show, see, click, spac(?:e|ing), bigger, smaller, width, height`),
  trouble: PASSING_STATE,
  thisOnce: THIS_ONCE,
  sequence: anyWord('now, first, next, then, later, already, today, back, done, finish(?:ed)?, too, also'),
  past: anyWord("was, were, did, didn't, wasn't, had, got, (?:i|you|we|it) (?:just |already )?\\w+[^e]ed"),
  ongoing: /(?:\b(?:is|are|am|was|were|isn'?t)|'re|'m|'s) (?:not |still )?(?!using)\w+ing\b/i,
  aboutSpeaker:
    /\b(?:i|i'm|im|i've|me|my)\b(?! (?:\w+ly )?(?:decided|want|think|prefer|would|use|am using|don'?t want)|'d)/i,
  aboutAgent: /\b(?:you|u|your|you're)\b(?! should)/i,
  points: /\b(?:this|these|those|it|them|same|other)\b|^that\b/i,
  picksFromList:
    /#\d|\bthe (?:first|second|simpler|easier|better) |\b(?:option|step|task|item|point|phase) ?#?\w\b|(?:^| )\d(?:,| and|$)/i,
  hedge: HEDGE,
  feeling: anyWord(`
    lov(?:e|ed|ing), glad, great, awesome, amazing, cool, nice, fun, happy, proud, excit\\w+, feel\\w*, hope, appreciate,
    enjoy\\w*, beautiful, incredible, tough, life, friends?, family, journey, a lot, really, totally, super, thanks`),
  please: anyWord('please, pls, go ahead'),
} satisfies Record<string, RegExp>;

const WORDINGS = Object.entries(WORDING);

/** Set phrases for what lasts. One that opens a claim needs no more words, unless the claim is about here and now. */
const FORMULAS = [
  'announcesDecision',
  'namesRule',
  'ordersAlways',
  'must',
  'allMust',
  'ourPractice',
  'prefers',
  'forbidsPractice',
] as const;
const OPENS_FORMULA = pattern`${START}(?:we|i prefer|it was|always|never|all|every|each|do ?n[o']?t|decision|rule|(?:[\w-]+ ){1,2}must)\b`;
const HERE_AND_NOW = ['thisOnce', 'aboutSpeaker', 'aboutAgent', 'picksFromList', 'proposesTask', 'looks'] as const;

const CODE = /`|\w[_/]\w|[a-z][A-Z]|\w\.[a-z]{2}| --\w/;

/** The cues that a claim shows. Each word is a faint one too, though only common words have a weight. */
export function cuesIn(claim: string, askedToKeep: boolean): Record<string, number> {
  const plain = masked(claim);
  const cues: Record<string, number> = {};
  const shows = (name: string): boolean => name in cues;
  for (const [name, wording] of WORDINGS) if (wording.test(plain)) cues[name] = 1;
  if (statesSetUp(claim, plain)) cues.statesSetUp = 1;
  if (CODE.test(claim)) cues.namesCode = 1;
  if (mentionsTool(claim.replace(/^if [^,]*, /i, ''))) cues.namesTool = 1;
  if (cues.namesTool && (cues.proposesChoice || cues.ordersChoice || cues.forbidsPractice)) cues.choosesTool = 1;
  if (askedToKeep) cues.askedToKeep = 1;
  if (askedToKeep || kindIn(cues)) cues.takesPosition = 1;

  const isFormula = FORMULAS.some(shows) && !HERE_AND_NOW.some(shows) && OPENS_FORMULA.test(plain);
  if (isFormula || askedToKeep || cues.statesSetUp) cues.setPhrase = 1;
  else if (cues.takesPosition) cues.length = Math.log(Math.min(wordCount(claim), 24) / 8);

  const words =
    plain
      .toLowerCase()
      .replaceAll("'", '')
      .match(/[a-z]+/g) ?? [];
  for (const [index, word] of words.entries()) cues[`${index === 0 ? 'first' : 'word'}:${word}`] = 1;
  return cues;
}

/** The first kind with a cue that the claim shows is its kind. */
const KINDS: readonly [Extracted['kind'], (keyof typeof WORDING | 'statesSetUp')[]][] = [
  ['decision', ['announcesDecision']],
  ['rule', ['namesRule', 'ordersAlways', 'standing', 'must', 'allMust']],
  ['preference', ['prefers']],
  ['rule', ['should', 'forbids', 'bansThings', 'makeSure']],
  ['decision', ['proposesChoice', 'proposesChange', 'wants', 'doesWithout']],
  ['fact', ['statesSetUp', 'ourPractice']],
  ['rule', ['ordersChoice', 'thingNeeds']],
];

export function kindOf(cues: Readonly<Record<string, number>>): Extracted['kind'] {
  return kindIn(cues) ?? 'fact';
}

function kindIn(cues: Readonly<Record<string, number>>): Extracted['kind'] | undefined {
  return KINDS.find(([, signs]) => signs.some((sign) => cues[sign]))?.[0];
}
