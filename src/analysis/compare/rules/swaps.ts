import { type Family, familiesOf, isTool } from '../../../language/families.ts';
import { type Clash, clash, LIKELY, POSSIBLE, SURE } from './clash.ts';
import type { Difference } from './edit.ts';
import { areUnrelatedTools, haveSameShape, type Likeness, likenessOf, mayDescribe } from './likeness.ts';
import { isTopical, type ParsedText } from './parse.ts';
import { type Place, placeOf } from './place.ts';
import { isContent, isFigure, isLiteral, quote, stemsOf, type Token } from './tokens.ts';
import {
  CONDITIONS,
  COPULAS,
  LISTING,
  NEEDING,
  NEGATIONS,
  PLACING,
  PREPOSITIONS,
  PRONOUNS,
  SETTINGS,
  SINGULAR_ROLES,
  USING,
} from './vocabulary.ts';

/** How many differences are looked at. Texts with more are not rewordings of each other. */
const MOST_DIFFERENCES = 8;

export function swapReason({ before, after }: Difference, place?: Place): string {
  const verb = place?.verb;
  if (place !== undefined && verb !== undefined && COPULAS.has(verb.word) && place.before.at(-1) === verb) {
    const subject = quote(place.before.slice(0, -1)).replace(/^(?:The|Our) /, 'the ');
    if (subject !== '' && verb.word !== 'be')
      return `${subject} ${verb.word === 'are' ? 'were' : 'was'} ${quote(before)}, now ${quote(after)}`;
  }
  return `it said ${quote(before)}, now ${quote(after)}`;
}

function confidenceOf(swap: Difference, earlier: ParsedText, later: ParsedText): number {
  const likeness = likenessOf(swap);
  if (likeness === undefined) return 0;
  const mirrored = { before: swap.after, after: swap.before };
  return Math.min(
    swapConfidence(swap, likeness, placeOf(earlier.tokens, swap.before)),
    swapConfidence(mirrored, likeness, placeOf(later.tokens, swap.after)),
  );
}

/** Whether these differing words could make the text about something else: another subject, scope or polarity. */
function shiftsTopic(phrase: Token[], statement: ParsedText, isSwap: boolean): boolean {
  if (!phrase.some(isTopical)) return false;
  if (phrase.some((token) => NEGATIONS.has(token.word))) return true;
  const place = placeOf(statement.tokens, phrase);
  if (place.zone === 'heading') return isSwap;
  if (place.zone !== 'rest') return true;
  if (place.isEntry || place.before.some((token) => token.word === '(')) return false;
  const opening = phrase[0]?.word ?? '';
  return (
    isSwap ||
    PREPOSITIONS.has(opening) ||
    CONDITIONS.has(opening) ||
    place.preposition !== undefined ||
    place.after.some(isFigure)
  );
}

/** Finds a value that was exchanged for another of its kind. */
export function findSwap(
  earlier: ParsedText,
  later: ParsedText,
  differences: readonly Difference[],
): Clash | undefined {
  if (differences.length > MOST_DIFFERENCES) return undefined;
  const judged = differences.map((swap) => ({ swap, confidence: confidenceOf(swap, earlier, later) }));
  const best = judged.toSorted((a, b) => b.confidence - a.confidence)[0];
  if (best === undefined || best.confidence === 0) return undefined;

  const repeatsBest = (swap: Difference): boolean =>
    stemsOf(swap.before) === stemsOf(best.swap.before) && stemsOf(swap.after) === stemsOf(best.swap.after);
  const others = judged.filter(({ swap }) => !repeatsBest(swap));
  const opening = judged[0];
  if (
    opening?.confidence === 0 &&
    repeatsBest(opening.swap) &&
    placeOf(earlier.tokens, opening.swap.before).zone !== 'rest'
  )
    return undefined;
  const reason = swapReason(best.swap, placeOf(earlier.tokens, best.swap.before));
  if (others.length === 0) return clash(best.confidence, reason);

  const isOtherTopic = others.some(({ swap: { before, after }, confidence }) => {
    const isSwap = before.length > 0 && after.length > 0;
    return confidence === 0 && (shiftsTopic(before, earlier, isSwap) || shiftsTopic(after, later, isSwap));
  });
  const [first, second] = [earlier.tokens.filter(isContent), later.tokens.filter(isContent)];
  const unchanged = first.length - differences.reduce((sum, { before }) => sum + before.length, 0);
  if (isOtherTopic || unchanged * 2 < Math.min(first.length, second.length)) return undefined;
  // A swapped heading with a changed description is simply another entry.
  if (placeOf(earlier.tokens, best.swap.before).zone === 'heading' && best.confidence < LIKELY) return undefined;
  return clash(Math.min(best.confidence, LIKELY), reason);
}

