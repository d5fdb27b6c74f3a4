import { z } from 'zod';
import { ERASED_NAME, type LedgerRules, stored } from '../../core/call/ledger.ts';
import type { LedgerEntry } from '../../store/records.ts';

/** Which facts the hooks gave one person's session. `at` is when the entry was made, and never changes. */
export interface ToldEntry extends LedgerEntry {
  readonly sessionId: string;
  readonly user: string;
  readonly project: string;
  /** Oldest first. */
  readonly tellings: readonly ToldFacts[];
}

/** With `start` the session's context is empty again, as after compaction. */
export const OCCASIONS = ['start', 'resume', 'prompt'] as const;

export interface ToldFacts {
  readonly at: number;
  readonly occasion: (typeof OCCASIONS)[number];
  readonly ids: readonly string[];
}

/** A session that somebody undid, by a hash of its id. `at` is when. */
export interface UndoneEntry extends LedgerEntry {
  readonly sessionId: string;
  readonly by: string;
  readonly how: 'ended' | 'wrong';
  readonly endsAt?: number;
  /** Set if it was done with a token for these projects only. */
  readonly projects?: readonly string[];
}

declare module '../../store/records.ts' {
  interface Ledgers {
    readonly told: ToldEntry;
    readonly undone: UndoneEntry;
    /** The keys of messages that were withdrawn after they were stored. */
    readonly rewound: LedgerEntry;
  }
}

const { key, name, time } = stored;

const told = z.strictObject({
  key,
  at: time,
  sessionId: name,
  user: name,
  project: name,
  tellings: z.array(z.strictObject({ at: time, occasion: z.enum(OCCASIONS), ids: z.array(key) })),
});

export const ledgers: LedgerRules<'told' | 'undone' | 'rewound'> = {
  rewound: { exported: z.strictObject(stored.entry), erase: { keys: ({ messages }) => [...messages] } },
  undone: {
    exported: z.strictObject({
      key,
      at: time,
      sessionId: name,
      by: name,
      how: z.enum(['ended', 'wrong']),
      endsAt: time.optional(),
      projects: z.array(name).optional(),
    }),
    erase: {
      rewrite(entry, { sessions, isName, isIn }) {
        if (sessions.has(entry.sessionId) || isIn([entry.sessionId, ...(entry.projects ?? [])])) return undefined;
        return isName(entry.by) ? { ...entry, by: ERASED_NAME } : entry;
      },
    },
  },
  told: {
    exported: told,
    erase: {
      rewrite(entry, { sessions, isName, isIn }) {
        const { user, sessionId, project } = entry;
        return isName(user) || isIn([sessionId, project]) || sessions.has(sessionId) ? undefined : entry;
      },
    },
  },
};
