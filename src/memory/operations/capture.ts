import { inject } from '../capture/inject.ts';
import { recordTold, told } from '../capture/told-operations.ts';
import { brief } from './brief.ts';

export const captureTools = { brief };
export const captureOperations = { inject, record_told: recordTold, told };
