import { searchTerms } from '../../language/terms.ts';
import type { StoredMessage } from '../../store/records.ts';

const NAME = String.raw`[\p{L}][\p{L}\p{M}\d_-]*`;
/** Where a question puts a person. An author called "build" or "mark" is not meant by every use of the word. */
const PERSON = new RegExp(
  String.raw`(?<![\p{L}\d_-])(?:(?=\p{Lu})|(?<=\b(?:did|does|has|had|by|from|and) )|(?=${NAME}(?:['’]s\b| (?:said|says|wrote|thinks)\b)))${NAME}`,
  'gu',
);
/** The authors of a server without tokens, and of the admin's token. */
const NOBODY = new Set(['local', 'admin']);

export interface Speaker {
  readonly author: string;
  /** As the question writes it. */
  readonly name: string;
  readonly terms: readonly string[];
}

/** The words of a question that could be people's names. */
export function possibleNames(question: string): string[] {
  return [...new Set(question.match(PERSON))].filter((name) => searchTerms(name).length > 0);
}

/** The authors of these messages whom the question names, in its order. */
export function speakersAmong(messages: readonly StoredMessage[], names: readonly string[]): Speaker[] {
  if (names.length === 0) return [];
  const authors = [...new Set(messages.flatMap(({ role, author }) => (role === 'user' ? author : [])))]
    .filter((author) => !NOBODY.has(author))
    .sort()
    .map((author) => ({ author, terms: searchTerms(author), first: searchTerms(author.split(/[ .@]/)[0] ?? '')[0] }));
  return names.flatMap((name) => {
    const [term] = searchTerms(name);
    return authors.filter(({ first }) => first === term).map(({ author, terms }) => ({ author, name, terms }));
  });
}

/** A message's terms, less a speaker's name where it only addresses them ("thanks, Ana!"). */
export function termsAbout({ text, terms }: StoredMessage, speakers: readonly Speaker[]): readonly string[] {
  const addressed = speakers.flatMap(({ name, terms: own }) => {
    if (!terms.includes(own[0] ?? '')) return [];
    return new RegExp(String.raw`${name}(?:['’]s| (?!i\b)\p{L})`, 'iu').test(text) ? [] : own;
  });
  return addressed.length === 0 ? terms : terms.filter((term) => !addressed.includes(term));
}

/** Whether an author is the one meant: "ana" is "Ana Ruiz" and "ana@example.com", and not "Anand". */
export function isNamed(author: string, name: string): boolean {
  const [whole, start] = [author.toLowerCase(), name.toLowerCase()];
  return whole.startsWith(start) && /^(?:$|[ .@])/.test(whole.slice(start.length));
}
