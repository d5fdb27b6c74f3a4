import type { z } from 'zod';
import type { Operation, Subscriber } from '../core/call/operation.ts';
import { jobsAfter } from '../core/jobs/enqueue.ts';
import { aliasOperations } from '../features/admin/aliases.ts';
import { audit } from '../features/admin/audit.ts';
import { datasetCreate, datasetDelete, datasetList } from '../features/admin/datasets.ts';
import { tokenCreate, tokenList, tokenRevoke } from '../features/admin/tokens.ts';
import { curationOperations, curationTools } from '../features/curation/operations.ts';
import { documentOperations } from '../features/documents/ingest-document.ts';
import { forget } from '../features/erasure/forget.ts';
import { contradictions } from '../features/facts/contradictions.ts';
import { remember } from '../features/facts/remember.ts';
import { resolve } from '../features/facts/resolve.ts';
import { retire } from '../features/facts/retire.ts';
import { changes } from '../features/history/changes.ts';
import { explain } from '../features/history/explain.ts';
import { jobOperations } from '../features/jobs/operations.ts';
import { recall } from '../features/recall/recall.ts';
import { sharedFacts } from '../features/recall/shared-facts.ts';
import { reviewOperations } from '../features/review/operations.ts';
import { ingestSession } from '../features/sessions/ingest-session.ts';
import { exportDataset } from '../features/transfer/export.ts';
import { restore } from '../features/transfer/restore.ts';
import { restatementSignals } from '../features/usage/restatements.ts';
import { captureOperations, captureTools } from './capture-tools.ts';

const tools = {
  remember,
  ingest_session: ingestSession,
  recall,
  changes,
  explain,
  contradictions,
  resolve,
  retire,
  ...captureTools,
  ...curationTools,
  forget,
};

const byName = {
  ...tools,
  ...captureOperations,
  ...documentOperations,
  ...curationOperations,
  ...reviewOperations,
  ...aliasOperations,
  ...jobOperations,
  audit,
  export: exportDataset,
  shared_facts: sharedFacts,
  restore,
  dataset_list: datasetList,
  dataset_create: datasetCreate,
  dataset_delete: datasetDelete,
  token_create: tokenCreate,
  token_list: tokenList,
  token_revoke: tokenRevoke,
};

export type OperationName = keyof typeof byName;
export type InputOf<Name extends OperationName> = z.input<(typeof byName)[Name]['input']>;
/** `masked` names the kinds of secret that a write masked, if any. */
export type ResultOf<Name extends OperationName> = z.output<(typeof byName)[Name]['output']> & { masked?: string[] };

export const OPERATIONS: ReadonlyMap<string, Operation> = new Map<string, Operation>(Object.entries(byName));

/** The operations that agents get over MCP. The rest are for people, through REST and the command line. */
export const TOOLS: ReadonlyMap<string, Operation> = new Map<string, Operation>(Object.entries(tools));

export const SUBSCRIBERS: readonly Subscriber[] = [jobsAfter, restatementSignals];