const NONE = 0;

function verbIn(verbs: ReadonlySet<string>, { verb }: Place): boolean {
  return verb !== undefined && verbs.has(verb.stem);
}

function followsCopula({ verb }: Place): boolean {
  return verb !== undefined && COPULAS.has(verb.word);
}

function endsPhrase({ after: [next] }: Place): boolean {
  return next === undefined || !isContent(next) || PREPOSITIONS.has(next.word) || CONDITIONS.has(next.word);
}

/** "The cache is X" and "Cache: X" have one answer; "Ana is an X expert" has many. */
function isComplement(place: Place): boolean {
  const lead = place.before.slice(place.verb === undefined ? 0 : place.before.indexOf(place.verb) + 1);
  if (place.verb === undefined ? !place.isEntry : !followsCopula(place)) return false;
  return lead.every((token) => !isContent(token) && !/^(?:an?|[,+])$/.test(token.word));
}

/** Whether the preposition leads to the answer ("logs are stored in X") and not to a scope ("use tabs in X"). */
function isDestination(place: Place): boolean {
  const { verb, preposition, before } = place;
  if (verb === undefined || preposition === undefined) return false;
  if (!/^(?:in|on|at|to|into|under|by|with|via|using|from|as)$/.test(preposition.word)) return false;
  const between = before.slice(before.indexOf(verb) + 1, before.indexOf(preposition));
  if (followsCopula(place)) return between.length === 0;
  if (/^(?:with|using|via)$/.test(preposition.word)) return between.length > 0 || verbIn(PLACING, place);
  if (verb.stem === 'run') return between.length === 0;
  return verbIn(PLACING, place);
}

function isScope(place: Place): boolean {
  return (
    place.preposition !== undefined &&
    !isDestination(place) &&
    !(verbIn(NEEDING, place) && place.preposition.word === 'on')
  );
}

function figureConfidence(figure: Token, place: Place): number {
  const previous = place.before.findLast(isContent);
  const next = place.after[0];
  const afterName = previous !== undefined && isLiteral(previous) && !SETTINGS.has(previous.word);
  const followsPackage =
    previous !== undefined && previous !== place.verb && (verbIn(USING, place) || verbIn(NEEDING, place));
  const isDotted = figure.word.includes('.') && (afterName || followsPackage);
  const isVersion =
    figure.kind === 'version' || (figure.kind === 'number' && (isTool(previous?.word ?? '') || isDotted));
  if (isVersion || (figure.kind === 'number' && afterName && verbIn(NEEDING, place))) {
    if (place.isNegated || place.zone === 'condition' || (isScope(place) && !place.isEntry)) return NONE;
    // A tool can support several versions at once, but it depends on one.
    return verbIn(LISTING, place) || (place.verb === undefined && !place.isEntry) ? POSSIBLE : SURE;
  }
  const isLabel =
    previous !== undefined && previous !== place.verb && previous !== place.preposition && !SETTINGS.has(previous.word);
  const counts =
    next !== undefined && next.kind === 'word' && !PREPOSITIONS.has(next.word) && !CONDITIONS.has(next.word);
  if (
    figure.kind === 'quantity' ||
    (counts && (!isLabel || /^(?:times|spaces|characters|chars|lines)$/.test(next.word)))
  ) {
    // "We offer a 30 day plan" leaves room for a 90 day one.
    if (verbIn(LISTING, place) && /^an?$/.test(place.before.at(-1)?.word ?? '')) return NONE;
    return place.isNegated || place.zone === 'condition' ? POSSIBLE : SURE;
  }
  if (place.isNegated || place.zone === 'condition' || verbIn(LISTING, place)) return NONE;
  if (isComplement(place) || place.before.at(-1)?.word === '=') return SURE;
  if (SETTINGS.has(previous?.word ?? '')) {
    const isStated = place.isEntry || followsCopula(place) || (place.verb !== undefined && !isScope(place));
    return isStated ? SURE : POSSIBLE;
  }
  if (isScope(place)) return NONE;
  if (followsCopula(place) || isDestination(place)) return SURE;
  return !isLabel || figure.inCode ? POSSIBLE : NONE;
}

