import type { Difference } from './align.ts';
import { type Clash, clash, LIKELY } from './clash.ts';
import { likenessOf } from './likeness.ts';
import { type Place, placeOf } from './place.ts';
import { isTopical, type Statement } from './statement.ts';
import { swapConfidence } from './swap-confidence.ts';
import { isContent, isFigure, quote, stemsOf, type Token } from './tokens.ts';
import { CONDITIONS, COPULAS, NEGATIONS, PREPOSITIONS } from './vocabulary.ts';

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

function confidenceOf(swap: Difference, earlier: Statement, later: Statement): number {
  const likeness = likenessOf(swap);
  if (likeness === undefined) return 0;
  const mirrored = { before: swap.after, after: swap.before };
  return Math.min(
    swapConfidence(swap, likeness, placeOf(earlier.tokens, swap.before)),
    swapConfidence(mirrored, likeness, placeOf(later.tokens, swap.after)),
  );
}

/** Whether these differing words could make the text about something else: another subject, scope or polarity. */
function shiftsTopic(phrase: Token[], statement: Statement, isSwap: boolean): boolean {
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
export function findSwap(earlier: Statement, later: Statement, differences: readonly Difference[]): Clash | undefined {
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
