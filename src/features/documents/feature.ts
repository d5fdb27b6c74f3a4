import type { Feature } from '../../core/call/feature.ts';
import { ingestDocument } from './ingest-document.ts';
import { ingestThreads } from './ingest-threads.ts';
import { ledgers } from './parts.ts';

export const feature = {
  operations: { ingest_document: ingestDocument, ingest_threads: ingestThreads },
  ledgers,
} satisfies Feature;
