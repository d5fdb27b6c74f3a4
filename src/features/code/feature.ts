import type { Feature } from '../../core/call/feature.ts';

export const feature = {} satisfies Feature;
