import { z } from 'zod';
import { ERASED_NAME, type LedgerRules, stored } from '../../core/call/ledger.ts';
import type { Position } from '../../store/queries.ts';
import type { LedgerEntry } from '../../store/records.ts';

// What curation keeps beside the log. None of it holds a fact's words, and none of it reaches the timeline.

export const PROPOSAL_TYPES = ['promotion', 'still-true'] as const;

export interface ProposalEntry extends LedgerEntry {
  readonly type: (typeof PROPOSAL_TYPES)[number];
  readonly facts: readonly string[];
  readonly closedAt?: number;
}

/** A sync makes these, when a commit removes code that facts name. */
export function isAboutRemovedCode(proposal: string): boolean {
  return proposal.startsWith('p_gone_');
}

export const STEPS = [
  'pin',
  'unpin',
  'promote',
  'demote',
  'link',
  'propose',
  'flag',
  'confirm',
  'dismiss',
  'end',
  'retention',
  'expire',
  'undo',
] as const;

/** One line of the curation log. */
export interface StepEntry extends LedgerEntry {
  readonly action: (typeof STEPS)[number];
  readonly by: string;
  /** For `promote` and `demote`: the fact, and then its restatement. */
  readonly facts: readonly string[];
  readonly proposal?: string;
  /** Days for `retention`, and messages for `expire`. */
  readonly amount?: number;
  readonly undoes?: string;
  readonly undoneAt?: number;
}

/** The key is `retention`. */
export interface RetentionEntry extends LedgerEntry {
  readonly days: number;
}

/** Where a pass of consolidation stopped. The key names the pass. */
export interface ResumePoint extends LedgerEntry {
  readonly position?: Position;
}

declare module '../../store/records.ts' {
  interface Ledgers {
    readonly proposals: ProposalEntry;
    readonly steps: StepEntry;
    readonly retention: RetentionEntry;
    readonly bookmarks: ResumePoint;
  }
}

const { entry, key, name, time } = stored;

const proposals = z.strictObject({
  ...entry,
  type: z.enum(PROPOSAL_TYPES),
  facts: z.array(key),
  closedAt: time.optional(),
});

const FACTS_NAMED: Record<string, number> = { pin: 1, unpin: 1, confirm: 1, end: 1, link: 2, promote: 2, demote: 2 };

const steps = z
  .strictObject({
    ...entry,
    action: z.enum(STEPS),
    by: name,
    facts: z.array(key),
    proposal: key.optional(),
    amount: z.int().optional(),
    undoes: key.optional(),
    undoneAt: time.optional(),
  })
  .refine(({ action, facts }) => facts.length >= (FACTS_NAMED[action] ?? 0), 'it names too few facts');

const retention = z.strictObject({ ...entry, days: z.int().min(1) });

export const ledgers: LedgerRules<'proposals' | 'steps' | 'retention' | 'bookmarks'> = {
  proposals: {
    exported: proposals,
    erase: { rewrite: (proposal, { facts }) => (proposal.facts.every((id) => facts.has(id)) ? undefined : proposal) },
  },
  steps: {
    exported: steps,
    erase: { rewrite: (step, { isName }) => (isName(step.by) ? { ...step, by: ERASED_NAME } : step) },
  },
  retention: { exported: retention, erase: false },
  bookmarks: { exported: false, erase: false },
};
