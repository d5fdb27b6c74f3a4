import type { Feature } from '../../core/call/feature.ts';
import { contradictions } from './contradictions.ts';
import { remember } from './remember.ts';
import { resolve } from './resolve.ts';
import { retire } from './retire.ts';

export const feature = { tools: { remember, contradictions, resolve, retire } } satisfies Feature;
