import { TextDecoder } from 'node:util';

export const MAX_LINE_BYTES = 64 * 1024 * 1024;

/** A caller may hand over a whole file as one chunk; decoding it in slices keeps memory flat all the same. */
const SLICE_BYTES = 256 * 1024;

/** Some text and the line that it starts on. */
export interface Span {
  readonly text: string;
  readonly line: number;
}

export type Line = { type: 'text'; line: number; text: string } | { type: 'damaged'; line: number; problem: string };

/**
 * The lines of a UTF-8 stream, or a UTF-16 one with a byte order mark, numbered from 1 as an editor would.
 * Blank lines are counted but not yielded. Only LF, CRLF and CR end a line: JSON allows a raw U+2028 in a string.
 */
export async function* readLines(
  bytes: AsyncIterable<Uint8Array>,
  maxLineBytes: number = MAX_LINE_BYTES,
): AsyncGenerator<Line> {
  const pending = new PendingLine(maxLineBytes);
  let afterCarriageReturn = false;
  for await (const decoded of decode(bytes)) {
    if (decoded === '') continue;
    const text = afterCarriageReturn && decoded.startsWith('\n') ? decoded.slice(1) : decoded;
    afterCarriageReturn = decoded.endsWith('\r');
    for (const [index, piece] of text.split(/\r\n|\n|\r/).entries()) {
      const finished = index > 0 ? pending.finish() : undefined;
      if (finished) yield finished;
      pending.append(piece);
    }
  }
  const last = pending.finish();
  if (last) yield last;
}

/** Joins lines again, with the blank ones that `readLines` left out. */
export function joinLines(lines: readonly Span[]): string {
  return lines.map(({ text, line }, index) => '\n'.repeat(line - (lines[index - 1]?.line ?? line)) + text).join('');
}

class PendingLine {
  readonly #maxBytes: number;
  #text = '';
  #bytes = 0;
  #line = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  append(piece: string): void {
    this.#bytes += Buffer.byteLength(piece);
    this.#text = this.#bytes > this.#maxBytes ? '' : this.#text + piece;
  }

  finish(): Line | undefined {
    const [text, bytes, line] = [this.#text, this.#bytes, ++this.#line];
    this.#text = '';
    this.#bytes = 0;
    if (bytes > this.#maxBytes) {
      return { type: 'damaged', line, problem: `the line is longer than the limit of ${formatSize(this.#maxBytes)}` };
    }
    return text.trim() === '' ? undefined : { type: 'text', line, text };
  }
}

async function* decode(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let head: Uint8Array = new Uint8Array();
  for await (const chunk of bytes) {
    for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
      let slice = chunk.subarray(start, start + SLICE_BYTES);
      if (!decoder) {
        head = Buffer.concat([head, slice]);
        if (head.length < 2) continue;
        decoder = new TextDecoder(encodingOf(head));
        slice = head;
      }
      yield decoder.decode(slice, { stream: true });
    }
  }
  yield decoder ? decoder.decode() : new TextDecoder().decode(head);
}

export function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

export function formatSize(bytes: number): string {
  const megabytes = bytes / 1024 / 1024;
  return Number.isInteger(megabytes) ? `${megabytes} MB` : `${bytes} bytes`;
}
