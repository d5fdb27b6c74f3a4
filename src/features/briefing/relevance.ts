import type { Fact } from '../../core/call/shapes.ts';
import { loadAliases } from '../../core/search/aliases.ts';
import { fromBothEnds } from '../../core/search/query.ts';
import { countTerms, stagesFor } from '../../core/search/search.ts';
import { otherSpellings, unified } from '../../core/search/spellings.ts';
import { EVERYDAY, FILLER } from '../../core/search/weak-terms.ts';
import { presentRows } from '../../core/view/present.ts';
import type { ReadView } from '../../core/view/view.ts';
import { queryTerms, searchTerms } from '../../language/terms.ts';
import type { IndexedRow } from '../../store/records.ts';
import { instant } from '../../timeline/intervals.ts';
import { standing } from './standing.ts';

// A search may return its best guess. This may not: a fact that is beside the point costs attention on every turn.

const MAX_FACTS = 5;
const MAX_TERMS = 150;
const CANDIDATES = 60;
/** One shared word is enough only if the prompt and the fact have few others, and few facts have that word. */
const LONE_WORD = { promptWords: 10, factWords: 4, facts: 5, shareOfFacts: 0.02 } as const;

interface Reading {
  readonly asked: readonly string[];
  termsOf(text: string): string[];
}

/** The few facts that bear on a prompt, best first. */
export async function relevantFacts(view: ReadView, prompt: string): Promise<Fact[]> {
  const { store, viewer, knownAt } = view;
  const own = fromBothEnds(meaningful(queryTerms(prompt)), MAX_TERMS);
  if (own.length === 0) return [];
  const aliases = await loadAliases(store);
  const asked = meaningful([...own, ...otherSpellings(prompt, aliases).flatMap(queryTerms)]);
  // As written, and then with everything called by one name. Both at once would count a thing twice.
  const readings = [(text: string): string => text, (text: string): string => unified(text, aliases)].map((spell) => ({
    asked: fromBothEnds(meaningful(queryTerms(spell(prompt))), MAX_TERMS),
    termsOf: (text: string): string[] => meaningful(searchTerms(spell(text))),
  }));
  const counted = await countTerms(store, 'claims', asked);
  const window = instant(knownAt);
  const found: IndexedRow[] = [];
  for (const stage of stagesFor(asked, counted)) {
    const hits = await store.searchRows({ ...stage, limit: CANDIDATES }, { knownAt, viewer, window, match: 'held' });
    found.push(...hits.map(({ row }) => row));
  }

  const rare = Math.max(LONE_WORD.facts, counted.documents * LONE_WORD.shareOfFacts);
  const factsWith = (term: string): number => counted.counts.get(term) ?? 0;
  const weight = (term: string): number =>
    Math.log(2 + counted.documents / (factsWith(term) + 1)) * (EVERYDAY.has(term) ? 0.3 : 1);
  const scored = (await presentRows(view, standing(view, found), window))
    .map((fact) => {
      const shared =
        readings
          .map((reading) => sharedIfRelevant(fact, reading, (term) => factsWith(term) <= rare))
          .find(({ length }) => length > 0) ?? [];
      return { fact, score: shared.reduce((sum, term) => sum + weight(term), 0) };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || b.fact.validFrom.localeCompare(a.fact.validFrom));
  const bar = (scored[0]?.score ?? 0) * 0.4;
  return scored.flatMap(({ fact, score }) => (score >= bar ? fact : [])).slice(0, MAX_FACTS);
}

/** The terms that a fact shares with the prompt, or none if they are too few to mean anything. */
function sharedIfRelevant(fact: Fact, { asked, termsOf }: Reading, isRare: (term: string) => boolean): string[] {
  const own = termsOf([fact.text, fact.subject, fact.predicate, fact.object].join('\n'));
  const shared = own.filter((term) => asked.includes(term));
  const [telling, ownTelling] = [distinctive(shared), distinctive(own)];
  const [word] = telling;
  if (shared.length >= 2 && shared.length === asked.length) return shared;
  if (word === undefined) return [];

  // A long prompt, such as a pasted log, shares a word or two with almost anything.
  const short = distinctive(asked).length <= LONE_WORD.promptWords;
  const covered = telling.length / ownTelling.length;
  if (telling.length >= 2) return covered >= (short ? 0.15 : 0.4) || telling.length >= 5 ? shared : [];
  const named = [fact.subject, fact.predicate, fact.object].some((name) => name && termsOf(name).join() === word);
  const central = named || ownTelling.length <= LONE_WORD.factWords * shared.length;
  return short && central && (isRare(word) || asked.length === 1 || shared.length > 1) ? shared : [];
}

function meaningful(terms: readonly string[]): string[] {
  return [...new Set(terms)].filter((term) => !FILLER.has(term) && !/^(?:\d{1,2}|[a-z])$/.test(term));
}

function distinctive(terms: readonly string[]): string[] {
  return terms.filter((term) => !EVERYDAY.has(term));
}
