import { z } from 'zod';
import { type Context, defineOperation, type Reply } from '../../core/call/operation.ts';
import { count } from '../../core/view/lines.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { commitStep, logStep } from './steps.ts';

const KEY = 'retention';

export const retention = defineOperation({
  title: 'Set how long messages are kept',
  description:
    "Show or set the dataset's retention period. Consolidation then removes older messages for good, and keeps their " +
    'facts. Off by default.',
  role: 'admin',
  effect: 'stores',
  positional: 'days',
  input: z.strictObject({ days: z.int().min(0).max(36_500).optional().describe('0 turns it off; omit to show it') }),
  output: z.object({ days: z.int().describe('0 when messages are kept for ever.') }),

  async execute({ days }, { read, write }) {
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

function reply(days: number): Reply<{ days: number }> {
  const limited = `Consolidation removes messages older than ${count(days, 'day')}, for good. Facts stay. See how many with consolidate --dry-run.`;
  return { data: { days }, text: () => (days === 0 ? 'Messages are kept for ever.' : limited) };
}
