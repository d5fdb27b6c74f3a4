import type { JsonObject } from '../shared/json.ts';
import { readJsonRecords } from './json-records.ts';
import { Fields, type Speaker } from './messages/fields.ts';
import { type Defaults, damaged, messageItem, type SourceItem, type Utterance } from './source.ts';
import { ContentIds, derivedId } from './turns/ids.ts';
import { promptOf, replyOf } from './turns/prompts.ts';
import { readTime } from './turns/times.ts';

/** Plain messages: a JSON array, an object with a `messages` list, or JSON Lines of either messages or such objects. */
export async function* readMessages(bytes: AsyncIterable<Uint8Array>, defaults: Defaults): AsyncGenerator<SourceItem> {
  const reader = new MessageReader(defaults);
  for await (const entry of readJsonRecords(bytes)) {
    yield* entry.type === 'damaged' ? [entry] : reader.read(entry.record, entry.line, entry.envelope);
  }
}

class MessageReader {
  readonly #defaults: Defaults;
  readonly #ids = new ContentIds();
  /** For each id in the file, what it named first. */
  readonly #named = new Map<string, string>();
  #envelope: JsonObject | undefined;
  #shared = new Fields({});
  #conversations = 0;

  constructor(defaults: Defaults) {
    this.#defaults = defaults;
  }

  read(record: JsonObject, line: number, envelope: JsonObject | undefined): SourceItem[] {
    this.#enter(envelope);
    const fields = new Fields(record);
    const { speaker, texts } = fields;
    if (!speaker) return [damaged(line, 'the message has no known role; give it a "role" of user, assistant or tool')];
    if (speaker === 'machine')
      this.#defaults.skip?.(/^(?:system|developer)$/i.test(String(record.role)) ? 'system message' : 'tool result');
    if (speaker === 'machine' || (!texts && ('tool_calls' in record || 'function_call' in record))) return [];
    if (!texts) return [damaged(line, 'the message has no text; give it a "text" or a "content"')];
    const time = readTime(fields.time ?? this.#shared.time, this.#defaults.clock);
    if ('problem' in time) return [damaged(line, time.problem)];

    const sessionId = fields.session ?? this.#session();
    const at = time.at ?? this.#defaults.at;
    const branch = fields.branch ?? this.#shared.branch;
    const utterances = utterancesOf(speaker, texts);
    if (speaker === 'user' && utterances.length === 0) this.#defaults.skip?.('automatic message');
    return utterances.flatMap((utterance) => {
      const id = this.#idOf(fields.id, sessionId, utterance);
      return id ? messageItem(line, { sessionId, id, ...utterance, at, author: fields.author, branch }) : [];
    });
  }

  #enter(envelope: JsonObject | undefined): void {
    if (envelope === this.#envelope) return;
    this.#envelope = envelope;
    this.#shared = new Fields(envelope ?? {});
    if (envelope) this.#conversations++;
  }

  #session(): string {
    const suffix = this.#envelope && this.#conversations > 1 ? `#${this.#conversations}` : '';
    return this.#shared.session ?? this.#shared.id ?? this.#defaults.sessionId + suffix;
  }

  /** Nothing for a message that the file repeats; a new id for one that takes the id of another. */
  #idOf(given: string | undefined, sessionId: string, utterance: Utterance): string | undefined {
    if (!given) return this.#ids.next(sessionId, utterance);
    const key = derivedId(given, sessionId);
    const content = derivedId(utterance.role, utterance.text);
    const first = this.#named.get(key);
    if (first !== undefined) return first === content ? undefined : this.#ids.next(given, utterance);
    this.#named.set(key, content);
    return given;
  }
}

function utterancesOf(speaker: Exclude<Speaker, 'machine'>, texts: readonly string[]): Utterance[] {
  return speaker === 'user' ? promptOf(texts) : replyOf(texts).map(({ text }) => ({ role: speaker, text }));
}
