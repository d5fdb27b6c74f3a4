export interface FrontMatter {
  /** Keys in lower case, without separators. Lists and blocks are joined into one line. */
  readonly fields: ReadonlyMap<string, string>;
  /** How many lines it takes up. */
  readonly length: number;
}

const FIELD = /^ {0,4}["']?([A-Za-z][\w -]{0,40})["']?[ \t]{0,8}[:=](?!\/\/)(.*)$/;
/** With no space after it, a # more likely numbers something: "superseded by #12". */
const COMMENT = / # [^"']*$/;

export function fieldName(label: string): string {
  return label.toLowerCase().replace(/[^\p{L}]/gu, '');
}

/** The flat fields of a YAML or TOML header. Nested keys count as if they were at the top. */
export function frontMatterOf(lines: readonly string[]): FrontMatter {
  const fields = new Map<string, string>();
  const start = lines.findIndex((line) => line.trim() !== '');
  const mark = lines[start]?.trim();
  const end = mark === '---' || mark === '+++' ? lines.findIndex((line, at) => at > start && line.trim() === mark) : -1;
  const inside = lines.slice(start + 1, Math.max(end, 0));
  // Two horizontal rules with prose between them are no header.
  if (!FIELD.test(inside.find((line) => line.trim() !== '' && !line.startsWith('#')) ?? ''))
    return { fields, length: 0 };

  let [key, inBlock] = ['', false];
  for (const line of inside.filter((text) => !text.trimStart().startsWith('#'))) {
    const field: RegExpExecArray | null = inBlock && /^\s/.test(line) ? null : FIELD.exec(line);
    const value: string = (field ? (field[2] as string) : line.replace(/^\s*- /, '')).replace(COMMENT, '').trim();
    if (field) [key, inBlock] = [fieldName(field[1] as string), /^[|>][+-]?$/.test(value)];
    if (value === '' || (field && inBlock)) continue;
    const before = field ? undefined : fields.get(key);
    if (field && fields.has(key) && /^\s/.test(line)) continue;
    fields.set(key, before === undefined ? unquoted(value) : `${before}${inBlock ? ' ' : ', '}${unquoted(value)}`);
  }
  return { fields, length: end + 1 };
}

function unquoted(value: string): string {
  if (/^\[[^[\]]*\]$/.test(value)) return value.slice(1, -1).replace(/["']/g, '').trim();
  return /^(["']).*\1$/.test(value) ? value.slice(1, -1) : value;
}
