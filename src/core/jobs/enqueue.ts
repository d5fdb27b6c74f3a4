import { keyOf, newId } from '../../shared/ids.ts';
import type { Job, JobType } from '../../store/model-records.ts';
import type { LedgerWrite, StoredMessage } from '../../store/records.ts';
import { type Finding, SURE } from '../../timeline/log.ts';
import type { Context } from '../call/operation.ts';

// Jobs are committed with the write that calls for them, so none can be lost in between.

/** How many records a local model takes at a time. */
export const RECORDS_PER_JOB = 32;
/** A language model's call is worth making for this much: bytes of a session, or pairs of facts. */
export const CALL_SIZE = { 'llm-extract': 8000, 'llm-judge': 12 } as const;

/** For a turn's role, author and date. */
const TURN_OVERHEAD = 50;

export type JobWrite = Extract<LedgerWrite, { ledger: 'jobs' }>;
type Work = Partial<Pick<Job, 'messages' | 'facts'>>;

/** Keys sort by type, so that of one write's jobs the vectors come first. */
export function newJobKey(type: JobType): string {
  return `${type === 'embed' ? 0 : 1}${newId('x')}`;
}

export function jobWrite(entry: Job): JobWrite {
  return { ledger: 'jobs', entry };
}

function newJob(type: JobType, now: number, { messages = [], facts = [] }: Work): Job {
  return { key: newJobKey(type), at: now, type, createdAt: now, messages, facts, attempts: 0 };
}

export function localJobs({ models, calendar }: Context, type: JobType, work: Work): JobWrite[] {
  if (!models.local) return [];
  return Object.entries(work).flatMap(([kind, keys]) =>
    Array.from({ length: Math.ceil(keys.length / RECORDS_PER_JOB) }, (_, index) => {
      const part = keys.slice(index * RECORDS_PER_JOB, (index + 1) * RECORDS_PER_JOB);
      return jobWrite(newJob(type, calendar.now, { [kind]: part }));
    }),
  );
}

export function judgingJobs(context: Context, findings: readonly Finding[]): Promise<JobWrite[]> {
  const unsure = findings.filter(({ relation, confidence }) => relation === 'clash' && confidence < SURE);
  const items = unsure.map(({ first, second, learnedAt }) => ({ facts: [first, second], size: 1, at: learnedAt }));
  return gathered(context, 'llm-judge', [], items);
}

/** For messages of one session, in order. */
export async function extractionJobs(context: Context, messages: readonly StoredMessage[]): Promise<JobWrite[]> {
  const turns = spoken(messages);
  const items = turns.map(({ key, text, at }) => ({
    messages: [key],
    size: Buffer.byteLength(text) + TURN_OVERHEAD,
    at,
  }));
  return [
    ...localJobs(context, 'extract', { messages: turns.flatMap(({ key, role }) => (role === 'user' ? key : [])) }),
    ...(await gathered(context, 'llm-extract', [turns[0]?.sessionId, turns[0]?.scope], items)),
  ];
}

export function spoken(messages: readonly StoredMessage[]): StoredMessage[] {
  return messages.filter(({ role }) => role !== 'tool');
}

/**
 * Hooks send a turn at a time, and a call for each would be wasteful. So items gather in their group's open job, which
 * falls due once it is full or nothing has been said for a while.
 */
async function gathered(
  { store, models, calendar: { now } }: Context,
  type: keyof typeof CALL_SIZE,
  group: readonly unknown[],
  items: readonly (Work & { readonly size: number; readonly at: number })[],
): Promise<JobWrite[]> {
  if (!models.llm || items.length === 0) return [];
  const empty: Job = { ...newJob(type, now, {}), key: keyOf([type, ...group]), size: 0 };
  let [open = empty] = await store.entries('jobs', [empty.key]);
  const jobs: Job[] = [];
  for (const { messages = [], facts = [], size, at } of items) {
    if ((open.size ?? 0) >= CALL_SIZE[type]) {
      jobs.push({ ...open, key: newJobKey(type), at: now });
      open = empty;
    }
    const total = (open.size ?? 0) + size;
    const due = total >= CALL_SIZE[type] ? now : Math.max(now, at + models.llm.delayMs);
    open = {
      ...open,
      at: due,
      size: total,
      messages: [...open.messages, ...messages],
      facts: [...open.facts, ...facts],
    };
  }
  return [...jobs, open].map(jobWrite);
}