function familyConfidence(family: Family, swap: Difference, place: Place): number {
  const swapped = [...swap.before, ...swap.after];
  const isCommand = family.isTool && swapped.every((token) => token.inCode) && place.after[0]?.inCode === true;
  if (isCommand && family.onePer === 'project') return SURE;
  if (isScope(place) || (verbIn(LISTING, place) && !isDestination(place))) return NONE;
  // A team can deploy on Tuesdays and on Thursdays, but its release day is one of them.
  if (family.role[0] === 'day' && !isComplement(place)) return isDestination(place) ? LIKELY : NONE;
  if (isComplement(place) || isDestination(place))
    return endsPhrase(place) || family.role.includes(place.after[0]?.word ?? '') ? SURE : LIKELY;
  if (verbIn(NEEDING, place)) return NONE;
  if (!verbIn(USING, place)) {
    if (family.role[0] === 'frequency') return SURE;
    return family.onePer === 'project' || !family.isTool ? POSSIBLE : NONE;
  }
  if (place.after.some((token) => /^(?:for|as|to)$/.test(token.word))) return SURE;
  // Ruff may sit beside Black as a linter, and Bun beside pnpm as a runtime.
  if (swapped.some((token) => familiesOf(token.word).length > 1)) return LIKELY;
  const namesPart =
    place.before.some(
      (token) => isContent(token) && token !== place.verb && !PRONOUNS.has(token.word) && token.word !== 'always',
    ) || place.after.some((token) => token.word === 'in');
  if (family.onePer === 'project' || (family.onePer === 'part' && (namesPart || !family.isTool))) return SURE;
  return family.onePer === 'part' || namesPart ? POSSIBLE : NONE;
}

function pathConfidence(isMoved: boolean, place: Place): number {
  const { verb, preposition } = place;
  const addsTo =
    verb !== undefined &&
    (place.before[0]?.word === 'add' || verb.word === 'add') &&
    /^(?:to|in|under)$/.test(preposition?.word ?? '');
  if (isComplement(place) || isDestination(place) || addsTo) {
    // "The bug is in a.ts" may well be about another bug than "The bug is in b.ts".
    const isVague = addsTo || place.isEntry || (followsCopula(place) && preposition !== undefined);
    return isMoved || !isVague ? SURE : LIKELY;
  }
  if (isScope(place)) return NONE;
  if (isMoved) return verbIn(LISTING, place) ? NONE : LIKELY;
  return place.isEntry ? POSSIBLE : NONE;
}

function nameConfidence(swap: Difference, place: Place): number {
  const unrelated = areUnrelatedTools(swap);
  if (isComplement(place) && endsPhrase(place)) {
    if (mayDescribe(swap)) return NONE;
    return place.isEntry ? LIKELY : SURE;
  }
  if (isDestination(place) && endsPhrase(place)) {
    const preposition = place.preposition?.word;
    if ((preposition === 'in' && haveSameShape(swap)) || (preposition === 'by' && !unrelated)) return SURE;
    // A service can run on Linux and on AWS, and send to many places.
    if (/^(?:run|send|sent|ship)$/.test(place.verb?.stem ?? '')) return NONE;
    return unrelated ? POSSIBLE : LIKELY;
  }
  if (!verbIn(USING, place) || isScope(place)) return NONE;
  if (place.after[0]?.word === 'as' && place.after[1]?.kind === 'article' && !/^an?$/.test(place.after[1].word))
    return SURE;
  return !unrelated && place.after.some((token) => token.word === 'for' || token.word === 'to') ? POSSIBLE : NONE;
}

