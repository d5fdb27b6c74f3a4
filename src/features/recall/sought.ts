import type { Meaning } from '../../core/search/nearest.ts';
import { leadsOf, type Query } from '../../core/search/query.ts';
import { type Scorer, type Stage, stagesFor } from '../../core/search/search.ts';
import { searchTerms } from '../../language/terms.ts';

export interface Sought {
  readonly query: Query;
  /** The names of the subject, if one was given. */
  readonly subjects: readonly string[];
  /** Tells this search from all others. */
  readonly name: string;
  /** A hint for how much to fetch at a time. */
  readonly limit: number;
}

/** What the local models have said about a query. */
export interface Hints {
  readonly facts?: Meaning;
  readonly messages?: Meaning;
  /** The reranker's logits, by message key. */
  readonly logits?: ReadonlyMap<string, number>;
}

/** For each of the subject's names, the terms that a text must have to speak of it. */
export function subjectTerms({ subjects }: Sought): string[][] {
  const lists = subjects.map(searchTerms).filter(({ length }) => length > 0);
  return [...new Map(lists.map((terms) => [terms.join(), terms])).values()];
}

/** The stages that find the query in a text which also has all the terms of one of `required`. */
export function stagesOf(query: Query, { found }: Scorer, required: readonly (readonly string[])[] = [[]]): Stage[] {
  return required.flatMap((terms) => [
    ...(query.focus.length > 0 ? stagesFor(leadsOf(query.focus, found), found, terms).slice(0, 1) : []),
    ...stagesFor(leadsOf(query.words, found), found, terms),
  ]);
}
