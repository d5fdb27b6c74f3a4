import { z } from 'zod';
import type { Ledgers, StoredFact } from '../../store/records.ts';
import { isScope, type Scope } from '../../timeline/scope.ts';

// A feature adds its ledger to `Ledgers` and gives it a rule here. The registry does not compile until it has one, so
// no ledger can be left out of export or erasure by oversight.

export type LedgerRules<Names extends keyof Ledgers = keyof Ledgers> = {
  readonly [Name in Names]: LedgerRule<Ledgers[Name]>;
};

export interface LedgerRule<Entry> {
  /** An entry's shape in an export, or false for what can be made again. */
  readonly exported: z.ZodType | false;
  /** False if its entries hold nothing that an erasure is about. */
  readonly erase: false | Rewrite<Entry> | Removal;
}

interface Rewrite<Entry> {
  /** Given every entry. It returns that same entry to keep it, another to replace it, or undefined to remove it. */
  rewrite(entry: Entry, erased: Erased): Entry | undefined;
}

interface Removal {
  /** The entries to remove, for a ledger that is too large to walk. */
  keys(erased: Erased): readonly string[];
}

/** What an erasure takes out of the log. */
export interface Erased {
  readonly facts: ReadonlyMap<string, StoredFact>;
  readonly messages: ReadonlySet<string>;
  /** Those of which no statement is left. A claim's key is a hash of its words, so it could confirm a guess at them. */
  readonly claims: ReadonlySet<string>;
  readonly sessions: ReadonlySet<string>;
  /** Whether this person's name has to go. */
  isName(name: string): boolean;
  /** Whether any of these holds the words that have to go. */
  isIn(texts: readonly (string | undefined)[]): boolean;
}

/** Stands where an erased person's name was. */
export const ERASED_NAME = '(erased)';

/** What a Date can show, in epoch milliseconds. */
const time = z.int().min(-8.64e15).max(8.64e15);
const key = z.string().regex(/^[\w-]{1,64}$/);

/** The parts that the shapes of exported records are made of. */
export const stored = {
  time,
  key,
  name: z.string().max(1000),
  scope: z.custom<Scope>(isScope),
  entry: { key, at: time },
};
