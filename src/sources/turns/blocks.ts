import { isJsonObject, type JsonObject } from '../../shared/json.ts';

/** The content of a message in the shape of Anthropic's API, which Cursor shares; nothing if it is malformed. */
export function blocksOf(content: unknown): JsonObject[] | undefined {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) && content.every(isBlock) ? content : undefined;
}

function isBlock(block: unknown): block is JsonObject {
  if (!isJsonObject(block) || typeof block.type !== 'string') return false;
  if (block.type === 'text') return typeof block.text === 'string';
  return block.type !== 'tool_use' || typeof block.name === 'string';
}

export function textsOf(blocks: JsonObject[]): string[] {
  return blocks.filter((block) => block.type === 'text').map((block) => String(block.text));
}
