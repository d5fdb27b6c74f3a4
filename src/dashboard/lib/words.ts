/** Longer texts are compared only this far. */
const MAX_WORDS = 400;
const MAX_ALTERNATIVE_WORDS = 4;

export interface Piece {
  readonly text: string;
  readonly differs: boolean;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

const QUOTED_CHARACTERS = 60;

/** The start of a fact in quotation marks, for a notice. */
export function quoted(text: string): string {
  const plain = text.replaceAll('`', '');
  if (plain.length <= QUOTED_CHARACTERS) return `“${plain}”`;
  return `“${plain
    .slice(0, QUOTED_CHARACTERS)
    .replace(/\W*\s\S*$/, '')
    .toWellFormed()}…”`;
}

export function percent(share: number): string {
  return `${Math.floor(share * 100 + 1e-9)}%`;
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!?]$/.test(text) ? '' : '.'}`;
}

/** Words at the odd places, and what lies between them at the even ones. */
function split(text: string): string[] {
  return text.split(/([\p{L}\p{N}]+(?:[.'’_-][\p{L}\p{N}]+)*[+#%]*)/u);
}

function wordsOf(parts: readonly string[]): string[] {
  return parts.flatMap((part, index) => (index % 2 === 1 ? part.toLowerCase() : [])).slice(0, MAX_WORDS);
}

/** The places in `own` of a longest sequence of words that both have. */
function shared(own: readonly string[], other: readonly string[]): Set<number> {
  const width = other.length + 1;
  const lengths = new Uint16Array((own.length + 1) * width);
  const length = (i: number, j: number): number => lengths[i * width + j] as number;
  for (let i = own.length - 1; i >= 0; i--) {
    for (let j = other.length - 1; j >= 0; j--) {
      lengths[i * width + j] =
        own[i] === other[j] ? length(i + 1, j + 1) + 1 : Math.max(length(i + 1, j), length(i, j + 1));
    }
  }
  const places = new Set<number>();
  for (let i = 0, j = 0; i < own.length && j < other.length; ) {
    if (own[i] === other[j]) {
      places.add(i++);
      j++;
    } else if (length(i + 1, j) >= length(i, j + 1)) i++;
    else j++;
  }
  return places;
}

/** A text in pieces, marked where any of the others has different words. */
export function differences(text: string, others: readonly string[]): Piece[] {
  const parts = split(text);
  const words = wordsOf(parts);
  const common = others.map((other) => shared(words, wordsOf(split(other))));
  const wordDiffers = (place: number): boolean =>
    place >= 0 && place < words.length && common.some((places) => !places.has(place));
  const pieces: Piece[] = [];
  for (const [index, part] of parts.entries()) {
    const differs = index % 2 === 1 ? wordDiffers((index - 1) / 2) : [index / 2 - 1, index / 2].every(wordDiffers);
    const last = pieces.at(-1);
    if (last?.differs === differs) pieces[pieces.length - 1] = { text: last.text + part, differs };
    else if (part) pieces.push({ text: part, differs });
  }
  return pieces;
}

/** Texts that differ in one short stretch, as one line: "The timeout is", then "10" or "30", then "seconds". */
export function alternatives(
  texts: readonly string[],
): { before: string; options: string[]; after: string } | undefined {
  const lists = texts.map((text) => text.replace(/\.$/, '').split(/\s+/));
  const [first = []] = lists;
  const shortest = Math.min(...lists.map((words) => words.length));
  const agree = (place: number): boolean =>
    lists.every((words) => words.at(place)?.toLowerCase() === first.at(place)?.toLowerCase());
  let [start, end] = [0, 0];
  while (start < shortest - 1 && agree(start)) start++;
  while (start + end < shortest - 1 && agree(-1 - end)) end++;
  const options = lists.map((words) => words.slice(start, words.length - end));
  if (start + end < 2 || options.some((words) => words.length > MAX_ALTERNATIVE_WORDS)) return undefined;
  return {
    before: first.slice(0, start).join(' '),
    options: options.map((words) => words.join(' ')),
    after: first.slice(first.length - end).join(' '),
  };
}
