import { compareTexts } from '../../analysis/compare/rules/compare.ts';
import { searchTerms } from '../../language/terms.ts';
import type { StoredFact } from '../../store/records.ts';
import { SURE } from '../../timeline/log.ts';
import type { Stay } from './past.ts';

const RELATED = 0.4;
const EDITED = 0.6;
const CANDIDATES = 3;

/**
 * Which new fact is an edit of which that left, by the new one's id. The old one ends either way; a pair only adds
 * the link between them.
 */
export function pairEdits(gone: readonly Stay[], added: readonly StoredFact[]): Map<string, StoredFact> {
  const before = gone.map((stay) => ({ stay, terms: termsOf(stay.fact.text) }));
  const pairs = added.flatMap((fact) => {
    const terms = termsOf(fact.text);
    return before
      .map(({ stay, terms: other }) => ({ stay, fact, score: overlap(terms, other) }))
      .filter(({ score }) => score >= RELATED || fact.kind === 'decision')
      .sort((a, b) => b.score - a.score)
      .slice(0, CANDIDATES)
      .filter(({ stay }) => isEdit(stay, fact));
  });
  const edits = new Map<string, StoredFact>();
  const taken = new Set<Stay>();
  for (const { stay, fact } of pairs.sort((a, b) => b.score - a.score)) {
    if (edits.has(fact.id) || taken.has(stay)) continue;
    edits.set(fact.id, stay.fact);
    taken.add(stay);
  }
  return edits;
}

function isEdit({ fact: old, echoed }: Stay, fact: StoredFact): boolean {
  const comparison = compareTexts(old.text, fact.text);
  if (comparison?.relation === 'clash' && comparison.confidence >= SURE) return true;
  // Replacing a fact also ends its repeats elsewhere, which mere likeness must not do.
  if (echoed) return false;
  if (old.kind === 'decision' && fact.kind === 'decision') return true;
  const start = sharedHeadingLength(old.text, fact.text);
  return overlap(termsOf(old.text.slice(start)), termsOf(fact.text.slice(start))) >= EDITED;
}

/** Rules under one heading are alike in that alone. */
function sharedHeadingLength(a: string, b: string): number {
  const length = a.indexOf(': ') + 1;
  return b.startsWith(a.slice(0, length)) ? length : 0;
}

function termsOf(text: string): Set<string> {
  return new Set(searchTerms(text));
}

function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}
