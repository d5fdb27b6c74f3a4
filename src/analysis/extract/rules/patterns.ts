/**
 * A case-insensitive pattern that may be laid out over several lines. A line break and the indentation after it are
 * dropped, so a break belongs next to a `|` or a bracket.
 */
export function pattern(parts: TemplateStringsArray, ...pieces: string[]): RegExp {
  return new RegExp(String.raw(parts, ...pieces).replace(/\n */g, ''), 'i');
}

/** A group that matches any entry of a comma-separated list. An apostrophe is optional, as it is in typing. */
export function anyOf(list: string): string {
  return `(?:${list.trim().split(/,\s+/).join('|').replaceAll("'", "'?")})`;
}

const LITERAL = /`[^`]{1,300}`|"[^"]{1,600}"|“[^“”]{1,600}”|(?<![\w'])'[^'\s][^']{0,200}'(?!\w)/g;

/**
 * The text with code spans and quotations blanked out, so that their words and punctuation are not taken for the
 * speaker's. The length is unchanged, so a position in one is a position in the other.
 */
export function withoutLiterals(text: string): string {
  return text
    .replaceAll('’', "'")
    .replace(LITERAL, (literal) => (literal[0] === '`' ? '`' : '"').repeat(literal.length));
}

/** The text after an opening that `opening` matches outside code and quotations. */
export function withoutOpening(text: string, opening: RegExp): string {
  return text.slice(opening.exec(withoutLiterals(text))?.[0].length ?? 0);
}

export function wordCount(text: string): number {
  return text.split(' ').length;
}
