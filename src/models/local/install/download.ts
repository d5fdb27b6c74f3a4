import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../shared/errors.ts';
import type { ModelSource } from '../catalogue.ts';

const ATTEMPTS = 3;
const MAX_BYTES = 512 * 1024 * 1024;

class Refusal extends Error {}

/** Fetches one file at its pinned revision. A broken connection or a busy hub gets two more tries. */
export async function download(source: ModelSource, file: string, to: string): Promise<void> {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  if (!URL.canParse(hub)) throw new Error('HF_ENDPOINT is not a URL');
  const url = new URL(`${hub}/${source.repository}/resolve/${source.revision}/${file}`);
  for (let attempt = 1; ; attempt++) {
    try {
      return await save(url, to);
    } catch (error) {
      if (error instanceof Refusal || attempt === ATTEMPTS) {
        throw new Error(`${file} from ${url.host}: ${messageOf((error as Error).cause ?? error)}`, { cause: error });
      }
      await sleep(500 * attempt);
    }
  }
}

async function save(url: URL, to: string): Promise<void> {
  const response = await fetch(url);
  if (!response.ok || !response.body) {
    await response.body?.cancel();
    const passing = response.status >= 500 || response.status === 429;
    throw new (passing ? Error : Refusal)(`HTTP ${response.status}`);
  }
  await pipeline(response.body, capped, createWriteStream(to));
}

async function* capped(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > MAX_BYTES) throw new Refusal('it is larger than any model file');
    yield chunk;
  }
}
