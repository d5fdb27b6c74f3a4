import { builtin } from './builtins.ts';

// An import would go to the top of the hook's bundle, and be loaded for every prompt.
const crypto: typeof import('node:crypto') = builtin('node:crypto');

// Without i, l, o and u, which people misread.
const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';

/** From the first `length` of these bytes, which come as the characters of a string. */
function encode(bytes: string, length: number): string {
  const codes: number[] = [];
  for (let index = 0; index < length; index++) codes.push(ALPHABET.charCodeAt(bytes.charCodeAt(index) & 31));
  return String.fromCharCode(...codes);
}

/** `hash` makes no object, which is most of a short text's cost. Node has it from 20.12. */
function sha256(text: string): string {
  return crypto.hash?.('sha256', text, 'binary') ?? crypto.createHash('sha256').update(text).digest('binary');
}

/** For a fact, a ruling, an audit entry, a token or a stand-in. Short, because a model reads and retypes it. */
export function newId(prefix: 'f' | 'r' | 'a' | 'k' | 'x'): string {
  return `${prefix}_${encode(crypto.randomBytes(12).toString('binary'), 12)}`;
}

/** The same parts always give the same key, and the key shows nothing of them. */
export function keyOf(parts: readonly unknown[], length = 20): string {
  return encode(sha256(JSON.stringify(parts)), length);
}

export function edgeId(pair: string): string {
  return `c_${keyOf([pair], 12)}`;
}

/** Starts the id of the session that holds a document's sections. */
export const DOCUMENT_PREFIX = 'doc:';

export function isDocument(sessionId: string | undefined): boolean {
  return sessionId?.startsWith(DOCUMENT_PREFIX) ?? false;
}
