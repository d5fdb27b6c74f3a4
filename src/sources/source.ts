import type { DateOrder } from './documents/dates.ts';

/** One turn of a conversation, whichever client recorded it. */
export interface SourceMessage {
  sessionId: string;
  /** The same on every read of the file, even after it has grown, and different for every message of the session. */
  id?: string;
  role: 'user' | 'assistant' | 'tool';
  text: string;
  /** ISO 8601, in UTC. */
  at?: string;
  cwd?: string;
  author?: string;
  /** The git remote that the transcript records, not normalised. */
  remote?: string;
  /** The git branch that was checked out. */
  branch?: string;
  /** The person rewound the session to before it, or edited it and sent it again. */
  withdrawn?: boolean;
}

export type Utterance = Pick<SourceMessage, 'role' | 'text'>;

export type Damage = { type: 'damaged'; line: number; problem: string };

/** What a reader yields. A damaged line is reported rather than thrown, so the rest of the file is kept. */
export type SourceItem = { type: 'message'; line: number; message: SourceMessage } | Damage;

/** Turns what a wall clock shows, written as if it were UTC, into an instant. Both are epoch milliseconds. */
export type Clock = (shown: number) => number;

/** What a reader falls back on where the file does not say. */
export interface Defaults {
  readonly sessionId: string;
  readonly clock: Clock;
  readonly at?: string;
  readonly cwd?: string;
  readonly dateOrder?: DateOrder;
  /** Another agent wrote the session's first prompt. */
  readonly isDelegated?: boolean;
  /** Told of each text that is left out on purpose, by a noun such as "tool result". */
  readonly skip?: (what: string) => void;
}

export type Reader = (bytes: AsyncIterable<Uint8Array>, defaults: Defaults) => AsyncGenerator<SourceItem>;

export function damaged(line: number, problem: string): Damage {
  return { type: 'damaged', line, problem };
}

export function withdraw(items: readonly SourceItem[]): void {
  for (const item of items) if (item.type === 'message') item.message.withdrawn = true;
}

/** Clients record a detached head as the branch "HEAD", and a folder outside git as an empty one. */
export function branchOf(recorded: unknown): string | undefined {
  const name = typeof recorded === 'string' ? recorded.trim() : '';
  return name === '' || name === 'HEAD' ? undefined : name;
}

/** Leaves out the fields that are not known. */
export function messageItem(line: number, message: SourceMessage): SourceItem {
  const known = Object.entries(message).filter(([, value]) => value !== undefined);
  return { type: 'message', line, message: Object.fromEntries(known) as unknown as SourceMessage };
}
