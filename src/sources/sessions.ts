import type { Clock, Defaults, Reader, SourceItem } from './source.ts';

export { detectSession } from './detect.ts';

export type SessionFormat =
  'claude-code' | 'codex' | 'gemini' | 'cursor' | 'cursor-export' | 'cline' | 'specstory' | 'aider' | 'messages';

export interface SessionOptions extends Pick<Defaults, 'dateOrder' | 'isDelegated' | 'skip'> {
  /** Dates the messages that have no time of their own, in epoch milliseconds. */
  modifiedAt?: number;
  /** The IANA zone of times without an offset; UTC by default. */
  zone?: string;
  /** The working directory, for formats that do not record it. */
  cwd?: string;
}

/** Loaded on demand, because a hook starts afresh for every event and needs one at most. */
const READERS: Record<SessionFormat, () => Promise<Reader>> = {
  'claude-code': async () => {
    const { readClaudeCode } = await import('./claude-code.ts');
    return (bytes, { sessionId, clock, skip }) => readClaudeCode(bytes, sessionId, clock, skip);
  },
  codex: async () => (await import('./codex.ts')).readCodex,
  gemini: async () => (await import('./gemini.ts')).readGemini,
  cursor: async () => (await import('./cursor.ts')).readCursor,
  'cursor-export': async () => (await import('./cursor-export.ts')).readCursorExport,
  cline: async () => (await import('./cline.ts')).readCline,
  specstory: async () => (await import('./specstory.ts')).readSpecStory,
  aider: async () => (await import('./aider.ts')).readAider,
  messages: async () => (await import('./messages.ts')).readMessages,
};

/** The conversation in a session file: what people typed, what the assistant said and a line per tool call. */
export async function* readSession(
  format: SessionFormat,
  bytes: AsyncIterable<Uint8Array>,
  fallbackSessionId: string,
  { modifiedAt, zone = 'UTC', ...rest }: SessionOptions = {},
): AsyncGenerator<SourceItem> {
  const read = await READERS[format]();
  const at = modifiedAt === undefined ? undefined : new Date(modifiedAt).toISOString();
  yield* read(bytes, { sessionId: fallbackSessionId, clock: await clockIn(zone), at, ...rest });
}

async function clockIn(zone: string): Promise<Clock> {
  if (zone === 'UTC') return (shown) => shown;
  const { checkZone } = await import('../language/time/calendar.ts');
  const { fromWall, WallDate } = await import('../language/time/wall-clock.ts');
  checkZone(zone);
  return (shown) => fromWall(new WallDate(shown), zone);
}
