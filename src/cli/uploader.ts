import { HithertoError } from '../errors.ts';
import { maskSecrets } from '../language/secrets/mask.ts';
import { LIMITS } from '../memory/limits.ts';
import type { InputOf, ResultOf } from '../memory/operations/index.ts';
import type { SourceMessage } from '../sources/source.ts';
import type { Client } from './client.ts';

// Well under the server's limits, so that an import never holds up other callers for long.
const BATCH_MESSAGES = 200;
const BATCH_CHARACTERS = 300_000;

interface Queued {
  readonly line: number;
  readonly message: InputOf<'ingest_session'>['messages'][number];
}

export interface UploadOptions {
  readonly project?: string;
  readonly author?: string;
}

export interface UploadEvents {
  sent(count: number, result: ResultOf<'ingest_session'>): void;
  masked(kinds: readonly string[]): void;
  refused(line: number, problem: string): void;
}

/** Sends one file's messages in batches. */
export class Uploader {
  private readonly client: Client;
  private readonly options: UploadOptions;
  private readonly events: UploadEvents;
  private sessionId = '';
  private queue: Queued[] = [];
  private characters = 0;

  constructor(client: Client, options: UploadOptions, events: UploadEvents) {
    this.client = client;
    this.options = options;
    this.events = events;
  }

  async add(line: number, { sessionId, id, role, text, at }: SourceMessage): Promise<void> {
    // Masked here too: a secret need not leave this machine, and a cut must not fall inside one.
    const safe = maskSecrets(text);
    this.events.masked(safe.kinds);
    for (const [index, part] of partsOf(safe.text).entries()) {
      const full = this.queue.length >= BATCH_MESSAGES || this.characters >= BATCH_CHARACTERS;
      if (full || sessionId !== this.sessionId) await this.flush();
      this.sessionId = sessionId;
      this.characters += part.length;
      const partId = id && index > 0 ? `${id}#${index + 1}` : id;
      this.queue.push({ line, message: { id: partId, role, text: part, at, author: this.options.author } });
    }
  }

  async flush(): Promise<void> {
    const batch = this.queue;
    [this.queue, this.characters] = [[], 0];
    if (batch.length > 0) await this.send(batch);
  }

  /** A refusal stores nothing, so the batch is halved until the message at fault stands alone. */
  private async send(batch: readonly Queued[]): Promise<void> {
    const { sessionId } = this;
    const messages = batch.map(({ message }) => message);
    try {
      const input = { sessionId, messages, project: this.options.project };
      this.events.sent(batch.length, await this.client.json('ingest_session', input));
    } catch (error) {
      const aboutMessage = error instanceof HithertoError && /^(messages\[|sessionId )/.test(error.message);
      if (!aboutMessage) throw error;
      if (batch.length === 1)
        return this.events.refused(batch[0]?.line ?? 0, error.message.replace('messages[0].', ''));
      await this.send(batch.slice(0, batch.length >> 1));
      await this.send(batch.slice(batch.length >> 1));
    }
  }
}

/** A text over the limit goes in parts, cut at a line or a space where there is one. */
function partsOf(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  while (text.length - start > LIMITS.messageText) {
    const head = text.slice(start, start + LIMITS.messageText);
    const gap = [head.lastIndexOf('\n'), head.lastIndexOf(' ')].find((index) => index > head.length / 2);
    const length = gap ?? head.length - (/[\ud800-\udbff]$/.test(head) ? 1 : 0);
    parts.push(head.slice(0, length));
    start += length;
  }
  return [...parts, text.slice(start)];
}
