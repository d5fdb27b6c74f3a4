import { z } from 'zod';
import { auditEntry } from '../../core/call/audit.ts';
import { SERVER_DATASET } from '../../core/call/caller.ts';
import { defineOperation } from '../../core/call/operation.ts';
import { jobWrite } from '../../core/jobs/enqueue.ts';
import { count, when } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import { append } from '../../core/write/append.ts';
import { JOB_TYPES, type Job } from '../../store/model-records.ts';
import type { Reader } from '../../store/store.ts';
import { pauseOf, spendingToday, updateSpending } from './spending.ts';

/** How many jobs are counted, or brought forward, in one call. */
const MAX_JOBS = 5000;
const SHOWN_FAILURES = 20;

const time = z.iso.datetime();
const type = z.enum(JOB_TYPES);

const status = z.object({
  // Those two models are gone. Their fields stay, always false, for programs that read them.
  local: z.object({ embedder: z.string(), reranker: z.boolean(), entailment: z.boolean() }).optional(),
  llm: z
    .object({
      model: z.string(),
      tokensToday: z.int(),
      callsToday: z.int(),
      dailyTokens: z.int(),
      pausedUntil: time.optional(),
      problem: z.string().optional(),
    })
    .optional()
    .describe("The figures are the whole server's."),
  waiting: z.array(
    z.object({
      type,
      jobs: z.int(),
      running: z.int().describe('Those of them that a server has taken.'),
      next: time,
      served: z.boolean().describe('This server has the model for them.'),
      problem: z.string().optional().describe('Why one of them is to be tried again.'),
    }),
  ),
  failed: z.int(),
  failures: z.array(z.object({ type, at: time, problem: z.string() })).describe('The latest few.'),
  atLeast: z.boolean().describe('There are more than were counted.'),
});

type Status = z.output<typeof status>;

function list(store: Reader, ledger: 'jobs' | 'failures', order: 'oldest' | 'newest'): Promise<Job[]> {
  return store.listEntries(ledger, { order, limit: MAX_JOBS });
}

export const jobs = defineOperation({
  title: 'Show background jobs',
  description: "Which models are in use, what waits for them, what failed, and what is left of today's budget.",
  role: 'admin',
  effect: 'reads',
  input: z.strictObject({}),
  output: status,

  async execute(_, { read, models: { local, llm } }) {
    const [waiting, failed] = await read(
      async ({ store }) => [await list(store, 'jobs', 'oldest'), await list(store, 'failures', 'newest')] as const,
    );
    const data: Status = {
      local: local && { embedder: local.embedder, reranker: false, entailment: false },
      llm:
        llm &&
        (await read(async (context) => {
          const today = await spendingToday(context);
          const pause = pauseOf(today, llm, context.calendar.now);
          const spent = { tokensToday: today.tokens, callsToday: today.calls, dailyTokens: llm.dailyTokens };
          return { model: llm.model.name, ...spent, pausedUntil: pause && iso(pause.until), problem: pause?.problem };
        }, SERVER_DATASET)),
      waiting: JOB_TYPES.flatMap((type) => {
        const own = waiting.filter((job) => job.type === type);
        const served = Boolean(type.startsWith('llm-') ? llm : local);
        const [first] = own;
        if (!first) return [];
        const running = own.filter((job) => job.running).length;
        const next = iso(first.running ? first.createdAt : first.at);
        return { type, jobs: own.length, running, next, served, problem: own.find((job) => job.problem)?.problem };
      }),
      failed: failed.length,
      failures: failed.slice(0, SHOWN_FAILURES).map(({ type, at, problem = '' }) => ({ type, at: iso(at), problem })),
      atLeast: Math.max(waiting.length, failed.length) === MAX_JOBS,
    };
    return { data, text: () => statusLines(data).join('\n') };
  },
});

function statusLines({ local, llm, waiting, failed, failures, atLeast }: Status): string[] {
  const some = (amount: number): string => `${atLeast ? 'at least ' : ''}${count(amount, 'job')}`;
  return [
    `Local models: ${local?.embedder ?? 'none'}.`,
    llm
      ? `Language model: ${llm.model}. Today: ${count(llm.callsToday, 'call')}, ${llm.tokensToday} of ${llm.dailyTokens} tokens.`
      : 'Language model: none.',
    ...(llm?.pausedUntil ? [`Paused until ${when(llm.pausedUntil)}: ${llm.problem}`] : []),
    ...waiting.map(({ type, jobs, running, next, served, problem }) => {
      const due = served ? `due from ${when(next)}` : 'and this server has no model for that';
      const again = problem && problem !== llm?.problem ? ` Last try: ${problem}` : '';
      return `Waiting: ${type}, ${some(jobs)}, ${running > 0 ? `${running} under way` : due}.${again}`;
    }),
    ...(waiting.length === 0 ? ['Nothing is waiting.'] : []),
    ...(failed > 0 ? [`Failed: ${some(failed)}. The messages are kept; jobs retry runs them again.`] : []),
    ...failures.map(({ type, at, problem }) => `- ${when(at)} ${type}: ${problem}`),
  ];
}

export const jobsRetry = defineOperation({
  title: 'Run jobs now',
  description:
    "Make failed and waiting jobs due now, and end the language model's pause. The daily budget still holds.",
  role: 'admin',
  effect: 'stores',
  input: z.strictObject({}),
  output: z.object({ jobs: z.int() }),

  async execute(_, runtime) {
    const moved = await runtime.write(async (context) => {
      const { store, calendar } = context;
      const failed = await list(store, 'failures', 'oldest');
      const waiting = (await list(store, 'jobs', 'newest')).filter(({ at, running }) => at > calendar.now && !running);
      const again = [...failed, ...waiting].map((job) =>
        jobWrite({ ...job, at: calendar.now, attempts: 0, running: undefined, urgent: true }),
      );
      if (again.length === 0) return 0;
      await append(context, {
        removals: failed.map(({ key }) => ({ ledger: 'failures', key })),
        ledgerWrites: [...again, auditEntry(context, { detail: count(again.length, 'job') })],
      });
      return again.length;
    });
    if (runtime.models.llm) await updateSpending(runtime, () => ({ pausedUntil: undefined, problem: undefined }));
    const text = moved === 0 ? 'No job had failed or was put off.' : `Due now: ${count(moved, 'more job')}.`;
    return { data: { jobs: moved }, text: () => text };
  },
});
