import { anyOf, masked, pattern, withoutOpening } from './patterns.ts';
import { passagesOf } from './prose.ts';
import { splitReason } from './reasons.ts';
import { dangles } from './references.ts';
import { asSentence, isQuestion, sentencesOf } from './sentences.ts';
import { CONFIDENCE, type Extracted } from './types.ts';
import { HEDGE, HYPOTHETICAL, mentionsTool, THIS_ONCE } from './vocabulary.ts';

const MAX_CONCLUSIONS = 2;

const DISCOVERY =
  /^(?:it turns out|i found|i confirmed|note|the (?:root cause|issue|problem) (?:is|was))(?: that|[,:])? /i;
const CONVENTION = pattern`^(?:the|this) (?:project|repo|repository|codebase|monorepo|team)(?:'s convention is|
  (?: only| always)? ${anyOf('uses, requires, follows, targets, pins, stores, enforces, is built with, is written in')}) `;
const LIMITATION = pattern`^(?<subject>\S+(?: \S+)?) ${anyOf("(?:does not|doesn't) (?:support|respect|honou?r|allow), only supports, has no support for")} `;
const PACKAGE_NAME = /^`?@?[a-z][a-z\d]*(?:[-/][a-z\d]+)+`?$/;
/** What follows from a finding is about the task at hand. */
const ASIDE = /(?: either)?(?:, (?:so|which)| [-–—]) /;
/** The assistant talking about its own work, or about the state that work has just produced. */
const PROGRESS = /\b(?:i|me|we|you|your|now|already|currently|yet|will|should|let)\b/i;

/** The rare things an assistant says that outlast its task: a project's conventions and a tool's limits. */
export function conclusionsOf(message: string): Extracted[] {
  return passagesOf(message)
    .flatMap((passage) => sentencesOf(passage.text))
    .flatMap(readConclusion)
    .slice(0, MAX_CONCLUSIONS);
}

function readConclusion(sentence: string): Extracted[] {
  if (isQuestion(sentence) || sentence.endsWith(':')) return [];
  const { claim, reason } = splitReason(beforeAside(withoutOpening(sentence, DISCOVERY)));
  const plain = masked(claim);
  const limited = LIMITATION.exec(claim)?.groups?.subject;
  if (!CONVENTION.test(plain) && !(limited && (mentionsTool(limited) || PACKAGE_NAME.test(limited)))) return [];
  if ([PROGRESS, HYPOTHETICAL, HEDGE, THIS_ONCE].some((doubt) => doubt.test(plain)) || dangles(claim)) return [];
  const text = asSentence(claim);
  return [{ text, kind: 'fact', ...(reason && { reason }), basis: 'inferred', confidence: CONFIDENCE.possible }];
}

function beforeAside(sentence: string): string {
  return sentence.slice(0, ASIDE.exec(masked(sentence))?.index);
}
