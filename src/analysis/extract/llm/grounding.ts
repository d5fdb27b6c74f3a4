import { searchTerms } from '../../../language/terms.ts';

// What goes into a prompt as data, and checks that what comes back was there.

/** One line of JSON, so that no text can end its own record or pass for a chat template's marker. */
export function asData(record: object): string {
  return JSON.stringify(record).replace(
    /<(?=[|｜/]|(?:start|end)_of_turn)|\[(?=\/?INST\])|[\u0085\u2028\u2029]/g,
    (character) => {
      return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    },
  );
}

/** Models change case, spacing, quotation marks and Markdown when they copy. */
function folded(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[`*"'‘’“”]/g, '')
    .replace(/[‐-―]/g, '-')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Where the quote starts in the text, or -1. A part of a word or number is no quote. */
export function placeOf(quote: string, text: string): number {
  const words = folded(quote).replace(/[.…]{1,3}$/, '');
  if (!/[\p{L}\p{N}]/u.test(words)) return -1;
  const whole = folded(text);
  const splitsWord = (at: number): boolean => at > 0 && /^[a-z\d]{2}$/.test(whole.slice(at - 1, at + 1));
  let at = whole.indexOf(words);
  while (at >= 0 && (splitsWord(at) || splitsWord(at + words.length))) at = whole.indexOf(words, at + 1);
  return at;
}

export function isQuoted(quote: string, text: string): boolean {
  return placeOf(quote, text) >= 0;
}

const NUMBER = /\d+(?:\.\d+)*/g;
const WORD = /-{0,2}[\p{L}\p{N}_]+(?:[./-][\p{L}\p{N}_]+)*/gu;
/** A flag, snake_case, camelCase, a file or path, or a name with digits in it. */
const IDENTIFIER = /^--|_|\p{Ll}\p{Lu}|\p{L}{2}\.\p{L}|\p{L}\/\p{L}|^(?!v\d)\p{L}+-?\d/u;

function numbersIn(text: string): string[] {
  return text.replace(/(?<=\d)[,_](?=\d{3}\b)/g, '').match(NUMBER) ?? [];
}

/** Whether the claim names a number or an identifier that the text lacks. */
export function invents(claim: string, text: string): boolean {
  const known = new Set(numbersIn(text));
  if (numbersIn(claim).some((number) => !known.has(number))) return true;
  const words = (claim.match(WORD) ?? []).filter((word) => IDENTIFIER.test(word) && word !== 'and/or');
  return [...words, ...(claim.match(/`[^`]+`/g) ?? [])].some((name) => /\w/.test(name) && !isQuoted(name, text));
}

/** The share of the claim's search terms that the text has too. */
export function overlap(claim: string, text: string): number {
  const [terms, known] = [new Set(searchTerms(claim)), new Set(searchTerms(text))];
  return [...terms].filter((term) => known.has(term)).length / Math.max(terms.size, 1);
}
