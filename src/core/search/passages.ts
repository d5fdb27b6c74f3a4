import { vectorKey } from '../../store/model-records.ts';
import type { LedgerWrite, StoredFact, StoredMessage } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { encodeVector } from './encoding.ts';

/** About what the models read of a text anyway. */
const MAX_LENGTH = 1000;

export interface Passage {
  /** The key of its vector. */
  readonly key: string;
  readonly text: string;
}

/** What is embedded of these records, less those that have a vector of this model. Tools' output gets none. */
export async function passagesOf(
  store: Reader,
  messages: readonly StoredMessage[],
  facts: readonly StoredFact[],
  embedder: string,
): Promise<Passage[]> {
  const texts = new Map<string, string>();
  for (const message of messages) {
    if (message.role !== 'tool') texts.set(vectorKey('messages', message.key), messagePassage(message));
  }
  for (const fact of facts) {
    const key = vectorKey('claims', fact.claim);
    if (!fact.erased && !texts.has(key)) texts.set(key, clipped(fact.gist ?? fact.text));
  }
  const stored = texts.size === 0 ? [] : await store.entries('vectors', [...texts.keys()]);
  for (const { key, model } of stored) if (model === embedder) texts.delete(key);
  return [...texts].map(([key, text]) => ({ key, text }));
}

/** `at` must be the clock of the write that stores them: that is how the indexes learn what is new. */
export function vectorWrites(
  passages: readonly Passage[],
  vectors: readonly Float32Array[],
  embedder: string,
  at: number,
): LedgerWrite[] {
  if (vectors.length !== passages.length) {
    throw new Error(`${embedder} gave ${vectors.length} vectors for ${passages.length} texts.`);
  }
  return passages.map(({ key }, index) => ({
    ledger: 'vectors',
    entry: { key, at, model: embedder, values: encodeVector(vectors[index] as Float32Array) },
  }));
}

/** Its own words only: with a neighbour's in it, erasing the neighbour would leave them behind. */
export function messagePassage({ author, text }: StoredMessage): string {
  return clipped(`${author}: ${text}`);
}

export function clipped(text: string): string {
  return text.slice(0, MAX_LENGTH).toWellFormed();
}
