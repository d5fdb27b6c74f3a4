import { createWriteStream } from 'node:fs';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

const START_BYTES = 256 * 1024;

export interface Peeked {
  readonly start: Buffer;
  readonly all: AsyncIterable<Uint8Array>;
  /** For a stream that will not be read on. */
  close(): Promise<void>;
}

/** A stream's first bytes, and the whole stream again. */
export async function peek(bytes: AsyncIterable<Uint8Array>): Promise<Peeked> {
  const rest = bytes[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < START_BYTES) {
    const { done, value } = await rest.next();
    if (done) break;
    start = Buffer.concat([start, value]);
  }
  const close = async (): Promise<void> => {
    await rest.return?.();
  };
  async function* all(): AsyncGenerator<Uint8Array> {
    try {
      yield start;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await close();
    }
  }
  return { start, all: all(), close };
}

/** Lends `work` a file that it can read twice: `path` itself, or a private copy if that is a pipe. */
export async function asFile<T>(
  path: string,
  bytes: AsyncIterable<Uint8Array>,
  work: (path: string) => Promise<T>,
): Promise<T> {
  if (path !== '-' && (await stat(path)).isFile()) return work(path);
  const folder = await mkdtemp(join(tmpdir(), 'hitherto-'));
  try {
    const copy = join(folder, 'input');
    await pipeline(bytes, createWriteStream(copy, { mode: 0o600 }));
    return await work(copy);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The whole stream, or undefined if it is longer than `limit`. */
export async function readWhole(bytes: AsyncIterable<Uint8Array>, limit: number): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > limit) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
