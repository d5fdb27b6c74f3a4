import type { Feature } from '../../core/call/feature.ts';
import { ingestDocument } from './ingest-document.ts';

export const feature = { operations: { ingest_document: ingestDocument } } satisfies Feature;
