import { foldName, isKnownTool } from './names.ts';

const MAX_ENTITIES = 12;
const MAX_NAME_LENGTH = 199;

/** A code span, or a run of the characters that names, paths and addresses are made of. */
const TOKEN = /`([^`\n]+)`|[\p{L}\p{N}_@~./][\p{L}\p{M}\p{N}_@~./\\:+#'’-]*/gu;

const CALENDAR =
  /^(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tue|wed|thu|fri|sat|sun|q[1-4]|am|pm|utc|today|tomorrow|yesterday)$/i;

/** Words that get a capital from their place in a sentence, or from emphasis. */
const ORDINARY: ReadonlySet<string> = new Set(
  `a about after all also always an and any are as ask at avoid be before both but by call can correction deploy do
  don't each every first for from i i'd i'll i'm i've if import important in install is it its keep let's lets make must
  my never new no none not note now of ok on one only or our please prefer put remember run send set should since so
  store that the then there these they this those to use using we we'll we're we've what when where with without write
  yes you your e.g i.e etc vs n/a and/or kb mb gb tb`.split(/\s+/),
);

const IDENTIFIER_SHAPES = [
  /^@[\w.-]/, // @scoped/package, @person
  /^[\w.+-]+@[\w-]+\.\w/, // an e-mail address
  /^(?:~|\.{1,2})?\/[\w.]|^\w+:\/\/|^[A-Z]:\\/, // an absolute path or an address
  /^(?:src|lib|tests?|docs|apps?|packages|scripts|cmd|pkg|internal)\/|\/.*\/|.\/$/, // a relative path
  /[\w-]{2}\.[a-z][a-z\d]{0,7}$|\/.*\.\w+$|^\.[a-z]{2}/i, // a file or a host
  /\p{Ll}\p{Lu}|[\p{L}\d]_[\p{L}\d]/u, // camelCase, snake_case
  /^\p{L}[\p{L}-]*-\d|^\p{L}{1,12}\d/u, // worker-01, S3
  /^[a-z][a-z-]*-(?:api|app|bot|cli|core|db|gateway|lib|proxy|sdk|server|service|svc|ui|utils|web|worker)$/,
  /^[A-Za-z](?:\+\+|#)$/,
];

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
  return [run.map((token) => token.name).join(' ')];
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
    yield { name, shape: shapeOf(name, code !== undefined), opensSentence, adjoins: gap === ' ' };
  }
}

function shapeOf(word: string, isCode: boolean): Token['shape'] {
  if (!/\p{L}/u.test(word) || NUMERIC.test(word)) return 'plain';
  if (isCode) return 'name';
  if (CALENDAR.test(word) || ORDINARY.has(word.toLowerCase().replaceAll('’', "'"))) return 'plain';
  if (isKnownTool(word) || IDENTIFIER_SHAPES.some((shape) => shape.test(word))) return 'name';
  if (/^\p{Lu}{2,5}s?$/u.test(word)) return 'name';
  return /^\p{Lu}\p{L}/u.test(word) ? 'capitalised' : 'plain';
}
