import { matchAt, matchesOf, type Secret } from './finding.ts';
import { MENTIONS_A_SECRET, readName, type SecretName } from './names.ts';
import { endOfValue, isCode, isPlaceholder, looksSecret, readValue, type Value } from './values.ts';

const NAME = /(?<![\w-])[\w-]+(?=[\\"'`*>:=?\s])/g;

/** What may stand between a name and its value. */
const SEPARATOR = new RegExp(
  [
    /: ?(?:string|str|String|&str) ?= ?/, // a typed declaration
    /\\?["'] value=|["']?\r?\n[ \t]{1,40}value: /, // XML attributes, and name and value on two lines of YAML
    /:[ \t][|>][+-]?\r?\n[ \t]{1,40}/, // a YAML block
    /(?:\\?["']\]?|`|\*\*)?[ \t]{0,40}(?:[:?]?=>?(?!=)|:(?![:/])(?:\*\*(?= ))?)[ \t]{0,40}/,
    />(?=[^<\n]{1,200}<\/)/, // an XML element
    / (?=[^\s-])/, // a command line option
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'y',
);
const ENV_NAME = /^n?[A-Z][A-Z\d]*_[A-Z\d_]+$/;
const SETS_BY_SPACE = /^--\w|^(?:requirepass|aws_secret_access_key|aws_session_token|-storepass|-keypass)$/;
const IDENTIFIER = /^[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+$|^(?:[A-Z][a-z]+){2,}$/;
const OPTION_PROSE =
  /^(?:flag|option|argument|parameter|switch|and|or|to|is|was|for|with|in|as|if|or|instead|when|from|on|the|but|so|because|takes|requires)s?$/;
const LINE_END = /[ \t]{0,40}(?:[\r\n#]|\\n|$)/y;

/** Values given to a name like `DB_PASSWORD`, in environment files, shell, YAML, JSON, TOML, XML and code. */
export function findAssignments(text: string): Secret[] {
  if (!MENTIONS_A_SECRET.test(text)) return [];
  const findings: Secret[] = [];
  let maskedUpTo = 0;
  for (const { 0: name, index } of matchesOf(NAME, text)) {
    if (index < maskedUpTo || !MENTIONS_A_SECRET.test(name)) continue;
    const separator = matchAt(SEPARATOR, text, index + name.length);
    if (!separator || (separator === ' ' && !SETS_BY_SPACE.test(name))) continue;
    // `NAME= next` leaves the setting empty.
    if (/^=\s/.test(separator) && !/["']/.test(text.charAt(index + name.length + separator.length))) continue;
    const value = readValue(text, index + name.length + separator.length);
    const meaning = readName(name) ?? providerKeyName(name, value);
    if (!meaning || isPlaceholder(value.text) || (!value.quoted && isCode(value.text))) continue;
    const before = text.slice(Math.max(0, index - 40), index);
    if (!isSecret(text, { name, meaning, before, separator, value })) continue;
    maskedUpTo = endOfValue(text, value);
    findings.push({ start: value.start, end: maskedUpTo, kind: meaning.kind });
  }
  return findings;
}

interface Assignment {
  name: string;
  meaning: SecretName;
  before: string;
  separator: string;
  value: Value;
}

/** `MAILGUN_KEY` may as well be `CACHE_KEY`; only a long unbroken value tells them apart. */
function providerKeyName(name: string, value: Value): SecretName | undefined {
  const isKey = ENV_NAME.test(name) && name.endsWith('_KEY') && !/PUBLI|CACHE|IDEMPOTENCY|PARTITION|GPG/.test(name);
  return isKey && /[A-Za-z\d+/]{20}/.test(value.text) ? { kind: 'API key', ambiguous: true } : undefined;
}

/** The surer the name and the syntax, the less the value has to look like a secret. */
function isSecret(text: string, { name, meaning, before, separator, value }: Assignment): boolean {
  // In `log("password: " + value)` the quote closes a string.
  if (value.quoted && /^(?:[\s,;)\]}+]|$)/.test(value.text) && !looksSecret(value.text.trim())) return false;
  if (looksSecret(value.text)) return meaning.kind === 'password' || value.text.length >= 8 || ENV_NAME.test(name);
  const isEnvironment = ENV_NAME.test(name) && separator === '=' && !/_(?:PASS|AUTH|CREDENTIALS?)$/.test(name);
  const isConnectionString = /^pwd$/i.test(name) && before.endsWith(';');
  if (isEnvironment || isConnectionString) return !/^\d{1,3}$/.test(value.text);
  if (meaning.ambiguous || value.text.length < 3) return false;
  if (value.quoted) return !/\s/.test(value.text) || !/\b(?:password|key|secret|required|must)\b/i.test(value.text);
  if (separator === '>' || separator.includes('value')) return true;
  if (separator === ' ') return !OPTION_PROSE.test(value.text) && !/^[A-Z_]+$/.test(value.text);
  if (IDENTIFIER.test(value.text) && !ENV_NAME.test(name)) return false;
  if (separator === '=') return true;
  // A plain word is a value only where it fills a line of configuration; elsewhere it starts a sentence.
  LINE_END.lastIndex = value.end;
  return /(?:^|\n|\\n)[ \t-]*(?:\w+\.)*$/.test(before) && LINE_END.test(text);
}
