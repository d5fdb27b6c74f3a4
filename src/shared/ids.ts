import { createHash, randomBytes } from 'node:crypto';

// Without i, l, o and u, which people misread.
const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';

function encode(bytes: Uint8Array): string {
  let text = '';
  for (const byte of bytes) text += ALPHABET[byte & 31];
  return text;
}

/** For a fact, a ruling, an audit entry, a token or a stand-in. Short, because a model reads and retypes it. */
export function newId(prefix: 'f' | 'r' | 'a' | 'k' | 'x'): string {
  return `${prefix}_${encode(randomBytes(12))}`;
}

/** The same parts always give the same key, and the key shows nothing of them. */
export function keyOf(parts: readonly unknown[], length = 20): string {
  return encode(createHash('sha256').update(JSON.stringify(parts)).digest().subarray(0, length));
}

export function edgeId(pair: string): string {
  return `c_${keyOf([pair], 12)}`;
}

/** Starts the id of the session that holds a document's sections. */
export const DOCUMENT_PREFIX = 'doc:';

export function isDocument(sessionId: string | undefined): boolean {
  return sessionId?.startsWith(DOCUMENT_PREFIX) ?? false;
}
