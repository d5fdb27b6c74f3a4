import type { Features } from '../../logistic.ts';
import { cuesIn } from './cues.ts';
import { anyOf, masked, pattern, withoutOpening, wordCount } from './patterns.ts';
import { type Passage, passagesOf } from './prose.ts';
import { explanationIn, splitReason } from './reasons.ts';
import { dangles, withSubjectFrom } from './references.ts';
import { asSentence, isQuestion, sentencesOf, withoutEnding, withoutFiller } from './sentences.ts';
import { CHANGE_VERB, HYPOTHETICAL, TASK_VERB, THIS_ONCE } from './vocabulary.ts';

/** Words that could stand alone as a fact, whether or not they are worth keeping. */
export interface Candidate {
  text: string;
  reason?: string;
  cues: Features;
  /** Hedged, limited to the work in hand, a mere remark, or pieced together by a guess. Such a fact is never sure. */
  doubtful: boolean;
}

interface Setting {
  passage: Passage;
  before: string | undefined;
  /** What the message as a whole shows. */
  cues: Features;
}

const RULE_BOOK = String.raw`(?:rules?|notes?|memory|\S+\.mdc?)`;
/** The speaker asks outright for what follows to be kept. */
const ASKS_TO_KEEP = pattern`^(?:(?:keep|bear|have) in mind|remember(?! to| also| you| when| how| what| we need)|for future reference|
  (?:note|mention|document|record) that|
  (?:make|add|create|write|update|put|save|record) (?:\S+ ){0,3}?${RULE_BOOK}(?: (?:to|in) ${RULE_BOOK})?
  (?::| -|(?: that| to)? (?:says?|saying|specif(?:y|ies|ying)|mentions?|states?)| that))(?: that| to)?[,:]? `;
const MENTIONS_RULE_BOOK =
  /\b(?:claude|agents)\.md\b|\b(?:a|new|global|cursor) rule\b|\bremember this\b|\bto memory\b/i;
const CORRECTS = /^(?:no|nope|not quite|actually)\b|\b(?:not (?:right|correct|true)|that'?s wrong)\b/i;

const IS_TASK = pattern`^(?:now |then )?(?:let'?s )?(?:${TASK_VERB}|${CHANGE_VERB}) `;
const ASKS_FOR_A_THING = pattern`^(?:now |then )?(?:let'?s )?${TASK_VERB} (?:ahead and \w+ )?(?:a|an|the|this|that|my|some) `;
const RECURS = /\b(?:always|never|from now on|going forward|every|each|before|after)\b/i;
const ASKS_FOR_WORK = pattern`${IS_TASK.source}|^(?:i|we) (?:want|need) to |^(?:can|could) (?:you|we) `;

/** A request or a question tacked on to a statement: "we use pnpm, so update the README". */
const TRAILING_TASK = pattern`(?:,| [-–—]) (?:(?:so|now|please) )+(?:${TASK_VERB}|${CHANGE_VERB})\b(?= (?:the|it|that|this|them|you|a|an|my)\b)|
  (?:,| [-–—]) (?:(?:so|now|but) )?(?:(?:can|could|would) you|not sure|i wonder)\b`;

/** Somebody else's claim, or the assistant's, which the speaker may be about to dispute. */
const HEARSAY = pattern`\b(?:says|said|claims|claimed|told (?:me|us)|thought|suggests?|suggested|complains?)\b|
  ^(?:you|it) (?:always|never|keep|just|did|didn'?t|\w+[^e]ed)\b`;

/** A "would" or a "says" further on in one of these is part of the order. */
const STANDING_ORDER = /^(?:from now on|going forward|always|never)\b/i;

/** With its secret masked, "the key is …" says nothing. */
const GIVES_SECRET = /(?: is|[:=]) ?\[masked [^\]]*\]$/;

