import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { type Context, defineOperation, type Runtime } from '../../../core/call/operation.ts';
import { leftOut, withinBudget } from '../../../core/view/budget.ts';
import { count } from '../../../core/view/lines.ts';
import { readViewOf } from '../../../core/view/view.ts';
import { append } from '../../../core/write/append.ts';
import { LedgerEdits } from '../../../core/write/ledger-edits.ts';
import { HithertoError } from '../../../shared/errors.ts';
import type { StepEntry } from '../ledgers.ts';
import { countExpired, retentionDays } from '../retention.ts';
import { loggedLines, presentSteps, step, stepLines } from '../steps.ts';
import { expireMessages } from './expiry.ts';
import { findKin } from './kin.ts';
import type { BatchResult, Pass } from './pass.ts';
import { flagStale } from './stale.ts';

const PASSES = { kin: findKin, expiry: expireMessages, stale: flagStale } as const;
const DEFAULT_BATCHES = 200;
const STEPS_SHOWN = 50;

export const consolidate = defineOperation({
  title: 'Tidy a dataset',
  description:
    'Link restatements that were missed, propose promotions, flag much-used facts that nobody has confirmed for ' +
    'long, and apply the retention period. It works in short transactions, and the next call resumes where it stopped.',
  role: 'admin',
  effect: 'erases',
  input: z.strictObject({
    dryRun: z.boolean().optional().describe('Say what it would do, and change nothing'),
    batches: z
      .int()
      .min(1)
      .max(2000)
      .optional()
      .describe('The most transactions for each of its three jobs; default 200'),
    expireAtMost: z
      .int()
      .min(0)
      .optional()
      .describe('As a preview counted. If more messages are past the retention period, nothing is done'),
    scrub: z.boolean().optional().describe("Then take removed messages out of the store's files, which rewrites them"),
  }),
  output: z.object({
    dryRun: z.boolean(),
    linked: z.int(),
    proposed: z.int(),
    flagged: z.int(),
    expired: z.int().describe('Messages.'),
    steps: z.array(step).describe('The first 50. Those of a dry run are not in the log.'),
    more: z.boolean().describe('It stopped at its bound. Call it again to go on.'),
    scrubbed: z.boolean().optional(),
  }),

  async execute({ dryRun = false, batches = DEFAULT_BATCHES, expireAtMost, scrub }, runtime) {
    if (expireAtMost !== undefined) await checkExpiring(runtime, expireAtMost);
    const done: StepEntry[] = [];
    const finish = async (name: keyof typeof PASSES): Promise<boolean> => {
      const next = batchesOf(runtime, name, PASSES[name], dryRun);
      for (let taken = 0; taken < batches; taken++) {
        const { steps, finished } = await next();
        done.push(...steps);
        // An embedded store never waits for I/O, so calls that came in meanwhile get their turn here.
        await setImmediate();
        if (finished) return true;
      }
      return false;
    };
    // The last two start over when they end. They take turns, or there might never be a call in which both do.
    const [flagging] = await runtime.read(({ store }) => store.entries('bookmarks', ['stale']));
    const linked = await finish('kin');
    const expired = (flagging?.position !== undefined && !dryRun) || (await finish('expiry'));
    const more = !(expired && (await finish('stale')) && linked);

    const total = (action: StepEntry['action']): number =>
      done.reduce((sum, one) => sum + (one.action === action ? (one.amount ?? 1) : 0), 0);
    const counts = {
      linked: total('link'),
      proposed: total('propose'),
      flagged: total('flag'),
      expired: total('expire'),
    };
    const steps = await runtime.read((context) => presentSteps(readViewOf(context), done.slice(0, STEPS_SHOWN)));
    const scrubbed = scrub && !dryRun ? await runtime.store.scrub().catch(() => false) : undefined;
    const summary = [
      count(counts.linked, 'link'),
      count(counts.proposed, 'promotion proposal'),
      count(counts.flagged, '"still true?" flag'),
      count(counts.expired, 'expired message'),
    ].join(', ');
    const heading = `${dryRun ? 'Dry run, nothing changed. It found' : 'Consolidated'}: ${summary}.`;
    const rest = dryRun ? ' It stopped early; raise batches to see more.' : ' There is more to do; run it again.';
    const lines = steps.map(dryRun ? stepLines : loggedLines);
    return {
      data: { dryRun, ...counts, steps, more, scrubbed },
      text: () => withinBudget(heading + (more ? rest : ''), lines, leftOut(lines)),
    };
  },
});

async function checkExpiring(runtime: Runtime, atMost: number): Promise<void> {
  const expiring = await countExpired(runtime, await runtime.read(retentionDays));
  if (expiring <= atMost) return;
  throw new HithertoError(
    'conflict',
    `It would now remove ${count(expiring, 'message')}, and you were shown ${atMost}. Nothing was changed.`,
  );
}

/** Takes a pass one transaction further. Its resume point moves in the same commit, so replicas can share the work. */
function batchesOf({ read, write }: Runtime, key: string, pass: Pass, dryRun: boolean): () => Promise<BatchResult> {
  const advance = async (context: Context, edits: LedgerEdits): Promise<BatchResult> => {
    const from = (await edits.get('bookmarks', key))?.position;
    const batch = await pass(context, edits, from);
    const { position } = batch;
    if (position?.at !== from?.at || position?.key !== from?.key) edits.put('bookmarks', { key, at: 0, position });
    return batch;
  };
  let pretended: LedgerEdits | undefined;
  if (dryRun) {
    return () =>
      read((context) => {
        pretended = new LedgerEdits(context.store, pretended);
        return advance(context, pretended);
      });
  }
  return () =>
    write(async (context) => {
      const edits = new LedgerEdits(context.store);
      const batch = await advance(context, edits);
      if (batch.purge) await context.store.purge(batch.purge);
      if (!edits.isEmpty) await append(context, edits.changes);
      return batch;
    });
}
