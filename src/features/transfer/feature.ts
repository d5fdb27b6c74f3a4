import type { Feature } from '../../core/call/feature.ts';
import { exportDataset } from './export.ts';
import { restore } from './restore.ts';

declare module '../../store/records.ts' {
  interface Ledgers {
    /** How many records of an export have been restored. */
    readonly restores: LedgerEntry & { readonly done: number };
  }
}

export const feature = {
  operations: { export: exportDataset, restore },
  ledgers: { restores: { exported: false, erase: false } },
} satisfies Feature;
