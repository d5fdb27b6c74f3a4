import type { Claim } from '../../store/records.ts';

/** A claim that a search found. It has no topic yet if it is of the same write. */
export type Match = Pick<Claim, 'key' | 'fact' | 'scope' | 'terms'> & { readonly topic?: string };

/** Counted in topics, so that one long history cannot crowd out another. */
const ALWAYS_COMPARED = 8;
/** Of the best match's weight. Among near ties the order says little, so all of them are compared. */
const NEAR_TIE = 0.75;

/** The matches that are worth loading and parsing, by the rarity of the terms that they share with a new fact. */
export function closest(
  matches: readonly Match[],
  terms: readonly string[],
  rarity: (term: string) => number,
): Match[] {
  const weights = new Map(terms.map((term) => [term, rarity(term)]));
  const best = new Map<string, number>();
  for (const { key, topic = key, terms: held } of matches) {
    let weight = 0;
    for (const term of held) weight += weights.get(term) ?? 0;
    // Of two that share the same, the shorter says less about other things.
    best.set(topic, Math.max(best.get(topic) ?? 0, weight + 1 / (100 + held.length)));
  }
  const ranked = [...best].sort(([, a], [, b]) => b - a);
  const floor = NEAR_TIE * (ranked[0]?.[1] ?? 0);
  const kept = new Set(
    ranked.filter(([, weight], place) => place < ALWAYS_COMPARED || weight >= floor).map(([topic]) => topic),
  );
  return matches.filter(({ key, topic = key }) => kept.has(topic));
}
