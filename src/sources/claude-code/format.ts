import { HithertoError } from '../../shared/errors.ts';
import { isJsonObject, type JsonObject } from '../../shared/json.ts';
import { isCodexRecord } from '../codex/format.ts';

/** How many foreign lines a file may open with before it is refused. */
const MAX_FOREIGN_LINES = 20;

const KNOWN_TYPE =
  /^(?:user|assistant|attachment|system|progress|summary|queue-operation|last-prompt|(?:ai|custom)-title|(?:permission-)?mode|cost-state|tools-used|call-started|atis-latch|api-request[\w-]*|file-history-[\w-]+)$/;
const LINKING_KEYS = ['sessionId', 'uuid', 'leafUuid', 'messageId'];
const OPENS_LIKE_A_RECORD =
  /^\s*\{"(?:parentUuid"|type":"(?:user|assistant|summary|queue-operation|last-prompt|file-history-snapshot)")/;

/** Tells a transcript with some damage from a file of another kind, by its first lines. */
export class FormatCheck {
  /** True once a record that only Claude Code writes has been seen. */
  confirmed = false;
  #foreignLines = 0;
  #appearance: string | undefined;

  seeRecord(record: JsonObject): void {
    if (this.confirmed) return;
    this.confirmed = isClaudeCodeRecord(record);
    // New versions add kinds of bookkeeping, which prove nothing either way.
    const mayBeBookkeeping =
      typeof record.type === 'string' &&
      typeof record.sessionId === 'string' &&
      !('role' in record || 'text' in record);
    if (this.confirmed || mayBeBookkeeping) return;
    this.#seeForeign(isCodexRecord(record) ? 'a Codex rollout' : 'JSON Lines of another kind');
  }

  seeDamage(text: string): void {
    if (this.confirmed) return;
    this.confirmed = OPENS_LIKE_A_RECORD.test(text);
    if (!this.confirmed) this.#seeForeign(appearanceOf(text));
  }

  finish(): void {
    if (!this.confirmed && this.#foreignLines > 0) throw this.#refusal();
  }

  #seeForeign(appearance: string): void {
    this.#appearance ??= appearance;
    if (++this.#foreignLines >= MAX_FOREIGN_LINES) throw this.#refusal();
  }

  #refusal(): HithertoError {
    return new HithertoError(
      'invalid',
      `This is not a Claude Code transcript: it looks like ${this.#appearance}. ` +
        'Use an unaltered .jsonl file from ~/.claude/projects/<project>/, which has one JSON record on each line.',
    );
  }
}

export function isClaudeCodeRecord(record: JsonObject): boolean {
  if (typeof record.type !== 'string') return false;
  if ('parentUuid' in record) return true;
  if (!KNOWN_TYPE.test(record.type)) return false;
  return LINKING_KEYS.some((key) => key in record) || (isJsonObject(record.message) && 'content' in record.message);
}

function appearanceOf(line: string): string {
  const start = line.slice(0, 1000);
  if (/[\p{Cc}\uFFFD]/u.test(start.replaceAll('\t', ''))) return 'binary data (compressed, or in an unknown encoding)';
  if (/^\s*(?:[[{]\s*$|\[\s*\{|\{\s*")/.test(start)) return 'a JSON document, pretty-printed or in one array';
  return 'Markdown or plain text';
}
