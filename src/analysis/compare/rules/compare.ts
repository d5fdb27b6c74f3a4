import { isCorrection } from '../../../language/change-words.ts';
import { aliasOf } from '../../../language/known-aliases.ts';
import { tenseOf, verbsIn } from '../../../language/tense.ts';
import { probability } from '../../logistic.ts';
import { HINT } from './choice.ts';
import { type Clash, clash, clashOf, LIKELY, SURE } from './clash.ts';
import { editOf } from './edit.ts';
import { findEnding, MAY_BE_EVENT } from './endings.ts';
import { type Evidence, evidenceOf } from './evidence.ts';
import { isTopical, type ParsedText, parseText } from './parse.ts';
import { swapReason } from './swaps.ts';
import { stemsOf, type Token } from './tokens.ts';
import { ARTICLES, COPULAS, MODALS, NEGATIONS, PREPOSITIONS, PRONOUNS } from './vocabulary.ts';
import { WEIGHTS } from './weights.ts';

export { wordingKey } from '../../../language/wording.ts';

export type Comparison = { relation: 'same' } | Clash;

function couldBeRelated(earlier: ParsedText, later: ParsedText): boolean {
  const fewest = Math.min(earlier.topics.size, later.topics.size);
  let shared = 0;
  for (const stem of earlier.topics) if (later.topics.has(stem)) shared++;
  if ((earlier.choice ?? later.choice) !== undefined) return fewest <= 2 || shared * 4 >= fewest;
  if (shared === 1) return fewest <= 2 || (fewest === 3 && earlier.tokens[0]?.stem === later.tokens[0]?.stem);
  return shared > 0 && shared * 3 >= fewest;
}

/** What the words of two texts show: a plain answer, evidence to weigh, or nothing that relates them. */
export function examine(earlier: string, later: string): Comparison | Evidence | undefined {
  if (arePlainlyApart(earlier, later)) return undefined;
  const first = parseText(earlier);
  const second = parseText(later);
  const isRelated = couldBeRelated(first, second);
  if (first.key === second.key || (isRelated && isRestated(first, second))) {
    const differInUnit = first.sizes !== second.sizes && first.sizes.length === second.sizes.length;
    return differInUnit ? clash(LIKELY, 'one counts bits and the other bytes') : { relation: 'same' };
  }
  if (first.isQuestion || second.isQuestion || second.isRemark) return undefined;
  // "We built a bot" disputes nothing, but it does not outlast "we retired the bot".
  const ending = first.isRemark && !isDeed(earlier) ? undefined : findEnding(first, second);
  const evidence = isRelated && !first.isRemark ? evidenceOf(first, second) : undefined;
  return !ending || (evidence?.isPlain && ending.confidence < SURE) ? evidence : ending;
}

function isDeed(text: string): boolean {
  const [verb] = verbsIn(text);
  return (
    /^we (?!used|had|were|ran)/i.test(text) &&
    verb?.tense === 'past' &&
    tenseOf(text) === 'past' &&
    !/\b(?:until|till)\b/.test(text)
  );
}

function isRestated(first: ParsedText, second: ParsedText): boolean {
  const inOneVoice = first.isHedged === second.isHedged && first.isRemark === second.isRemark;
  return inOneVoice && !first.isQuestion && !second.isQuestion && saysTheSame(first, second);
}

/**
 * Whether two texts say the same or cannot both hold; undefined when neither is evident.
 * A clash with a confidence of 0.8 or more is sure enough to retire the earlier fact.
 */
export function compareTexts(earlier: string, later: string): Comparison | undefined {
  const found = examine(earlier, later);
  const weighed = found && 'features' in found ? clashOf(probability(WEIGHTS, found.features), found) : found;
  return weighed ?? (isCorrection(later) || MAY_CORRECT.test(later) ? findCorrection(earlier, later) : undefined);
}

