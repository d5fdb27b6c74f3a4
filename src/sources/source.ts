/** One turn of a conversation, whichever client recorded it. */
export interface SourceMessage {
  sessionId: string;
  /** The same on every read of the file, and different for every message in it. */
  id?: string;
  role: 'user' | 'assistant' | 'tool';
  text: string;
  /** ISO 8601, in UTC. */
  at?: string;
  cwd?: string;
}

/** What a reader yields. A damaged line is reported rather than thrown, so the rest of the file is kept. */
export type SourceItem =
  { type: 'message'; line: number; message: SourceMessage } | { type: 'damaged'; line: number; problem: string };
