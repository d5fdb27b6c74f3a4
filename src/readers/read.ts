import { setTimeout as sleep } from 'node:timers/promises';
import type { Runner } from '../client/client.ts';
import { count } from '../core/view/lines.ts';
import { estimateOf } from '../features/reading/operations.ts';
import { withRefusal } from '../features/reading/prompt.ts';
import type { InputOf, ResultOf } from '../service/registry.ts';
import { HithertoError } from '../shared/errors.ts';
import { spend, spentToday } from './allowance.ts';
import { type Program, QuotaError } from './programs.ts';

export interface ReadingRun {
  readonly server: Runner;
  readonly program: Program;
  readonly request: InputOf<'reading_next'>;
  readonly dailyTokens: number;
  readonly maxTasks: number;
  readonly signal: AbortSignal;
  say(line: string): void;
}

type Task = NonNullable<ResultOf<'reading_next'>['task']>;

/** Has a program answer tasks until none is left. Each is stored as it is answered, so a run may end anywhere. */
export async function readAll(run: ReadingRun): Promise<void> {
  const { server, program, request, dailyTokens, maxTasks, signal, say } = run;
  const status = await server.json<ResultOf<'reading_status'>>('reading_status', { project: request.project });
  if (status.readable > 0) {
    say(`To read: ${count(status.readable, 'session')}, ${estimateOf(status)}.`);
    say(`Reader: ${program.name}, paid for by ${program.payer}.`);
    const left = Math.max(dailyTokens - spentToday().tokens, 0).toLocaleString('en');
    say(`${left} tokens of today's cap are left. Ctrl-C stops, and loses nothing that was read.`);
  }
  for (let done = 0; done < maxTasks && !signal.aborted; done++) {
    const { task, busyUntil } = await server.json<ResultOf<'reading_next'>>('reading_next', request);
    if (busyUntil) throw new HithertoError('conflict', `Somebody else is reading. Their task lapses at ${busyUntil}.`);
    if (!task) return say('Nothing is left to read.');
    const { facts, contradictions, dropped } = await answer(task, run).catch(async (error) => {
      if (error instanceof QuotaError) spend('quota');
      await server.json('reading_release', { id: task.id }).catch(() => {});
      throw error;
    });
    const found = `${count(facts.length, 'fact')}, ${count(contradictions.length, 'contradiction')}`;
    say(`Task ${done + 1} of about ${Math.max(status.tasks, done + 1)}: ${count(task.sessions, 'session')}, ${found}.`);
    for (const problem of dropped) say(`  Left out: ${problem}`);
  }
}

/** A refused reply goes back once, with the reason. */
async function answer(task: Task, run: ReadingRun): Promise<ResultOf<'reading_submit'>> {
  const { id, prompt, schema } = task;
  const ask = (text: string): Promise<string> => {
    const tokens = Math.ceil((task.tokens * text.length) / prompt.length);
    if (spentToday().tokens + tokens > run.dailyTokens) {
      const cap = run.dailyTokens.toLocaleString('en');
      throw new HithertoError(
        'conflict',
        `The next task would pass today's cap of ${cap} tokens. Go on tomorrow, or raise --daily-tokens.`,
      );
    }
    spend(tokens);
    return run.program.ask({ prompt: text, schema }, run.signal);
  };
  const reply = await ask(prompt);
  try {
    return await run.server.json('reading_submit', { id, reply });
  } catch (error) {
    if (!(error instanceof HithertoError) || error.code !== 'invalid') throw error;
    const second = await ask(withRefusal(prompt, reply, error.message));
    return run.server.json('reading_submit', { id, reply: second, dropInvalid: true });
  }
}

/** How many quiet periods in a row an unattended reader waits for a session that is still going. */
const MAX_WAITS = 48;

/** Unattended: reads only the caller's own sessions, each once it has gone quiet, and not after a quota error today. */
export async function readWhenQuiet(run: ReadingRun, quietSeconds: number): Promise<void> {
  for (let waits = 0; waits < MAX_WAITS; waits++) {
    await sleep(quietSeconds * 1000, undefined, { signal: run.signal }).catch(() => {});
    if (run.signal.aborted) return;
    if (spentToday().hitQuota) return run.say('The account reached a limit today, so nothing is read until tomorrow.');
    await readAll({ ...run, request: { ...run.request, own: true, quietSeconds } });
    const { own } = await run.server.json<ResultOf<'reading_status'>>('reading_status', {
      project: run.request.project,
    });
    if (own === 0) return;
  }
}
