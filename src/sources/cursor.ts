import { type JsonObject, nonEmptyString, objectOf } from '../shared/json.ts';
import { readJsonRecords } from './json-records.ts';
import { type Defaults, damaged, type SourceItem, type Utterance } from './source.ts';
import { blocksOf, textsOf } from './turns/blocks.ts';
import { promptOf, replyOf } from './turns/prompts.ts';
import { toolCallOf } from './turns/tools.ts';
import { Transcript } from './turns/transcript.ts';

const QUERY_OPENS = '<user_query>';
const QUERY_CLOSES = '</user_query>';
const TIMESTAMP = /<timestamp>([^<]{1,80})<\/timestamp>/;
/** Stands at the end of a reply for the thinking that was left out. */
const REDACTED = /\[REDACTED\]$/;

/** The conversation in a Cursor agent transcript. */
export async function* readCursor(bytes: AsyncIterable<Uint8Array>, defaults: Defaults): AsyncGenerator<SourceItem> {
  const transcript = new Transcript(defaults);
  for await (const entry of readJsonRecords(bytes)) {
    yield* entry.type === 'damaged' ? [entry] : itemsOf(entry.record, entry.line, transcript, defaults.cwd);
  }
}

function itemsOf(record: JsonObject, line: number, transcript: Transcript, cwd: string | undefined): SourceItem[] {
  if (record.role !== 'user' && record.role !== 'assistant') {
    return nonEmptyString(record.role ?? record.type) ? [] : [damaged(line, 'the record has no role')];
  }
  const blocks = blocksOf(objectOf(record.message).content);
  if (!blocks) return [damaged(line, `the ${record.role} record has no readable content`)];
  const texts = textsOf(blocks);
  if (record.role === 'assistant') {
    const reply = replyOf(texts.map((text) => text.trimEnd().replace(REDACTED, '')));
    return transcript.itemsOf(line, [...reply, ...blocks.flatMap((block) => callOf(block, cwd))]);
  }
  const { context, query } = unwrap(texts.join('\n\n'));
  return [...transcript.setTime(line, TIMESTAMP.exec(context)?.[1]), ...transcript.itemsOf(line, promptOf([query]))];
}

/** Cursor surrounds what was typed with rules, attached files and the time, each in its own tag. */
function unwrap(text: string): { context: string; query: string } {
  const start = text.indexOf(QUERY_OPENS);
  if (start < 0) {
    const isContext = /^\s*(?:<\w+[>\s]|\[Previous conversation summary\])/.test(text);
    return isContext ? { context: text, query: '' } : { context: '', query: text };
  }
  const end = text.lastIndexOf(QUERY_CLOSES);
  return {
    context: text.slice(0, start),
    query: text.slice(start + QUERY_OPENS.length, end > start ? end : undefined),
  };
}

function callOf(block: JsonObject, cwd: string | undefined): Utterance[] {
  if (block.type !== 'tool_use') return [];
  const mcpTool = block.name === 'CallMcpTool' ? nonEmptyString(objectOf(block.input).toolName) : undefined;
  return toolCallOf(mcpTool ? `MCP:${mcpTool}` : String(block.name), block.input, cwd);
}
