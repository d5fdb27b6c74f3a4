import type { Feature } from '../../core/call/feature.ts';
import { recall } from './recall.ts';
import { sharedFacts } from './shared-facts.ts';

export const feature = { tools: { recall }, operations: { shared_facts: sharedFacts } } satisfies Feature;