const MAY_CORRECT =
  /^\W*(?:no,? wait|actually|sorry|oops|in fact|contrary to|i said|it(?:'s| is) not true)\b|\bnever actually\b/i;

/** A correction says that something was wrong, so a text that it repeats but for one thing is at least in doubt. */
function findCorrection(earlier: string, later: string): Clash | undefined {
  const [first, second] = [parseText(earlier), parseText(later)];
  if (first.isQuestion || second.isQuestion) return undefined;
  const { differences, kept } = editOf(first, second);
  const swaps = differences.filter(({ before, after }) => before.some(isTopical) && after.some(isTopical));
  const denies = differences.some(({ before, after }) => [...before, ...after].some(({ word }) => NEGATIONS.has(word)));
  const [swap] = swaps;
  const isOneThing = swap ? swaps.length === 1 && Math.min(swap.before.length, swap.after.length) <= 2 : denies;
  return isOneThing && kept.length * 3 >= first.topics.size && kept.length > 0
    ? clash(LIKELY, swap ? swapReason(swap) : 'the correction denies it')
    : undefined;
}

/** Whether one text reports a change, and the other could describe a later one: it does not name what was left. */
export function mayHaveLedTo(change: string, state: string): boolean {
  const { choice } = parseText(change);
  const { topics } = parseText(state);
  if (!choice)
    return (
      verbsIn(change).some(({ tense }) => tense === 'change') && !parseText(change).event && !parseText(change).ends
    );
  return choice.announced && !choice.rejected.some(({ stem }) => topics.has(stem));
}

const SAME_WORDS = new Map([
  ['never', 'not'],
  ['uses', 'use'],
]);

function isFiller(token: Token, next: Token | undefined, previous: Token | undefined): boolean {
  if (token.inCode) return false;
  if (token.kind === 'article') return token.word === 'the' || token.word === 'our';
  if (token.word === 'do' || token.word === 'does') return next?.word === 'not';
  if (token.word === 'always') return previous === undefined || previous.word === 'we';
  return token.word === 'we' && previous === undefined;
}

/** Whole words and every mark, since stems confuse "generic" with "generate" and marks tell < from >. */
function essence(tokens: readonly Token[]): string {
  return tokens
    .filter((token, index) => !isFiller(token, tokens[index + 1], tokens[index - 1]))
    .map((token) => SAME_WORDS.get(token.word) ?? token.word)
    .join(' ');
}

/** Whether showing only the earlier text would lose nothing that holds. */
function saysTheSame(earlier: ParsedText, later: ParsedText): boolean {
  if (earlier.reason !== '' && later.reason !== '' && earlier.reason !== later.reason) return false;
  const before = stemsOf(earlier.choice?.rejected ?? []);
  const after = stemsOf(later.choice?.rejected ?? []);
  // "Use Y instead of X" adds a rule about X, whereas "we switched from X to Y" adds only history.
  if (after !== '' && after !== before && (before !== '' || !later.choice?.announced)) return false;
  const said = essence(earlier.tokens);
  return said !== '' && said === essence(later.tokens);
}

const FEWEST_WORDS = 4;
const SMALL_WORDS = new Set([...ARTICLES, ...COPULAS, ...MODALS, ...PREPOSITIONS, ...PRONOUNS, 'always', 'and', 'or']);

const CACHE_ENTRIES = 500;
const cache = new Map<string, ReadonlySet<string>>();

/** The first letters of each word stand in for its stem. Empty for a text that cannot be judged by them. */
function sketchOf(text: string): ReadonlySet<string> {
  const known = cache.get(text);
  if (known !== undefined) return known;
  const lower = text.toLowerCase();
  const sketch = new Set<string>();
  // A reason or a reported change may make up most of a text and still leave it about the same thing.
  const needsParsing = /because|since|\bwas\b|used/.test(lower) || MAY_BE_EVENT.test(lower) || HINT.test(lower);
  for (const word of needsParsing ? [] : (lower.match(/[a-z]+/g) ?? []))
    if (!SMALL_WORDS.has(word)) sketch.add(aliasOf(word).slice(0, 3));
  if (cache.size >= CACHE_ENTRIES) cache.clear();
  cache.set(text, sketch);
  return sketch;
}

/** Most texts that a write is compared with share one word with it. This turns them away without a parse. */
function arePlainlyApart(earlier: string, later: string): boolean {
  const [first, second] = [sketchOf(earlier), sketchOf(later)];
  const fewest = Math.min(first.size, second.size);
  if (fewest < FEWEST_WORDS) return false;
  let shared = 0;
  for (const start of first) if (second.has(start)) shared++;
  return shared * 10 < fewest * 3;
}
