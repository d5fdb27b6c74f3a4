import type { Job, JobType } from '../../store/model-records.ts';
import type { Context, Runtime } from '../call/operation.ts';
import { walkLedger } from '../view/scan.ts';
import { type Additions, append } from '../write/append.ts';
import { jobWrite, newJobKey, RECORDS_PER_JOB } from './enqueue.ts';

// Taking a job moves it to a new key, which is its taker's lease. If that one dies, the job falls due again and moves
// on, so a taker that was merely slow finds its key gone and stores nothing.

export const MAX_ATTEMPTS = 3;

/** What a job's work comes to. It is worked out in the write that ends the job, and `rest` is what is left to do. */
export type Outcome = (context: Context) => Promise<Additions & { readonly rest?: Job }>;

export interface Due {
  readonly keys: readonly string[];
  /** No job of these types is due before this, or ever will be. */
  readonly from: number;
}

/** The first job of these types that is due, with the small local ones that can be done along with it. */
export async function findDue({ store, calendar }: Context, types: readonly JobType[], from: number): Promise<Due> {
  const found: Job[] = [];
  let passed = 0;
  for await (const { record: job } of walkLedger(store, 'jobs', {
    order: 'oldest',
    start: { at: from, key: '' },
    limit: 64,
  })) {
    const [first] = found;
    if (job.at > calendar.now || (first && ++passed > 2 * RECORDS_PER_JOB)) break;
    if (!first ? types.includes(job.type) : canJoin(found, job)) found.push(job);
  }
  // Later writes are dated after the dataset's clock, and no job is due before it is written.
  return { keys: found.map(({ key }) => key), from: found[0]?.at ?? store.clock };
}

function canJoin(found: readonly Job[], job: Job): boolean {
  const all = [...found, job];
  const records = all.reduce((sum, { messages, facts }) => sum + messages.length + facts.length, 0);
  return records <= RECORDS_PER_JOB && all.every(({ type, attempts }) => type === 'embed' && !attempts);
}

/** Undefined if another replica was first, or the job has had all its attempts. */
export function take({ write }: Runtime, keys: readonly string[], leaseMs: number): Promise<Job | undefined> {
  return write(async (context) => {
    const { now } = context.calendar;
    const jobs = (await context.store.entries('jobs', keys)).filter(({ at }) => at <= now);
    const [first] = jobs;
    if (!first) return undefined;
    const removals = jobs.map(({ key }) => ({ ledger: 'jobs' as const, key }));
    if (first.attempts >= MAX_ATTEMPTS) {
      const entry = { ...first, at: now, problem: first.problem ?? 'The server stopped each time that it tried.' };
      await append(context, { removals, ledgerWrites: [{ ledger: 'failures', entry }] });
      return undefined;
    }
    const job: Job = {
      ...first,
      key: newJobKey(first.type),
      at: now + leaseMs,
      messages: jobs.flatMap(({ messages }) => messages),
      facts: jobs.flatMap(({ facts }) => facts),
      attempts: first.attempts + 1,
      running: true,
    };
    await append(context, { removals, ledgerWrites: [jobWrite(job)] });
    return job;
  });
}

/** Stores the outcome and removes the job in one write, so that it takes effect exactly once. */
export function finish({ write }: Runtime, { key }: Job, outcome: Outcome): Promise<void> {
  return write(async (context) => {
    if ((await context.store.entries('jobs', [key])).length === 0) return;
    const { rest, ledgerWrites = [], ...additions } = await outcome(context);
    const next = rest && { ...rest, at: Math.max(rest.at, context.calendar.now), running: undefined };
    await append(context, {
      ...additions,
      removals: [{ ledger: 'jobs', key }],
      ledgerWrites: [...ledgerWrites, ...(next ? [jobWrite(next)] : [])],
    });
  });
}
