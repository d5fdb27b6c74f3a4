import { z } from 'zod';
import { type LedgerRules, stored } from '../../core/call/ledger.ts';
import type { Context } from '../../core/call/operation.ts';
import { keyOf } from '../../shared/ids.ts';
import type { LedgerEntry, LedgerWrite } from '../../store/records.ts';
import { sessionOf, type Version } from './version.ts';

// A file that is too large for one call, or holds several records, is stored as the documents `path#…`.

/** The sessions of one file's parts. `key` is a hash of the file's own session. */
export interface PartsEntry extends LedgerEntry {
  readonly sessions: readonly string[];
}

declare module '../../store/records.ts' {
  interface Ledgers {
    readonly parts: PartsEntry;
  }
}

export const ledgers: LedgerRules<'parts'> = {
  parts: {
    exported: z.strictObject({ ...stored.entry, sessions: z.array(stored.name) }),
    erase: {
      rewrite(entry, { sessions, isIn }) {
        const kept = entry.sessions.filter((session) => !sessions.has(session) && !isIn([session]));
        return kept.length === entry.sessions.length ? entry : { ...entry, sessions: kept };
      },
    },
  },
};

/** The sessions of the parts that this version no longer has, and the new list if it differs. */
export async function reviseParts(
  { store, calendar }: Context,
  { path, repository, parts, renamedFrom }: Version,
  project: string | undefined,
): Promise<{ gone: string[]; ledgerWrites: LedgerWrite[] }> {
  if (!parts) return { gone: [], ledgerWrites: [] };
  const keyFor = (file: string): string => keyOf([project?.toLowerCase(), sessionOf(file, repository, project)]);
  const partOf = (part: string | number): string => sessionOf(`${path}#${part}`, repository, project);
  const [key, sessions] = [keyFor(path), parts.map(partOf)];
  const entries = await store.entries('parts', renamedFrom ? [key, keyFor(renamedFrom)] : [key]);
  const before = entries.flatMap((entry) => entry.sessions);
  // The first release numbered the parts and kept no list.
  for (let part = 2; entries.length === 0 && (await store.lastMessages(partOf(part), 1)).length > 0; part++) {
    before.push(partOf(part));
  }
  const gone = before.filter((session) => !sessions.includes(session));
  const isSame = gone.length === 0 && before.length === sessions.length;
  return { gone, ledgerWrites: isSame ? [] : [{ ledger: 'parts', entry: { key, at: calendar.now, sessions } }] };
}
