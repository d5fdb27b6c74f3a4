import { foldName, isKnownTool } from './names.ts';

const MAX_ENTITIES = 12;
const MAX_NAME_LENGTH = 199;

/** A code span, or a run of the characters that names, paths and addresses are made of. */
const TOKEN = /`([^`\n]+)`|[\p{L}\p{N}_@~./][\p{L}\p{M}\p{N}_@~./\\:+#'’-]*/gu;

const CALENDAR = wordsOf(`
  january february march april may june july august september october november december jan feb mar apr jun jul aug
  sep sept oct nov dec monday mondays tuesday tuesdays wednesday wednesdays thursday thursdays friday fridays
  saturday saturdays sunday sundays mon tue wed thu fri sat sun q1 q2 q3 q4 am pm utc today tomorrow yesterday`);

/** Words that get a capital from their place in a sentence, or from emphasis. */
const ORDINARY = wordsOf(`
  a about after all also always an and any are as ask at avoid be before both but by call can correction deploy do
  don't each every first for from i i'd i'll i'm i've if import important in install is it its keep let's lets make
  must my never new no none not note now of ok on one only or our please prefer put remember run send set should
  since so store that the then there these they this those to use using we we'll we're we've what when where with
  without write yes you your e.g i.e etc vs n/a and/or kb mb gb tb`);

const IDENTIFIER_SHAPES = [
  /^@[\w.-]/, // @scoped/package, @person
  /^[\w.+-]+@[\w-]+\.\w/, // an e-mail address
  /^(?:~|\.{1,2})?\/[\w.]|^\w+:\/\/|^[A-Z]:\\/, // an absolute path or an address
  /^(?:src|lib|tests?|docs|apps?|packages|scripts|cmd|pkg|internal)\/|\/.*\/|.\/$/, // a relative path
  /[\w-]{2}\.[a-z][a-z\d]{0,7}$|\/.*\.\w+$|^\.[a-z]{2}/i, // a file or a host
  /\p{Ll}\p{Lu}|[\p{L}\d]_[\p{L}\d]/u, // camelCase, snake_case
  /^\p{L}[\p{L}-]*-\d|^\p{L}{1,12}\d/u, // worker-01, S3
  /^[A-Za-z](?:\+\+|#)$/,
];

const KEBAB_CASE = /^[a-z]+(?:-[a-z]+)+$/;
/** Parts that make a hyphenated word English ("read-only", "long-lived") rather than an identifier. */
const COMPOUND_PARTS = wordsOf(`
  a an and anti as auto by co cross e first for free half high in left level like long low multi no non of off on
  one only open out over party per post pre re real right run safe self semi short side specific sub term the third
  time to two up well wide`);
const ADJECTIVE_ENDING = /\w\w[^e]ed$|\w(?:ly|able|ible)$/;

/** Tools named after everyday words, which count only with a capital. */
const ALSO_A_WORD = wordsOf(`
  go black moment express rest swift rust solid linear notion slack nose hatch poetry parcel ember karma oracle
  envoy flask remix bootstrap recoil yup soap stripe react node nomad drizzle husky sentry next fly make render`);

/** A capitalised word before one of these is somebody or something, even at the start of a sentence. */
const ACTS = /^ (?:owns|maintains|leads|prefers|decided|reviews|approves|is (?:on call|responsible|the owner))\b/;

/** Numbers, dates, versions and quantities such as 30s. */
const NUMERIC = /^(?:v?\d[\d.,:/x-]*|\d[\d.]*-?[a-z]{1,8}|\d{4}-\d\d-\d\dT.*)$/i;

interface Token {
  name: string;
  shape: 'name' | 'capitalised' | 'plain';
  opensSentence: boolean;
  /** Only a space lies between this token and the one before. */
  adjoins: boolean;
}

/** The services, tools, files, packages, identifiers and people that a text names, as written and in order. */
export function findEntities(text: string): string[] {
  const found = new Map<string, string>();
  for (const name of namesIn(text)) {
    const key = foldName(name);
    if (key && !found.has(key) && name.length <= MAX_NAME_LENGTH) found.set(key, name);
    if (found.size === MAX_ENTITIES) break;
  }
  return [...found.values()];
}

/** Whether a word, as it is written in running text, is the name of a well-known tool. */
export function namesTool(word: string): boolean {
  return !ALSO_A_WORD.has(word) && isKnownTool(word);
}

function* namesIn(text: string): Generator<string> {
  let run: Token[] = [];
  for (const token of tokensOf(text)) {
    const isProperWord = token.shape !== 'plain' && /^\p{Lu}[\p{L}\p{M}\d-]*$/u.test(token.name);
    if (!isProperWord || !token.adjoins) {
      yield* properNoun(run);
      run = [];
    }
    if (isProperWord) run.push(token);
    else if (token.shape === 'name') yield token.name;
  }
  yield* properNoun(run);
}

/** Neighbouring capitalised words are one name; a lone capital that opens a sentence proves nothing. */
function properNoun(run: Token[]): string[] {
  const [first] = run;
  if (!first || (run.length === 1 && first.opensSentence && first.shape !== 'name')) return [];
  // In "Choose Redis", only the tool is a name.
  const words = first.opensSentence && first.shape !== 'name' && run[1]?.shape === 'name' ? run.slice(1) : run;
  return [words.map((token) => token.name).join(' ')];
}

function* tokensOf(text: string): Generator<Token> {
  let previousEnd = 0;
  for (const match of text.matchAll(TOKEN)) {
    const [whole, code] = match;
    if (whole.length > 2 * MAX_NAME_LENGTH) continue;
    const name = code?.trim() ?? whole.replace(/[.:'’-]+$/, '').replace(/['’]s$/, '');
    const gap = text.slice(previousEnd, match.index);
    const opensSentence = previousEnd === 0 || /[.!?:\n]/.test(gap);
    previousEnd = match.index + (code ? whole.length : Math.max(name.length, 1));
    const shape = shapeOf(name, code !== undefined);
    const acts = shape === 'capitalised' && ACTS.test(text.slice(previousEnd, previousEnd + 20));
    const isOrder = opensSentence && name === 'Go';
    yield { name, shape: isOrder ? 'plain' : shape, opensSentence: opensSentence && !acts, adjoins: gap === ' ' };
  }
}

function shapeOf(word: string, isCode: boolean): Token['shape'] {
  if (!/\p{L}/u.test(word) || NUMERIC.test(word)) return 'plain';
  if (isCode) return 'name';
  if (CALENDAR.has(word.toLowerCase()) || ORDINARY.has(word.toLowerCase().replaceAll('’', "'"))) return 'plain';
  if (KEBAB_CASE.test(word) && !word.split('-').some(isCompoundPart)) return 'name';
  if (namesTool(word) || IDENTIFIER_SHAPES.some((shape) => shape.test(word))) return 'name';
  if (/^\p{Lu}{2,5}s?$/u.test(word)) return 'name';
  return /^\p{Lu}\p{L}/u.test(word) ? 'capitalised' : 'plain';
}

function isCompoundPart(part: string): boolean {
  return COMPOUND_PARTS.has(part) || ADJECTIVE_ENDING.test(part);
}

function wordsOf(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}
