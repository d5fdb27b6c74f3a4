import type { Difference } from './align.ts';
import { familiesOf } from './families.ts';
import { likenessOf } from './likeness.ts';
import { isDivider, placeOf } from './place.ts';
import { roleWords } from './replacement.ts';
import { isTopical, type Statement } from './statement.ts';
import { swapConfidence } from './swap-confidence.ts';
import { isFigure, isLiteral, quote, stemsOf, type Token } from './tokens.ts';
import { type Clash, clash, LIKELY, POSSIBLE, SURE } from './verdict.ts';
import { COLLECTING, LINKING, NEGATIONS } from './vocabulary.ts';

/** What one text has that the other lacks, whatever the word order. */
interface Remainder {
  values: Token[];
  prose: Token[];
  sharedProse: number;
}

const MOST_VALUES = 6;

function isTechnical(token: Token): boolean {
  return token.inCode || token.kind === 'path';
}

function isValue(token: Token): boolean {
  return isTechnical(token) || isFigure(token) || (isLiteral(token) && familiesOf(token.word).length > 0);
}

function remainderOf(statement: Statement, other: Statement): Remainder {
  const seen = new Set<string>();
  const topical = statement.tokens.filter((token) => isTopical(token) && !seen.has(token.stem) && seen.add(token.stem));
  const own = topical.filter((token) => !other.topics.has(token.stem));
  return {
    values: own.filter(isValue),
    prose: own.filter((token) => !isValue(token) && !LINKING.has(token.stem)),
    sharedProse: topical.filter((token) => other.topics.has(token.stem) && !isTechnical(token)).length,
  };
}

function headingOf({ tokens }: Statement): string {
  return stemsOf(tokens.slice(0, Math.max(0, tokens.findIndex(isDivider))).filter(isTopical));
}

/** In "Lint: `make lint`" and "Test: `make test`" the prose changes with the value: they are two entries. */
function echoes({ values, prose }: Remainder): boolean {
  return prose.some((word) => values.some((value) => value.word.includes(word.stem.slice(0, 5))));
}

/** The same words in another order, with one value exchanged: "The main database is X" and "We use Y as the main database". */
function isRephrasedSwap(swap: Difference, earlier: Statement, later: Statement): boolean {
  const likeness = likenessOf(swap);
  if (likeness?.kind !== 'family' && likeness?.kind !== 'figure') return false;
  return (
    swapConfidence(swap, likeness, placeOf(earlier.tokens, swap.before)) === SURE &&
    swapConfidence({ before: swap.after, after: swap.before }, likeness, placeOf(later.tokens, swap.after)) === SURE
  );
}

function isAsserted(token: Token, { tokens }: Statement): boolean {
  const place = placeOf(tokens, [token]);
  const isOneOfMany = !place.isEntry && (COLLECTING.has(place.verb?.stem ?? '') || place.before[0]?.word === 'there');
  const mayBeListed = isOneOfMany && token.kind !== 'version';
  return !place.isNegated && !place.isPast && !mayBeListed && place.zone !== 'subject' && place.zone !== 'condition';
}

/** Whether the words that only this text has include its subject or a condition. */
function hasOwnTopic({ values, prose }: Remainder, { tokens }: Statement): boolean {
  return [...values, ...prose.slice(0, MOST_VALUES)].some((token) => {
    const { zone, isEntry, after } = placeOf(tokens, [token]);
    return zone === 'condition' || (zone === 'subject' && !isEntry && after.length > 0);
  });
}

function pairsOf(lost: Token[], gained: Token[]): Difference[] {
  return lost.flatMap((before) => gained.map((after) => ({ before: [before], after: [after] })));
}

