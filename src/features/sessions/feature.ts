import type { Feature } from '../../core/call/feature.ts';
import { ingestSession } from './ingest-session.ts';
import { ledgers } from './ledgers.ts';

export const feature = { tools: { ingest_session: ingestSession }, ledgers } satisfies Feature;
