import type { StoredFact } from '../../store/records.ts';

const NAMES_PER_FACT = 20;
const LONGEST_NAME = 200;

/** A code span, or a run of the characters that paths and identifiers are made of. */
const TOKEN = /`([^`\n]+)`|[\p{L}\p{N}_$@./\\:*-]+(?:\(\))?/gu;
const PATH = /^(?:[\p{L}\p{N}_$@.()[\]+-]+\/)*(?:[\p{L}\p{N}_$@.[\]+-]*\.[a-z]\w{0,11}|[A-Z]\w*file)$/u;
const QUALIFIED_NAME = /^(?:[A-Za-z_$][\w$]*(?:\.|::|#|->))*([A-Za-z_$][\w$]{2,})(\(.*\))?$/;
/** No English word looks like this. */
const CODE_SHAPE = /[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]/;
/** Outside code marks, `GitHub` and `macOS` are more often products than symbols. */
const CODE_SHAPE_IN_PROSE = /^[a-z]{2,}[A-Z][a-z]|[A-Za-z\d]_[A-Za-z\d]|(?:[A-Z][a-z\d]+){3}/;

/** What may be files and symbols. Only the repository can tell which of them are. */
export interface CodeNames {
  readonly paths: string[];
  readonly symbols: string[];
  /** Such as `parse`, which is a symbol only of a file that is named with it. */
  readonly words: string[];
}

export function codeNamesIn({ text, subject, object, things = [] }: StoredFact): CodeNames {
  const [paths, symbols, words] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const add = (written: string, isCode: boolean): void => {
    if (written.length > LONGEST_NAME) return;
    const name = written.replace(/[.:]+$/, '');
    const path = name.replaceAll('\\', '/').replace(/^\.\/|^@(?=\w)|(?::\d+(?:[-:]\d+)?|#L\d+)$/g, '');
    if (PATH.test(path)) paths.add(path);
    const [, symbol, call] = QUALIFIED_NAME.exec(name) ?? [];
    if (!symbol) return;
    if ((isCode || call ? CODE_SHAPE : CODE_SHAPE_IN_PROSE).test(symbol)) symbols.add(symbol);
    else if (call || (isCode && symbol === name)) words.add(symbol);
  };
  for (const [token, code] of [text, subject, object].join('\n').matchAll(TOKEN)) {
    if (!code) add(token, false);
    else for (const part of QUALIFIED_NAME.test(code) ? [code] : code.split(/[\s"'=,]+/)) add(part, part === code);
  }
  for (const thing of things) add(thing, false);
  const first = (names: Set<string>): string[] => [...names].slice(0, NAMES_PER_FACT);
  return { paths: first(paths), symbols: first(symbols), words: first(words) };
}
