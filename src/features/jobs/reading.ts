import type { Appended, Context, Runtime } from '../../core/call/operation.ts';
import { type JobWrite, jobWrite, newJob } from '../../core/jobs/enqueue.ts';
import type { Outcome } from '../../core/jobs/queue.ts';
import { append } from '../../core/write/append.ts';
import { type LanguageModel, ModelFailure } from '../../models/llm/client.ts';
import type { LanguageModelUse } from '../../models/ports.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { Job } from '../../store/model-records.ts';
import { FOREVER } from '../../timeline/intervals.ts';
import type { TaskEntry } from '../reading/ledgers.ts';
import { submitReply } from '../reading/operations.ts';
import { INSTRUCTIONS, loadTask, materialOf, withRefusal } from '../reading/prompt.ts';
import { queueOlderTurns, unreadSessions } from '../reading/queue.ts';
import { REPLY_SCHEMA } from '../reading/reply.ts';
import { releaseTask, takeTask } from '../reading/task.ts';

// The server's language model as a reader. A dataset has one job, which takes tasks until nothing is unread.

const KEY = 'reading';
/** In characters of turns. The first fits a context of 16,384 tokens, and each failed try halves it. */
const SIZE = { first: 28_000, least: 4000 } as const;
const REPLY_TOKENS = 4000;
const BUSY_RETRY_MS = 60_000;

/** Time for a call, and for a second if its reply is refused. */
export function readingLeaseMs({ timeLimitMs }: LanguageModelUse): number {
  return 2 * timeLimitMs + 60_000;
}

async function jobDueBy({ store, calendar: { now } }: Context, due: number): Promise<JobWrite[]> {
  const [waiting] = await store.entries('jobs', [KEY]);
  if (waiting && waiting.at <= due) return [];
  return [jobWrite({ ...newJob('llm-extract', now, {}), ...waiting, key: KEY, at: Math.max(due, now) })];
}

export async function readingJobAfter(context: Context, { messages }: Appended): Promise<JobWrite[]> {
  const last = messages.findLast(({ role }) => role !== 'tool');
  const { llm } = context.models;
  return llm && last ? jobDueBy(context, last.at + llm.delayMs) : [];
}

/** At start: queues what an earlier release stored, and has the model read what came while there was none. */
export async function resumeReading(runtime: Runtime, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && (await queueOlderTurns(runtime)));
  const { llm } = runtime.models;
  const due = llm && (await runtime.read((context) => nextDue(context, llm)));
  if (due === undefined || due === FOREVER) return;
  await runtime.write(async (context) => append(context, { ledgerWrites: await jobDueBy(context, due) }));
}

/** When the first unread session will have been quiet for long enough. */
async function nextDue({ store, calendar }: Context, { delayMs }: LanguageModelUse): Promise<number> {
  let due = FOREVER;
  for await (const { lastSaidAt } of unreadSessions(store)) {
    due = Math.min(due, lastSaidAt + delayMs);
    if (due <= calendar.now) break;
  }
  return due;
}

export async function readNextTask(job: Job, runtime: Runtime, llm: LanguageModelUse): Promise<Outcome> {
  const size = Math.max((job.readSize ?? SIZE.first) / 2 ** (job.attempts - 1), SIZE.least);
  const quietMs = job.urgent ? 0 : llm.delayMs;
  const { task, busyUntil } = await takeTask(runtime, { size, quietMs, leaseMs: readingLeaseMs(llm), resume: false });
  if (task) {
    await answer(task, runtime, llm.model).catch(async (error) => {
      await releaseTask(runtime, task.key);
      throw error;
    });
  }
  return async (context) => {
    const due = await nextDue(context, llm);
    if (due === FOREVER) return {};
    const urgent = task && job.urgent;
    const at = busyUntil ? Math.min(busyUntil, context.calendar.now + BUSY_RETRY_MS) : task ? 0 : due;
    return { rest: { ...job, key: KEY, at, attempts: 0, readSize: size, urgent, problem: undefined } };
  };
}

async function answer(task: TaskEntry, { read, write }: Runtime, model: LanguageModel): Promise<void> {
  const material = materialOf(await read((context) => loadTask(context, task)));
  let user = material;
  for (const isLastTry of [false, true]) {
    const { text } = await model.complete({
      system: INSTRUCTIONS,
      user,
      schema: REPLY_SCHEMA,
      maxTokens: REPLY_TOKENS,
    });
    try {
      await write((context) => submitReply(context, task.key, text, isLastTry));
      return;
    } catch (error) {
      // An erasure has withdrawn the task, so its turns will come again.
      if (error instanceof HithertoError && error.code === 'not_found') return;
      if (!(error instanceof HithertoError) || error.code !== 'invalid') throw error;
      user = withRefusal(material, text, error.message);
    }
  }
  throw new ModelFailure('malformed', "The language model's replies did not pass the checks on form, quotes and ids.");
}
