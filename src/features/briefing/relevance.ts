import { loadAliases } from '../../core/search/aliases.ts';
import { fromBothEnds } from '../../core/search/query.ts';
import { countTerms, stagesFor, sumOf } from '../../core/search/search.ts';
import { otherSpellings, unified } from '../../core/search/spellings.ts';
import { EVERYDAY, FILLER } from '../../core/search/weak-terms.ts';
import { wordingOf } from '../../core/view/headings.ts';
import type { ReadView } from '../../core/view/view.ts';
import { queryTerms, searchTerms } from '../../language/terms.ts';
import type { TermCounts } from '../../store/queries.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { instant } from '../../timeline/intervals.ts';
import type { RatedRow } from '../usage/ratings.ts';
import { ruleRows, unfaded } from './eligible.ts';
import { choresAskedIn, stakesOf, withoutChores } from './wording.ts';

// A search may return its best guess. This may not: a fact that is beside the point costs attention on every turn.

const MAX_MATCHES = 3;
const MAX_CHORE_RULES = 2;
const MAX_TERMS = 150;
const CANDIDATES = 60;
/** A match needs this likeness to the prompt, and this share of the best match's. */
const LIKENESS = { least: 0.31, ofBest: 0.7 } as const;
const EVERYDAY_WEIGHT = 0.3;
/** Words that stand together in both texts, or a name of several parts, count for this much more. */
const PHRASE_BONUS = 1;
/** A word that is in this share of the team's facts, or of its messages, counts half. */
const HALVING_SHARE = { claims: 0.1, messages: 0.05 } as const;
/** Added to the size of a small memory, whose shares say little. */
const PRIOR_DOCUMENTS = { claims: 50, messages: 500 } as const;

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
  const { store } = view;
  if (meaningful(queryTerms(prompt)).length === 0) return [];
  const aliases = await loadAliases(store);
  const spelt = [prompt, ...otherSpellings(prompt, aliases)].map((text) => meaningful(queryTerms(text)));
  const asked = [...new Set(spelt.flatMap((terms) => fromBothEnds(terms, MAX_TERMS)))];
  const inClaims = await countTerms(store, 'claims', asked);
  const candidates = await unfaded(view, await rowsWith(view, asked, inClaims));
  if (candidates.length === 0) return [];

  const present = asked.filter((term) => inClaims.counts.get(term));
  const weight = termWeigher(inClaims, await countTerms(store, 'messages', present));
  // As written, and then with everything called by one name. Both at once would count a thing twice.
  const readings = [(text: string): string => text, (text: string): string => unified(text, aliases)].map((spell) => {
    const request = wordsOf(spell(prompt));
    return (fact: StoredFact): number => likeness(request, wordsOf(spell(subjectMatter(fact))), weight);
  });
  const scored = candidates
    .map((one) => ({ one, likeness: Math.max(...readings.map((read) => read(one.head))) }))
    .sort((a, b) => b.likeness - a.likeness || b.one.row.from - a.one.row.from);

  const least = Math.max(LIKENESS.least, (scored[0]?.likeness ?? 0) * LIKENESS.ofBest);
  return scored.flatMap(({ one, likeness }) => (likeness >= least ? one : [])).slice(0, MAX_MATCHES);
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

/** Without headings, which every rule under them shares. */
function subjectMatter(fact: StoredFact): string {
  return [wordingOf(fact).body, fact.subject, fact.predicate, fact.object].join('\n');
}

/** From 1 for a word that singles out a subject to near 0 for one that this team uses all day. */
function termWeigher(inClaims: TermCounts, inMessages: TermCounts): (term: string) => number {
  const commonness = (term: string, corpus: keyof typeof HALVING_SHARE, { counts, documents }: TermCounts): number =>
    Math.max((counts.get(term) ?? 0) - 1, 0) / (documents + PRIOR_DOCUMENTS[corpus]) / HALVING_SHARE[corpus];
  return (term) =>
    plainWeight(term) / (1 + commonness(term, 'claims', inClaims) + commonness(term, 'messages', inMessages));
}

function plainWeight(term: string): number {
  return EVERYDAY.has(term) ? EVERYDAY_WEIGHT : 1;
}

/** A word's terms. `.git/build-cache` has several, and is still one thing to have in common. */
type Word = readonly string[];

function wordsOf(text: string): Word[] {
  return text
    .split(/\s+/)
    .map((word) => meaningful(searchTerms(word)))
    .filter(({ length }) => length > 0);
}

/** Much as a cosine: the weight of the words that two texts share, against how much each of them says. */
function likeness(request: readonly Word[], said: readonly Word[], weight: (term: string) => number): number {
  const own = new Set(said.flat());
  const pairsAt = (words: readonly Word[], at: number): string[] =>
    (words[at] ?? []).flatMap((first) => (words[at + 1] ?? []).map((second) => `${first} ${second}`));
  const ownPairs = new Set(said.flatMap((_, at) => pairsAt(said, at)));
  const counted = new Set<string>();
  let [overlap, matches, isTelling] = [0, 0, false];
  for (const [at, word] of request.entries()) {
    const shared = word.filter((term) => own.has(term) && !counted.has(term));
    if (shared.length === 0) continue;
    for (const term of shared) counted.add(term);
    const inPhrase =
      (word.length > 1 && shared.length === word.length) ||
      [...pairsAt(request, at - 1), ...pairsAt(request, at)].some((pair) => ownPairs.has(pair));
    const rarest = Math.max(...shared.map(weight));
    // A phrase of common words is itself common.
    overlap += rarest * (shared.length / word.length) * (inPhrase ? 1 + PHRASE_BONUS * rarest : 1);
    isTelling ||= shared.some((term) => !EVERYDAY.has(term));
    matches++;
  }
  const coversRequest = matches >= 2 && matches === request.length;
  return isTelling || coversRequest ? overlap / Math.sqrt(sizeOf(request) * sizeOf(said)) : 0;
}

function sizeOf(words: readonly Word[]): number {
  return sumOf(new Map(words.map((word) => [word.join(), Math.max(...word.map(plainWeight))])).values());
}

/** In order, and with repeats. */
export function meaningful(terms: readonly string[]): string[] {
  return terms.filter((term) => !FILLER.has(term) && !/^(?:\d{1,2}|[a-z])$/.test(term));
}
