/** Emphasis marks hug a phrase from outside a word, unlike those in `__init__`, `*.ts` or `2*3*4`. */
const EMPHASIS = /(?<=^|[\s(])(\*{1,3}|_)(?=[\p{L}\p{N}`])([^*_\n]{1,200})(?<=[^\s/])\1(?=$|[\s,;:!?)]|\.(?:\s|$))/gu;

/** The text without markdown emphasis, a list bullet, curly quotes or uneven spacing. */
export function plainText(text: string): string {
  return text
    .normalize('NFC')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^[-*•] (?=\D)/, '')
    .replace(EMPHASIS, '$2');
}

export function withoutFinalStop(text: string): string {
  // A dot after a space or a slash is a path, as in "git add ." or "./...".
  return text.replace(/(?<=[^\s./])[.!;,。！]{1,3}$/, '');
}

/** A normal form that is equal only for texts that certainly say the same. A question mark stays: it changes the sense. */
export function wordingKey(text: string): string {
  return withoutFinalStop(plainText(text)).replace(/`/g, '').toLowerCase().trim() || text.trim();
}
