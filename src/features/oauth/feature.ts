import type { Feature } from '../../core/call/feature.ts';
import { ledgers } from './grants.ts';
import { grantList, grantRevoke } from './operations.ts';

export const feature = { operations: { grant_list: grantList, grant_revoke: grantRevoke }, ledgers } satisfies Feature;