/** A command, path or setting that changed while the words that describe it stayed much the same. */
function changedDetail(
  lost: Remainder,
  gained: Remainder,
  earlier: Statement,
  later: Statement,
): Difference | undefined {
  const before = lost.values.filter((token) => isAsserted(token, earlier));
  const after = gained.values.filter((token) => isAsserted(token, later));
  const pairs = pairsOf(before, after).filter((pair) => [...pair.before, ...pair.after].some(isTechnical));
  if (pairs.length === 0 || (hasOwnTopic(lost, earlier) && hasOwnTopic(gained, later))) return undefined;
  const rewritten = Math.min(lost.prose.length, gained.prose.length);
  const sameHeading = headingOf(earlier) !== '' && headingOf(earlier) === headingOf(later);
  const alike = pairs.find((pair) => {
    const likeness = likenessOf(pair);
    if (likeness?.kind === 'family') return likeness.family.isTool;
    return (
      likeness?.kind === 'moved path' ||
      likeness?.kind === 'runner' ||
      (pair.before[0]?.kind === 'version' && pair.after[0]?.kind === 'version')
    );
  });
  const isMovedEntry = alike !== undefined && headingOf(earlier) !== '';
  if (rewritten > 0 && echoes(lost) && echoes(gained) && !sameHeading && !isMovedEntry) return undefined;
  if (alike !== undefined && rewritten * 2 <= lost.sharedProse && lost.sharedProse >= 2) return alike;
  const sharedStems = [...earlier.topics].filter((stem) => later.topics.has(stem)).length;
  const sharesBody = sharedStems > headingOf(earlier).split(' ').length;
  if (sameHeading && rewritten <= lost.sharedProse && (sharesBody || rewritten === 0)) return pairs[0];
  // The more the prose says, the less room it leaves for two answers.
  const isPinned = lost.sharedProse >= 3 && lost.prose.length + gained.prose.length < lost.sharedProse;
  return isPinned && rewritten * 5 <= lost.sharedProse ? pairs[0] : undefined;
}

/** "Regions: A, B, C" reads as the whole list, so a later "Regions: A, B" drops C. */
function droppedItem(lost: Remainder, gained: Remainder, earlier: Statement, later: Statement): Token | undefined {
  if (
    gained.values.length + gained.prose.length > 0 ||
    headingOf(earlier) === '' ||
    headingOf(earlier) !== headingOf(later)
  )
    return undefined;
  const listed = ({ tokens }: Statement): number => tokens.filter((token) => token.word === ',').length;
  if (listed(later) === 0 || listed(later) >= listed(earlier)) return undefined;
  return [...lost.values, ...lost.prose].find(
    (token) => isLiteral(token) && /^[,:]$/.test(earlier.tokens[earlier.tokens.indexOf(token) - 1]?.word ?? ''),
  );
}

/** Finds a changed value in texts that are worded too differently to be sure of. */
export function findRewordedChange(earlier: Statement, later: Statement): Clash | undefined {
  const lost = remainderOf(earlier, later);
  const gained = remainderOf(later, earlier);
  if (lost.values.length > MOST_VALUES || gained.values.length > MOST_VALUES) return undefined;
  const dropped = droppedItem(lost, gained, earlier, later);
  if (dropped !== undefined) return clash(POSSIBLE, `the list no longer has ${quote([dropped])}`);
  if (lost.values.length === 0 || gained.values.length === 0) return undefined;
  const prose = [...lost.prose, ...gained.prose];
  if (prose.some((token) => NEGATIONS.has(token.word))) return undefined;

  const whole = { before: lost.values, after: gained.values };
  const role = roleWords([...lost.values, ...gained.values]);
  const isRephrased =
    prose.every((token) => role.has(token.stem)) &&
    lost.values.length === 1 &&
    gained.values.length === 1 &&
    isRephrasedSwap(whole, earlier, later);
  const swap = isRephrased ? whole : changedDetail(lost, gained, earlier, later);
  return swap && clash(isRephrased ? LIKELY : POSSIBLE, `it said ${quote(swap.before)}, now ${quote(swap.after)}`);
}
