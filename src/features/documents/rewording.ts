import { compareTexts } from '../../analysis/compare/rules/compare.ts';
import { align, type Difference, isValue } from '../../analysis/compare/rules/edit.ts';
import { isTopical } from '../../analysis/compare/rules/parse.ts';
import { isContent, type Token, tokenize } from '../../analysis/compare/rules/tokens.ts';
import { LINKING } from '../../analysis/compare/rules/vocabulary.ts';
import { wordingKey } from '../../language/wording.ts';

// Most edits of a rule shorten it, explain it or say it in other words. So an edit is a change of the rule only where
// there is a sign of one: another value, choice, list, limit or order.

/** In a rule with no more topical words than this, every word counts. */
const SHORT_RULE = 10;
/** The share of a short rule's words that can be put in or taken out as mere wording. */
const PADDING = 0.2;
/** In tokens. A longer stretch that differs is a rewrite, whose words say little one by one. */
const SMALL_EDIT = 4;
/** Among more edits than this, only a value or a bare "not" stands out from style. */
const FEW_EDITS = 2;

const NEGATION =
  /\b(?:no|not|never|none|nor|avoid|cannot|without|forbidden|prohibited|bad|deprecated)\b|n['’]t(?:s\b|\b)|❌/iu;
const LIMIT = /^(?:only|except|unless|before|after|may|optional(?:ly)?|under|over|above|below|least|most|or)$/;
const DIRECTION = /^(?:over|than|instead|before|after|from|into|not)$/;
const OPENS_QUALIFIER = /^(?:in|for|on|with|at|during|inside|outside)$/;
const OPENS_CONDITION = /^(?:only|except|unless|if|when)$/;
const ORDER = /\b(?:must|never|always|do not|don['’]t|should|unless|except|required|forbidden)\b/i;
const EMPHASIS = /^(?:please|all|any|every|make|sure|ensure|remember|note|important|critical|also|just|and|that)$/;
const SENTENCE_END = /(?<=[.!?;])(?<!\be\.g\.|\bi\.e\.|\bvs\.)\s+/;
/** A ticket says where a rule came from. */
const REFERENCE = /\b(?:PR |[a-z]{1,6})#\d+|(?<=[\s(])#\d+\b|\b(?:ADR|RFC)-\d+/g;
const ASIDE = /\s\((?!only|except|unless|if|when|not|never)[^()]*\)/g;
/** Such as "Note:" at the start. */
const LABEL = /^(?:[A-Za-z-]+ ){0,2}[A-Za-z-]+: /;
const LIST_SEPARATOR = /^(?:[,/&+]|and|or)$/;

export function isNegated(text: string): boolean {
  return NEGATION.test(text);
}

/** Whether an edited rule still says the same. Both texts come without their headings. */
export function keepsMeaning(before: string, after: string): boolean {
  const sentences = [before, after].map((text) => text.split(SENTENCE_END));
  const keys = sentences.map((some) => new Set(some.map(wordingKey)));
  const [old = '', now = ''] = sentences.map((some, side) =>
    some.filter((sentence) => !keys[1 - side]?.has(wordingKey(sentence))).join(' '),
  );
  if (old === '' || now === '') return !ORDER.test(old + now);
  if (compareTexts(old, now)?.relation === 'same') return true;

  const [first, second] = [old, now].map((text) => text.replace(REFERENCE, '')) as [string, string];
  // An aside that comes or goes changes nothing, but one that both texts have may hold the value.
  const hasAsides = [first, second].every((text) => text.match(ASIDE));
  if (hasAsides && changesValue(editOf(first, second))) return false;
  const [bareFirst, bareSecond] = [first.replace(ASIDE, ''), second.replace(ASIDE, '')];
  const edit = editOf(bareFirst, bareSecond);
  if (changesValue(edit) || changesLimit(edit) || swapsWord(edit)) return false;
  return !changesShortRule(edit) || !changesShortRule(editOf(withoutLabel(bareFirst), withoutLabel(bareSecond)));
}

interface Edit {
  readonly before: readonly Token[];
  readonly after: readonly Token[];
  readonly differences: readonly Difference[];
  /** It is in a few places, so each was meant. */
  readonly isPointed: boolean;
}

function editOf(old: string, now: string): Edit {
  const [before, after] = [tokenize(old), tokenize(now)];
  const differences = align(before.filter(isContent), after.filter(isContent)) ?? [{ before, after }];
  return { before, after, differences, isPointed: differences.length <= FEW_EDITS };
}

function withoutLabel(text: string): string {
  return text.replace(LABEL, (label) => (isNegated(label) ? label : ''));
}

/** One name, path or figure stands in place of another, or a list has gained or lost one. */
function changesValue({ before, after, differences, isPointed }: Edit): boolean {
  return differences.filter(isSmall).some((difference) => {
    const lost = newIn(difference.before, isPointed ? difference.after : after).filter(isValue);
    const gained = newIn(difference.after, isPointed ? difference.before : before).filter(isValue);
    if (lost.length > 0 && gained.length > 0) return true;
    return isPointed && (lost.some((one) => isInList(one, before)) || gained.some((one) => isInList(one, after)));
  });
}

/** A denial, a limit or a condition has come or gone. */
function changesLimit({ before, after, differences, isPointed }: Edit): boolean {
  const marksDiffer = marksIn(before) !== marksIn(after);
  return differences.some((difference) => {
    const words = [...difference.before, ...difference.after];
    const isOneSided = difference.before.length * difference.after.length === 0;
    if (isPointed && isOneSided && OPENS_CONDITION.test(words[0]?.word ?? '')) return true;
    const isBare = words.every(({ word }) => isNegated(word) || /^(?:do|does|always)$/.test(word));
    const standsOut = isBare || (isPointed && isSmall(difference));
    return marksDiffer && standsOut && marksIn(difference.before) !== marksIn(difference.after);
  });
}

function swapsWord({ before, after, differences, isPointed }: Edit): boolean {
  const isSwap = (one: Difference): boolean => newIn(one.before, after).length * newIn(one.after, before).length > 0;
  return isPointed && differences.filter(isSmall).some(isSwap);
}

function changesShortRule({ before, after, differences }: Edit): boolean {
  const size = Math.max(before.filter(isTopical).length, after.filter(isTopical).length);
  if (size > SHORT_RULE) return false;
  const [lost, gained] = [newIn(before, after).length, newIn(after, before).length];
  if (lost * gained > 0 || marksIn(before) !== marksIn(after)) return true;
  // A word or two, or a phrase such as "in new code", narrows a rule. A whole clause explains it.
  const narrowing = differences
    .filter((one) => isSmall(one) || OPENS_QUALIFIER.test((one.before[0] ?? one.after[0])?.word ?? ''))
    .flatMap((one) => [...newIn(one.before, after), ...newIn(one.after, before)]);
  if (narrowing.length > size * PADDING) return true;
  // "Tabs over spaces" has the words of "spaces over tabs".
  const targetOf = (tokens: readonly Token[]): string | undefined => {
    const turn = tokens.findIndex(({ word }) => DIRECTION.test(word));
    return turn < 0 ? undefined : tokens.slice(turn + 1).find(isTopical)?.stem;
  };
  const [old, now] = [targetOf(before), targetOf(after)];
  return old !== undefined && now !== undefined && old !== now;
}

function isSmall({ before, after }: Difference): boolean {
  return Math.max(before.length, after.length) <= SMALL_EDIT;
}

/** The words that deny or limit. */
function marksIn(tokens: readonly Token[]): string {
  const marks = tokens.flatMap(({ word }) => (isNegated(word) ? 'not' : LIMIT.test(word) ? word : []));
  return marks.sort().join();
}

/** The telling words that the other text lacks. A file is the same with or without its folder. */
function newIn(tokens: readonly Token[], other: readonly Token[]): Token[] {
  const isSameFile = (a: string, b: string): boolean => a.endsWith(`/${b}`) || b.endsWith(`/${a}`);
  return tokens
    .filter((token) => isTopical(token) && !LINKING.has(token.stem) && !EMPHASIS.test(token.word))
    .filter(({ stem }) => !other.some((one) => one.stem === stem || isSameFile(one.stem, stem)));
}

function isInList(token: Token, tokens: readonly Token[]): boolean {
  const index = tokens.indexOf(token);
  return [-1, 1].some((step) => {
    const [separator, neighbour] = [tokens[index + step], tokens[index + 2 * step]];
    return LIST_SEPARATOR.test(separator?.word ?? '') && neighbour !== undefined && isValue(neighbour);
  });
}
