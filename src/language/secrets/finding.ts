const SECRET_KINDS = [
  'API key',
  'token',
  'JWT',
  'private key',
  'password',
  'secret',
  'cookie',
  'private text',
] as const;

export type SecretKind = (typeof SECRET_KINDS)[number];

/** A stretch of text to mask, from `start` up to but not including `end`. */
export interface Secret {
  start: number;
  end: number;
  kind: SecretKind;
}

/** Finds secrets of one shape, in time linear in the length of the text. */
export type Finder = (text: string) => Secret[];

/** A finder for a global pattern that ends with the secret: its last group, or the whole match if it has none. */
export function byPattern(kind: SecretKind, pattern: RegExp, accepts?: (secret: string) => boolean): Finder {
  return (text: string): Secret[] => {
    const findings: Secret[] = [];
    for (const match of matchesOf(pattern, text)) {
      const secret = match.at(-1) ?? '';
      const end = match.index + match[0].length;
      if (accepts?.(secret) ?? true) findings.push({ start: end - secret.length, end, kind });
    }
    return findings;
  };
}

/** Like `matchAll` for patterns that never match nothing, without its costly copy of the pattern on every call. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** What a sticky pattern matches at a position, or the empty string. */
export function matchAt(pattern: RegExp, text: string, position: number): string {
  pattern.lastIndex = position;
  return pattern.exec(text)?.[0] ?? '';
}

/** Stands for a whole marker, so that its words trigger no rule and a secret glued to it is still one value. */
export const MASKED = '\uFFFC';

/** A terminal's colour codes, as they are or as JSON and shells spell them. */
const COLOUR = String.raw`(?:\x1b|\\(?:u001[bB]|x1[bB]|033|e))\[[\d;]{0,20}[mK]`;
const MARKER_OR_INVISIBLE = new RegExp(
  String.raw`(\[masked (?:${SECRET_KINDS.join('|')}|[a-z ]{1,20})\])|${COLOUR}|[\p{Cf}\p{Default_Ignorable_Code_Point}\0]`,
  'gu',
);

/** The text as the finders read it: without colour codes or invisible characters, and with each marker as one character. */
export interface View {
  text: string;
  /** The stretch of the original text behind a stretch of the view. */
  locate(start: number, end: number): { start: number; end: number };
}

export function viewOf(original: string): View {
  const hidden = matchesOf(MARKER_OR_INVISIBLE, original);
  if (hidden.length === 0) return { text: original, locate: (start: number, end: number) => ({ start, end }) };

  const starts: number[] = [];
  const ends: number[] = [];
  let text = '';
  let position = 0;
  const copyUpTo = (limit: number): void => {
    text += original.slice(position, limit);
    while (position < limit) {
      starts.push(position++);
      ends.push(position);
    }
  };
  for (const { 0: matched, 1: marker, index } of hidden) {
    copyUpTo(index);
    position += matched.length;
    if (!marker) continue;
    text += MASKED;
    starts.push(index);
    ends.push(position);
  }
  copyUpTo(original.length);
  return {
    text,
    locate: (start: number, end: number) => ({ start: starts[start] ?? 0, end: ends[end - 1] ?? original.length }),
  };
}
