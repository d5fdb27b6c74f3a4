import type { z } from 'zod';
import type { Calendar } from '../../language/time/calendar.ts';
import type { Models } from '../../models/ports.ts';
import type {
  AccessRole,
  IndexedEdge,
  IndexedRow,
  LedgerWrite,
  StoredFact,
  StoredMessage,
} from '../../store/records.ts';
import type { Reader, Store, Writer } from '../../store/store.ts';
import type { Finding, Ruling } from '../../timeline/log.ts';
import type { Caller } from './caller.ts';
import type { LedgerRules } from './ledger.ts';

export interface Context<Access extends Reader = Reader> {
  readonly store: Access;
  readonly caller: Caller;
  /** The operation's name. */
  readonly action: string;
  /** `now` is never before the dataset's last write, and in a write it is strictly after it. */
  readonly calendar: Calendar;
  /** Never wait for one here: it would hold the transaction open. */
  readonly models: Models;
  readonly subscribers: readonly Subscriber[];
  readonly ledgers: LedgerRules;
  /** What replies gave out in this dataset that is not recorded yet, reply by reply. */
  readonly waitingUses?: readonly (readonly Use[])[];
}

/** A fact that a reply gave to somebody. */
export interface Use {
  readonly id: string;
  readonly user: string;
  /** The same for all the facts of one reply, which come in its order. */
  readonly at: number;
  /** It was given unasked, as in a brief, which is no evidence that anybody needed it. */
  readonly shown?: boolean;
}

/** The rows and edges that a write made or changed, as they now stand. */
export interface Effects {
  readonly rows: readonly IndexedRow[];
  readonly edges: readonly IndexedEdge[];
}

/** What a write is about to commit. */
export interface Appended extends Effects {
  readonly messages: readonly StoredMessage[];
  readonly facts: readonly StoredFact[];
  readonly findings: readonly Finding[];
  readonly rulings: readonly Ruling[];
  /**
   * Where the facts come from. `moved` ones are copies in another scope, which nobody said again. `loaded` ones
   * bring their findings with them, as do a document's, an export's, and the rest of a topic after an erasure.
   */
  readonly origin: 'said' | 'moved' | 'loaded';
}

/** Runs inside every write. The entries that it gives are committed with the write, or not at all. */
export type Subscriber = (context: Context, appended: Appended) => Promise<readonly LedgerWrite[]>;

/** One call's way into the store. Transactions are on the caller's dataset unless they name another. */
export interface Runtime {
  readonly caller: Caller;
  readonly store: Pick<Store, 'datasets' | 'drop' | 'scrub'>;
  readonly models: Models;
  /** By the machine's clock, which may be behind a dataset's. It costs no transaction. */
  calendar(): Calendar;
  read<T>(work: (context: Context) => Promise<T>, dataset?: string): Promise<T>;
  write<T>(work: (context: Context<Writer>) => Promise<T>, dataset?: string): Promise<T>;
}

export interface Reply<Data> {
  readonly data: Data;
  /** The same answer as compact text for a model or a terminal. */
  text(): string;
  /** The ids of the facts that the caller asked for and got. Their use is recorded afterwards. */
  readonly used?: readonly string[];
  /** Those that it gave unasked. They never count as used. */
  readonly shown?: readonly string[];
}

/** Defined once; MCP, REST, the CLI and the library all serve it from here. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodObject = z.ZodObject> {
  readonly title: string;
  readonly description: string;
  readonly role: AccessRole;
  /** Secrets are masked in the arguments of one that `stores`. One that `erases` must see them as given. */
  readonly effect: 'reads' | 'stores' | 'erases';
  /** It changes what the team is told, so a client may want to ask first. Implied by `erases`. */
  readonly destructive?: boolean;
  /** Its arguments hold a secret that has to be stored as it is. */
  readonly keepsSecrets?: boolean;
  /** It only reads, but notes in the audit log that it ran, so it runs where writes do. */
  readonly auditedRead?: boolean;
  /** It is called often, so it does not wait for `waitingUses` to be recorded, as other writes do. */
  readonly frequent?: boolean;
  /** It is about all datasets, so the caller must have them all. */
  readonly serverWide?: boolean;
  readonly input: Input;
  readonly output: Output;
  /** The argument that the command line takes without a flag. */
  readonly positional?: string;
  execute(input: z.output<Input>, runtime: Runtime): Promise<Reply<z.output<Output>>>;
}

type InOneTransaction<Input extends z.ZodObject, Output extends z.ZodObject, Access extends Reader> = Omit<
  Operation<Input, Output>,
  'effect' | 'execute'
> & { run(input: z.output<Input>, context: Context<Access>): Promise<Reply<z.output<Output>>> };

export function defineOperation<Input extends z.ZodObject, Output extends z.ZodObject>(
  operation: Operation<Input, Output>,
): Operation<Input, Output> {
  return operation;
}

export function defineRead<Input extends z.ZodObject, Output extends z.ZodObject>({
  run,
  ...operation
}: InOneTransaction<Input, Output, Reader>): Operation<Input, Output> {
  return { ...operation, effect: 'reads', execute: (input, { read }) => read((context) => run(input, context)) };
}

export function defineWrite<Input extends z.ZodObject, Output extends z.ZodObject>({
  run,
  ...operation
}: InOneTransaction<Input, Output, Writer>): Operation<Input, Output> {
  return { ...operation, effect: 'stores', execute: (input, { write }) => write((context) => run(input, context)) };
}
