import type { LedgerRules } from '../../core/call/ledger.ts';
import { scanLedger } from '../../core/view/scan.ts';
import type { Position } from '../../store/queries.ts';
import type { LedgerEntry } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';

export const EVENT_TYPES = ['dispute', 'win', 'stale'] as const;
export const FORMATS = ['slack', 'json'] as const;
export const SCHEDULES = ['instant', 'daily', 'weekly'] as const;

export type EventType = (typeof EVENT_TYPES)[number];

export interface StoredWebhook extends LedgerEntry {
  /** A secret in itself, at least for Slack. No operation gives it back. */
  readonly url: string;
  readonly format: (typeof FORMATS)[number];
  /** What `json` is signed with. */
  readonly secret?: string;
  readonly events: readonly EventType[];
  readonly projects?: readonly string[];
  readonly schedule: (typeof SCHEDULES)[number];
  /** Every event up to here has been delivered, or was not for this webhook. */
  readonly cursor: Position;
  /** The last event of the message that is under way. A retry sends the same events, under the same id. */
  readonly sendingUntil?: Position;
  /** Nothing is sent before this: the next digest, the next retry, or the end of another replica's attempt. */
  readonly dueAt: number;
  readonly failures: number;
  readonly problem?: string;
  /** The receiver said that trying again is useless. Its events wait until a test gets through. */
  readonly paused?: boolean;
  readonly deliveredAt?: number;
}

/** An event in the outbox. It holds no words: those are read when it is sent, so what was erased by then stays so. */
export interface OutboxEntry extends LedgerEntry {
  readonly type: 'dispute' | 'win';
  readonly contradiction: string;
}

declare module '../../store/records.ts' {
  interface Ledgers {
    readonly webhooks: StoredWebhook;
    readonly outbox: OutboxEntry;
  }
}

// Not exported: an export must hold no secret, and a restored copy must not post to the team's channel.
export const ledgers: LedgerRules<'webhooks' | 'outbox'> = {
  webhooks: { exported: false, erase: false },
  outbox: { exported: false, erase: false },
};

export async function webhooksIn(store: Reader): Promise<StoredWebhook[]> {
  const webhooks: StoredWebhook[] = [];
  for await (const webhook of scanLedger(store, 'webhooks')) webhooks.push(webhook);
  return webhooks;
}
