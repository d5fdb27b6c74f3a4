import type { Feature } from '../../core/call/feature.ts';
import { ledgers } from './ledgers.ts';
import { readingNext, readingRelease, readingStatus, readingSubmit } from './operations.ts';
import { queueTurns } from './queue.ts';

export const feature = {
  tools: { reading_next: readingNext, reading_submit: readingSubmit },
  operations: { reading_status: readingStatus, reading_release: readingRelease },
  ledgers,
  subscribers: [queueTurns],
} satisfies Feature;
