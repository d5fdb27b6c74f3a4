import { compareTexts } from '../../analysis/compare/rules/compare.ts';
import { searchTerms } from '../../language/terms.ts';
import { wordingKey } from '../../language/wording.ts';
import type { StoredFact } from '../../store/records.ts';
import { SURE } from '../../timeline/log.ts';
import type { Stay } from './past.ts';

// Shares of search terms that two texts have in common.
const RELATED = 0.4;
const EDITED = 0.6;
const REWORDED = 0.8;
const CANDIDATES = 3;

const NEGATION =
  /\b(?:no|not|never|none|nor|avoid|cannot|without|forbidden|prohibited|bad|deprecated)\b|n['’]t(?:s\b|\b)|❌/giu;
/** Changing one of these changes the rule, however long it is: code, numbers, and words that limit or order. */
const DECISIVE =
  /`[^`]+`|\d+(?:\.\d+)*|\b(?:only|except|unless|before|after|may|optional|under|over|above|below|least|most|and|or)\b/giu;

export interface Edit {
  readonly from: StoredFact;
  readonly to: StoredFact;
  /** Only its headings, globs or wording differ. */
  readonly keepsMeaning: boolean;
}

/** Which new fact is an edit of which that left. The old one ends either way; a pair adds the link between them. */
export function pairEdits(
  gone: readonly Stay[],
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
  const pair = (from: StoredFact, to: StoredFact, keepsMeaning: boolean): void => {
    edits.push({ from, to, keepsMeaning });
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

  const left = gone.filter(({ fact }) => isFree(fact)).map((stay) => ({ stay, terms: termsOf(stay.fact.text) }));
  const likely = added
    .filter((fact) => isFree(fact))
    .flatMap((fact) => {
      const terms = termsOf(fact.text);
      return left
        .map(({ stay, terms: other }) => ({ stay, fact, score: overlap(terms, other) }))
        .filter(({ score }) => score >= RELATED || fact.kind === 'decision')
        .sort((a, b) => b.score - a.score)
        .slice(0, CANDIDATES);
    });
  for (const { stay, fact } of likely.sort((a, b) => b.score - a.score)) {
    if (!isFree(stay.fact, fact)) continue;
    if (isRewording(stay.fact.text, fact.text, bodyOf(fact))) pair(stay.fact, fact, true);
    else if (isEdit(stay, fact)) pair(stay.fact, fact, false);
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

function isNegated(text: string): boolean {
  return text.match(NEGATION) !== null;
}

function isRewording(before: string, after: string, body: string): boolean {
  const terms = termsOf(body);
  const old = endingsOf(before).reduce((best, ending) =>
    overlap(termsOf(ending), terms) > overlap(termsOf(best), terms) ? ending : best,
  );
  if (isNegated(headOf(before, old)) !== isNegated(headOf(after, body))) return false;
  const comparison = compareTexts(old, body);
  if (comparison) return comparison.relation === 'same';
  const marks = (text: string): string =>
    [text.match(NEGATION)?.length ?? 0, ...(text.toLowerCase().match(DECISIVE) ?? [])].join('\n');
  const [fewer, more] = [[...termsOf(old)], [...terms]].sort((a, b) => a.length - b.length) as [string[], string[]];
  // Words were only put in, or only taken out. One word in place of another may be a new choice.
  const isWithin = more.filter((term) => fewer.includes(term)).join() === fewer.join();
  return isWithin && fewer.length >= REWORDED * more.length && marks(old) === marks(body);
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
