import { type Kind, kindOf, mayBeRule } from './forms.ts';
import { anyOf, pattern, withoutLiterals, withoutOpening, wordCount } from './patterns.ts';
import { asSentence, isQuestion, type Sentence, sentencesIn, withoutEnding, withoutFiller } from './prose.ts';
import { explanationIn, splitReason } from './reasons.ts';

export interface Turn {
  role: 'user' | 'assistant' | 'tool';
  text: string;
}

export interface Extracted {
  text: string;
  kind: Kind;
  reason?: string;
  basis: 'stated' | 'inferred';
  confidence: number;
}

/** From 0.8 up a fact is injected into prompts and can retire another. */
const CONFIDENCE = { sure: 0.9, unsure: 0.6 } as const;
const MAX_FACTS = 12;
const MAX_WORDS = 30;
const MAX_LENGTH = 400;

/**
 * The decisions, rules and lasting facts that a person states in plain, self-contained English sentences, in order.
 * Anything subtler is left to a reader. `previous` is the turn before, which gives a bare "yes" its meaning.
 */
export function extractFacts(turn: Turn, previous?: Turn): Extracted[] {
  // A client hands an approved plan back to the agent, so a transcript may file it under either role.
  if (turn.role !== 'tool' && APPROVED_PLAN.test(turn.text)) return aimOfPlan(turn.text);
  if (turn.role !== 'user') return [];
  if (previous?.role === 'assistant' && ASSENT.test(turn.text.trim().slice(0, 100))) return accepted(previous.text);
  const sentences = sentencesIn(turn.text);
  const distinct = new Map<string, Extracted>();
  for (const [index, sentence] of sentences.entries()) {
    const fact = factIn(sentence, explanationIn(sentences[index + 1]?.text));
    if (fact && !distinct.has(fact.text.toLowerCase())) distinct.set(fact.text.toLowerCase(), fact);
  }
  return [...distinct.values()].slice(0, MAX_FACTS);
}

const RULE_FILE = String.raw`(?:rules?|memory|\S+\.mdc?)`;
/** The speaker asks outright for what follows to be kept, so it needs no form. */
const ASKS_TO_KEEP = pattern`^(?:remember(?: that|:| (?=not to ))|for future reference[,:]?|
  (?:make|add|create|write|update|save|record) (?:\S+ ){0,2}?${RULE_FILE}(?: (?:to|in) ${RULE_FILE})?
  (?::|(?: that| to)? (?:says?|saying|specif(?:y|ies|ying)|states?)(?: that| to)?| that)) ?`;
const REMINDS = /^(?:(?:keep|bear|have) in mind|note|mention|remember)(?: that)?[,:]? /i;
const LISTS_RULES = pattern`\b${anyOf('rules, conventions, guidelines, decisions, decided, agreed, policies')}\b`;
const LISTS_UNDER_CONDITION = /^(?:for|in|on|when|whenever|before|after) .{1,80}:$/i;
/** A request or a question tacked on to a statement: "we use pnpm, so update the README". */
const TRAILING_TASK =
  /(?:,| [-–—]) (?:(?:(?:so|now|please) )+\w+ (?:the|it|that|this|them|an?|my)|(?:so )?(?:can|could|would) you)\b/i;
const HEDGE = /^(?:i (?:think|believe)(?: that)?|afaik|iirc|apparently),? /i;
const PROVISIONAL = /\b(?:for now|for the moment|temporarily|probably)\b/i;

function factIn({ text, leadIn }: Sentence, explanation: string | undefined): Extracted | undefined {
  const listsRules = LISTS_RULES.test(leadIn ?? '');
  const condition = leadIn && LISTS_UNDER_CONDITION.test(leadIn) ? `${leadIn} ` : '';
  // Under any other line, an item is a step or a detail of what that line asks for.
  if (leadIn && !listsRules && !condition) return undefined;

  const sentence = withoutFiller(text.replace(/^\(([^()]+)\)\.?$/, '$1'));
  const statement = sentence.slice(0, TRAILING_TASK.exec(withoutLiterals(sentence))?.index);
  if (isQuestion(statement) || statement.endsWith(':')) return undefined;
  const kept = withoutOpening(statement, ASKS_TO_KEEP);
  const { claim: said, reason = explanation } = splitReason(
    withoutOpening(kept, REMINDS).replace(/^not to /, 'do not '),
  );
  const claim = condition + withoutEnding(withoutFiller(said));

  const firm = withoutOpening(claim, HEDGE);
  const kind = kindOf(firm) ?? (kept !== statement || listsRules ? 'rule' : undefined);
  if (!(kind || mayBeRule(firm)) || !standsAlone(firm)) return undefined;
  const confidence = kind && firm === claim && !PROVISIONAL.test(claim) ? CONFIDENCE.sure : CONFIDENCE.unsure;
  return { text: asSentence(claim), kind: kind ?? 'rule', ...(reason && { reason }), basis: 'stated', confidence };
}

/** Phrases whose pronoun points at nothing, or at something that every reader of the fact shares. */
const SHARED = pattern`\bthis (?:repo|repository|project|codebase|team|app|company|monorepo|morning|week|month|quarter|year|sprint)\b|
  \bfrom here on\b|^it (?:was|has been) (?:decided|agreed)|^i(?:'ve| have)? |\bunless it is\b|\bso that\b|^let'?s `;

