import { bitsAndBytesOf } from '../../../language/quantities.ts';
import { tenseOf } from '../../../language/tense.ts';
import { wordingKey } from '../../../language/wording.ts';
import { readChoice } from './choice.ts';
import { type Event, readEvent } from './endings.ts';
import { FOR_NOW, rephrase } from './rephrase.ts';
import { isContent, type Token, tokenize } from './tokens.ts';
import { COPULAS, HEDGES, MODALS, PREPOSITIONS, PRONOUNS } from './vocabulary.ts';

/** A text, analysed once for all its comparisons. */
export interface Statement {
  key: string;
  /** What the text says holds, without its reason or what it turns down. */
  tokens: Token[];
  /** The stems that carry meaning, in any part but the reason. */
  topics: Set<string>;
  reason: string;
  choice?: { context: Token[]; chosen: Token[]; rejected: Token[]; announced: boolean };
  event?: Event;
  ends: boolean;
  /** It only says how things were or might be, so it neither ends nor disputes anything. */
  isRemark: boolean;
  /** It adds to what else holds: "also", "as well". */
  adds: boolean;
  /** As `bitsAndBytesOf` gives them. */
  sizes: string;
  isQuestion: boolean;
  /** It leaves room for other answers: "sometimes", "also", "might". */
  isHedged: boolean;
}

const OPENS_WITH_DOUBT = /^(?:i (?:think|believe|assume|guess)(?: that)?|afaik|iirc|apparently),? /i;

const SUPPOSES =
  /^(?:we|i) (?:(?:plan|hope|intend|would like) to|are (?:planning|considering|thinking))\b|^(?:[\w-]+ ){1,4}(?:could|would|might) |\b(?:one day|some ?day|at some point)$/i;
const ADDS = /\b(?:also|additionally|in addition|another)\b|\b(?:too|as well)$/i;

const CACHE_ENTRIES = 2000;
const CACHE_CHARACTERS = 200_000;
const cache = new Map<string, Statement>();
let cachedCharacters = 0;

/** Whether a token says anything about what the text is about. */
export function isTopical(token: Token): boolean {
  const { word } = token;
  return (
    isContent(token) &&
    !(PREPOSITIONS.has(word) || COPULAS.has(word) || MODALS.has(word) || PRONOUNS.has(word) || word === 'always')
  );
}

function analyse(original: string): Statement {
  const { text, reason, ends } = rephrase(original.replace(OPENS_WITH_DOUBT, ''));
  const event = readEvent(text);
  const choice = event?.kind === 'undone' ? undefined : readChoice(text);
  const tokens = tokenize(choice?.state ?? text);
  const rejected = tokenize(choice?.rejected ?? '').filter(isContent);
  return {
    key: wordingKey(original),
    tokens,
    topics: new Set([...tokens, ...rejected].filter(isTopical).map((token) => token.stem)),
    reason,
    choice: choice && {
      context: tokenize(choice.context),
      chosen: tokenize(choice.chosen).filter(isContent),
      rejected,
      announced: choice.announced,
    },
    event,
    ends,
    isRemark: SUPPOSES.test(text) || (!event && !choice?.announced && tenseOf(original) !== 'present'),
    adds: ADDS.test(text),
    sizes: bitsAndBytesOf(original),
    isQuestion: text.endsWith('?'),
    isHedged:
      OPENS_WITH_DOUBT.test(original) || FOR_NOW.test(original) || tokens.some((token) => HEDGES.has(token.word)),
  };
}

export function statementOf(text: string): Statement {
  const known = cache.get(text);
  if (known !== undefined) return known;
  if (cache.size >= CACHE_ENTRIES || cachedCharacters > CACHE_CHARACTERS) {
    cache.clear();
    cachedCharacters = 0;
  }
  const statement = analyse(text);
  cache.set(text, statement);
  cachedCharacters += text.length;
  return statement;
}
