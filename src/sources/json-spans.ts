import { parseJson } from '../shared/json.ts';
import type { Span } from './lines.ts';

const BETWEEN_VALUES = /[\s,[\]]/;

/**
 * The outermost objects of a JSON text with their lines, and each stretch of anything else. Parsing them one by one
 * saves the rest of an array that is cut off or has one bad element.
 */
export function* spansIn(text: string, firstLine: number): Generator<Span> {
  let line = firstLine;
  for (let at = 0; at < text.length; ) {
    const character = text.charAt(at);
    const isGap = BETWEEN_VALUES.test(character);
    const end = isGap ? at + 1 : character === '{' ? endOfObject(text, at) : endOfStray(text, at);
    const span = text.slice(at, end);
    if (!isGap) yield { text: span, line };
    line += countLineBreaks(span);
    at = end;
  }
}

export function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** As much of a JSON value as there is before the place where it was cut off. */
export function parseCutJson(text: string): unknown {
  const closers: string[] = [];
  let whole = { length: 0, depth: 0 };
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '"') at = endOfString(text, at) - 1;
    else if (character === '{' || character === '[') closers.push(character === '{' ? '}' : ']');
    else if (character === '}' || character === ']') closers.pop();
    if ('{[,'.includes(character)) whole = { length: character === ',' ? at : at + 1, depth: closers.length };
  }
  const closing = (depth: number): string => closers.slice(0, depth).reverse().join('');
  const rest = closing(closers.length);
  // The cut may fall inside an escape, which is at most six characters long.
  const escapeAt = text.slice(-6).indexOf('\\');
  const inString = escapeAt < 0 ? text : text.slice(0, -6) + text.slice(-6).slice(0, escapeAt);
  return (
    parseJson(text + rest) ??
    parseJson(`${inString}"${rest}`) ??
    parseJson(text.slice(0, whole.length) + closing(whole.depth))
  );
}

function endOfObject(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at) - 1;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return at + 1;
  }
  return text.length;
}

/** A string cannot hold a line break, so one with no closing quote spoils only its own line. */
function endOfString(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '"' || text[at] === '\n') return at + 1;
  }
  return text.length;
}

function endOfStray(text: string, start: number): number {
  const next = text.indexOf('{', start);
  return next < 0 ? text.length : next;
}
