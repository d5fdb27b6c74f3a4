import { MASKED, matchAt } from './finding.ts';

/** Values are judged by their start, which bounds the cost of every pattern here. */
const JUDGED_LENGTH = 200;

const REFERENCE = [
  /^\\?\$(?:[{(]|[A-Z_][A-Z\d_]*(?:$|[/:][\w$/.-]*$)|[a-z_][A-Za-z_:]*$|\d$)/, // $TOKEN, ${{ secrets.X }}, $(cat file)
  /^(?:[#%]?\{[{\s\w.:[\]'"()-]*(?:\}+|$)|%\w+%|%(?:\(\w+\))?[sdv]|<[\w .:/|-]*>?|\[[A-Za-z _.-]*\]?|__\w+__)$|^\{\{|\$\{/,
  /^(?:process\.env|import\.meta|os\.environ|ENV\[|(?:env|secrets|vars?)[.:(]|(?:op|vault|file|arn):)/,
  /^(?:~|\.{1,2})\/|^\/[a-z._-]+(?:\/[\w.-]+)*\/?$|^https?:\/\/|^[A-Z]:\\|^[\w./-]+\.(?:json|pem|key|txt|ya?ml)$/, // where the secret is kept
];
const BLANKED = /^[\W_xX]{0,3}$|^[*xX•.…#_-]+$|\*{3}|[xX]{6}|(?:\.{3}|…)$|^(?:\.{3}|…)\w{0,6}$/;
const INSTRUCTION =
  /^(?:your|insert|replace|enter)[\s_-]|[_-](?:your[_-]|here$)|^(?:redacted|placeholder|change[_-]?me|todo|tbd)$/i;
const VARIABLE_NAME = /^[A-Z]+\d?(?:_[A-Z]+\d?)+$/;
const NAMES_A_SECRET =
  /^(?:(?:your|my|the|new|old|confirm|db|user|access|refresh|auth)[ _-]?)?(?:api[ _-]?key|pass(?:word|wd|phrase)?|pwd?|secret|token|key)s?$/i;
const NOT_A_VALUE = new Set(
  `true false null nil none undefined yes no on off empty unset set required optional default hidden masked string str
  text varchar bytes number int integer bool boolean any unknown object char secretstr securestring value include omit
  inherit read write same-origin await new this self async function lambda not missing invalid expired n/a`.split(
    /\s+/,
  ),
);

/** Whether a value only stands in for a secret: a reference, a blank, an instruction, a type or an earlier mask. */
export function isPlaceholder(value: string): boolean {
  const start = value.slice(0, JUDGED_LENGTH).replaceAll(MASKED, '');
  return (
    BLANKED.test(start) ||
    NOT_A_VALUE.has(start.toLowerCase()) ||
    NAMES_A_SECRET.test(start) ||
    INSTRUCTION.test(start) ||
    VARIABLE_NAME.test(start) ||
    REFERENCE.some((pattern) => pattern.test(start))
  );
}

export function isRealValue(value: string): boolean {
  return !isPlaceholder(value);
}

const EXPRESSION = /^[&*@:!]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*[!?]?[([<]/;
/** Generated passwords hold brackets too, but among symbols and digits that code does not put there. */
const UNLIKE_CODE = /[@#%^~]|[A-Za-z\d][!&$+*][A-Za-z\d]|[)\]>][A-Za-z\d]|\d[A-Za-z]+\d/;
const PROPERTY_PATH = /^[A-Za-z_$][A-Za-z_$]*\d?(?:(?:\??\.|::|->)[A-Za-z_$]+\d{0,2})+!?$/;

/** Whether an unquoted value is a call, an index, a generic type, a property or the start of a structure. */
export function isCode(value: string): boolean {
  const start = value.slice(0, JUDGED_LENGTH);
  if (UNLIKE_CODE.test(start)) return false;
  if (/^[([{]|^[&*!][A-Za-z_]+$/.test(start) || PROPERTY_PATH.test(start)) return true;
  const callee = EXPRESSION.exec(start)?.[0];
  return callee !== undefined && !looksSecret(callee.slice(0, -1).replaceAll('.', '_'));
}

const TECHNICAL_TERM =
  /(?:sha|md|base|utf|aes|rsa|[hre]s|argon|pbkdf|oauth|u?int|ed|uuid|\bv)-?(?:25519|128|256|384|512|2048|4096|16|32|64|[1-8])(?!\d)/gi;
const QUANTITY = /^\d{1,5}(?:[.,-]\d+)*[+%]?-?[a-z]*$|^\d{4}-\d\d-\d\d/;

/** Whether a value next to a word like "password" is unlike any word, name or quantity. Never used without that word. */
export function looksSecret(value: string): boolean {
  const start = value.slice(0, JUDGED_LENGTH);
  if (start.length < 6 || /\s/.test(start)) return false;
  if (/^\d+$/.test(start)) return true;
  if (QUANTITY.test(start) && start.length < 16) return false;
  const rest = start.replace(TECHNICAL_TERM, '');
  if (/\d/.test(rest) && /[A-Za-z]/.test(rest)) return true;
  if (/[A-Za-z][!@#$%^&*+]+[A-Za-z]/.test(start)) return true;
  // Random letters change case far more often than camel case does.
  return start.length >= 16 && (start.match(/[a-z][A-Z]/g)?.length ?? 0) * 5 >= start.length;
}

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
