import { SERVER_DATASET } from '../../core/call/caller.ts';
import type { Context, Runtime } from '../../core/call/operation.ts';
import { iso } from '../../core/view/present.ts';
import { append } from '../../core/write/append.ts';
import { type LanguageModel, ModelFailure } from '../../models/llm/client.ts';
import type { LanguageModelUse } from '../../models/ports.ts';
import { DAY } from '../../timeline/intervals.ts';
import type { Spending } from './ledgers.ts';

// What the language model may cost, and when it is left alone. It is kept in the store, so that replicas share it.

export interface Pause {
  readonly until: number;
  readonly problem: string;
}

export async function spendingToday({ store, calendar: { now } }: Context): Promise<Spending> {
  const today = { key: iso(now).slice(0, 10), at: now - (now % DAY), tokens: 0, calls: 0 };
  const [latest] = await store.listEntries('spending', { order: 'newest', limit: 1 });
  return latest?.key === today.key ? latest : { ...today, pausedUntil: latest?.pausedUntil, problem: latest?.problem };
}

export function pauseOf(
  { at, tokens, pausedUntil = 0, problem = '' }: Spending,
  llm: LanguageModelUse,
  now: number,
): Pause | undefined {
  if (tokens >= llm.dailyTokens)
    return { until: at + DAY, problem: "Today's budget is spent. --llm-daily-tokens raises it." };
  return pausedUntil > now ? { until: pausedUntil, problem } : undefined;
}

export function isPaused({ read }: Runtime, llm: LanguageModelUse): Promise<boolean> {
  return read(
    async (context) => pauseOf(await spendingToday(context), llm, context.calendar.now) !== undefined,
    SERVER_DATASET,
  );
}

export function updateSpending(
  { write }: Runtime,
  change: (today: Spending, now: number) => Partial<Spending>,
): Promise<void> {
  return write(async (context) => {
    const today = await spendingToday(context);
    await append(context, {
      ledgerWrites: [{ ledger: 'spending', entry: { ...today, ...change(today, context.calendar.now) } }],
    });
  }, SERVER_DATASET);
}

/** The same model, with every answer's cost recorded, whether or not the answer is of any use. */
export function metered(model: LanguageModel, runtime: Runtime, signal: AbortSignal): LanguageModel {
  const spend = (cost: number): Promise<void> =>
    updateSpending(runtime, ({ tokens, calls }) => ({ tokens: tokens + cost, calls: calls + 1 }));
  return {
    name: model.name,
    async complete(request) {
      const answer = await model.complete({ ...request, signal }).catch(async (error) => {
        if (error instanceof ModelFailure && error.tokens) await spend(error.tokens);
        throw error;
      });
      await spend(answer.tokens);
      return answer;
    },
  };
}
