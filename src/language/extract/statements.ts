import { readClaim } from './claims.ts';
import { anyOf, masked, pattern, withoutOpening, wordCount } from './patterns.ts';
import { type Passage, passagesOf } from './prose.ts';
import { explanationIn, splitReason } from './reasons.ts';
import { dangles } from './references.ts';
import { asSentence, isQuestion, sentencesOf, withoutEnding, withoutFiller } from './sentences.ts';
import { CONFIDENCE, type Extracted, type Reading } from './types.ts';
import { HEDGE, HYPOTHETICAL, TASK_VERB, THIS_ONCE } from './vocabulary.ts';

/** The speaker asks outright for what follows to be kept. */
const ASKS_TO_KEEP = pattern`^(?:(?:keep|bear|have) in mind|remember(?! to| also| you| when| how| what)|for future reference|
  (?:make|add|create|write|update) (?:a|an|the|that|this) (?:\w+ )?(?:rule|note) (?:that says|that specifies|saying|to say|to specify|that))
  (?: that| to)?[,:]? `;
const REPORTS = /^(?:note|mention|document|record) that /i;

const IS_TASK = pattern`^(?:now |then )?(?:let'?s )?${TASK_VERB} `;

const ASKS_FOR_A_THING = pattern`${IS_TASK.source}(?:ahead and \w+ )?(?:a|an|the|this|that|my|some) `;
const KEPT_ON_REQUEST: Reading = { kind: 'fact', confidence: CONFIDENCE.sure };

/** A request tacked on to a statement: "we use pnpm, so update the README". */
const TRAILING_TASK = pattern`(?:,| [-–—]) (?:(?:so|now|please) )+(?:${TASK_VERB}|can you|could you)\b(?= (?:the|it|that|this|them|you|a|an|my)\b)|
  , (?:can|could|would) you\b`;

/** Somebody else's claim, or the assistant's, which the speaker may be about to dispute. */
const HEARSAY = pattern`\b(?:says?|said|claims?|claimed|told (?:me|us)|thought|suggests?|suggested|complains?)\b|
  ^(?:you|it) (?:always|never|keep|just|did|didn'?t|\w+[^e]ed)\b`;

const CLAUSE_BREAK =
  /(?:,| [-–—]) (?=(?:but |and |so )?(?:we|i think|i want|let'?s|for|always|never|(?:just )?use)\b)/i;
const GOVERNS_THE_REST =
  /\b(?:if|when|whenever|unless|once|until|while|before|after|ago|back then|used to)\b|^(?:in|on|for) /i;

const LISTS_WORK = pattern`\b${anyOf('steps?, to-?dos?, tasks?, options?, ideas?, questions?, alternatives?, do the following')}\b`;
const LISTS_RULES = pattern`\b${anyOf('rules, conventions, guidelines, decisions, decided, agreed, policies')}\b`;
const LISTS_UNDER_CONDITION = /^(?:for|in|on|when|whenever|if|before|after) .{1,80}:$/i;

/** The lasting statements in what a person typed. */
export function statementsOf(message: string): Extracted[] {
  return passagesOf(message).flatMap((passage) => {
    if (passage.leadIn && LISTS_WORK.test(passage.leadIn)) return [];
    const sentences = sentencesOf(passage.text).map(withoutBrackets).map(withoutFiller);
    return sentences.flatMap((sentence, index) => {
      const fact = readSentence(sentence, passage, sentences[index - 1]) ?? readLaterClause(sentence, passage);
      const reason = fact?.reason ?? explanationIn(sentences[index + 1]);
      return fact ? [{ ...fact, ...(reason && { reason }) }] : [];
    });
  });
}

function readSentence(sentence: string, passage: Passage, before: string | undefined): Extracted | undefined {
  const statement = sentence.slice(0, TRAILING_TASK.exec(masked(sentence))?.index);
  if (isQuestion(statement) || statement.endsWith(':')) return undefined;
  const bare = withoutOpening(withoutOpening(statement, ASKS_TO_KEEP), REPORTS);
  const split = splitReason(bare);
  const claim = withoutEnding(withoutFiller(split.claim));
  const plain = masked(claim);
  if (HYPOTHETICAL.test(plain) || HEARSAY.test(plain) || isOneOffTask(plain)) return undefined;

  const askedToKeep = ASKS_TO_KEEP.test(statement) || LISTS_RULES.test(passage.leadIn ?? '');
  const reading = readClaim(claim) ?? (askedToKeep && wordCount(claim) > 2 ? KEPT_ON_REQUEST : undefined);
  if (!reading) return undefined;
  const local = THIS_ONCE.test(plain);
  if (local && reading.confidence < CONFIDENCE.sure) return undefined;
  const text = standingAlone(claim, passage, before);
  if (!text) return undefined;

  const doubtful = local || HEDGE.test(plain) || dangles(claim) || (passage.numbered && !passage.leadIn);
  const confidence = askedToKeep ? Math.max(reading.confidence, CONFIDENCE.sure) : reading.confidence;
  return {
    text,
    kind: reading.kind,
    ...(split.reason && { reason: split.reason }),
    basis: 'stated',
    confidence: doubtful ? Math.min(confidence, CONFIDENCE.likely) : confidence,
  };
}

/** People run sentences together: "that part is off, we use hooks for the trailer". The cut is a guess, so unsure. */
function readLaterClause(sentence: string, passage: Passage): Extracted | undefined {
  const plain = masked(sentence);
  const cut = CLAUSE_BREAK.exec(plain);
  if (!cut || isQuestion(sentence)) return undefined;
  const head = plain.slice(0, cut.index);
  if ([GOVERNS_THE_REST, HYPOTHETICAL, HEARSAY, THIS_ONCE, IS_TASK].some((doubt) => doubt.test(head))) return undefined;
  const fact = readSentence(withoutFiller(sentence.slice(cut.index + cut[0].length)), passage, undefined);
  return fact && { ...fact, confidence: Math.min(fact.confidence, CONFIDENCE.likely) };
}

/** A "must" or "should" inside a request describes that piece of work only. */
function isOneOffTask(plain: string): boolean {
  return (
    ASKS_FOR_A_THING.test(plain) &&
    !/\b(?:always|never|from now on|going forward|every|each|before|after)\b/i.test(plain)
  );
}

/** The claim with as much of its surroundings as it needs to be understood, or nothing if they do not supply it. */
function standingAlone(claim: string, { leadIn }: Passage, before: string | undefined): string | undefined {
  const condition = leadIn && LISTS_UNDER_CONDITION.test(leadIn) ? `${leadIn} ` : '';
  if (!dangles(condition + claim)) return asSentence(condition + claim);
  if (!before || isQuestion(before) || IS_TASK.test(before) || wordCount(before) < 3) return undefined;
  const joined = `${asSentence(before)} ${asSentence(claim)}`;
  return dangles(joined) ? undefined : joined;
}

/** A whole sentence in brackets is background, which is often what lasts. */
function withoutBrackets(sentence: string): string {
  return /^\(([^()]+)\)\.?$/.exec(sentence)?.[1] ?? sentence;
}
