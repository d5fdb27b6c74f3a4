import type { z } from 'zod';
import type { Feature } from '../core/call/feature.ts';
import type { LedgerRules } from '../core/call/ledger.ts';
import type { Operation, Subscriber } from '../core/call/operation.ts';
import { feature as admin } from '../features/admin/feature.ts';
import { feature as branches } from '../features/branches/feature.ts';
import { feature as briefing } from '../features/briefing/feature.ts';
import { feature as code } from '../features/code/feature.ts';
import { feature as curation } from '../features/curation/feature.ts';
import { feature as documents } from '../features/documents/feature.ts';
import { feature as erasure } from '../features/erasure/feature.ts';
import { feature as facts } from '../features/facts/feature.ts';
import { feature as history } from '../features/history/feature.ts';
import { feature as jobs } from '../features/jobs/feature.ts';
import { feature as notifications } from '../features/notifications/feature.ts';
import { feature as oauth } from '../features/oauth/feature.ts';
import { feature as reading } from '../features/reading/feature.ts';
import { feature as recall } from '../features/recall/feature.ts';
import { feature as review } from '../features/review/feature.ts';
import { feature as sessions } from '../features/sessions/feature.ts';
import { feature as transfer } from '../features/transfer/feature.ts';
import { feature as usage } from '../features/usage/feature.ts';

/** Their tools are listed in this order. */
const FEATURES = [
  facts,
  sessions,
  recall,
  history,
  briefing,
  documents,
  usage,
  curation,
  review,
  jobs,
  admin,
  transfer,
  branches,
  code,
  reading,
  notifications,
  oauth,
  erasure,
] as const satisfies readonly Feature[];

type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;
type PartOf<Each, Part extends keyof Feature> = Each extends Record<Part, infer Value> ? Value : never;
/** One part of every feature, as one object that keeps each member's own type. */
type Joined<Part extends keyof Feature> = Intersection<PartOf<(typeof FEATURES)[number], Part>>;

function joined<Part extends 'tools' | 'operations' | 'ledgers'>(part: Part): Joined<Part> {
  return Object.assign({}, ...FEATURES.map((feature: Feature) => feature[part]));
}

type Operations = Joined<'tools'> & Joined<'operations'>;

export type OperationName = keyof Operations;
export type InputOf<Name extends OperationName> = z.input<Operations[Name]['input']>;
/** `masked` names the kinds of secret that a write masked, if any. */
export type ResultOf<Name extends OperationName> = z.output<Operations[Name]['output']> & { masked?: string[] };

/** The operations that agents get over MCP. The rest are for people, through REST and the command line. */
export const TOOLS: ReadonlyMap<string, Operation> = new Map(Object.entries(joined('tools')));
export const OPERATIONS: ReadonlyMap<string, Operation> = new Map([...TOOLS, ...Object.entries(joined('operations'))]);
export const LEDGERS: LedgerRules = joined('ledgers');
export const SUBSCRIBERS: readonly Subscriber[] = FEATURES.flatMap((feature: Feature) => feature.subscribers ?? []);
