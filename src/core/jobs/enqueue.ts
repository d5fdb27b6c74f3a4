import { newId } from '../../shared/ids.ts';
import type { Job, JobType } from '../../store/model-records.ts';
import type { LedgerWrite } from '../../store/records.ts';
import type { Context } from '../call/operation.ts';

// Jobs are committed with the write that calls for them, so none can be lost in between.

/** How many records a local model takes at a time. */
export const RECORDS_PER_JOB = 32;

export type JobWrite = Extract<LedgerWrite, { ledger: 'jobs' }>;
type Work = Partial<Pick<Job, 'messages' | 'facts'>>;

/** Keys sort by type, so that of one write's jobs the vectors come first. */
export function newJobKey(type: JobType): string {
  return `${type === 'embed' ? 0 : 1}${newId('x')}`;
}

export function jobWrite(entry: Job): JobWrite {
  return { ledger: 'jobs', entry };
}

export function newJob(type: JobType, now: number, { messages = [], facts = [] }: Work): Job {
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
