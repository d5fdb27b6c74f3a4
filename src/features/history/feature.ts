import type { Feature } from '../../core/call/feature.ts';
import { changes } from './changes.ts';
import { explain } from './explain.ts';

export const feature = { tools: { changes, explain } } satisfies Feature;
