import { matchAt, matchesOf, type Secret } from './finding.ts';

const PRIVATE_TAG = /<(\/?)private(\s[^<>]*)?>/gi;

/** `<private>` spans with their tags. One that is never closed runs to the end of the text. */
export function findPrivateSpans(text: string): Secret[] {
  const tags = matchesOf(PRIVATE_TAG, text);
  const lastClosing = tags.findLast((tag) => tag[1])?.index ?? -1;
  const findings: Secret[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: tag, 1: closing, 2: attributes = '', index } of tags) {
    if (closing) {
      if (depth > 0 && --depth === 0) findings.push({ start, end: index + tag.length, kind: 'private text' });
      continue;
    }
    // `<private key>` or `<private ip>` with nothing to close it is a placeholder, not a tag.
    const isPlaceholder = index > lastClosing && /\w/.test(attributes) && !attributes.includes('=');
    if (!isPlaceholder && !attributes.endsWith('/') && depth++ === 0) start = index;
  }
  if (depth > 0) findings.push({ start, end: text.length, kind: 'private text' });
  return findings;
}

const KEY_BOUNDARY = /-{4,5} ?(BEGIN|END) (?:[A-Z\d]{1,12} ){0,3}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;
const GAP = /(?:[\s>"'+,]|\\{1,4}[nr"]){0,200}/y;
const ARMOR_HEADER = /(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,100}?(?=[\r\n\\]|$)/y;
const BASE64_LINE = /(?:[A-Za-z\d+=]|\\?\/)+/y;
const LINE_END = /[\r\n\\"'.…]|$/y;
const KEY_MATERIAL = /[A-Za-z\d+/]{16}/;

/** PEM, OpenSSH and PGP private keys, also when either end is cut off. A header that is only mentioned is kept. */
export function findPrivateKeys(text: string): Secret[] {
  const boundaries = matchesOf(KEY_BOUNDARY, text);
  const findings: Secret[] = [];
  for (const [place, { 0: line, 1: side, index }] of boundaries.entries()) {
    const after = index + line.length;
    const next = boundaries[place + 1];
    if (side === 'END') {
      const start = startOfBody(text, index);
      if (start < index) findings.push({ start, end: after, kind: 'private key' });
    } else if (next?.[1] === 'END' && KEY_MATERIAL.test(text.slice(after, next.index))) {
      findings.push({ start: index, end: next.index + next[0].length, kind: 'private key' });
    } else {
      const end = endOfBody(text, after);
      if (end > after) findings.push({ start: index, end, kind: 'private key' });
    }
  }
  return findings;
}

/** Where the lines of base64 after a header stop, so that the words after a cut-off key survive. */
function endOfBody(text: string, from: number): number {
  let end = from;
  let position = from;
  for (;;) {
    position += matchAt(GAP, text, position).length;
    const header = matchAt(ARMOR_HEADER, text, position);
    if (header && end === from && !header.includes('--')) {
      position += header.length;
      continue;
    }
    const line = matchAt(BASE64_LINE, text, position);
    position += line.length;
    LINE_END.lastIndex = position;
    const isLastLine = end > from && /[\d+/=]|.[A-Z]/.test(line) && LINE_END.test(text);
    if (line.length < 16) return isLastLine ? position : end;
    end = position;
  }
}

/** Where the lines of base64 before a footer start: the tail of a key whose head was cut off. */
function startOfBody(text: string, footer: number): number {
  let from = footer;
  while (from > 0 && /[A-Za-z\d+/=\r\n\\]/.test(text.charAt(from - 1))) from--;
  const offset = text.slice(from, footer).search(KEY_MATERIAL);
  return offset < 0 ? footer : from + offset;
}
