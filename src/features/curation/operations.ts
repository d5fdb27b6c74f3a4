import { consolidate } from './consolidation/consolidate.ts';
import { feedback } from './feedback.ts';
import { curationLog } from './history.ts';
import { pin, pins } from './pins.ts';
import { proposalSettle, proposals } from './proposals.ts';
import { retention } from './retention.ts';
import { demote, promote } from './tiers.ts';
import { curationUndo } from './undo.ts';

export const curationTools = { feedback };
export const curationOperations = {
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
};
