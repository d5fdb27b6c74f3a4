import type { Feature } from '../../core/call/feature.ts';
import type { Appended, Context } from '../../core/call/operation.ts';
import { type JobWrite, judgingJobs, localJobs, spoken } from '../../core/jobs/enqueue.ts';
import { ledgers } from './ledgers.ts';
import { jobs, jobsRetry } from './operations.ts';
import { reprocess } from './reprocess.ts';

/** What any write leaves for the models. */
async function jobsAfter(context: Context, { messages, facts, findings, origin }: Appended): Promise<JobWrite[]> {
  if (!context.models.local && !context.models.llm) return [];
  const ids = facts.flatMap(({ erased, id }) => (erased ? [] : id));
  const embedding = localJobs(context, 'embed', { messages: spoken(messages).map(({ key }) => key), facts: ids });
  if (origin === 'loaded') return embedding;
  return [...embedding, ...localJobs(context, 'compare', { facts: ids }), ...(await judgingJobs(context, findings))];
}

export const feature = {
  operations: { jobs, jobs_retry: jobsRetry, reprocess },
  ledgers,
  subscribers: [jobsAfter],
} satisfies Feature;
