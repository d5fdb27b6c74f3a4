import { setImmediate as letRequestOut } from 'node:timers/promises';
import type { Client } from '../client/client.ts';
import { maskSecrets } from '../language/secrets/mask.ts';
import type { InputOf, ResultOf } from '../service/registry.ts';
import { HithertoError } from '../shared/errors.ts';
import { LIMITS } from '../shared/limits.ts';
import { partsOf } from '../sources/documents/text.ts';
import type { SourceMessage } from '../sources/source.ts';

// The server waits while a call is on its way, so there are few. It stores each in parts, between other callers' writes.
const BATCH_MESSAGES = LIMITS.messagesPerCall;
const BATCH_CHARACTERS = 300_000;

interface Queued {
  readonly line: number;
  readonly message: InputOf<'ingest_session'>['messages'][number];
}

export interface UploadEvents {
  sent(count: number, result: ResultOf<'ingest_session'>): void;
  masked(kinds: readonly string[]): void;
  refused(line: number, problem: string): void;
}

/** Sends one file's messages in batches. */
export class Uploader {
  private readonly client: Client;
  private readonly events: UploadEvents;
  private sessionId = '';
  private project: string | undefined;
  private queue: Queued[] = [];
  private characters = 0;
  private sending: Promise<void> = Promise.resolve();

  constructor(client: Client, events: UploadEvents) {
    this.client = client;
    this.events = events;
  }

  async add(line: number, message: SourceMessage, project?: string): Promise<void> {
    const { sessionId, id, role, text, at, author, branch, withdrawn } = message;
    // Masked here too: a secret need not leave this machine, and a cut must not fall inside one.
    const safe = maskSecrets(text);
    this.events.masked(safe.kinds);
    for (const [index, part] of partsOf(safe.text, LIMITS.messageText).entries()) {
      const full = this.queue.length >= BATCH_MESSAGES || this.characters >= BATCH_CHARACTERS;
      if (full || sessionId !== this.sessionId || project !== this.project) await this.sendQueue();
      [this.sessionId, this.project] = [sessionId, project];
      this.characters += part.length;
      const partId = id && index > 0 ? `${id}#${index + 1}` : id;
      this.queue.push({ line, message: { id: partId, role, text: part, at, author, branch, withdrawn } });
    }
  }

  async flush(): Promise<void> {
    await this.sendQueue();
    await this.sending;
  }

  /** Does not wait for the answer, so that the next batch is read while the server stores this one. */
  private async sendQueue(): Promise<void> {
    const { queue, sessionId, project } = this;
    [this.queue, this.characters] = [[], 0];
    await this.sending;
    if (queue.length === 0) return;
    this.sending = this.send(queue, { sessionId, project });
    // A failure is thrown by the next call, and is not unhandled until then.
    this.sending.catch(() => {});
    await letRequestOut();
  }

  /** A refusal stores nothing, so the batch is halved until the message at fault stands alone. */
  private async send(batch: readonly Queued[], session: { sessionId: string; project?: string }): Promise<void> {
    const messages = batch.map(({ message }) => message);
    try {
      const input = { ...session, messages };
      this.events.sent(batch.length, await this.client.json('ingest_session', input));
    } catch (error) {
      const aboutMessage = error instanceof HithertoError && /^(messages\[|sessionId )/.test(error.message);
      if (!aboutMessage) throw error;
      if (batch.length === 1)
        return this.events.refused(batch[0]?.line ?? 0, error.message.replace('messages[0].', ''));
      await this.send(batch.slice(0, batch.length >> 1), session);
      await this.send(batch.slice(batch.length >> 1), session);
    }
  }
}
