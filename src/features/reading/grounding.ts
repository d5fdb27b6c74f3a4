import { searchTerms } from '../../language/terms.ts';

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
    .replace(/[‐-―─]/g, '-')
    .replace(/([-=])\1{3,}/g, '$1$1$1')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Where the quote starts in the text, or -1. A part of a word or number is no quote. */
function placeOf(quote: string, text: string): number {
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
const IDENTIFIER = /^--|_|\p{Ll}\p{Lu}|\p{L}{2}\.\p{L}|^(?!v\d)\p{L}+-?\d/u;

function numbersIn(text: string): string[] {
  return text.replace(/(?<=\d)[,_](?=\d{3}\b)/g, '').match(NUMBER) ?? [];
}

/** The texts that a reader was given, against which its sentences are checked. */
export class Evidence {
  private readonly text: string;
  private readonly numbers: ReadonlySet<string>;

  constructor(texts: readonly string[]) {
    this.text = folded(texts.join('\n'));
    this.numbers = new Set(numbersIn(this.text).flatMap((number) => [number, ...number.split('.')]));
  }

  /** The numbers and identifiers that a sentence has and the texts lack. */
  inventedIn(sentence: string): string[] {
    // A path, a nested setting or a type's method may be put together from its parts, and "read/write" is two words.
    const words = (sentence.match(WORD) ?? []).flatMap((word) => word.split(/\/|(?<=_[\w.]+)\.|\.(?=[a-z]*[A-Z])/));
    const names = words.filter((word) => IDENTIFIER.test(word) && !this.text.includes(folded(word)));
    return [...new Set([...numbersIn(sentence).filter((number) => !this.numbers.has(number)), ...names])];
  }
}

/** A fenced block, quoted lines, or an element such as a command's output. */
const PASTED =
  /^\s*(`{3,}|~{3,})[\s\S]*?(?:^\s*\1|(?![\s\S]))|^ {0,3}>.*$|<!--[\s\S]*?(?:-->|(?![\s\S]))|<([a-z][\w-]{0,40})[^<>]{0,500}>[\s\S]{0,20000}?<\/\2>/gim;

/** Whether the quote stands only in what a person pasted into their turn. */
export function isPasted(quote: string, text: string): boolean {
  const own = text.replace(PASTED, (part: string, _fence: string, tag?: string) =>
    tag && !part.includes('\n') && part.length < 80 ? part : '\n¶\n',
  );
  return !isQuoted(quote, own);
}

/** The share of the claim's search terms that the text has too. */
export function overlap(claim: string, text: string): number {
  const [terms, known] = [new Set(searchTerms(claim)), new Set(searchTerms(text))];
  return [...terms].filter((term) => known.has(term)).length / Math.max(terms.size, 1);
}
