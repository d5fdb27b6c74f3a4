import { parseJsonLine } from '../shared/json.ts';
import { FormatCheck } from './claude-code/format.ts';
import { readRecord } from './claude-code/records.ts';
import { readLines } from './lines.ts';
import type { Clock, SourceItem } from './source.ts';
import { ContentIds } from './turns/ids.ts';

/**
 * The conversation in a Claude Code transcript: what people typed, what the assistant said and a line per tool call.
 * Throws `invalid`, before yielding anything, when the bytes are some other kind of file.
 */
export async function* readClaudeCode(
  bytes: AsyncIterable<Uint8Array>,
  fallbackSessionId: string,
  clock: Clock = (shown) => shown,
): AsyncGenerator<SourceItem> {
  const defaults = { sessionId: fallbackSessionId, clock };
  const ids = new ContentIds();
  const format = new FormatCheck();
  // Damage is held back until the file is known to be a transcript; the check gives up after a few lines.
  const held: SourceItem[] = [];
  for await (const entry of readLines(bytes)) {
    const { line } = entry;
    const parsed = entry.type === 'text' ? parseJsonLine(entry.text) : entry;
    if ('record' in parsed) {
      format.seeRecord(parsed.record);
      for (const item of readRecord(parsed.record, line, defaults, ids)) held.push(item);
    } else {
      format.seeDamage(entry.type === 'text' ? entry.text : '');
      held.push({ type: 'damaged', line, problem: parsed.problem });
    }
    if (format.confirmed) yield* held.splice(0);
  }
  format.finish();
  yield* held;
}
