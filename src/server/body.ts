import type { IncomingMessage } from 'node:http';
import { refuse } from '../core/call/arguments.ts';
import { HithertoError, messageOf } from '../shared/errors.ts';
import { LIMITS } from '../shared/limits.ts';

const MAX_KEYS = 10_000;
const MAX_FORM_BYTES = 64 * 1024;

const decoder = new TextDecoder('utf-8', { fatal: true });

/** The request's JSON, or undefined if it has no body. A BOM is dropped. */
export async function readJson(request: IncomingMessage, maxBytes: number = LIMITS.bodyBytes): Promise<unknown> {
  const bytes = await readBytes(request, maxBytes);
  checkShape(bytes);
  try {
    const text = decoder.decode(bytes);
    return text.trim() === '' ? undefined : JSON.parse(text);
  } catch (error) {
    const message = `The body is not valid UTF-8 JSON (${messageOf(error)}). Send a JSON object.`;
    throw new HithertoError('invalid', message, { cause: error });
  }
}

export async function readForm(request: IncomingMessage): Promise<URLSearchParams> {
  return new URLSearchParams((await readBytes(request, MAX_FORM_BYTES)).toString());
}

function readBytes(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const refuseSize = (): void => {
      const limit = maxBytes < 2 ** 20 ? `${maxBytes / 2 ** 10} kB` : `${maxBytes / 2 ** 20} MB`;
      chunks.length = 0;
      reject(new HithertoError('too_large', `The body is too large: the limit is ${limit}. Send it in several calls.`));
    };
    if (Number(request.headers['content-length']) > maxBytes) return refuseSize();
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxBytes) refuseSize();
      else chunks.push(chunk);
    });
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', () => reject(new HithertoError('invalid', 'The body was cut off. Send it again.')));
  });
}

const [QUOTE, BACKSLASH, COLON] = [0x22, 0x5c, 0x3a];

/** Refuses JSON that would cost far more to parse than its size suggests. */
function checkShape(bytes: Buffer): void {
  const keysAtDepth: number[] = [];
  let [depth, inText] = [0, false];
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index];
    if (byte === QUOTE) inText = !inText;
    else if (inText) index += byte === BACKSLASH ? 1 : 0;
    else if (byte === 0x5d || byte === 0x7d) depth = Math.max(depth - 1, 0);
    else if (byte === 0x5b || byte === 0x7b) {
      if (++depth > LIMITS.nesting)
        refuse(`The body is nested too deep: the limit is ${LIMITS.nesting} levels. Flatten it.`);
      keysAtDepth[depth] = 0;
    } else if (byte === COLON) {
      const keys = (keysAtDepth[depth] ?? 0) + 1;
      if (keys > MAX_KEYS)
        refuse(`An object in the body has too many keys: the limit is ${MAX_KEYS}. Leave out unknown arguments.`);
      keysAtDepth[depth] = keys;
    }
  }
}
