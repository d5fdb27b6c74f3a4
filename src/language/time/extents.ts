/** Offsets into a text, `[start, end)`. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]*`/g;

/** The text with its code blanked out, at the same offsets. */
export function withoutCode(text: string): string {
  return text.replace(CODE, (code) => '_'.repeat(code.length));
}

/** The text without the given parts, and without the gaps and stray commas that they leave. */
export function textWithout(text: string, parts: readonly Extent[]): string {
  let rest = '';
  let done = 0;
  for (const { start, end } of [...parts.toSorted((a, b) => a.start - b.start), { start: text.length, end: 0 }]) {
    const piece = text.slice(done, Math.max(done, start)).trim();
    if (rest === '') rest = piece.replace(/^[,:;]\s*/, '');
    else if (piece === '' || /^[,.;:!?](?:\s|$)/.test(piece)) rest = rest.replace(/,$/, '') + piece;
    else rest += ` ${piece}`;
    done = Math.max(done, end);
  }
  return rest;
}
