import type { z } from 'zod';
import type { Calendar } from '../language/time/calendar.ts';
import type { Reader, Writer } from '../store/store.ts';

/** Each role may do all that the ones before it may. */
export const ROLES = ['reader', 'writer', 'reviewer', 'admin'] as const;
export type AccessRole = (typeof ROLES)[number];

export interface Caller {
  readonly user: string;
  readonly role: AccessRole;
  readonly dataset: string;
  /** The project of writes that name none. */
  readonly project?: string;
}

export interface Context<Access extends Reader = Reader> {
  readonly store: Access;
  readonly caller: Caller;
  /** `now` is never before the dataset's last write, and in a write it is strictly after it. */
  readonly calendar: Calendar;
}

export interface Reply<Data> {
  readonly data: Data;
  /** The same answer as compact text for a model or a terminal. */
  text(): string;
}

/** Defined once; MCP, REST, the CLI and the library all serve it from here. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  readonly title: string;
  readonly description: string;
  /** A reader's operation runs in a read; every other in a write. */
  readonly role: AccessRole;
  readonly input: Input;
  readonly output: Output;
  /** The argument that the command line takes without a flag. */
  readonly positional?: string;
  run(input: z.output<Input>, context: Context<Writer>): Promise<Reply<z.output<Output>>>;
}

export function defineOperation<Input extends z.ZodObject, Output extends z.ZodObject>(
  operation: Operation<Input, Output>,
): Operation<Input, Output> {
  return operation;
}
