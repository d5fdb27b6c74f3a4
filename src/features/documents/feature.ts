import type { Feature } from '../../core/call/feature.ts';
import { ingestDocument } from './ingest-document.ts';
import { ledgers } from './parts.ts';

export const feature = { operations: { ingest_document: ingestDocument }, ledgers } satisfies Feature;
