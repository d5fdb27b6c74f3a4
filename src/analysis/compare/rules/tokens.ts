import { stemmer } from 'stemmer';
import { isTool } from '../../../language/families.ts';
import { aliasOf } from '../../../language/known-aliases.ts';
import { memoByWord } from '../../../language/memo.ts';
import { foldQuantity, inBaseUnit } from '../../../language/quantities.ts';
import { ARTICLES, SYNONYMS } from './vocabulary.ts';

export type TokenKind = 'mark' | 'article' | 'word' | 'name' | 'path' | 'number' | 'quantity' | 'version';

export interface Token {
  /** As written. */
  text: string;
  /** In lower case, with aliases and units folded. */
  word: string;
  /** What alignment compares: the stem of an ordinary word, and otherwise the word itself. */
  stem: string;
  kind: TokenKind;
  inCode: boolean;
}

/** A run of word characters with any punctuation that is inside it, or else a single mark. */
const PIECE = /(?:[~^@$/.*-]{1,4})?[\p{L}\p{N}_](?:[\p{L}\p{N}\p{M}_+#%/*]|[.:'‑-]{1,3}(?=[\p{L}\p{N}_/*]))*|\S/gu;
const MAX_CACHED_WORDS = 3000;
const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');

function kindOf(text: string, word: string, opensSentence: boolean): TokenKind {
  if (!/[\p{L}\p{N}]/u.test(text)) return 'mark';
  if (/^[-$]?\d[\d,]*(?:\.\d+)?$/.test(word) && text[0] !== 'v') return 'number';
  if (/^(?:[~^]|v)?\d+(?:\.(?:\d+|x))*(?:\+|-[a-z]+[.\d]*)?$/.test(word)) return 'version';
  if (/^\d\d?:\d\d(?:[ap]m)?$|^\d+[km]$/.test(word)) return 'quantity';
  if (isTool(word)) return 'name';
  if (/\/|\.[a-z]{1,5}$/.test(word) && !/^(?:e\.g|i\.e|and\/or)$/.test(word)) return 'path';
  if (/[\d_.:@$+#]|^-|\p{Ll}\p{Lu}/u.test(text) && !/^(?:e\.g|i\.e)$/.test(word)) return 'name';
  return /^\p{Lu}/u.test(text) && !opensSentence && word !== 'i' ? 'name' : 'word';
}

function tokenOf(text: string, inCode: boolean, opensSentence: boolean): Token {
  const lower = text.toLowerCase();
  const quantity = foldQuantity(lower);
  if (quantity !== undefined)
    return { text, word: inBaseUnit(quantity), stem: inBaseUnit(quantity), kind: 'quantity', inCode };
  const spelled = NUMBER_WORDS.indexOf(lower);
  // "Vite.js" is Vite, unless it is in code and so a file.
  const bare = !inCode && lower.endsWith('.js') && isTool(lower.slice(0, -3)) ? lower.slice(0, -3) : lower;
  const word =
    spelled >= 0 ? String(spelled) : aliasOf(aliasOf(lower) === lower ? bare.replace(/^v(?=\d+\.\d)/, '') : lower);
  const found = kindOf(text, word, opensSentence);
  const kind = inCode && found === 'word' ? 'name' : found;
  const isPlain = /^[a-z]+$/.test(word) && !isTool(word);
  if (isPlain) return { text, word, stem: SYNONYMS.get(word) ?? stemmer(word), kind, inCode };
  // "./a.ts", "@a.ts" and "a.ts" are one file.
  return { text, word, stem: kind === 'path' ? word.replace(/^(?:@|\.\/)|(?<=.)\/$/g, '') : word, kind, inCode };
}

/** Most words stand in prose, inside a sentence, and are the same few. */
const proseTokenOf = memoByWord(MAX_CACHED_WORDS, (piece: string): Token => tokenOf(piece, false, false));

/** "10 s" and "GitHub Actions" are each one thing. */
function joined(first: string, second: string): string | undefined {
  const pair = `${first} ${second}`;
  const lower = pair.toLowerCase();
  return aliasOf(lower) !== lower || foldQuantity(lower) !== undefined ? pair : undefined;
}

/** The "a" of "plan A" or "team a owns it" is a label, so an article must be lower case or first, and lead something. */
function markArticles(tokens: Token[]): void {
  tokens.forEach((token, index) => {
    const next = tokens[index + 1];
    if (token.kind !== 'word' || !ARTICLES.has(token.word) || next === undefined) return;
    if (token.word === 'a' && /^(?:[.,;:)]|is|are|has|uses|owns|runs|and|or)$/.test(next.word)) return;
    token.kind = 'article';
  });
}

/** After a colon a capital may just open a sentence, but not in "Maps: Leaflet, Turf". */
function markListedNames(tokens: Token[]): void {
  tokens.forEach((token, index) => {
    if (token.kind !== 'word' || tokens[index - 1]?.word !== ':' || !/^\p{Lu}\p{Ll}/u.test(token.text)) return;
    const next = tokens[index + 1];
    if (next === undefined || /^[,+(]$/.test(next.word) || next.kind === 'version') token.kind = 'name';
  });
}

/** Splits a text in which backticks still mark code. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let inCode = false;
  for (const piece of text.match(PIECE) ?? []) {
    if (piece === '`') {
      inCode = !inCode;
      continue;
    }
    const previous = tokens.at(-1);
    const pair = previous === undefined ? undefined : joined(previous.word, piece);
    if (pair !== undefined && previous !== undefined) {
      tokens[tokens.length - 1] = { ...tokenOf(pair, inCode, false), text: `${previous.text} ${piece}` };
      continue;
    }
    const opensSentence = previous === undefined || /^[.!?:>—–-]$/.test(previous.word);
    // The @ of "react@18.2.0" separates a name from its version.
    const written = /^@[~^]?\d/.test(piece) ? piece.slice(1) : piece;
    tokens.push(inCode || opensSentence ? tokenOf(written, inCode, opensSentence) : { ...proseTokenOf(written) });
  }
  markArticles(tokens);
  markListedNames(tokens);
  return tokens;
}

export function isContent(token: Token): boolean {
  return token.kind !== 'mark' && token.kind !== 'article';
}

/** A name, path or figure, as opposed to prose. */
export function isLiteral(token: Token): boolean {
  return isContent(token) && token.kind !== 'word';
}

export function isFigure(token: Token): boolean {
  return token.kind === 'number' || token.kind === 'quantity' || token.kind === 'version';
}

export function stemsOf(tokens: readonly Token[]): string {
  return tokens.map((token) => token.stem).join(' ');
}

/** The tokens as a short phrase for a reason. */
export function quote(tokens: readonly Token[]): string {
  const phrase = tokens
    .map((token) => token.text)
    .join(' ')
    .replace(/ ([,.;:)])(?= |$)/g, '$1')
    .replace(/\( /g, '(');
  return phrase.length > 60 ? `${[...phrase].slice(0, 59).join('')}…` : phrase;
}