/** Two adjectives rarely exclude each other, so an ordinary word counts only where one answer is expected. */
function wordConfidence(swap: Difference, place: Place): number {
  const swapped = [...swap.before, ...swap.after];
  if (swapped.every((token) => /^(?:before|after)$/.test(token.word))) return POSSIBLE;
  if (place.preposition?.word === 'by' && isDestination(place)) return LIKELY;
  if (!isComplement(place) || !endsPhrase(place) || swapped.some((token) => /(?:ed|ing|able|ly)$/.test(token.word)))
    return NONE;
  const [first, second] = swapped.map((token) => /^(.+)-[a-z]$/.exec(token.word)?.[1]);
  if (first !== undefined && first === second) return SURE;
  return place.before.some((token) => SINGULAR_ROLES.has(token.word)) ? POSSIBLE : NONE;
}

/** "X is the owner" is "the owner is X" turned round. Any other swapped subject makes a sibling fact. */
function subjectConfidence(likeness: Likeness, { before, after }: Place): number {
  if (before.some(isContent) || after[0]?.word !== 'is' || !/^(?:the|our)$/.test(after[1]?.word ?? '')) return NONE;
  if (likeness.kind === 'family' && likeness.family.isTool) return SURE;
  return after.some((token) => SINGULAR_ROLES.has(token.word)) ? LIKELY : NONE;
}

/** In "`src/cli.py` - the command line", the description picks out the thing, and the heading says where it is. */
function headingConfidence(likeness: Likeness, swap: Difference, place: Place): number {
  if (likeness.kind === 'moved path' || likeness.kind === 'runner') return SURE;
  if (likeness.kind === 'path' && place.before.at(-1)?.word === '(') return SURE;
  if (likeness.kind === 'family' && likeness.family.isTool && place.after[0]?.inCode) return SURE;
  return [...swap.before, ...swap.after].every((token) => token.inCode || token.kind === 'path') ? POSSIBLE : NONE;
}

/** "(default: `auto`)", or a value in the one description of a named command or option. */
function isSettingOfEntry(swap: Difference, place: Place): boolean {
  const label = place.heading.at(-1)?.word ?? '';
  if (
    isComplement(place) &&
    (SETTINGS.has(label) || SINGULAR_ROLES.has(label) || /^(?:format|prefix|path|directory)$/.test(label))
  )
    return true;
  const isCode = [...swap.before, ...swap.after].every((token) => token.inCode);
  return isCode && place.heading[0]?.inCode === true && place.preposition !== undefined && !verbIn(LISTING, place);
}

/** How sure it is that two texts clash when they differ only by this swap. Zero when both can hold. */
function swapConfidence(swap: Difference, likeness: Likeness, place: Place): number {
  if (place.isPast || place.before[0]?.word === 'there') return NONE;
  if (place.zone === 'heading') return headingConfidence(likeness, swap, place);
  if (place.zone === 'subject') return subjectConfidence(likeness, place);
  if (likeness.kind === 'figure' && swap.before[0] !== undefined) return figureConfidence(swap.before[0], place);
  if (place.isNegated || place.zone === 'condition') return NONE;
  if (likeness.kind === 'runner' && place.after[0]?.inCode) return SURE;
  if (likeness.kind === 'family') return familyConfidence(likeness.family, swap, place);
  if (likeness.kind !== 'word' && isSettingOfEntry(swap, place)) return SURE;
  if (likeness.kind === 'path' || likeness.kind === 'moved path')
    return pathConfidence(likeness.kind === 'moved path', place);
  if (likeness.kind === 'word') return wordConfidence(swap, place);
  const asName = nameConfidence(swap, place);
  return likeness.kind === 'code' && place.isEntry ? Math.max(asName, POSSIBLE) : asName;
}