/** Any of these shows that a sentence is about the work in hand, or means nothing without the conversation. */
const DOUBTS = [
  // It points at something.
  pattern`\b(?:it|they|them|this|these|those|he|she|him|her|here|there|above|below|former|latter|same|both)\b(?!-)|
    \bthat(?:$|[.,]| (?:again|instead|too|one|file|way)\b)|\b(?:do|use|like|with|for|in|of|to|on|and|but|so) that\b|
    \b(?:option|approach|alternative|plan|step|phase|line|item|task)s? #?(?:\d+|[a-d]|one|two|three)\b|
    \bthe (?:first|second|third|last|other|new|old|simpler|current|existing) |\bother places\b|\binstead$`,
  // It is about the speaker, the agent or this once.
  pattern`\b${anyOf("i, i'm, me, my, you, your, let's, please, yet, just once, right now, at the moment, already")}\b`,
  // It supposes, or reports what somebody else says.
  pattern`\b${anyOf(`
    maybe, perhaps, might, could, would, we'd, suppose, whether, not sure, hopefully, says, said, claims, suggests?,
    (?:not|haven't|hasn't) (?:yet )?(?:decided|agreed)`)}\b`,
  // It reports trouble.
  pattern`\b${anyOf(`
    again, (?:is|are) (?:still )?(?:failing|broken|flaky|stuck|wrong|missing), fails, failed, broke, crash(?:es|ed),
    not working, doesn't work, timed out, seems?, looks like, but(?! only| never| not)`)}\b`,
  // With its secret masked, "the key is …" says nothing.
  /(?: is|[:=]) ?\[masked [^\]]*\]$/,
];

function standsAlone(claim: string): boolean {
  if (wordCount(claim) < 3 || wordCount(claim) > MAX_WORDS || claim.length > MAX_LENGTH) return false;
  const plain = withoutLiterals(claim).replace(new RegExp(SHARED, 'gi'), ' ');
  return !DOUBTS.some((doubt) => doubt.test(plain));
}

const YES = anyOf("yes, yeah, yep, sure, agreed, sounds good, (?:let's )?do (?:it|that), go ahead, go for it");
const COURTESY = anyOf('ok, okay, great, perfect, please, thanks');
/** The whole reply agrees: any "but" or further request changes what is being agreed to. */
const ASSENT = pattern`^(?:${COURTESY}[,.! ]+)*${YES}(?:[,.! ]+(?:${YES}|${COURTESY}))*[.!]*$`;
const PROPOSES = pattern`^${anyOf(`
  i(?:'d| would)? (?:recommend|suggest|propose)(?: that)?(?: we)?, (?:i think )?we (?:should|could), let's,
  (?:should|shall) (?:we|i), (?:do you )?want me to, would you like (?:me )?to`)} `;
const ONLY_TO_PROCEED = /^(?:sounds? good|ok|go ahead|proceed|(?:do|make|apply|implement) (?:it|that|this))\b/i;

/** The decision that a bare "yes" makes, if the turn before held one open point and that proposed a plain practice. */
function accepted(previous: string): Extracted[] {
  const open = sentencesIn(previous)
    .map(({ text }) => ({ text, proposal: withoutOpening(text, PROPOSES) }))
    .filter(({ text, proposal }) => (proposal !== text || text.endsWith('?')) && !ONLY_TO_PROCEED.test(proposal));
  const [point] = open;
  if (!point || open.length > 1 || point.proposal === point.text || / or /.test(point.text)) return [];
  const { claim, reason } = splitReason(point.proposal.replace(/\?$/, ''));
  const action = withoutEnding(claim)
    .replace(/^using /, 'use ')
    .replace(/^(?=\p{Lu}\S* (?:for|as) )/u, 'use ');
  const isLasting = kindOf(`let's ${action}`) ?? /^(?:store|always|never) (?!the |an? )/.test(action);
  if (!isLasting || !standsAlone(action)) return [];
  return [decisionTo(action, reason)];
}

const APPROVED_PLAN = /^\s*(?:approved plan:|(?:please )?(?:implement|execute) (?:the following|this) plan\b)/i;
const AIM = /^#{1,3} (?:summary|goal|decision|overview|approach)\s*\n([^\n#]+)/im;
const TITLE = /^# (?:plan: )?([^\n]+)/im;
const NAMES_BOTH_WAYS =
  /^(?:change|make|switch|move|migrate|use|store) .*\b(?:instead of|rather than|by default|from .+ to)\b/i;

/** A plan that puts one way in the place of another outlasts its task. One that fixes or adds something does not. */
function aimOfPlan(plan: string): Extracted[] {
  const opening = plan.slice(0, 4000).replaceAll('\r', '');
  const aim = [AIM, TITLE]
    .map((part) => withoutEnding(sentencesIn(part.exec(opening)?.[1] ?? '')[0]?.text ?? ''))
    .find((line) => NAMES_BOTH_WAYS.test(withoutLiterals(line)) && standsAlone(line));
  return aim ? [decisionTo(aim.charAt(0).toLowerCase() + aim.slice(1))] : [];
}

function decisionTo(action: string, reason?: string): Extracted {
  const text = asSentence(`We decided to ${action}`);
  return { text, kind: 'decision', ...(reason && { reason }), basis: 'stated', confidence: CONFIDENCE.sure };
}
