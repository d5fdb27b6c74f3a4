import { parseText } from '../../analysis/compare/rules/parse.ts';
import { searchTerms } from '../../language/terms.ts';
import type { ClaimQuery } from '../../store/queries.ts';
import type { Claim, StoredFact } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { areNested, isPersonal } from '../../timeline/scope.ts';
import type { Aliases } from '../search/aliases.ts';
import { countTerms, stagesFor } from '../search/search.ts';
import type { NewFact } from './compose.ts';

// Searched apart, so that a long structured history cannot crowd out the plain-text facts.
const PLAIN_CANDIDATES = 20;
const STRUCTURED_CANDIDATES = 10;

export interface Candidate {
  readonly fact: StoredFact;
  /** Unset for a fact of the same batch. */
  readonly topic?: string;
  /** From 0 to 1: how many words the two share, with rare ones counting for more. */
  readonly closeness: number;
}

/**
 * For each new fact, a bounded number of others with the most words in common, from the store and from the batch.
 * A caller that will pass over some of them, such as a document's own lines, asks for `all` that were found.
 */
export async function findCandidates(
  store: Reader,
  facts: readonly NewFact[],
  aliases: Aliases,
  which: 'closest' | 'all' = 'all',
): Promise<Candidate[][]> {
  if (facts.length === 0) return [];
  const batch = facts.map((fresh) => withOtherNames(withoutReason(fresh), aliases));
  const counts = await countTerms(
    store,
    'claims',
    batch.flatMap(({ terms }) => terms),
  );
  const queries = batch.map(({ fact: { scope }, terms }): ClaimQuery[] => {
    const scopes = scope === 'dataset' || isPersonal(scope) ? undefined : [scope, 'dataset' as const];
    return stagesFor(terms, counts)
      .slice(0, 2)
      .flatMap((stage): ClaimQuery[] =>
        // A filter that little passes would walk all of a common word's postings, so those are read unfiltered.
        stage.order === 'arrival'
          ? [{ ...stage, limit: PLAIN_CANDIDATES }]
          : [
              { ...stage, scopes, structured: false, limit: PLAIN_CANDIDATES },
              { ...stage, scopes, structured: true, limit: STRUCTURED_CANDIDATES },
            ],
      );
  });
  const lists = await store.searchClaims(queries.flat());
  const inBatch = postingsOf(batch);
  const rarity = (term: string): number =>
    Math.log(
      1 + (counts.documents + batch.length) / ((counts.counts.get(term) ?? 0) + (inBatch.get(term)?.length ?? 1)),
    );
  const found = batch.map(({ fact, terms }, index) => {
    const claims = lists.splice(0, queries[index]?.length).flat();
    const neighbours = neighboursOf(index, terms, inBatch).map((place): Match => {
      const { fact: other, terms } = facts[place] as NewFact;
      return { fact: other.id, scope: other.scope, key: other.claim, terms };
    });
    const matches = [...claims, ...neighbours].filter(({ scope }) => areNested(scope, fact.scope));
    // "We moved to pnpm" may share next to nothing with the fact that it reverses.
    const kept = which === 'all' || fact.announces || fact.corrects ? matches : closest(matches, terms, rarity);
    const closeness = closenessTo(terms, rarity);
    return [...new Map(kept.map((match) => [match.fact, match])).values()].map((match) => ({
      ...match,
      closeness: closeness(match.terms),
    }));
  });

  const byId = new Map(facts.map(({ fact }) => [fact.id, fact]));
  const ids = [...new Set(found.flat().flatMap(({ fact }) => (byId.has(fact) ? [] : fact)))];
  for (const fact of await store.facts({ ids })) byId.set(fact.id, fact);
  return found.map((matches) =>
    matches.map(({ fact, topic, closeness }) => ({ fact: byId.get(fact) as StoredFact, topic, closeness })),
  );
}

/** The cosine of two sets of terms. The other's own terms count as average, since their rarity would take a search. */
function closenessTo(terms: readonly string[], rarity: (term: string) => number): (other: readonly string[]) => number {
  const weights = new Map(terms.map((term) => [term, rarity(term)]));
  const average = [...weights.values()].reduce((sum, weight) => sum + weight, 0) / terms.length;
  return (other) => {
    let shared = 0;
    for (const term of other) shared += weights.get(term) ?? 0;
    return shared === 0 ? 0 : Math.min(shared / average / Math.sqrt(terms.length * other.length), 1);
  };
}

/** Reasons and keywords take no part in a clash, and their rare words would fill the list with facts on other things. */
function withoutReason(fresh: NewFact): NewFact {
  const { text, gist = text, subject, predicate, object, reason, keywords = [] } = fresh.fact;
  const inText = searchTerms(parseText(gist).reason);
  if (inText.length === 0 && reason === undefined && keywords.length === 0) return fresh;
  const uses = new Map<string, number>();
  for (const term of searchTerms([reason, ...keywords].join('\n'))) uses.set(term, 0);
  for (const term of searchTerms([text, subject, predicate, object].join('\n')))
    uses.set(term, (uses.get(term) ?? 0) + 1);
  for (const term of inText) uses.set(term, (uses.get(term) ?? 1) - 1);
  return { ...fresh, terms: fresh.terms.filter((term) => (uses.get(term) ?? 1) > 0) };
}

function withOtherNames(fresh: NewFact, aliases: Aliases): NewFact {
  const { text, subject, object } = fresh.fact;
  const others = aliases.spellingsOf([text, subject, object].join('\n')).flatMap(searchTerms);
  return others.length === 0 ? fresh : { ...fresh, terms: [...new Set([...fresh.terms, ...others])] };
}

/** The places in the batch of the facts that hold each term, in order. */
function postingsOf(batch: readonly NewFact[]): Map<string, number[]> {
  const postings = new Map<string, number[]>();
  for (const [place, { terms }] of batch.entries()) {
    for (const term of terms) postings.get(term)?.push(place) ?? postings.set(term, [place]);
  }
  return postings;
}

/** The places of the earlier facts of the batch that share the most with this one. */
function neighboursOf(place: number, terms: readonly string[], postings: ReadonlyMap<string, number[]>): number[] {
  const shared = new Map<number, number>();
  for (const term of terms) {
    const holders = postings.get(term) ?? [];
    const earlier = holders.indexOf(place);
    const weight = 1 / Math.log(2 + earlier);
    for (const other of holders.slice(Math.max(earlier - 2 * PLAIN_CANDIDATES, 0), earlier).reverse()) {
      shared.set(other, (shared.get(other) ?? 0) + weight);
    }
  }
  return [...shared]
    .sort(([, a], [, b]) => b - a)
    .slice(0, PLAIN_CANDIDATES)
    .map(([other]) => other);
}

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
