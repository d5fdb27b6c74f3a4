import type { Feature } from '../../core/call/feature.ts';
import { codeAnchors, codeNames, codeUpdate } from './anchors.ts';
import { syncMark, syncState } from './checkpoints.ts';
import { fileContext } from './file-context.ts';
import { ledgers } from './ledgers.ts';

export const feature = {
  tools: { file_context: fileContext },
  operations: {
    sync_state: syncState,
    sync_mark: syncMark,
    code_names: codeNames,
    code_anchors: codeAnchors,
    code_update: codeUpdate,
  },
  ledgers,
} satisfies Feature;
