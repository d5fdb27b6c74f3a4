import type { Feature } from '../../core/call/feature.ts';
import { consolidate } from './consolidation/consolidate.ts';
import { feedback } from './feedback.ts';
import { curationLog } from './history.ts';
import { ledgers } from './ledgers.ts';
import { pin, pins } from './pins.ts';
import { proposalSettle, proposals } from './proposals.ts';
import { retention } from './retention.ts';
import { demote, promote } from './tiers.ts';
import { curationUndo } from './undo.ts';

export const feature = {
  tools: { feedback },
  ledgers,
  operations: {
    pin,
    pins,
    promote,
    demote,
    proposals,
    proposal_settle: proposalSettle,
    consolidate,
    retention,
    curation_log: curationLog,
    curation_undo: curationUndo,
  },
} satisfies Feature;
