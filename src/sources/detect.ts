import { basename } from 'node:path';
import { TextDecoder } from 'node:util';
import { isJsonObject, type JsonObject, objectOf } from '../shared/json.ts';
import { isClaudeCodeRecord } from './claude-code/format.ts';
import { isCodexRecord } from './codex/format.ts';
import { entriesOfDocument, opensDocument } from './json-records.ts';
import { parseCutJson } from './json-spans.ts';
import { encodingOf } from './lines.ts';
import {
  AIDER_CHAT_START,
  AROUND_JSON,
  CURSOR_EXPORT_MARK,
  isClineSession,
  SPECSTORY_MARK,
  SPECSTORY_SPEAKER,
} from './markers.ts';
import { Fields } from './messages/fields.ts';
import type { SessionFormat } from './sessions.ts';

/** How Cline and Roo Code report the editor's state and announce a tool's output, in messages that they file as the user's. */
const CLINE_MARK = /^<environment_details>\n|^\[[a-z]+(?:_[a-z]+)+(?: for [^\n]*)?\] Result:$/;
const MAX_BYTES = 256 * 1024;
export const CLINE_HISTORY = 'api_conversation_history.json';
const MAX_RECORDS = 50;
/** How far down a Markdown transcript must show its kind. Lower down, a document is only quoting one. */
const OPENING_LINES = 4;

/** The format of a session file, by its first bytes; nothing for any other kind of file. */
export function detectSession(start: Uint8Array, fileName: string): SessionFormat | undefined {
  const text = new TextDecoder(encodingOf(start)).decode(start.subarray(0, MAX_BYTES));
  const lines = text.split(/[\r\n]+/).filter((line) => line.trim() !== '');
  const format = markdownFormat(lines, fileName) ?? jsonFormat(recordsIn(lines, fileName));
  if (format === 'messages' && basename(fileName) === CLINE_HISTORY) return 'cline';
  // Nothing in a Cursor subagent's file shows that its prompts were written by the parent.
  return format === 'cursor' && /(?:^|[\\/])subagents[\\/][^\\/]+$/.test(fileName) ? undefined : format;
}

function markdownFormat(lines: readonly string[], fileName: string): SessionFormat | undefined {
  const opening = lines.slice(0, OPENING_LINES);
  const fence = opening.findIndex((line) => /^(?:```|~~~)/.test(line));
  const opensWith = (marker: RegExp): boolean =>
    opening.some((line, index) => (fence < 0 || index < fence) && marker.test(line));
  if (opensWith(SPECSTORY_MARK) || opensWith(SPECSTORY_SPEAKER)) return 'specstory';
  if (opensWith(CURSOR_EXPORT_MARK)) return 'cursor-export';
  // People trim the top off a long history.
  const isTrimmed = fileName.endsWith('.aider.chat.history.md') && lines.some((line) => line.startsWith('#### '));
  return opensWith(AIDER_CHAT_START) || isTrimmed ? 'aider' : undefined;
}

function recordsIn(all: readonly string[], fileName: string): JsonObject[] {
  const isMarkdown = /\.(?:md|mdc|markdown)$/i.test(fileName);
  const lines = isMarkdown || !AROUND_JSON.test(all[0] ?? '') ? all : all.filter((line) => !AROUND_JSON.test(line));
  const [first = '', second = ''] = lines;
  const isDocument = opensDocument(first, second);
  const candidates = isDocument ? [lines.join('\n')] : lines.filter((line) => line.trimStart().startsWith('{'));
  // A damaged first line is allowed for, but not prose with examples in it.
  const isProse = isMarkdown || candidates.length * 2 < lines.length;
  if (isProse && !isDocument && candidates[0] !== first) return [];
  return candidates.slice(0, MAX_RECORDS).flatMap(recordsOf).slice(0, MAX_RECORDS);
}

function recordsOf(text: string): JsonObject[] {
  const whole = [...entriesOfDocument(text, 1)].filter((entry) => entry.type === 'record');
  if (whole.length > 0) return whole.map(({ record, envelope }) => (isHeader(envelope) ? envelope : record));
  const cut = parseCutJson(text);
  const record = objectOf(Array.isArray(cut) ? cut[0] : cut);
  return [Array.isArray(record.messages) && !isHeader(record) ? objectOf(record.messages[0]) : record];
}

/** Some records of the clients would pass for plain messages, so any record that only a client writes decides. */
function jsonFormat(records: readonly JsonObject[]): SessionFormat | undefined {
  const client = records.map(clientOf).find(Boolean);
  if (client) return client;
  const messages = records.map((record) => new Fields(record)).filter(({ speaker, texts }) => speaker && texts);
  // A log has a "system" or an "agent" too, but there the other kinds of record prevail.
  return messages.length > 0 && messages.length * 3 >= records.length ? 'messages' : undefined;
}

function clientOf(record: JsonObject): SessionFormat | undefined {
  if (isCodexRecord(record)) return 'codex';
  if (isClineSession(record)) return 'cline';
  if (isGeminiHeader(record) || (record.type === 'gemini' && 'content' in record)) return 'gemini';
  if ('lastUpdated' in objectOf(record.$set)) return 'gemini';
  if ('parentUuid' in record && 'isSidechain' in record) return 'claude-code';
  const hasBlocks = isJsonObject(record.message);
  if (isClaudeCodeRecord(record) && (hasBlocks || !new Fields(record).speaker)) return 'claude-code';
  if (record.role === 'user' && new Fields(record).texts?.some((text) => CLINE_MARK.test(text))) return 'cline';
  const isBare = Object.keys(record).length === 2 && (record.role === 'user' || record.role === 'assistant');
  const content = objectOf(record.message).content;
  const isWrapped = hasBlocks && 'role' in record && new Fields(record).texts?.some((t) => t.includes('<user_query>'));
  return (isBare && Array.isArray(content)) || isWrapped ? 'cursor' : undefined;
}

/** Some clients show their hand only in the object around the messages. */
function isHeader(
  record: JsonObject | undefined,
): record is JsonObject & ({ projectHash: unknown } | { agent: unknown }) {
  return isGeminiHeader(record) || isClineSession(record);
}

function isGeminiHeader(record: JsonObject | undefined): record is JsonObject & { projectHash: unknown } {
  return record !== undefined && 'sessionId' in record && 'projectHash' in record;
}
