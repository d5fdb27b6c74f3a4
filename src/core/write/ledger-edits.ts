import type { EntryRef, Ledgers, LedgerWrite } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';

/** Changes to ledgers that wait for a commit. Reads through it see them. */
export class LedgerEdits {
  readonly store: Reader;
  private readonly stored = new Map<string, unknown>();
  private readonly changed: Map<string, LedgerWrite | EntryRef>;

  /** A dry run commits nothing, so each of its transactions goes on from the `earlier` one's changes. */
  constructor(store: Reader, earlier?: LedgerEdits) {
    this.store = store;
    this.changed = earlier?.changed ?? new Map();
  }

  /** Reads these entries at once, so that `get` need not go to the store for each. */
  async load(ledger: keyof Ledgers, keys: Iterable<string>): Promise<void> {
    const missing = [...new Set(keys)].filter((key) => !this.stored.has(`${ledger} ${key}`));
    if (missing.length === 0) return;
    const found = await this.store.entries(ledger, missing);
    for (const key of missing) this.stored.set(`${ledger} ${key}`, undefined);
    for (const entry of found) this.stored.set(`${ledger} ${entry.key}`, entry);
  }

  async get<Name extends keyof Ledgers>(ledger: Name, key: string): Promise<Ledgers[Name] | undefined> {
    const change = this.changed.get(`${ledger} ${key}`);
    if (change) return 'entry' in change ? (change.entry as Ledgers[Name]) : undefined;
    await this.load(ledger, [key]);
    return this.stored.get(`${ledger} ${key}`) as Ledgers[Name] | undefined;
  }

  put<Name extends keyof Ledgers>(ledger: Name, entry: Ledgers[Name]): void {
    this.changed.set(`${ledger} ${entry.key}`, { ledger, entry } as LedgerWrite);
  }

  remove(ledger: keyof Ledgers, key: string): void {
    this.changed.set(`${ledger} ${key}`, { ledger, key });
  }

  get isEmpty(): boolean {
    return this.changed.size === 0;
  }

  get changes(): { ledgerWrites: LedgerWrite[]; removals: EntryRef[] } {
    const changes = [...this.changed.values()];
    return {
      ledgerWrites: changes.filter((change) => 'entry' in change),
      removals: changes.filter((change) => 'key' in change),
    };
  }
}
