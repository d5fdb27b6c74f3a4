import type { z } from 'zod';
import { aliasOperations } from '../aliases/operations.ts';
import { curationOperations, curationTools } from '../curation/operations.ts';
import { restatementSignals } from '../curation/restatements.ts';
import { jobsAfter } from '../jobs/enqueue.ts';
import { jobOperations } from '../jobs/operations.ts';
import type { Operation, Subscriber } from '../operation.ts';
import { reviewOperations } from '../review/operations.ts';
import { audit } from './audit.ts';
import { captureOperations, captureTools } from './capture.ts';
import { changes } from './changes.ts';
import { contradictions } from './contradictions.ts';
import { datasetCreate, datasetDelete, datasetList } from './datasets.ts';
import { documentOperations } from './documents.ts';
import { explain } from './explain.ts';
import { exportDataset } from './export.ts';
import { forget } from './forget.ts';
import { ingestSession } from './ingest-session.ts';
import { recall } from './recall.ts';
import { remember } from './remember.ts';
import { resolve } from './resolve.ts';
import { restore } from './restore.ts';
import { retire } from './retire.ts';
import { sharedFacts } from './shared-facts.ts';
import { tokenCreate, tokenList, tokenRevoke } from './tokens.ts';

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
