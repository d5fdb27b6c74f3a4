import { createHash } from 'node:crypto';
import type { Utterance } from '../source.ts';

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

export function isUuid(text: unknown): text is string {
  return typeof text === 'string' && UUID.test(text);
}

/** An id for a part of `parent`. It is a UUID only if the parent is one, since a UUID counts across sessions. */
export function derivedId(parent: string, part: string | number): string {
  const hex = createHash('sha256').update(`${parent}/${part}`).digest('hex');
  if (!isUuid(parent)) return hex.slice(0, 24);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-5${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

/** Names messages by what they say rather than by position, so a damaged or removed line renames no others. */
export class ContentIds {
  readonly #occurrences = new Map<string, number>();

  next(scope: string, { role, text }: Utterance): string {
    const first = derivedId(scope, `${role}/${text}`);
    const before = this.#occurrences.get(first) ?? 0;
    this.#occurrences.set(first, before + 1);
    return before === 0 ? first : derivedId(first, before);
  }
}
