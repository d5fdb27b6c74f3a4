import type { Feature } from '../../core/call/feature.ts';
import { ledgers } from './ledgers.ts';

export const feature = { ledgers } satisfies Feature;
