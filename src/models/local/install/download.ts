import { createWriteStream, existsSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../shared/errors.ts';
import { EMBEDDER } from '../catalogue.ts';
import { GRAPH_FILE, sha256Of } from '../folder.ts';

const ATTEMPTS = 3;
const MAX_BYTES = 512 * 1024 * 1024;

class Refusal extends Error {}

/** Leaves the embedder's graph and tokenizer in `into`. `from` holds the hub's files as OWNER/MODEL/FILE. */
export async function fetchEmbedder(into: string, from?: string): Promise<void> {
  for (const [file, expected] of Object.entries(EMBEDDER.files)) {
    const to = join(into, file.endsWith('.onnx') ? GRAPH_FILE : file);
    if (from === undefined) await download(file, to);
    else {
      const original = join(from, EMBEDDER.repository, file);
      if (!existsSync(original)) throw new Error(`${from} holds neither an intact copy of it nor ${original}`);
      await copyFile(original, to);
    }
    if ((await sha256Of(to)) !== expected) {
      throw new Error(`${file} does not have the SHA-256 of revision ${EMBEDDER.revision}`);
    }
  }
}

/** Fetches one file at its pinned revision. A broken connection or a busy hub gets two more tries. */
async function download(file: string, to: string): Promise<void> {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  if (!URL.canParse(hub)) throw new Error('HF_ENDPOINT is not a URL');
  const url = new URL(`${hub}/${EMBEDDER.repository}/resolve/${EMBEDDER.revision}/${file}`);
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
