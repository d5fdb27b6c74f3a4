import { callerFor, LOCAL_USER } from './core/call/caller.ts';
import type { Reply } from './core/call/operation.ts';
import { checkZone } from './language/time/calendar.ts';
import { type ModelOptions, openModels } from './models/open.ts';
import { Background } from './service/background.ts';
import { type InputOf, OPERATIONS, type OperationName, type ResultOf } from './service/registry.ts';
import { Service, type ServiceOptions } from './service/service.ts';
import { openStore, type StoreOptions } from './store/open.ts';

export type { Change, Contradiction, Fact, Message, Ruling, Window } from './core/call/shapes.ts';
export { type ErrorCode, HithertoError } from './shared/errors.ts';
export type { InputOf, OperationName, ResultOf };

export interface MemoryOptions extends StoreOptions, ModelOptions, Pick<ServiceOptions, 'timezone' | 'now'> {
  /** By default `main`. */
  readonly dataset?: string;
  /** The default author; `local` unless given. */
  readonly user?: string;
  /** The project of writes that name none. */
  readonly project?: string;
}

type Method<Name extends OperationName> = (input: InputOf<Name>) => Promise<ResultOf<Name>>;
type Query<Name extends OperationName> = (input?: InputOf<Name>) => Promise<ResultOf<Name>>;

/** One dataset, in this process. The methods are the tools, and reject with a `HithertoError`. */
export interface Memory {
  readonly remember: Method<'remember'>;
  readonly ingestSession: Method<'ingest_session'>;
  readonly recall: Query<'recall'>;
  readonly changes: Query<'changes'>;
  readonly explain: Method<'explain'>;
  readonly contradictions: Query<'contradictions'>;
  readonly resolve: Method<'resolve'>;
  readonly retire: Method<'retire'>;
  readonly brief: Query<'brief'>;
  readonly feedback: Method<'feedback'>;
  readonly fileContext: Method<'file_context'>;
  readonly readingNext: Query<'reading_next'>;
  readonly readingSubmit: Method<'reading_submit'>;
  readonly forget: Method<'forget'>;
  /** Runs a tool and gives the text that a model would read. */
  text<Name extends OperationName>(name: Name, input: InputOf<Name>): Promise<string>;
  /** Waits for running calls. */
  close(): Promise<void>;
}

/**
 * @example
 * const memory = await openMemory({ data: './memory' });
 * await memory.remember({ text: 'The api cache is Valkey.' });
 * const { facts } = await memory.recall({ query: 'api cache' });
 */
export async function openMemory(options: MemoryOptions = {}): Promise<Memory> {
  const caller = callerFor({ ...LOCAL_USER, user: options.user ?? LOCAL_USER.user }, options);
  checkZone(options.timezone ?? 'UTC');
  const models = openModels(options);
  const service = new Service(await openStore(options), { timezone: options.timezone, now: options.now, models });
  // A job's failure is kept with the job, where `jobs` shows it.
  const background = new Background(service, () => {});
  const run = async (name: OperationName, input: unknown): Promise<Reply<object>> => {
    const reply = await service.run(name, input, caller);
    background.noteCall({ wrote: OPERATIONS.get(name)?.effect !== 'reads' });
    return reply;
  };
  const method =
    <Name extends OperationName>(name: Name): Query<Name> =>
    async (input) =>
      (await run(name, input)).data as ResultOf<Name>;
  return {
    remember: method('remember'),
    ingestSession: method('ingest_session'),
    recall: method('recall'),
    changes: method('changes'),
    explain: method('explain'),
    contradictions: method('contradictions'),
    resolve: method('resolve'),
    retire: method('retire'),
    brief: method('brief'),
    feedback: method('feedback'),
    fileContext: method('file_context'),
    readingNext: method('reading_next'),
    readingSubmit: method('reading_submit'),
    forget: method('forget'),
    text: async (name, input) => (await run(name, input)).text(),
    async close() {
      await background.stop();
      await service.close();
    },
  };
}
