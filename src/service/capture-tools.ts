import { brief } from '../features/briefing/brief.ts';
import { inject } from '../features/briefing/inject.ts';
import { recordTold, told } from '../features/briefing/told-operations.ts';

export const captureTools = { brief };
export const captureOperations = { inject, record_told: recordTold, told };
