import type { Placement } from '../timeline/log.ts';
import type { StoredFact } from './records.ts';
import type { LedgerReader, LogReader } from './store.ts';

// A fact never changes, but what is known of its branch does. So placements are kept in a ledger, by the fact's id.

declare module './records.ts' {
  interface Ledgers {
    readonly placements: Placement & LedgerEntry;
  }
}

/** An erased fact has lost its branch's name, and keeps its placement. */
export async function placementsOf(store: LedgerReader, facts: readonly StoredFact[]): Promise<Placement[]> {
  const ids = facts.flatMap(({ id, branch, erased }) => (branch !== undefined || erased ? id : []));
  return ids.length === 0 ? [] : store.entries('placements', ids);
}

/** The same reader, with each log's placements in it. */
export function withPlacements<Access extends LogReader & LedgerReader>(reader: Access): Access {
  const logs: LogReader['logs'] = async (topics) => {
    const found = await reader.logs(topics);
    const facts = [...found.values()].flatMap((log) => log.facts);
    const byFact = new Map((await placementsOf(reader, facts)).map((placement) => [placement.key, placement]));
    if (byFact.size === 0) return found;
    return new Map(
      [...found].map(([topic, log]) => [
        topic,
        { ...log, placements: log.facts.flatMap(({ id }) => byFact.get(id) ?? []) },
      ]),
    );
  };
  return { ...reader, logs };
}
