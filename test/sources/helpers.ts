import { readFileSync } from 'node:fs';
import { readSession, type SessionFormat, type SessionOptions } from '../../src/sources/sessions.ts';
import type { SourceItem } from '../../src/sources/source.ts';

export async function* chunked(content: string | Uint8Array, size = 65_536): AsyncGenerator<Uint8Array> {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

export const fixture = (name: string) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');

export const SESSIONS: [SessionFormat, string][] = [
  ['codex', 'codex-session.jsonl'],
  ['codex', 'codex-legacy-session.jsonl'],
  ['gemini', 'gemini-session.jsonl'],
  ['cursor', 'cursor-session.jsonl'],
  ['specstory', 'specstory-session.md'],
  ['aider', 'aider-session.md'],
  ['messages', 'messages-session.jsonl'],
];

export const readAs = (format: SessionFormat, content: string | Uint8Array, options: SessionOptions = {}) =>
  collect(readSession(format, chunked(content), 'fallback', options));

export const jsonLines = (...records: unknown[]) => records.map((record) => JSON.stringify(record)).join('\n');

/** Each item in a few words. */
export const said = (items: SourceItem[]) =>
  items.map((item) => (item.type === 'message' ? `${item.message.role}: ${item.message.text}` : `line ${item.line}`));
