import { matchAt, matchesOf, type Secret } from './finding.ts';
import { MENTIONS_A_SECRET, readName } from './names.ts';
import { OTHER_NAME } from './prose.ts';
import { endOfValue, isCode, isPlaceholder, looksSecret, readValue, type Value } from './values.ts';

const NAME = String.raw`(?<![\w-])(?<name>[\w-]{3,60})`;
const QUOTE = String.raw`\\?["']`;
const SPACE = String.raw`[ \t]{1,40}`;
const GAP = String.raw`(?:\s|\\n){0,60}`;
const OPTIONS = String.raw`(?: -[\w-]{1,30}(?:[ =][^\s-]\S{0,100})?){0,4}?`;
const CELL = String.raw`[\x60*]{0,2} {0,60}[|│] {0,60}`;

const leads = (...sources: string[]): RegExp[] => sources.map((source) => new RegExp(source, 'gi'));

/** These can only be setting a value, so that even a plain word is one. */
const SETTERS = leads(
  String.raw`\b(?:ENV|setx(?: /m)?|setenv|set -[gxU]{1,3})${SPACE}${NAME}${SPACE}(?=\S{1,300}(?: /m)?[ \t]{0,9}(?:[\r\n\\;&\x60]|$))`,
  String.raw`\b(?:define|setenv|setProperty|SetEnvironmentVariable|setdefault)\( ?${QUOTE}${NAME}${QUOTE}, ?(?=${QUOTE})`,
  String.raw`(?:\bsecret set|--name) ["']?(?:[\w/-]{0,80}/)?${NAME}["']?${OPTIONS} (?:--body|-b|--value|--secret-string)[ =]`,
  String.raw`\b(?:name|(?:Parameter)?key)(?:${QUOTE})? {0,20}[:=]>? ?(?:${QUOTE})?${NAME}(?:${QUOTE})?[,;]?${GAP}(?:${QUOTE})?(?:Parameter)?value(?:${QUOTE})? {0,20}[:=]>? ?`,
  `>${NAME}</(?:key|name)>${GAP}<(?:string|value)>`,
  String.raw`\bvariable "${NAME}" \{[^{}]{0,200}?\bdefault {0,20}= ?`,
);

/** These only put a name beside something, which must then look like a secret too. */
const NEIGHBOURS = leads(
  `${NAME}${CELL}`, // a table's row
  String.raw`(?<=^|\n) {0,20}${NAME}(?:\t| {2,60}|[,;])(?=\S{1,200}(?:[\r\n]|$))`, // columns and CSV
  String.raw`${NAME}["']?:[ \t]{0,10}(?:\r?\n|\\n)[ \t]{1,40}(?=\S{1,200}(?:[\r\n]|\\n|$))`, // YAML on two lines
  String.raw`[(\[] ?${QUOTE}${NAME}${QUOTE}, ?(?=${QUOTE})`, // any call or tuple
  String.raw`\b(?:ENV|setx|config(?:ure)?|secrets?) (?:set |put |--global )?["']?(?:\S{0,100}[.:/])?${NAME}["']? `,
);

const VALUE_THEN_NAME = new RegExp(String.raw`\bvalue${QUOTE}: ?(?=${QUOTE})`, 'gi');
const NAME_AFTER = new RegExp(String.raw`${QUOTE},${GAP}${QUOTE}(?:name|key)${QUOTE}: ?${QUOTE}[\w-]{3,60}`, 'iy');
const PIPED = /\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) /g;
const READS_SECRET =
  /\\?["']? ?\| ?[^\n|;]{0,200}?(?:--(?:password-stdin|with-token|with-api-key)|\bsecrets? (?:set|put|create)\b)/y;
const HERE_STRING = /--(?:password-stdin|with-token)[^\n|;<]{0,200}<<< ?/g;

function looksUnlikeAName({ text }: Value): boolean {
  return text.length >= 8 && looksSecret(text) && /\D/.test(text) && !OTHER_NAME.test(text);
}

function isLiteral({ text, quoted }: Value): boolean {
  return !isPlaceholder(text) && (quoted || !isCode(text)) && text.length >= 4 && !/^[\s-]/.test(text);
}

/** Secrets that stand beside their name with no `=` or `:` between: in Dockerfiles, calls, commands, records and tables. */
export function findPairs(text: string): Secret[] {
  if (!MENTIONS_A_SECRET.test(text)) return [];
  const secrets: Secret[] = [];
  const consider = (name: string, value: Value, isSet: boolean): void => {
    const meaning = readName(name);
    if (!meaning || !isLiteral(value)) return;
    if (looksUnlikeAName(value) || (isSet && !meaning.ambiguous && !/\s/.test(value.text)))
      secrets.push({ start: value.start, end: endOfValue(text, value), kind: meaning.kind });
  };
  const valuesAfter = (lead: RegExp): { name: string; value: Value }[] =>
    matchesOf(lead, text)
      .filter(({ groups }) => !groups || MENTIONS_A_SECRET.test(groups.name ?? ''))
      .map(({ 0: matched, index, groups }) => ({
        name: groups?.name ?? '',
        value: readValue(text, index + matched.length),
      }));

  for (const { name, value } of SETTERS.flatMap(valuesAfter)) consider(name, value, true);
  for (const { name, value } of NEIGHBOURS.flatMap(valuesAfter)) consider(name, value, false);
  for (const { value } of valuesAfter(VALUE_THEN_NAME))
    consider(/[\w-]*$/.exec(matchAt(NAME_AFTER, text, value.end))?.[0] ?? '', value, true);
  for (const { value } of valuesAfter(PIPED))
    if (matchAt(READS_SECRET, text, value.end)) consider('password', value, true);
  for (const { value } of valuesAfter(HERE_STRING)) consider('password', value, true);
  return secrets;
}
