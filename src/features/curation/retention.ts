import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { type Context, defineOperation, type Reply, type Runtime } from '../../core/call/operation.ts';
import { count } from '../../core/view/lines.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import type { StoredMessage } from '../../store/records.ts';
import { DAY } from '../../timeline/intervals.ts';
import { sectionKey } from '../documents/sections.ts';
import { commitStep, logStep } from './steps.ts';

const KEY = 'retention';
const PAGE = 500;

export const retention = defineOperation({
  title: 'Set how long messages are kept',
  description:
    "Show or set the dataset's retention period. Consolidation then removes older messages for good, and keeps their " +
    'facts. Off by default.',
  role: 'admin',
  effect: 'stores',
  positional: 'days',
  input: z.strictObject({
    days: z.int().min(0).max(36_500).optional().describe('0 turns it off; omit to show it'),
    preview: z.boolean().optional().describe('Count the messages that are past the period, and store nothing'),
  }),
  output: z.object({
    days: z.int().describe('0 when messages are kept for ever.'),
    expiring: z.int().optional().describe('In a preview.'),
  }),

  async execute({ days, preview }, runtime) {
    const { read, write } = runtime;
    if (preview) {
      const period = days ?? (await read(retentionDays));
      const expiring = await countExpired(runtime, period);
      return {
        data: { days: period, expiring },
        text: () => `Preview only. ${count(expiring, 'message')} would be removed.`,
      };
    }
    if (days === undefined) return reply(await read(retentionDays));
    await write(async (context) => {
      if (days === (await retentionDays(context))) return;
      const edits = new LedgerEdits(context.store);
      if (days === 0) edits.remove('retention', KEY);
      else edits.put('retention', { key: KEY, at: context.calendar.now, days });
      await commitStep(context, edits, logStep(context, edits, { action: 'retention', facts: [], amount: days }));
    });
    return reply(days);
  },
});

export async function retentionDays({ store }: Context): Promise<number> {
  return (await store.entries('retention', [KEY]))[0]?.days ?? 0;
}

/** A document's sections are its present text, and not a record of a conversation, so they never expire. */
export function isExpired({ key, sessionId, text, at }: StoredMessage, days: number, now: number): boolean {
  return at < now - days * DAY && key !== sectionKey(sessionId, text);
}

/** It reads a page to a transaction, and so holds up no write. */
export async function countExpired({ read, calendar }: Runtime, days: number): Promise<number> {
  const { now } = calendar();
  let total = 0;
  for (let after = days === 0 ? undefined : 0; after !== undefined; await setImmediate()) {
    const start: number = after;
    const page = await read(({ store }) => store.scan('messages', start, PAGE));
    total += page.filter(({ record }) => isExpired(record, days, now)).length;
    after = page[PAGE - 1]?.seq;
  }
  return total;
}

function reply(days: number): Reply<{ days: number }> {
  const limited = `Consolidation removes messages older than ${count(days, 'day')}, for good. Facts stay. See how many with consolidate --dry-run.`;
  return { data: { days }, text: () => (days === 0 ? 'Messages are kept for ever.' : limited) };
}
