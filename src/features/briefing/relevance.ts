import { type Features, probability } from '../../analysis/logistic.ts';
import { loadAliases } from '../../core/search/aliases.ts';
import { fromBothEnds } from '../../core/search/query.ts';
import { countTerms, stagesFor, sumOf } from '../../core/search/search.ts';
import { otherSpellings, unified } from '../../core/search/spellings.ts';
import type { ReadView } from '../../core/view/view.ts';
import { queryTerms } from '../../language/terms.ts';
import type { TermCounts } from '../../store/queries.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { DAY, instant } from '../../timeline/intervals.ts';
import type { RatedRow } from '../usage/ratings.ts';
import { ruleRows, unfaded } from './eligible.ts';
import { comparerTo, meaningful, termWeigher } from './overlap.ts';
import { WEIGHTS } from './weights.ts';
import { choresAskedIn, stakesOf, withoutChores } from './wording.ts';

// A search may return its best guess. This may not: a fact that is beside the point costs attention on every turn.

const MAX_MATCHES = 3;
const MAX_CHORE_RULES = 2;
const MAX_TERMS = 150;
const CANDIDATES = 60;
/** So many of the likest are weighed. */
const WEIGHED = 5;
const LEAST_LIKENESS = 0.08;
/** The fitted chance of being relevant that a reader's fact needs. After the likeliest, most are only its neighbours. */
export const LEAST_CHANCE = { first: 0.7, further: 0.9 } as const;
/** Any other has only its sentence to go by. It needs this likeness, and this share of the best one's. */
const PLAIN_LIKENESS = { least: 0.31, ofBest: 0.7 } as const;
/** A fact from the last days is likely to be of the work in hand. Past that, its age says nothing. */
const RECENT_HALF_LIFE = 2 * DAY;

/** The few facts that bear on a prompt, best first. */
export async function factsForPrompt(view: ReadView, prompt: string): Promise<RatedRow[]> {
  const [rules, matches] = [await choreRules(view, prompt), await matchesFor(view, withoutChores(prompt))];
  return [...rules, ...matches.filter(({ row }) => !rules.some((rule) => rule.row.id === row.id))];
}

/** For "commit and push", the rules about committing and pushing. */
async function choreRules(view: ReadView, prompt: string): Promise<RatedRow[]> {
  // Past its opening and its end, a long prompt is pasted text.
  const chores = choresAskedIn(prompt.length > 600 ? `${prompt.slice(0, 200)} … ${prompt.slice(-200)}` : prompt);
  if (chores.length === 0) return [];
  const terms = chores.flatMap(({ words }) => queryTerms(words));
  const isRuling = ({ text }: StoredFact): boolean => chores.some(({ ruled }) => ruled.test(text));
  return (await unfaded(view, [...(await ruleRows(view, isRuling)), ...(await rowsWith(view, terms))]))
    .filter(({ head }) => isRuling(head) && (head.kind === 'rule' || head.kind === 'preference' || head.portable))
    .sort((a, b) => stakesOf(b.head) - stakesOf(a.head) || b.score - a.score)
    .slice(0, MAX_CHORE_RULES);
}

async function matchesFor(view: ReadView, prompt: string): Promise<RatedRow[]> {
  const candidates = await candidatesFor(view, prompt);
  const chances = candidates.map(({ rated, features }) => (rated.head.keywords ? probability(WEIGHTS, features) : 0));
  const likeliest = chances.indexOf(Math.max(...chances));
  const least = Math.max(PLAIN_LIKENESS.least, (candidates[0]?.likeness ?? 0) * PLAIN_LIKENESS.ofBest);
  const bears = ({ rated, likeness }: Candidate, place: number): boolean =>
    rated.head.keywords
      ? (chances[place] ?? 0) >= LEAST_CHANCE[place === likeliest ? 'first' : 'further']
      : likeness >= least;
  return candidates
    .filter(bears)
    .slice(0, MAX_MATCHES)
    .map(({ rated }) => rated);
}

interface Candidate {
  readonly rated: RatedRow;
  readonly likeness: number;
  /** The evidence that it bears on the prompt. */
  readonly features: Features;
}

/** The facts that are most like a prompt, likest first. */
export async function candidatesFor(view: ReadView, prompt: string): Promise<Candidate[]> {
  const { store } = view;
  if (meaningful(queryTerms(prompt)).length === 0) return [];
  const aliases = await loadAliases(store);
  const spelt = [prompt, ...otherSpellings(prompt, aliases)].map((text) => meaningful(queryTerms(text)));
  const asked = [...new Set(spelt.flatMap((terms) => fromBothEnds(terms, MAX_TERMS)))];
  const inClaims = await countTerms(store, 'claims', asked);
  const found = await unfaded(view, await rowsWith(view, asked, inClaims));
  if (found.length === 0) return [];

  const present = asked.filter((term) => inClaims.counts.get(term));
  const weight = termWeigher(inClaims, await countTerms(store, 'messages', present));
  // As written, and then with everything called by one name. Both at once would count a thing twice.
  const readings = [(text: string): string => text, (text: string): string => unified(text, aliases)].map((spell) =>
    comparerTo(prompt, spell, weight),
  );
  const alike = found
    .map((rated) => {
      const overlap = readings
        .map((compare) => compare(rated.head))
        .reduce((a, b) => (b.likeness > a.likeness ? b : a));
      return { rated, overlap };
    })
    .filter(({ overlap }) => overlap.likeness >= LEAST_LIKENESS)
    .sort((a, b) => b.overlap.likeness - a.overlap.likeness || b.rated.row.from - a.rated.row.from)
    .slice(0, WEIGHED);
  const best = alike[0]?.overlap.likeness ?? 0;
  // Where many facts are equally like a prompt, it has only named their area.
  const crowd = sumOf(alike.map(({ overlap }) => overlap.likeness / best)) / WEIGHED;
  return alike.map(({ rated, overlap }) => {
    const { kind, learnedAt } = rated.head;
    const recent = 0.5 ** ((view.knownAt - learnedAt) / RECENT_HALF_LIFE);
    const isRule = Number(kind === 'rule' || kind === 'preference');
    return { rated, likeness: overlap.likeness, features: { ...overlap.features(), crowd, recent, isRule } };
  });
}

/** The rows that hold now and have any of these terms, as far as a search is worth reading. */
export async function rowsWith(view: ReadView, terms: readonly string[], known?: TermCounts): Promise<IndexedRow[]> {
  const { store, viewer, knownAt } = view;
  const filter = { knownAt, viewer, window: instant(knownAt), match: 'held' } as const;
  const rows: IndexedRow[] = [];
  for (const stage of stagesFor(terms, known ?? (await countTerms(store, 'claims', terms)))) {
    rows.push(...(await store.searchRows({ ...stage, limit: CANDIDATES }, filter)).map(({ row }) => row));
  }
  return rows;
}
