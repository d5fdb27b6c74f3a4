import { parseJsonLine } from '../shared/json.ts';
import { Conversation } from './claude-code/conversation.ts';
import { FormatCheck } from './claude-code/format.ts';
import { readLines } from './lines.ts';
import type { Clock, Defaults, SourceItem } from './source.ts';

/**
 * The conversation in a Claude Code transcript: what people typed, what the assistant said and a line per tool call.
 * Throws `invalid`, before yielding anything, when the bytes are some other kind of file.
 */
export async function* readClaudeCode(
  bytes: AsyncIterable<Uint8Array>,
  fallbackSessionId: string,
  clock: Clock = (shown) => shown,
  skip?: Defaults['skip'],
): AsyncGenerator<SourceItem> {
  const conversation = new Conversation({ sessionId: fallbackSessionId, clock, skip });
  const format = new FormatCheck();
  for await (const entry of readLines(bytes)) {
    const parsed = entry.type === 'text' ? parseJsonLine(entry.text) : entry;
    if ('record' in parsed) {
      format.seeRecord(parsed.record);
      conversation.add(parsed.record, entry.line);
    } else {
      format.seeDamage(entry.type === 'text' ? entry.text : '');
      conversation.addDamage(entry.line, parsed.problem);
    }
  }
  format.finish();
  // Only the end of the file shows which prompts were rewound.
  yield* conversation.finish();
}
