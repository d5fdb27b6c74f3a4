import { familiesOf, isTool } from '../../../language/families.ts';
import { isTopical, type ParsedText } from './parse.ts';
import { isDivider } from './place.ts';
import { isContent, isFigure, type Token } from './tokens.ts';
import { LINKING } from './vocabulary.ts';

/** One text of a pair, split by what the other has too. */
export interface Side {
  tokens: readonly Token[];
  /** The values (commands, paths, figures, names) and the ordinary words that only this text has. */
  values: Token[];
  prose: Token[];
  /** What stands before its colon or dash, after any headings that both texts open with. */
  heading: Token[];
}

/** What it takes to turn one text into another. */
export interface Edit {
  lost: Side;
  gained: Side;
  /** The headings that both open with. */
  sharedHeading: Token[];
  /** What both have after those. */
  kept: Token[];
  differences: Difference[];
}

const LONGEST_HEADING = 24;
/** Capitals that stress a word, where they would otherwise mark a name. */
const SHOUTED = /^(?:[A-Z]{6,}|NO|NOT|NEVER|MUST|DO|ALL|ANY|ONLY|EVERY|NOTE|USE|RUN|AND|OR|THE|THIS|YOU|YOUR)$/;
const OPENS_EXAMPLE = /^(?:e\.g|eg|example|examples|such|like)$/;

export function isValue(token: Token): boolean {
  const { kind, text, word } = token;
  if (token.inCode || kind === 'path' || isFigure(token) || familiesOf(word).length > 0) return true;
  if (word.includes('-') && word.split('-').some(isTool)) return true;
  return kind === 'name' && !SHOUTED.test(text);
}

/** The words inside a name, path or command: "db:seedUsers" has db, seed and users. */
export function partsOf({ text }: Token): string[] {
  return (text.match(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\d+/gu) ?? []).map((part) => part.toLowerCase());
}

/** Whether the token only illustrates: it follows "e.g." or "such as" in its sentence or brackets. */
export function isExample(token: Token, tokens: readonly Token[]): boolean {
  for (let index = tokens.indexOf(token) - 1; index >= 0; index--) {
    const { word, inCode } = tokens[index] as Token;
    if (inCode) continue;
    if (OPENS_EXAMPLE.test(word)) return true;
    if (/^[);]$/.test(word) || (word === '.' && tokens[index - 1]?.word !== 'e.g')) return false;
  }
  return false;
}

function sharedHeadingLength(first: readonly Token[], second: readonly Token[]): number {
  let length = 0;
  for (let index = 0; index < first.length && first[index]?.stem === second[index]?.stem; index++)
    if (isDivider(first[index])) length = index + 1;
  return length;
}

function headingOf(body: readonly Token[]): Token[] {
  let depth = 0;
  for (const [index, token] of body.slice(0, LONGEST_HEADING).entries()) {
    if (token.inCode) continue;
    if (token.word === '(') depth++;
    if (token.word === ')') depth--;
    if (depth === 0 && isDivider(token)) return body.slice(0, index).filter(isTopical);
  }
  return [];
}

function distinct(tokens: readonly Token[]): Token[] {
  const seen = new Set<string>();
  return tokens.filter((token) => isTopical(token) && !seen.has(token.stem) && seen.add(token.stem));
}

function sideOf({ tokens }: ParsedText, other: ParsedText, start: number): Side {
  const own = distinct(tokens).filter((token) => !other.topics.has(token.stem));
  const heading = headingOf(tokens.slice(start));
  // A Heading Has Capitals without naming anything.
  const isTitle = (token: Token): boolean =>
    heading.includes(token) && !token.inCode && /^[A-Z][a-z]+$/.test(token.text) && !isTool(token.word);
  const isOwnValue = (token: Token): boolean => isValue(token) && !isTitle(token);
  const values = own.filter(isOwnValue);
  return { tokens, values, prose: own.filter((token) => !isOwnValue(token) && !LINKING.has(token.stem)), heading };
}

function alignable({ tokens }: ParsedText): Token[] {
  return tokens.filter(
    (token) => isContent(token) && (token.inCode || !/^(?:we|you|always|must|should)$/.test(token.word)),
  );
}

export function editOf(earlier: ParsedText, later: ParsedText): Edit {
  const start = sharedHeadingLength(earlier.tokens, later.tokens);
  const [first, second] = [alignable(earlier), alignable(later)];
  const laterBody = new Set(later.tokens.slice(start).map(({ stem }) => stem));
  return {
    lost: sideOf(earlier, later, start),
    gained: sideOf(later, earlier, start),
    sharedHeading: earlier.tokens.slice(0, start),
    kept: distinct(earlier.tokens.slice(start)).filter((token) => laterBody.has(token.stem)),
    differences: align(first, second) ?? [{ before: first, after: second }],
  };
}

/** A stretch where two texts differ. One side is empty for an insertion. */
export interface Difference {
  before: Token[];
  after: Token[];
}

/** Past this many differing tokens a side, the texts are no rewording of each other, and the table stays small. */
const WIDEST = 80;

function alignMiddle(first: Token[], second: Token[]): Difference[] {
  const width = second.length + 1;
  const table = new Uint8Array((first.length + 1) * width);
  const common = (i: number, j: number): number => table[i * width + j] ?? 0;
  for (let i = first.length - 1; i >= 0; i--) {
    for (let j = second.length - 1; j >= 0; j--) {
      const matches = first[i]?.stem === second[j]?.stem;
      table[i * width + j] = matches ? common(i + 1, j + 1) + 1 : Math.max(common(i + 1, j), common(i, j + 1));
    }
  }
  const differences: Difference[] = [];
  let [i, j, fromI, fromJ] = [0, 0, 0, 0];
  while (i < first.length && j < second.length) {
    if (first[i]?.stem === second[j]?.stem) {
      differences.push({ before: first.slice(fromI, i), after: second.slice(fromJ, j) });
      [fromI, fromJ] = [++i, ++j];
    } else if (common(i + 1, j) >= common(i, j + 1)) i++;
    else j++;
  }
  differences.push({ before: first.slice(fromI), after: second.slice(fromJ) });
  return differences.filter(({ before, after }) => before.length + after.length > 0);
}

/** What lies between the stems that both texts have in the same order. Undefined when they are too far apart. */
export function align(first: Token[], second: Token[]): Difference[] | undefined {
  const shorter = Math.min(first.length, second.length);
  let head = 0;
  while (head < shorter && first[head]?.stem === second[head]?.stem) head++;
  let tail = 0;
  while (tail < shorter - head && first.at(-1 - tail)?.stem === second.at(-1 - tail)?.stem) tail++;
  const before = first.slice(head, first.length - tail);
  const after = second.slice(head, second.length - tail);
  return Math.max(before.length, after.length) > WIDEST ? undefined : alignMiddle(before, after);
}
