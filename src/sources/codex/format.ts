import type { JsonObject } from '../../shared/json.ts';

const TYPES: ReadonlySet<unknown> = new Set(['session_meta', 'event_msg', 'response_item', 'turn_context']);

export function isCodexRecord(record: JsonObject): boolean {
  return TYPES.has(record.type) && 'payload' in record;
}
