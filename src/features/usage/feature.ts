import type { Feature } from '../../core/call/feature.ts';
import { ledgers } from './ledgers.ts';
import { restatementSignals } from './restatements.ts';

export const feature = { ledgers, subscribers: [restatementSignals] } satisfies Feature;
