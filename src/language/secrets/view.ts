import { matchesOf, SECRET_KINDS } from './finding.ts';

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
