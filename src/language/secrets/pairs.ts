import { matchAt, matchesOf, type Secret } from './finding.ts';
import { MENTIONS_A_SECRET, readName } from './names.ts';
import { OTHER_NAME } from './prose.ts';
import { endOfValue, isCode, isPlaceholder, looksSecret, readValue, type Value } from './values.ts';

const NAME = String.raw`(?<![\w-])(?<name>[\w-]{3,60})`;
const QUOTE = String.raw`\\?["']`;
const SPACE = String.raw`[ \t]{1,40}`;
const GAP = String.raw`(?:\s|\\n){0,60}`;
const OPTIONS = String.raw`(?: -[\w-]{1,30}(?:[ =][^\s-]\S{0,100})?){0,4}?`;
/** Plain fields between a record's name and its value, such as its type. */
const FIELDS = String.raw`(?:["']?(?!name|key|value)\w{1,20}["']?: ?["']?[\w-]{1,30}["']?,?${GAP}){0,3}?`;
const CELL = String.raw`[\x60*]{0,2} {0,60}[|│] {0,60}`;

const leads = (...sources: string[]): RegExp[] => sources.map((source) => new RegExp(source, 'gi'));

/** These can only be setting a value, so that even a plain word is one. */
const SETTERS = leads(
  String.raw`\b(?:ENV|setx(?: /m)?|setenv|set -[gxU]{1,3})${SPACE}${NAME}${SPACE}(?=\S{1,300}(?: /m)?[ \t]{0,9}(?:[\r\n\\;&\x60]|$))`,
  String.raw`\b(?:define|setenv|setProperty|SetEnvironmentVariable|setdefault)\( ?${QUOTE}(?:[\w.]{0,80}\.)?${NAME}${QUOTE}, {0,20}(?=${QUOTE})`,
  String.raw`--name ["']?(?:[\w/-]{0,80}/)?${NAME}["']?${OPTIONS} (?:--value|--secret-string)[ =]`,
  String.raw`\b(?:name|key)="(?:[\w.]{0,80}\.)?${NAME}">(?=[^<\n]{1,200}</)`,
  String.raw`\b(?:name|(?:Parameter)?key)(?:${QUOTE})? {0,20}[:=]>? ?(?:${QUOTE})?${NAME}(?:${QUOTE})?[,;]?${GAP}${FIELDS}(?:${QUOTE})?(?:Parameter)?value(?:${QUOTE})? {0,20}[:=]>? ?`,
  `>${NAME}</(?:key|name)>${GAP}<(?:string|value)>`,
  String.raw`\bvariable "${NAME}" \{[^{}]{0,200}?\bdefault {0,20}= ?`,
);

/** These only put a name beside something, which must then look like a secret too. */
const NEIGHBOURS = leads(
  String.raw`(?<![\w-])(?<name>(?:[\w-]{2,20} )?[\w-]{3,60})${CELL}`, // a table's row
  String.raw`(?<![\w-])(?<name>[a-z\d]{1,20}(?:_[a-z\d]{1,20}){1,6}) (?:(?:->|\.{2,60}|→|\w{1,20} <<<) )?`, // a variable's name
  String.raw`(?<=^|\n) {0,20}${NAME}(?:\t| {2,60}|[,;])(?=\S{1,200}(?:[\r\n]|$))`, // columns and CSV
  String.raw`${NAME}["']?:[ \t]{0,10}(?:\r?\n|\\n)[ \t]{1,40}(?:- )?(?=\S{1,200}(?:[\r\n]|\\n|$))`, // YAML on two lines
  String.raw`[(\[] ?${QUOTE}${NAME}${QUOTE}, ?(?=${QUOTE})`, // any call or tuple
  String.raw`\b(?:ENV|setx|config(?:ure)?|secrets?) (?:set |put |--global )?["']?(?:\S{0,100}[.:/])?${NAME}["']? `,
);

const VALUE_THEN_NAME = new RegExp(String.raw`\bvalue(?:${QUOTE})?: ?`, 'gi');
const NAME_AFTER = new RegExp(
  String.raw`(?:${QUOTE})?,?${GAP}(?:${QUOTE})?(?:name|key)(?:${QUOTE})?: ?(?:${QUOTE})?[\w-]{3,60}`,
  'iy',
);
const PIPED = /\b(?:echo(?: -n)?|printf(?: ["']?%s["']?)?) /g;
const READS_SECRET =
  /\\?["']? ?\| ?[^\n|;]{0,200}?(?:--(?:password-stdin|with-token|with-api-key)|\bsecrets? (?:set|put|create)\b)/y;
/** The command itself says that what follows is a secret, whatever its name. */
const TAKES_SECRET = leads(
  String.raw`--(?:password-stdin|with-token)[^\n|;<]{0,200}<<< ?`,
  String.raw`(?:<<-?['"]?\w{1,20}['"]? ?\|[^\n]{0,200}?--password-stdin[^\n]{0,100}|--password-stdin[^\n<]{0,100}<<-?['"]?\w{1,20}['"]?)\r?\n`,
  String.raw`\bsecret set(?: [^\s|;&]{1,100}){0,7}? (?:--body[ =]|-b[ =]?)`,
);

/** A cell of a Markdown table or a CSV file. */
const CELLS = /[^|│,;\t]+/g;
const SEPARATORS = /[|│,;\t]/g;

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
  for (const { value } of TAKES_SECRET.flatMap(valuesAfter)) consider('password', value, true);
  for (const { name, value } of columnsOf(text)) consider(name, value, false);
  return secrets;
}

/** The cells under a heading such as "Password", for as long as the lines have as many columns as the heading's. */
function columnsOf(text: string): { name: string; value: Value }[] {
  const found: { name: string; value: Value }[] = [];
  let [headings, width] = [new Map<number, string>(), 0];
  for (const { 0: line, index: lineStart } of matchesOf(/[^\r\n]+/g, text)) {
    if (headings.size === 0 && (line.length > 300 || !MENTIONS_A_SECRET.test(line))) continue;
    const separators = matchesOf(SEPARATORS, line).map(({ index }) => index);
    const cells = separators.length === 0 || line.length > 2000 ? [] : matchesOf(CELLS, line);
    const columnAt = (start: number): number => separators.findLastIndex((index) => index < start);
    if (headings.size === 0 || separators.length !== width) {
      const named = cells.filter(([cell]) => /^[\w *`"-]{3,40}$/.test(cell) && readName(cell.replace(/[*`"]/g, '')));
      headings = new Map(named.map((cell) => [columnAt(cell.index), cell[0].replace(/[*`"]/g, '')]));
      width = separators.length;
      continue;
    }
    for (const { 0: cell, index } of cells) {
      const name = headings.get(columnAt(index));
      if (!name || !/^\s*\S+\s*$/.test(cell)) continue;
      const start = lineStart + index + cell.search(/[^\s`"]/);
      const value = cell.replace(/^[\s`"]+|[\s`"]+$/g, '');
      found.push({ name, value: { text: value, start, end: start + value.length, quoted: false } });
    }
  }
  return found;
}
