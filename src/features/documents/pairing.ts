import { compareTexts } from '../../analysis/compare/rules/compare.ts';
import { searchTerms } from '../../language/terms.ts';
import { wordingKey } from '../../language/wording.ts';
import type { StoredFact } from '../../store/records.ts';
import { SURE } from '../../timeline/log.ts';
import type { Appearance } from './past.ts';
import { isNegated, keepsMeaning } from './rewording.ts';

// Shares of search terms that two texts have in common.
const RELATED = 0.4;
const EDITED = 0.6;
const CANDIDATES = 3;

export interface Edit {
  readonly from: StoredFact;
  readonly to: StoredFact;
  /** Only its headings, globs or wording differ. */
  readonly keepsMeaning: boolean;
}

/** Which new fact is an edit of which that left. The old one ends either way; a pair adds the link between them. */
export function pairEdits(
  gone: readonly Appearance[],
  added: readonly StoredFact[],
  contexts: ReadonlyMap<string, string | undefined>,
): Edit[] {
  const bodyOf = ({ text, claim }: StoredFact): string => {
    const start = `${contexts.get(claim) ?? ''}: `;
    return text.startsWith(start) ? text.slice(start.length) : text;
  };
  const edits: Edit[] = [];
  const taken = new Set<StoredFact>();
  const isFree = (...facts: StoredFact[]): boolean => !facts.some((fact) => taken.has(fact));
  const pair = (from: StoredFact, to: StoredFact, isSame: boolean): void => {
    edits.push({ from, to, keepsMeaning: isSame });
    taken.add(from).add(to);
  };

  const byEnding = new Map<string, StoredFact[]>();
  for (const { fact } of gone) {
    for (const ending of endingsOf(fact.text).map(wordingKey))
      byEnding.set(ending, [...(byEnding.get(ending) ?? []), fact]);
  }
  for (const to of added) {
    const from = byEnding.get(wordingKey(to.text))?.find((old) => isFree(old) && old.claim === to.claim);
    if (from) pair(from, to, true);
  }
  for (const to of added) {
    const from = byEnding.get(wordingKey(bodyOf(to)))?.find((old) => isFree(old, to));
    // A rule that moves from "Do" to "Don't" has changed.
    if (from) pair(from, to, isNegated(headOf(from.text, bodyOf(to))) === isNegated(headOf(to.text, bodyOf(to))));
  }

  const left = gone
    .filter(({ fact }) => isFree(fact))
    .map((appearance) => ({ appearance, terms: termsOf(appearance.fact.text) }));
  const likely = added
    .filter((fact) => isFree(fact))
    .flatMap((fact) => {
      const terms = termsOf(fact.text);
      return left
        .map(({ appearance, terms: other }) => ({ appearance, fact, score: overlap(terms, other) }))
        .filter(({ score }) => score >= RELATED || fact.kind === 'decision')
        .sort((a, b) => b.score - a.score)
        .slice(0, CANDIDATES);
    });
  for (const { appearance, fact } of likely.sort((a, b) => b.score - a.score)) {
    if (!isFree(appearance.fact, fact)) continue;
    const body = bodyOf(fact);
    const old = bodyLike(appearance.fact.text, body);
    const isAlike = overlap(termsOf(old), termsOf(body)) >= EDITED;
    const keepsSide = isNegated(headOf(appearance.fact.text, old)) === isNegated(headOf(fact.text, body));
    if (isAlike && keepsSide && keepsMeaning(old, body)) pair(appearance.fact, fact, true);
    else if (takesOver(appearance, fact, isAlike)) pair(appearance.fact, fact, false);
  }
  return edits;
}

/** A stored text does not say where its headings end, so each colon may be the place. */
function endingsOf(text: string): string[] {
  return [text, ...[...text.matchAll(/: /g)].map(({ index }) => text.slice(index + 2))];
}

function headOf(text: string, body: string): string {
  return text.slice(0, Math.max(text.length - body.length, 0));
}

/** The text without its headings, taken to be the ending that is most like its successor's body. */
function bodyLike(text: string, body: string): string {
  const terms = termsOf(body);
  const scored = endingsOf(text).map((ending) => ({ ending, score: overlap(termsOf(ending), terms) }));
  return scored.reduce((best, next) => (next.score > best.score ? next : best)).ending;
}

function takesOver({ fact: old, echoed }: Appearance, fact: StoredFact, isAlike: boolean): boolean {
  // Replacing a fact also ends its repeats elsewhere, which mere likeness must not do.
  if (!echoed && (isAlike || (old.kind === 'decision' && fact.kind === 'decision'))) return true;
  const comparison = compareTexts(old.text, fact.text);
  return comparison?.relation === 'clash' && comparison.confidence >= SURE;
}

function termsOf(text: string): Set<string> {
  return new Set(searchTerms(text));
}

function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}
