import { createHash } from 'node:crypto';
import { parseISO } from 'date-fns/parseISO';
import { isJsonObject, type JsonObject, nonEmptyString } from '../json.ts';
import type { SourceMessage } from '../source.ts';
import { typedByPerson } from './prompts.ts';
import { describeToolUse } from './tools.ts';

type Utterance = Pick<SourceMessage, 'role' | 'text'>;

const ISO_INSTANT = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d)$/;

/** The messages in one record: none for bookkeeping and machine text, a problem for a malformed conversation record. */
export function readRecord(
  record: JsonObject,
  fallbackSessionId: string,
): { messages: SourceMessage[] } | { problem: string } {
  if (typeof record.type !== 'string') return { problem: 'the record has no type' };
  const cwd = nonEmptyString(record.cwd);
  const utterances = utterancesOf(record, cwd);
  if (!utterances) return { problem: `the ${record.type} record has no readable content` };
  if (utterances.length === 0) return { messages: [] };

  const at = instantOf(record.timestamp);
  if (!at && record.timestamp !== undefined) return { problem: 'the timestamp is not an ISO 8601 date and time' };
  const sessionId = nonEmptyString(record.sessionId) ?? fallbackSessionId;
  const uuid = nonEmptyString(record.uuid);
  return {
    messages: utterances.map(
      (utterance, index): SourceMessage => ({
        sessionId,
        ...(uuid && { id: index === 0 ? uuid : derivedUuid(uuid, index) }),
        ...utterance,
        ...(at && { at }),
        ...(cwd && { cwd }),
      }),
    ),
  };
}

/** Selects on `type` and never on `message.role`, which copies of API requests carry too. */
function utterancesOf(record: JsonObject, cwd: string | undefined): Utterance[] | undefined {
  if (record.isSidechain || record.isMeta || record.isCompactSummary) return [];
  const message = isJsonObject(record.message) ? record.message : {};
  if (record.type === 'user') return isHuman(record.origin) ? prompt(message.content) : [];
  if (record.type === 'assistant') {
    return record.isApiErrorMessage || message.model === '<synthetic>' ? [] : reply(message.content, cwd);
  }
  const { attachment } = record;
  return record.type === 'attachment' && isQueuedPrompt(attachment) ? prompt(attachment.prompt) : [];
}

/** Headless runs and older versions give no origin. */
function isHuman(origin: unknown): boolean {
  return !isJsonObject(origin) || origin.kind === 'human';
}

/** A prompt typed while the agent was busy has no `user` record. */
function isQueuedPrompt(attachment: unknown): attachment is JsonObject {
  if (!isJsonObject(attachment) || attachment.type !== 'queued_command' || attachment.isMeta) return false;
  return isJsonObject(attachment.origin) ? attachment.origin.kind === 'human' : attachment.commandMode === 'prompt';
}

function prompt(content: unknown): Utterance[] | undefined {
  const blocks = blocksOf(content);
  if (!blocks) return undefined;
  if (blocks.some((block) => block.type === 'tool_result')) return [];
  const text = textsOf(blocks).map(typedByPerson).filter(Boolean).join('\n\n');
  return text ? [{ role: 'user', text }] : [];
}

function reply(content: unknown, cwd: string | undefined): Utterance[] | undefined {
  const blocks = blocksOf(content);
  if (!blocks) return undefined;
  const text = textsOf(blocks).join('\n\n').trim();
  const utterances: Utterance[] = text ? [{ role: 'assistant', text }] : [];
  for (const block of blocks) {
    const action = block.type === 'tool_use' && describeToolUse(String(block.name), block.input, cwd);
    if (action) utterances.push({ role: 'tool', text: action });
  }
  return utterances;
}

function blocksOf(content: unknown): JsonObject[] | undefined {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) && content.every(isBlock) ? content : undefined;
}

function isBlock(block: unknown): block is JsonObject {
  if (!isJsonObject(block) || typeof block.type !== 'string') return false;
  if (block.type === 'text') return typeof block.text === 'string';
  return block.type !== 'tool_use' || typeof block.name === 'string';
}

function textsOf(blocks: JsonObject[]): string[] {
  return blocks.filter((block) => block.type === 'text').map((block) => String(block.text));
}

function instantOf(timestamp: unknown): string | undefined {
  if (typeof timestamp !== 'string' || !ISO_INSTANT.test(timestamp)) return undefined;
  const date = parseISO(timestamp);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

/** A record's further messages get UUIDs too, because only a UUID is recognised again in a forked session. */
function derivedUuid(uuid: string, index: number): string {
  const hex = createHash('sha256').update(`${uuid}/${index}`).digest('hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-5${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}
