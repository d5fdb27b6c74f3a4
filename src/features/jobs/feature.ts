import type { Feature } from '../../core/call/feature.ts';
import type { Appended, Context } from '../../core/call/operation.ts';
import { type JobWrite, localJobs } from '../../core/jobs/enqueue.ts';
import { ledgers } from './ledgers.ts';
import { jobs, jobsRetry } from './operations.ts';
import { readingJobAfter } from './reading.ts';
import { reprocess } from './reprocess.ts';

async function embeddingJobsAfter(context: Context, { messages, facts }: Appended): Promise<JobWrite[]> {
  return localJobs(context, 'embed', {
    messages: messages.flatMap(({ key, role }) => (role === 'tool' ? [] : key)),
    facts: facts.flatMap(({ id, erased }) => (erased ? [] : id)),
  });
}

export const feature = {
  operations: { jobs, jobs_retry: jobsRetry, reprocess },
  ledgers,
  subscribers: [embeddingJobsAfter, readingJobAfter],
} satisfies Feature;
