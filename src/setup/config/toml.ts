import { parse, stringify, TomlError } from 'smol-toml';
import {
  type Format,
  isTable,
  lineEndOf,
  nested,
  type Path,
  sameValue,
  splice,
  type Table,
  valueAt,
} from './format.ts';

interface Span {
  readonly start: number;
  readonly end: number;
}

/** TOML, edited a whole `[table]` at a time. */
export const TOML: Format = {
  parse: read,

  set(text: string, path: Path, value: unknown): string {
    const eol = lineEndOf(text);
    const table = stringify(nested(path, value)).trim().replaceAll('\n', eol);
    const [first, ...others] = sectionsUnder(text, path);
    if (first) return checked(text, splice(without(text, others), first.start, first.end, table), path, value);
    // A file with no final line break stays so, and the undo then gives back the same bytes.
    const edited = text === '' ? table + eol : text + eol + (text.endsWith('\n') ? table + eol : eol + table);
    return checked(text, edited, path, value);
  },

  remove: (text: string, path: Path): string =>
    checked(text, without(text, sectionsUnder(text, path)), path, undefined),

  // A parent that only its subtables imply goes with them, so an empty one was written by the user.
  isEmpty: (text: string, path: Path): boolean => path.length === 0 && text.trim() === '',
};

function read(text: string): Table {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Error(`line ${error.line}: ${error.message.split('\n')[0]?.replace('Invalid TOML document: ', '')}`);
  }
}

function tryRead(text: string): Table | undefined {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

/** The table's sections and its subtables', each without the comments that lead to the next. */
function sectionsUnder(text: string, path: Path): Span[] {
  const lines = [...text.matchAll(/^[ \t]*\[.*/gm)];
  // Inside a multi-line string or list, a line may only look like a header. The text before it is then unfinished.
  const isHeader = ({ index }: RegExpExecArray): boolean => tryRead(text.slice(0, index)) !== undefined;
  return lines
    .filter((line) => valueAt(tryRead(line[0]), path) !== undefined && isHeader(line))
    .map(({ index: start }) => {
      const next = lines.find((line) => line.index > start && isHeader(line));
      const body = text.slice(start, next?.index).split(/(?=\r\n|(?<!\r)\n)/);
      const last = body.findLastIndex((line) => !/^\s*(#|$)/.test(line));
      return { start, end: start + body.slice(0, last + 1).join('').length };
    });
}

function without(text: string, sections: readonly Span[]): string {
  return sections.reduceRight((rest, { start, end }) => {
    const [before, after] = [rest.slice(0, start), rest.slice(end)];
    return start === 0 ? after.replace(/^(\r?\n){1,2}/, '') : before.replace(/(\r?\n){1,2}$/, '') + after;
  }, text);
}

/** Inline tables and dotted keys have no section to edit. Reading the result back catches them. */
function checked(original: string, edited: string, path: Path, value: unknown): string {
  const result = tryRead(edited);
  const intended = result && sameValue(valueAt(result, path), value);
  if (intended && sameValue(apartFrom(result, path), apartFrom(read(original), path))) return edited;
  throw new Error(`"${path[0]}" is written inline, and only [${path[0]}.NAME] tables can be edited`);
}

function apartFrom(value: unknown, [key, ...deeper]: Path): unknown {
  if (key === undefined) return undefined;
  if (!isTable(value)) return value;
  const rest = { ...value, [key]: apartFrom(value[key], deeper) };
  return sameValue(rest, {}) ? undefined : rest;
}
