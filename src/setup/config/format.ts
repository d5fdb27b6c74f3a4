export type Path = readonly (string | number)[];
export type Table = Record<string, unknown>;

/** Edits a file's text in place, so that what an edit does not concern keeps its bytes. */
export interface Format {
  /** Throws with the line and the cause, and never quotes the text, which may hold secrets. */
  parse(text: string): Table;
  set(text: string, path: Path, value: unknown): string;
  remove(text: string, path: Path): string;
  /** True if the object or list at this path holds nothing, not even a comment. */
  isEmpty(text: string, path: Path): boolean;
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (value, key) => (typeof value === 'object' && value !== null ? (value as Table)[key] : undefined),
    root,
  );
}

/** `value` inside the objects and lists that `path` names. */
export function nested(path: Path, value: unknown): unknown {
  return path.reduceRight<unknown>((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
}

/** Equality that ignores the order of keys and the prototypes that parsers choose. */
export function sameValue(one: unknown, other: unknown): boolean {
  return canonical(one) === canonical(other);
}

function canonical(value: unknown): string | undefined {
  return JSON.stringify(value, (_, part: unknown) => {
    if (typeof part === 'bigint') return String(part);
    return isTable(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  });
}

/** The last one decides if they are mixed, because new text mostly goes at the end. */
export function lineEndOf(text: string): string {
  return text.match(/\r\n|\n|\r/g)?.at(-1) ?? '\n';
}

export function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
