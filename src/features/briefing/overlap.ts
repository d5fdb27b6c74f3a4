import type { Features } from '../../analysis/logistic.ts';
import { sumOf } from '../../core/search/search.ts';
import { EVERYDAY, FILLER } from '../../core/search/weak-terms.ts';
import { wordingOf } from '../../core/view/headings.ts';
import { searchTerms } from '../../language/terms.ts';
import type { TermCounts } from '../../store/queries.ts';
import type { StoredFact } from '../../store/records.ts';

// What a prompt and a fact have in common.

const EVERYDAY_WEIGHT = 0.3;
/** Words that stand together in both texts, or a name of several parts, count for this much more. */
const PHRASE_BONUS = 1;
/** A word that is in this share of the team's facts, or of its messages, counts half. */
const HALVING_SHARE = { claims: 0.1, messages: 0.05 } as const;
/** Added to the size of a small memory, whose shares say little. */
const PRIOR_DOCUMENTS = { claims: 50, messages: 500 } as const;
/** In words: the start of a fact, which names its subject. */
const OPENING = 5;

type Weigher = (term: string) => number;

/** A word's terms. `.git/build-cache` has several, and is still one thing to have in common. */
type Word = readonly string[];

export interface Overlap {
  /** Much as a cosine: the weight of the words that the two share, against how much each of them says. */
  readonly likeness: number;
  features(): Features;
}

/** From 1 for a word that singles out a subject to near 0 for one that this team uses all day. */
export function termWeigher(inClaims: TermCounts, inMessages: TermCounts): Weigher {
  const commonness = (term: string, corpus: keyof typeof HALVING_SHARE, { counts, documents }: TermCounts): number =>
    Math.max((counts.get(term) ?? 0) - 1, 0) / (documents + PRIOR_DOCUMENTS[corpus]) / HALVING_SHARE[corpus];
  return (term) =>
    plainWeight(term) / (1 + commonness(term, 'claims', inClaims) + commonness(term, 'messages', inMessages));
}

/** `spell` rewrites both texts before they are compared. */
export function comparerTo(
  prompt: string,
  spell: (text: string) => string,
  weight: Weigher,
): (fact: StoredFact) => Overlap {
  const request = wordsOf(spell(prompt));
  const asked = sizeOf(request);
  return (fact) => {
    // Without headings, which every rule under them shares.
    const said = wordsOf(spell([wordingOf(fact).body, fact.subject, fact.predicate, fact.object].join('\n')));
    const shared = sharedWords(request, said, weight);
    const total = totalOf(shared);
    const coversRequest = shared.length >= 2 && shared.length === request.length;
    const likeness =
      coversRequest || shared.some(({ isTelling }) => isTelling) ? total / Math.sqrt(asked * sizeOf(said)) : 0;
    const features = (): Features => {
      const within = (words: readonly Word[]): number =>
        totalOf(sharedWords(request, words, weight)) / Math.sqrt(asked);
      const addedBy = (text = ''): number => within([...said, ...wordsOf(spell(text))]) - total / Math.sqrt(asked);
      return {
        likeness: Math.log(likeness),
        count: Math.log(shared.length),
        phrase: Math.max(...shared.map(({ rarity, inPhrase }) => (inPhrase ? rarity : 0))),
        promptLength: Math.log(asked),
        opening: within(said.slice(0, OPENING)),
        reason: addedBy(fact.reason),
        keywords: addedBy(fact.keywords?.join('\n')),
        things: within(wordsOf(fact.things?.join('\n') ?? '')),
      };
    };
    return { likeness, features };
  };
}

interface Shared {
  /** What it adds to the overlap. */
  readonly worth: number;
  readonly rarity: number;
  readonly inPhrase: boolean;
  readonly isTelling: boolean;
}

/** The words of the request that the other text has, each once. */
function sharedWords(request: readonly Word[], said: readonly Word[], weight: Weigher): Shared[] {
  const own = new Set(said.flat());
  const pairsAt = (words: readonly Word[], at: number): string[] =>
    (words[at] ?? []).flatMap((first) => (words[at + 1] ?? []).map((second) => `${first} ${second}`));
  const ownPairs = new Set(said.flatMap((_, at) => pairsAt(said, at)));
  const counted = new Set<string>();
  return request.flatMap((word, at) => {
    const terms = word.filter((term) => own.has(term) && !counted.has(term));
    if (terms.length === 0) return [];
    for (const term of terms) counted.add(term);
    const isName = word.length > 1 && terms.length === word.length;
    const inPhrase =
      isName || [...pairsAt(request, at - 1), ...pairsAt(request, at)].some((pair) => ownPairs.has(pair));
    const rarity = Math.max(...terms.map(weight));
    // A phrase of common words is itself common.
    const worth = rarity * (terms.length / word.length) * (inPhrase ? 1 + PHRASE_BONUS * rarity : 1);
    return { worth, rarity, inPhrase, isTelling: terms.some((term) => !EVERYDAY.has(term)) };
  });
}

function totalOf(shared: readonly Shared[]): number {
  return sumOf(shared.map(({ worth }) => worth));
}

function plainWeight(term: string): number {
  return EVERYDAY.has(term) ? EVERYDAY_WEIGHT : 1;
}

function wordsOf(text: string): Word[] {
  return text
    .split(/\s+/)
    .map((word) => meaningful(searchTerms(word)))
    .filter(({ length }) => length > 0);
}

function sizeOf(words: readonly Word[]): number {
  return sumOf(new Map(words.map((word) => [word.join(), Math.max(...word.map(plainWeight))])).values());
}

/** In order, and with repeats. */
export function meaningful(terms: readonly string[]): string[] {
  return terms.filter((term) => !FILLER.has(term) && !/^(?:\d{1,2}|[a-z])$/.test(term));
}
