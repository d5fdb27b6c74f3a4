import type { z } from 'zod';
import type { Operation } from '../operation.ts';
import { changes } from './changes.ts';
import { contradictions } from './contradictions.ts';
import { explain } from './explain.ts';
import { ingestSession } from './ingest-session.ts';
import { recall } from './recall.ts';
import { remember } from './remember.ts';
import { resolve } from './resolve.ts';
import { retire } from './retire.ts';

const byName = { remember, ingest_session: ingestSession, recall, changes, explain, contradictions, resolve, retire };

export type OperationName = keyof typeof byName;
export type InputOf<Name extends OperationName> = z.input<(typeof byName)[Name]['input']>;
export type ResultOf<Name extends OperationName> = z.output<(typeof byName)[Name]['output']>;

export const OPERATIONS: ReadonlyMap<string, Operation> = new Map<string, Operation>(Object.entries(byName));
