import { z } from 'zod';
import { type Erased, type LedgerRules, stored } from '../../core/call/ledger.ts';
import { keyOf } from '../../shared/ids.ts';
import type { LedgerEntry } from '../../store/records.ts';
import type { Scope } from '../../timeline/scope.ts';

/** A message's position in its session. A place alone can come twice, after an erasure. */
export interface Mark {
  readonly recordedAt: number;
  readonly place: number;
}

/** What one person has stored of a session and no reader has read. `at` is when its first turn was said. */
export interface UnreadEntry extends LedgerEntry {
  readonly sessionId: string;
  readonly scope: Scope;
  readonly project?: string;
  /** Who stored it, in lower case. */
  readonly user: string;
  /** The places that hold its turns. */
  readonly first: number;
  readonly last: number;
  readonly newest: Mark;
  readonly lastSaidAt: number;
  readonly turns: number;
  /** Roughly how many characters of a task they will take. */
  readonly size: number;
}

/** How far a session has been read, under the key of its `UnreadEntry`. */
export interface ReadEntry extends LedgerEntry, Mark {
  readonly sessionId: string;
  readonly user: string;
}

/** One session's share of a task. */
export interface TaskPart {
  /** The key of its `UnreadEntry`. */
  readonly key: string;
  readonly sessionId: string;
  /** The keys of the messages that are shown. The first `earlier` of them were read before, and are there for context. */
  readonly turns: readonly string[];
  readonly earlier: number;
  /** For a rule file or decision record, the facts that stand in for its text. */
  readonly facts: readonly string[];
  /** The places that it covers, shown or not. */
  readonly first: number;
  readonly upTo: Mark;
}

/** A task that a reader holds. It names records and has none of their text. `at` is when its lease ends. */
export interface TaskEntry extends LedgerEntry {
  readonly user: string;
  readonly scope: Scope;
  readonly project?: string;
  readonly parts: readonly TaskPart[];
  /** The stored facts that it shows. */
  readonly facts: readonly string[];
}

/** A reader's account of a session. Its key is `summaryKey`, and `at` is when its last turn was said. */
export interface SummaryEntry extends LedgerEntry {
  readonly sessionId: string;
  readonly scope: Scope;
  readonly title: string;
  readonly done: string;
  readonly open?: string;
  /** The keys of the messages that it was written from. */
  readonly sources: readonly string[];
}

export function summaryKey(sessionId: string, scope: Scope): string {
  return keyOf([sessionId, scope]);
}

declare module '../../store/records.ts' {
  interface Ledgers {
    readonly unread: UnreadEntry;
    readonly read: ReadEntry;
    readonly tasks: TaskEntry;
    readonly summaries: SummaryEntry;
    /** How far along the log the messages that were stored before there was a queue have been put into it. */
    readonly queued: LedgerEntry & { readonly seq: number; readonly complete: boolean };
  }
}

const { entry, key, name, scope, time } = stored;

function isErased({ sessionId, user }: { sessionId: string; user?: string }, erased: Erased): boolean {
  return erased.sessions.has(sessionId) || erased.isIn([sessionId]) || (user !== undefined && erased.isName(user));
}

export const ledgers: LedgerRules<'unread' | 'read' | 'tasks' | 'summaries' | 'queued'> = {
  unread: {
    exported: false,
    erase: { rewrite: (one, erased) => (isErased(one, erased) || erased.isIn([one.project]) ? undefined : one) },
  },
  read: {
    exported: z.strictObject({ ...entry, sessionId: name, user: name, recordedAt: time, place: z.int() }),
    erase: { rewrite: (one, erased) => (isErased(one, erased) ? undefined : one) },
  },
  // A reply to a task from before an erasure could bring the words back.
  tasks: { exported: false, erase: { rewrite: () => undefined } },
  summaries: {
    exported: z.strictObject({
      ...entry,
      sessionId: name,
      scope,
      title: z.string(),
      done: z.string(),
      open: z.string().optional(),
      sources: z.array(key),
    }),
    erase: {
      rewrite(summary, erased) {
        const { title, done, open, sources } = summary;
        const isTouched = erased.isIn([title, done, open]) || sources.some((source) => erased.messages.has(source));
        return isTouched || isErased(summary, erased) ? undefined : summary;
      },
    },
  },
  queued: { exported: false, erase: false },
};
