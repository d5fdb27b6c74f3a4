import { HithertoError } from '../errors.ts';
import { checkZone } from '../language/time/calendar.ts';
import type { Store, Writer } from '../store/store.ts';
import { parseArguments, quote, refuse } from './input/arguments.ts';
import { LIMITS } from './limits.ts';
import { type Caller, type Operation, type Reply, ROLES } from './operation.ts';
import { OPERATIONS } from './operations/index.ts';

export const DEFAULT_DATASET = 'main';

/** Whoever calls a server that has no tokens. */
export const LOCAL_USER = { user: 'local', role: 'admin' } as const;

export interface ServiceOptions {
  /** The IANA zone in which days, weeks and months are read. */
  readonly timezone?: string;
  readonly now?: () => number;
}

/** Runs operations on a store. Everything that serves Hitherto goes through here. */
export class Service {
  readonly store: Store;
  private readonly zone: string;
  private readonly now: () => number;

  constructor(store: Store, { timezone = 'UTC', now = Date.now }: ServiceOptions = {}) {
    checkZone(timezone);
    this.store = store;
    this.zone = timezone;
    this.now = now;
  }

  async run(name: string, given: unknown, caller: Caller): Promise<Reply<object>> {
    const operation = OPERATIONS.get(name);
    if (!operation) {
      throw new HithertoError(
        'not_found',
        `There is no tool ${quote(name)}. Use: ${[...OPERATIONS.keys()].join(', ')}.`,
      );
    }
    checkCaller(caller);
    if (!mayRun(caller, operation)) {
      throw new HithertoError('forbidden', `${name} needs the role ${operation.role}; yours is ${caller.role}.`);
    }
    const input = parseArguments(operation.input, given);
    // The dataset's own clock keeps order when the machine's stands still or steps back.
    const run = (store: Writer, earliest: number): Promise<Reply<object>> =>
      operation.run(input, { store, caller, calendar: { now: Math.max(this.now(), earliest), zone: this.zone } });
    return operation.role === 'reader'
      ? this.store.read(caller.dataset, (reader) => run({ ...reader, commit: refuseCommit }, reader.clock))
      : this.store.write(caller.dataset, (writer) => run(writer, writer.clock + 1));
  }
}

export function mayRun(caller: Caller, operation: Operation): boolean {
  return ROLES.indexOf(caller.role) >= ROLES.indexOf(operation.role);
}

export function checkCaller({ dataset, user, project }: Caller): void {
  if (!/^[A-Za-z0-9][\w.-]{0,63}$/.test(dataset)) {
    refuse(
      `The dataset name ${quote(dataset)} is not valid. Use up to 64 letters, digits, dots, dashes and underscores.`,
    );
  }
  for (const [name, value] of Object.entries({ user, project })) {
    if (value !== undefined && (value.trim() === '' || value.length > LIMITS.name)) {
      refuse(`The ${name} ${quote(value)} is not valid. Use 1 to ${LIMITS.name} characters.`);
    }
  }
}

async function refuseCommit(): Promise<never> {
  throw new Error("A reader's operation tried to write.");
}
