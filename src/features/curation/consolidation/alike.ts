import { compareTexts, wordingKey } from '../../../analysis/compare/rules/compare.ts';
import { foldName } from '../../../language/names.ts';
import type { StoredFact } from '../../../store/records.ts';

// Looser than the detector's "same", since a link merges nothing. It still keeps every word that could carry meaning,
// and their order: "a calls b" is not "b calls a".

const FRONTED = /^((?:in|on|at|for|during|before|after|when|while|if)\b[^,]{1,80}), ([^,]+)$/;
const OPENING =
  /^(?:(?:please|remember to|make sure to|be sure to|note that|we|you|always|must|should|need to|have to) )+/;
const FORBIDDING = /^(?:don't|do not|mustn't|shouldn't|not|never) (?:ever )?/;
const ARTICLES = /(?<=^| )(?:the|our) /g;

/** Equal for texts that differ only in politeness, articles, a fronted phrase or the order around "is". */
export function skeletonOf({ text, gist }: Pick<StoredFact, 'text' | 'gist'>): string {
  const plain = wordingKey(gist ?? text)
    .replace(FRONTED, '$2 $1')
    .replace(OPENING, '')
    .replace(FORBIDDING, 'never ')
    .replace(/ should /g, ' must ')
    .replace(ARTICLES, '');
  const sides = plain.split(' is ');
  return sides.length === 2 && !plain.includes(',') ? sides.sort().join(' is ') : plain;
}

/** Whether two facts say the same, whatever their scopes. */
export function areAlike(a: StoredFact, b: StoredFact): boolean {
  if (a.subject !== undefined && b.subject !== undefined && foldName(a.subject) !== foldName(b.subject)) return false;
  if (a.triple && b.triple) {
    if (a.triple.answer !== b.triple.answer || a.triple.negated !== b.triple.negated) return false;
    if (a.triple.question === b.triple.question) return true;
  }
  return skeletonOf(a) === skeletonOf(b) || compareTexts(a.gist ?? a.text, b.gist ?? b.text)?.relation === 'same';
}
