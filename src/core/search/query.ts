import { findEntities } from '../../language/entities.ts';
import { type QueryWord, queryTerms, queryWords } from '../../language/terms.ts';
import type { TermCounts } from '../../store/queries.ts';
import type { Aliases } from './aliases.ts';
import { otherSpellings } from './spellings.ts';
import { EVERYDAY, FILLER } from './weak-terms.ts';

/** Each costs a count in the store. */
const MAX_WORDS = 200;
const MAX_SENTENCES = 200;
/** A text with more words than this shares one with almost anything. */
const LONG_FROM = 20;
const SENTENCE_END = /(?<=[.?!])\s+|\n+/;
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
  /** How many words the question itself has, aliases aside. */
  private readonly asked: number;
  private readonly names: ReadonlySet<string>;
  /** For each alias, its terms and those of the question's own name for the thing. */
  private readonly standIns: readonly { readonly terms: string[]; readonly own: string[] }[];

  constructor(text: string, aliases: Aliases) {
    const sentences = fromBothEnds(text.split(SENTENCE_END), MAX_SENTENCES);
    const all = queryWords(text);
    this.text = text;
    this.isLong = all.filter(isTelling).length > LONG_FROM;
    this.focus = this.isLong ? queryWords(requestIn(sentences)).filter(isTelling) : [];
    const byName = [...this.focus, ...fromBothEnds(all, MAX_WORDS)].map((word) => [word.wholes[0], word] as const);
    const own = [...new Map(byName).values()];
    const spellings = otherSpellings(text, aliases);
    const others = spellings.flatMap(asOneWord);
    const ownTerms = new Set(spellings.length > 0 ? termsOf(own) : []);
    this.standIns = spellings.map((spelling) => ({
      terms: termsOf(asOneWord(spelling)).filter((term) => !ownTerms.has(term)),
      own: queryTerms(otherSpellings(spelling, aliases).join('\n')).filter((term) => ownTerms.has(term)),
    }));
    this.words = [...(own.some(isTelling) ? own.filter(isTelling) : own), ...others];
    this.asked = this.words.length - others.length;
    const terms = this.isLong ? termsOf(this.words) : [...queryTerms(text), ...termsOf(others)];
    this.terms = [...new Set(terms)].slice(0, 2 * MAX_WORDS);
    this.names = new Set(sentences.flatMap(namesIn));
  }

  /** It only names things. Nothing says "worker-01" in other words, and "worker-02" is not nearly it. */
  get isLiteral(): boolean {
    return this.words.slice(0, this.asked).every((word) => isIn(this.names, word) || /\d/.test(word.wholes[0] ?? ''));
  }

  /** A text's terms, less the aliases of what it also calls by the question's name: the "DB" of a MongoDB database. */
  countedOnce(terms: readonly string[]): readonly string[] {
    const spare = this.standIns.flatMap((alias) =>
      alias.own.length > 0 && alias.own.every((term) => terms.includes(term)) ? alias.terms : [],
    );
    return spare.length === 0 ? terms : terms.filter((term) => !spare.includes(term));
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

function isTelling(word: QueryWord): boolean {
  return !isIn(FILLER, word);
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
