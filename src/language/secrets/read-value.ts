import { matchAt } from './finding.ts';
import { JUDGED_LENGTH } from './values.ts';

export interface Value {
  text: string;
  start: number;
  end: number;
  quoted: boolean;
}

const OPENING_QUOTE = /(?:[bru](?=["']))?(?:"""|'''|\\?["']|[`“‘])/y;
const QUOTED_BODY: Record<string, RegExp> = {
  '"': /(?:[^"\\\n]|\\.)*/y,
  "'": /(?:[^'\\\n]|\\.|'')*/y,
  '`': /[^`\n]*/y,
  '“': /[^“”\n]*/y,
  '‘': /[^‘’\n]*/y,
  '\\"': /(?:[^"\\\n]|\\[^"\n])*/y,
  "\\'": /(?:[^'\\\n]|\\[^'\n])*/y,
  '"""': /(?:[^"]|"(?!""))*/y,
  "'''": /(?:[^']|'(?!''))*/y,
};

/** An unquoted value may hold any punctuation, except where that starts the next setting or a closing tag. */
const BARE_CHARACTER = String.raw`(?:(?![;&,][\w -]{1,40}=|<\/|\\[nr"])[^\s"'\x60])`;
const BARE_START = new RegExp(`${BARE_CHARACTER}{0,${JUDGED_LENGTH}}`, 'y');
const BARE_REST = new RegExp(`${BARE_CHARACTER}*`, 'y');
const CLOSING_PUNCTUATION = '.,;:)]}';

/** The value at a position. Of an unquoted one only the start is read; `endOfValue` finds the rest. */
export function readValue(text: string, position: number): Value {
  const opening = matchAt(OPENING_QUOTE, text, position);
  const body = QUOTED_BODY[opening.replace(/^[bru]/, '')];
  const start = position + opening.length;
  const raw = matchAt(body ?? BARE_START, text, start);
  const value = body || raw.length === JUDGED_LENGTH ? raw : withoutClosingPunctuation(raw);
  return { text: value, start, end: start + value.length, quoted: body !== undefined };
}

export function endOfValue(text: string, value: Value): number {
  if (value.quoted || value.text.length < JUDGED_LENGTH) return value.end;
  return value.end + matchAt(BARE_REST, text, value.end).length;
}

/** Keeps an ellipsis, which shows that the value is only a sample. */
function withoutClosingPunctuation(value: string): string {
  let length = value.length;
  while (length > 0 && CLOSING_PUNCTUATION.includes(value.charAt(length - 1)) && !value.endsWith('...', length))
    length--;
  return value.slice(0, length);
}
