import { findEntities } from '../../language/entities.ts';
import { type QueryWord, queryTerms, queryWords } from '../../language/terms.ts';
import type { TermCounts } from '../../store/queries.ts';
import type { Aliases } from './aliases.ts';
import { otherSpellings } from './spellings.ts';
import { synonymsIn } from './synonyms.ts';
import { EVERYDAY, FILLER, FRAMING } from './weak-terms.ts';

/** Each costs a count in the store. */
const MAX_WORDS = 200;
const MAX_SENTENCES = 200;
/** A text with more words than this shares one with almost anything. */
const LONG_FROM = 20;
const SENTENCE_END = /(?<=[.?!])\s+|\n+/;
const QUESTION = /\?|^\W*(?:what|which|who|whose|why|where|when|how)\b/i;
const REQUEST = { sentences: 4, length: 200 } as const;

/** What a question's words are, and how much of them a text must have to be more than noise. */
export class Query {
  readonly text: string;
  /** All that add to a score. */
  readonly terms: readonly string[];
  readonly isLong: boolean;
  /** The words that can make a match. */
  readonly words: readonly QueryWord[];
  /** Of a long prompt, the words of the sentences that most likely say what it wants. */
  readonly focus: readonly QueryWord[];
  /** For each term that the question does not have itself, the one that it stands for, and whether it is only near it. */
  readonly standIns: ReadonlyMap<string, { readonly own: string; readonly isSynonym: boolean }>;
  /** How many words the question itself has, aliases aside. */
  private readonly asked: number;
  private readonly names: ReadonlySet<string>;

  /** `aside` is what the question is only indirectly about. It adds to a score, and makes no match. */
  constructor(text: string, aliases: Aliases, aside = '') {
    const sentences = fromBothEnds(text.split(SENTENCE_END), MAX_SENTENCES);
    const all = queryWords(text);
    this.text = text;
    this.isLong = all.filter(isMeaningful).length > LONG_FROM;
    this.focus = this.isLong ? queryWords(requestIn(sentences)).filter(isMeaningful) : [];
    const byName = [...this.focus, ...fromBothEnds(all, MAX_WORDS)].map((word) => [word.wholes[0], word] as const);
    const own = [...new Map(byName).values()];
    const spellings = otherSpellings(text, aliases);
    const others = spellings.flatMap(asOneWord);
    const meaningful = own.some(isMeaningful) ? own.filter(isMeaningful) : own;
    const ownTerms = this.isLong ? termsOf(meaningful) : queryTerms(text);
    const synonyms = synonymsIn(text, this.isLong ? [] : ownTerms);
    const standIns = new Map<string, { own: string; isSynonym: boolean }>();
    for (const [term, near] of synonyms) for (const other of near) standIns.set(other, { own: term, isSynonym: true });
    for (const spelling of spellings) {
      const name = queryTerms(otherSpellings(spelling, aliases).join('\n')).find((term) => ownTerms.includes(term));
      for (const term of termsOf(asOneWord(spelling)))
        if (!ownTerms.includes(term)) standIns.set(term, { own: name ?? term, isSynonym: false });
    }
    this.standIns = standIns;
    const withSynonyms = meaningful.map((word) => ({
      ...word,
      wholes: [...word.wholes, ...(synonyms.get(word.wholes[0] ?? '') ?? [])],
    }));
    this.words = [...withSynonyms, ...others];
    this.asked = meaningful.length;
    this.terms = [...new Set([...ownTerms, ...standIns.keys(), ...queryTerms(aside)])].slice(0, 2 * MAX_WORDS);
    this.names = new Set(sentences.flatMap(namesIn));
  }

  /** It only names things. Nothing says "worker-01" in other words, and "worker-02" is not nearly it. */
  get isLiteral(): boolean {
    return this.words.slice(0, this.asked).every((word) => isIn(this.names, word) || /\d/.test(word.wholes[0] ?? ''));
  }

  /** One for each word that can make a match, without its parts and other names. */
  get ownTerms(): string[] {
    return this.words.slice(0, this.asked).flatMap(({ wholes }) => wholes.slice(0, 1));
  }

  /** It asks something, where bare keywords only look for the places where they occur. */
  get isQuestion(): boolean {
    return !this.isLong && QUESTION.test(this.text);
  }

  /** Whether a text has every word of the question, by that name or by another. */
  isCoveredBy(terms: readonly string[]): boolean {
    const held = [...terms, ...terms.flatMap((term) => this.standIns.get(term)?.own ?? [])];
    const shared = this.wordsIn(held);
    return this.words.slice(0, this.asked).every((word) => shared.includes(word));
  }

  wordsIn(terms: readonly string[]): QueryWord[] {
    const held = this.isLong ? new Set(terms) : undefined;
    const has = (term: string): boolean => held?.has(term) ?? terms.includes(term);
    return this.words.filter(({ wholes, parts, needed }) => wholes.some(has) || parts.filter(has).length >= needed);
  }

  /** `speakers` are the terms of names that say who spoke, and not what about. */
  admits(terms: readonly string[], speakers: readonly string[] = []): boolean {
    if (this.words.length === 0) return true;
    const shared = this.wordsIn(terms);
    const distinctive = shared.filter((word) => !isIn(EVERYDAY, word));
    if (this.isLong) return distinctive.length > 1 || distinctive.some((word) => isIn(this.names, word));
    if (distinctive.length > 0 || shared.length >= this.asked / 2) return true;
    // An everyday word is little to go by where the question names something that the text does not.
    return shared.length > 0 && [...this.names].every((name) => speakers.includes(name));
  }
}

/** The fewest terms of which every text with one of these words has one. */
export function leadsOf(words: readonly QueryWord[], { counts }: TermCounts): string[] {
  const count = (term: string): number => counts.get(term) ?? 0;
  return words.flatMap(({ wholes, parts, needed }) => [
    ...wholes,
    ...parts.toSorted((a, b) => count(a) - count(b)).slice(0, parts.length - needed + 1),
  ]);
}

export function termsOf(words: readonly QueryWord[]): string[] {
  return words.flatMap(({ wholes, parts }) => [...wholes, ...parts]);
}

/** Its short questions, or else its first and last sentence. */
function requestIn(sentences: readonly string[]): string {
  const said = sentences.map((sentence) => sentence.trim()).filter(Boolean);
  const isShort = ({ length }: string): boolean => length <= REQUEST.length;
  const questions = said.filter((sentence) => isShort(sentence) && sentence.endsWith('?'));
  return (
    questions.length > 0 ? fromBothEnds(questions, REQUEST.sentences) : fromBothEnds(said, 2).filter(isShort)
  ).join('\n');
}

function isMeaningful(word: QueryWord): boolean {
  return !isIn(FILLER, word) && !isIn(FRAMING, word);
}

function isIn(terms: ReadonlySet<string>, { wholes: [whole = ''] }: QueryWord): boolean {
  return terms.has(whole);
}

function namesIn(sentence: string): string[] {
  return findEntities(sentence).flatMap(queryTerms);
}

/** "amazon web services" is found only as a whole. */
function asOneWord(spelling: string): QueryWord[] {
  const words = queryWords(spelling);
  if (words.length <= 1) return words;
  return [{ wholes: [], parts: words.flatMap(({ wholes }) => wholes.slice(0, 1)), needed: words.length }];
}

/** What was pasted into a long prompt tends to be in its middle. */
export function fromBothEnds<Item>(items: readonly Item[], most: number): Item[] {
  return items.length <= most ? [...items] : [...items.slice(0, most / 2), ...items.slice(-most / 2)];
}
