import { TextDecoder } from 'node:util';
import { HithertoError } from '../../shared/errors.ts';

export const MAX_DOCUMENT_BYTES = 16 * 1024 * 1024;

const SAMPLE = 2000;
/** What text that was copied from a terminal carries. */
const COLOUR_CODE = /\p{Cc}(?<![\t\n])\[[\d;]{0,20}m/gu;

/** Windows-1252's letters at 0x80 to 0x9f, which some Node versions decode as control characters. */
const WINDOWS_EXTRAS = '€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—˜™š›œ žŸ';

/** A file's text with LF line ends and plain spaces, from UTF-8, UTF-16 or Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  const text = decode(bytes);
  if (text.includes('\0')) {
    throw new HithertoError('invalid', 'it is not a text file. Save it as Markdown or plain text.');
  }
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/[\uFEFF\u200B]/g, '')
    .replace(/[\u00A0\u202F]/g, ' ')
    .replaceAll('\x1a', '')
    .replace(COLOUR_CODE, '')
    .normalize('NFC');
}

function decode(bytes: Uint8Array): string {
  const wide = wideEncodingOf(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  const text = new TextDecoder().decode(bytes);
  // One damaged byte in a UTF-8 file must not garble its other letters.
  if (!text.includes('\uFFFD') || /[\u0080-\uFFFC]/.test(text)) return text;
  return Buffer.from(bytes)
    .toString('latin1')
    .replace(/[\u0080-\u009f]/g, (letter) => WINDOWS_EXTRAS.charAt(letter.charCodeAt(0) - 0x80));
}

function wideEncodingOf(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const sample = bytes.subarray(0, SAMPLE);
  const zeros = (parity: number): number => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length;
  if (zeros(1) > sample.length / 3 && zeros(0) === 0) return 'utf-16le';
  return zeros(0) > sample.length / 3 && zeros(1) === 0 ? 'utf-16be' : undefined;
}

/** A text in parts of at most `limit` characters, cut at a paragraph, a line or a space where there is one. */
export function partsOf(text: string, limit: number): string[] {
  const parts: string[] = [];
  let start = 0;
  while (text.length - start > limit) {
    const head = text.slice(start, start + limit);
    const gap = ['\n\n', '\n', ' '].map((mark) => head.lastIndexOf(mark)).find((index) => index > head.length / 2);
    const length = gap ?? head.length - (/[\ud800-\udbff]$/.test(head) ? 1 : 0);
    parts.push(head.slice(0, length));
    start += length;
  }
  return [...parts, text.slice(start)];
}

export function shortened(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const [head = ''] = partsOf(text.slice(0, limit + 1), limit - 1);
  const stop = head.lastIndexOf('. ');
  return stop > limit / 2 ? head.slice(0, stop + 1) : `${head}…`;
}

/** Markdown as one line of plain words. Code spans stay as they are. */
export function plain(markdown: string): string {
  return markdown
    .replace(/\s+/g, ' ')
    .replace(/!\[[^[\]]{0,300}\]\([^()]{0,500}\)/g, '')
    .replace(/(?<![\w`])\[([^[\]]{1,300})\](?:\([^()]{0,500}\)|\[[^[\]]{0,100}\])/g, '$1')
    .replace(/(`[^`]{1,500}`)|~~[^~]{1,500}~~|\*\*([^*]{1,500})\*\*|<\/?(?:br|b|i|em|strong|p) ?\/?>/g, '$1$2')
    .replace(/(`[^`]{1,500}`)|\\([*_[\]#<>|])/g, '$1$2')
    .replace(/ {2,}/g, ' ')
    .trim();
}
