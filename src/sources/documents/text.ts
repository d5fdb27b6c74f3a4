import { isUtf8 } from 'node:buffer';
import { TextDecoder } from 'node:util';
import { HithertoError } from '../../shared/errors.ts';
import { encodingOf } from '../lines.ts';

export const MAX_DOCUMENT_BYTES = 16 * 1024 * 1024;

/** What text that was copied from a terminal carries. */
const COLOUR_CODE = /\p{Cc}(?<![\t\n])\[[\d;]{0,20}m/gu;

/** A file's text with LF line ends and plain spaces. It must be UTF-8, or UTF-16 with a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const text = new TextDecoder(encodingOf(bytes)).decode(bytes);
  if (text.includes('\0')) refuse('it is not a text file. Save it as Markdown or plain text, in UTF-8.');
  if (encodingOf(bytes) === 'utf-8' && !isUtf8(bytes)) {
    const line = text.slice(0, text.indexOf('\uFFFD')).split(/\r\n?|\n/).length;
    refuse(`line ${line} is not UTF-8, so its letters would be garbled. Save the file as UTF-8.`);
  }
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/[\uFEFF\u200B]/g, '')
    .replace(/[\u00A0\u202F]/g, ' ')
    .replaceAll('\x1a', '')
    .replace(COLOUR_CODE, '')
    .normalize('NFC');
}

function refuse(message: string): never {
  throw new HithertoError('invalid', message);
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
