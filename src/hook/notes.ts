import { path } from '../shared/builtins.ts';
import type { HookClient } from './events.ts';
import { fingerprint, objectIn, textOf, writePrivately } from './files.ts';
import type { Spool } from './spool.ts';

// Small files beside an endpoint's spool, one for each session. None holds anything that was said.

export const NOTE_FOLDERS = ['told', 'unread', 'delivered'] as const;

export interface Notes {
  /** What is in the session's context. Kept here, so that no prompt waits for a write or depends on a replica. */
  readonly told: {
    readonly ids: readonly string[];
    /** When the context was last empty. */
    readonly startedAt?: string;
    readonly compacted?: boolean;
    /** Fingerprints of the files whose facts were asked for. */
    readonly files?: readonly string[];
  };
  /** A transcript with messages that may not be in the spool yet. */
  readonly unread: {
    readonly client: HookClient;
    readonly sessionId: string;
    readonly transcript: string;
    readonly project: string;
    readonly branch?: string;
    readonly dueAt: number;
  };
  /** Fingerprints of the messages that were put in the spool. */
  readonly delivered: { readonly marks: readonly string[] };
}

function noteFile(spool: Spool, kind: keyof Notes, subject: string): string {
  return path.join(spool.folder, kind, `${fingerprint(subject)}.json`);
}

export function readNote<Kind extends keyof Notes>(spool: Spool, kind: Kind, subject: string): Notes[Kind] | undefined {
  return objectIn<Notes[Kind]>(textOf(noteFile(spool, kind, subject)));
}

export function writeNote<Kind extends keyof Notes>(
  spool: Spool,
  kind: Kind,
  subject: string,
  note: Notes[Kind],
): void {
  writePrivately(noteFile(spool, kind, subject), JSON.stringify(note));
}
