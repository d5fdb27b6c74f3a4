import type { Feature } from '../../core/call/feature.ts';
import { ledgers } from './ledgers.ts';
import { branches, settleBranches } from './operations.ts';

export const feature = { operations: { branches, settle_branches: settleBranches }, ledgers } satisfies Feature;
