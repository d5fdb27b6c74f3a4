import { SERVER_DATASET } from '../../core/call/caller.ts';
import type { Runtime } from '../../core/call/operation.ts';
import { findDue, finish, MAX_ATTEMPTS, type Outcome, take } from '../../core/jobs/queue.ts';
import { ModelFailure } from '../../models/llm/client.ts';
import type { LanguageModelUse, LocalModels, Models } from '../../models/ports.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { Job, JobType } from '../../store/model-records.ts';
import type { Store } from '../../store/store.ts';
import { embed } from './embedding.ts';
import { readingLeaseMs, readNextTask } from './reading.ts';
import { isPaused, metered, updateSpending } from './spending.ts';

const LEASE_MS = 120_000;
const RETRY_MS = 30_000;
const PAUSE_MS = { first: 2000, longest: 15 * 60_000, asked: 24 * 3_600_000 } as const;
/** A dataset's clock runs a little ahead of the machine's after quick writes. */
const CLOCK_LEAD_MS = 5000;

/** One kind of model, and the jobs that it does. */
interface Worker {
  readonly handlers: Partial<Record<JobType, (job: Job, runtime: Runtime, signal: AbortSignal) => Promise<Outcome>>>;
  readonly leaseMs: number;
  isPaused?(runtime: Runtime): Promise<boolean>;
}

export interface JobHost {
  readonly store: Store;
  readonly models: Models;
  now(): number;
  runtimeIn(dataset: string): Runtime;
}

/** A runner for each kind of model, so that a slow language model never holds up the vectors. */
export function runnersFor(host: JobHost): JobRunner[] {
  const { local, llm } = host.models;
  return [local && localWorker(local), llm && llmWorker(llm)].flatMap((worker) =>
    worker ? new JobRunner(host, worker) : [],
  );
}

/** For the kinds of job that an earlier release may have left in the queue. */
const nothingToDo = async (): Promise<Outcome> => async () => ({});

function localWorker(local: LocalModels): Worker {
  return {
    leaseMs: LEASE_MS,
    handlers: {
      embed: (job, runtime) => embed(job, runtime, local),
      extract: nothingToDo,
      compare: nothingToDo,
    },
  };
}

function llmWorker(llm: LanguageModelUse): Worker {
  return {
    leaseMs: readingLeaseMs(llm),
    isPaused: (runtime) => isPaused(runtime, llm),
    handlers: {
      'llm-extract': (job, runtime, signal) =>
        readNextTask(job, runtime, { ...llm, model: metered(llm.model, runtime, signal) }),
      'llm-judge': nothingToDo,
    },
  };
}

class JobRunner {
  private readonly host: JobHost;
  private readonly worker: Worker;
  /** For each dataset, where in its queue to look from, so that the other worker's backlog is passed only once. */
  private starts = new Map<string, number>();
  private outages = 0;

  constructor(host: JobHost, worker: Worker) {
    this.host = host;
    this.worker = worker;
  }

  /** Does one job of each dataset that has one due, so that none starves. False if there was nothing to do. */
  async round(signal: AbortSignal, report: (error: unknown) => void): Promise<boolean> {
    const { host } = this;
    const types = Object.keys(this.worker.handlers) as JobType[];
    const backlogs = await host.store.backlogs();
    this.starts = new Map(backlogs.map(({ dataset }) => [dataset, this.starts.get(dataset) ?? 0]));
    let worked = false;
    for (const { dataset } of backlogs.filter(({ due }) => due <= host.now() + CLOCK_LEAD_MS)) {
      if (signal.aborted || (await this.worker.isPaused?.(host.runtimeIn(SERVER_DATASET)))) break;
      const runtime = host.runtimeIn(dataset);
      try {
        const { keys, from } = await runtime.read((context) => findDue(context, types, this.starts.get(dataset) ?? 0));
        this.starts.set(dataset, from);
        if (keys.length === 0) continue;
        const job = await take(runtime, keys, this.worker.leaseMs);
        if (job) await this.attempt(job, runtime, signal, report);
        worked = true;
      } catch (error) {
        report(error);
      }
    }
    return worked;
  }

  private async attempt(
    job: Job,
    runtime: Runtime,
    signal: AbortSignal,
    report: (error: unknown) => void,
  ): Promise<void> {
    const putBack = (change: Partial<Job>, waitMs: number): Promise<void> =>
      finish(runtime, job, async ({ calendar }) => ({ rest: { ...job, ...change, at: calendar.now + waitMs } }));
    try {
      const handler = this.worker.handlers[job.type] as NonNullable<Worker['handlers'][JobType]>;
      await finish(runtime, job, await handler(job, runtime, signal));
      this.outages = 0;
    } catch (error) {
      if (signal.aborted) return putBack({ attempts: job.attempts - 1 }, 0);
      const known = error instanceof ModelFailure || error instanceof HithertoError;
      const problem = known ? error.message : 'The server failed on this job. Its log says where.';
      report(error);
      if (!(error instanceof ModelFailure) || error.kind === 'malformed') {
        return putBack({ problem }, job.attempts < MAX_ATTEMPTS ? RETRY_MS * job.attempts : 0);
      }
      // An outage is not the job's fault, so it costs no attempt, however long it lasts. But a call that runs out of
      // time just after another was answered may do so every time, and must not pause the rest for ever.
      const attempts = error.kind === 'slow' && this.outages === 0 ? job.attempts : job.attempts - 1;
      const backoff = Math.min(PAUSE_MS.first * 2 ** this.outages++, PAUSE_MS.longest);
      const waitMs = Math.max(Math.min(error.retryAfterMs ?? 0, PAUSE_MS.asked), backoff);
      await updateSpending(runtime, (_, now) => ({ pausedUntil: now + waitMs, problem }));
      await putBack({ problem, attempts }, waitMs);
    }
  }
}