const CLAUSE_BREAK =
  /(?:,| [-–—]) (?=(?:but |and |so )?(?:we|if|i think|i want|let'?s|for|always|never|only|(?:just )?use|(?:\S+ ){1,4}should)\b)/i;
const AFTERTHOUGHT = /,? (?:and|so) (?=\S+ (?:this|that|it|is|would|could)\b)|, not (?:this|that)\b| \(/i;
const LIMITS_THE_CLAIM = /\b(?:if|when|unless|until|only|except)\b/i;
const OPENS_CONDITION = /^(?:if|when|whenever|once|before|after) /i;
const GOVERNS_THE_REST =
  /\b(?:if|when|whenever|unless|once|until|while|before|after|ago|back then|used to)\b|^(?:in|on|for|instead of) /i;

const LISTS_WORK = pattern`\b${anyOf('steps?, to-?dos?, tasks?, options?, ideas?, questions?, alternatives?, do the following')}\b`;
const LISTS_RULES = pattern`\b${anyOf('rules, conventions, guidelines, decisions, decided, agreed, policies')}\b`;
const LISTS_UNDER_CONDITION = /^(?:for|in|on|when|whenever|if|before|after) .{1,80}:$/i;

/** For each sentence that a person typed, the ways to read it as a statement: whole, or a clause of it. */
export function candidatesIn(message: string): Candidate[][] {
  const passages = passagesOf(message);
  const cues = {
    ...(passages.some(({ text }) => MENTIONS_RULE_BOOK.test(text)) && { mentionsRuleBook: 1 }),
    ...(CORRECTS.test(passages[0]?.text ?? '') && { corrects: 1 }),
    ...(passages.some(({ text }) => text.includes('?')) && { besideQuestion: 1 }),
  };
  let last: string | undefined;
  return passages.flatMap((passage) => {
    if (passage.leadIn && LISTS_WORK.test(passage.leadIn)) return [];
    const sentences = sentencesOf(passage.text).map(withoutBrackets).map(withoutFiller);
    return sentences.map((sentence, index) => {
      const setting = { passage, before: last, cues };
      last = sentence;
      const explanation = explanationIn(sentences[index + 1]);
      return [readSentence(sentence, setting) ?? readFirstClause(sentence, setting), readLaterClause(sentence, setting)]
        .filter((candidate) => candidate !== undefined)
        .map((candidate) => (explanation ? { reason: explanation, ...candidate } : candidate));
    });
  });
}

function readSentence(sentence: string, setting: Setting): Candidate | undefined {
  const { passage, before } = setting;
  const statement = sentence.slice(0, TRAILING_TASK.exec(masked(sentence))?.index);
  if (isQuestion(statement) || statement.endsWith(':')) return undefined;
  const bare = withoutOpening(statement, ASKS_TO_KEEP).replace(/^not to /, 'do not ');
  const { claim: said, reason } = splitReason(bare);
  const claim = withoutEnding(withoutFiller(said));
  const plain = masked(claim);
  if (wordCount(claim) < 3 || GIVES_SECRET.test(claim)) return undefined;
  if (!STANDING_ORDER.test(plain) && (HYPOTHETICAL.test(plain) || HEARSAY.test(plain))) return undefined;
  // A "must" or "should" inside a request describes that piece of work only.
  if (ASKS_FOR_A_THING.test(plain) && !RECURS.test(plain)) return undefined;

  const condition = passage.leadIn && LISTS_UNDER_CONDITION.test(passage.leadIn) ? `${passage.leadIn} ` : '';
  const leans = dangles(condition + claim);
  const text = leans ? withContext(claim, before) : asSentence(condition + claim);
  if (!text) return undefined;

  const askedToKeep = bare !== statement || LISTS_RULES.test(passage.leadIn ?? '');
  const cues = Object.assign(cuesIn(claim, askedToKeep), setting.cues);
  if (reason) cues.givesReason = 1;
  if (before) cues.followsSentence = 1;

  const detailsWork = Boolean(cues.should && before && ASKS_FOR_WORK.test(before)) && !RECURS.test(plain);
  const isStep = passage.numbered && !passage.leadIn;
  const isMereRemark = !cues.takesPosition;
  const doubtful = leans || detailsWork || isStep || isMereRemark || 'thisOnce' in cues || 'hedge' in cues;
  return { text, ...(reason && { reason }), cues, doubtful };
}

/** What comes before an afterthought that cannot be kept: "always sign tags and note this somewhere". */
function readFirstClause(sentence: string, setting: Setting): Candidate | undefined {
  const cut = AFTERTHOUGHT.exec(masked(sentence));
  if (!cut || isQuestion(sentence) || LIMITS_THE_CLAIM.test(sentence.slice(cut.index))) return undefined;
  const head = sentence.slice(0, cut.index);
  const candidate = wordCount(head) > 3 && !OPENS_CONDITION.test(head) ? readSentence(head, setting) : undefined;
  return candidate && { ...candidate, doubtful: true };
}

/** People run sentences together: "that part is off, we use hooks for the trailer". The cut is a guess. */
function readLaterClause(sentence: string, setting: Setting): Candidate | undefined {
  const plain = masked(sentence);
  const cut = CLAUSE_BREAK.exec(plain);
  if (!cut || isQuestion(sentence)) return undefined;
  const head = plain.slice(0, cut.index);
  if ([GOVERNS_THE_REST, HYPOTHETICAL, HEARSAY, THIS_ONCE, IS_TASK].some((doubt) => doubt.test(head))) return undefined;
  const clause = withoutFiller(sentence.slice(cut.index + cut[0].length));
  const candidate = readSentence(clause, { ...setting, before: sentence.slice(0, cut.index) });
  return candidate && { ...candidate, doubtful: true };
}

/** A claim that leans on the sentence before it, with as much of that as it needs, or nothing if that is not enough. */
function withContext(claim: string, before: string | undefined): string | undefined {
  if (!before) return undefined;
  const named = withSubjectFrom(before, claim);
  if (named && !dangles(named)) return asSentence(named);
  if (isQuestion(before) || IS_TASK.test(before) || wordCount(before) < 3) return undefined;
  const joined = `${asSentence(before)} ${asSentence(claim)}`;
  return dangles(joined) ? undefined : joined;
}

/** A whole sentence in brackets is background, which is often what lasts. */
function withoutBrackets(sentence: string): string {
  return /^\(([^()]+)\)\.?$/.exec(sentence)?.[1] ?? sentence;
}
