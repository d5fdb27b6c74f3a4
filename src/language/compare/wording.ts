/** Emphasis marks hug a phrase from outside a word, unlike those in `__init__`, `*.ts` or `2*3*4`. */
const EMPHASIS = /(?<=^|[\s(])(\*{1,3}|_)(?=[\p{L}\p{N}`])([^*_\n]{1,200})(?<=[^\s/])\1(?=$|[\s,;:!?)]|\.(?:\s|$))/gu;

/** The text without markdown emphasis, code marks, a list bullet or uneven spacing. */
export function plainText(text: string): string {
  return text
    .normalize('NFC')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^[-*•] (?=\D)/, '')
    .replace(EMPHASIS, '$2')
    .replace(/`/g, '');
}

/** A normal form that is equal only for texts that certainly say the same. A question mark is kept: it changes the sense. */
export function wordingKey(text: string): string {
  const plain = plainText(text).toLowerCase().trim();
  // A dot after a space or a slash is a path, as in "git add ." or "./...".
  return plain.replace(/(?<=[^\s./])[.!;,。！]{1,3}$/, '') || text.trim();
}
