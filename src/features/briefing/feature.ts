import type { Feature } from '../../core/call/feature.ts';
import { brief } from './brief.ts';
import { inject } from './inject.ts';
import { recordTold, told } from './told-operations.ts';

export const feature = { tools: { brief }, operations: { inject, record_told: recordTold, told } } satisfies Feature;
