import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { parseArguments, quote, refuse } from '../core/call/arguments.ts';
import { authorize, type Caller, type Grant, LOCAL_USER, SERVER_DATASET, SERVER_ITSELF } from '../core/call/caller.ts';
import { masked } from '../core/call/masking.ts';
import type { Context, Reply, Runtime, Use } from '../core/call/operation.ts';
import { grantOf, hashOf, hasTokens, matches } from '../core/call/tokens.ts';
import { runnersFor } from '../features/jobs/runner.ts';
import { recordUses } from '../features/usage/uses.ts';
import { checkZone } from '../language/time/calendar.ts';
import type { Models } from '../models/ports.ts';
import { HithertoError } from '../shared/errors.ts';
import type { Reader, Store } from '../store/store.ts';
import { branchName } from '../timeline/branches.ts';
import { LEDGERS, OPERATIONS, SUBSCRIBERS } from './registry.ts';
import { UseBuffer, usesIn } from './use-buffer.ts';

const MIN_ADMIN_TOKEN_LENGTH = 16;
/** Few enough that a write which comes meanwhile hardly waits. */
const REPLIES_RECORDED_AT_ONCE = 50;

export interface ServiceOptions {
  /** The IANA zone in which days, weeks and months are read. */
  readonly timezone?: string;
  readonly now?: () => number;
  readonly models?: Models;
  readonly writes?: Writes;
}

/** Somewhere else to run the operations that write. */
export interface Writes {
  run(name: string, given: unknown, caller: Caller): Promise<Reply<object>>;
  noteUses(dataset: string, uses: readonly Use[]): void;
}

/** Runs operations on a store. Everything that serves Hitherto goes through here. */
export class Service {
  readonly store: Store;
  readonly models: Models;
  readonly uses: UseBuffer = new UseBuffer();
  readonly now: () => number;
  private readonly writes: Writes | undefined;
  private readonly zone: string;
  private readonly adminHash: string | undefined;

  /** `adminToken` is accepted as an admin's of every dataset, and is never stored. */
  constructor(
    store: Store,
    { timezone = 'UTC', now = Date.now, models = {}, writes }: ServiceOptions = {},
    adminToken?: string,
  ) {
    checkZone(timezone);
    if (adminToken && (adminToken.length < MIN_ADMIN_TOKEN_LENGTH || !/^[!-~]+$/.test(adminToken))) {
      refuse(
        `HITHERTO_ADMIN_TOKEN needs at least ${MIN_ADMIN_TOKEN_LENGTH} ASCII characters and no spaces. ` +
          'Make one with `openssl rand -hex 32`.',
      );
    }
    this.store = store;
    this.models = models;
    this.writes = writes;
    this.zone = timezone;
    this.now = now;
    this.adminHash = adminToken ? hashOf(adminToken) : undefined;
  }

  async pendingJobs(): Promise<number> {
    return (await this.store.backlogs()).reduce((sum, { jobs }) => sum + jobs, 0);
  }

  async needsToken(): Promise<boolean> {
    return this.adminHash !== undefined || this.store.read(SERVER_DATASET, hasTokens);
  }

  /** Asks the store every time, so that a new or revoked token counts from the next call, on every replica. */
  async authenticate(secret: string | undefined): Promise<Grant> {
    if (secret && this.adminHash && matches(secret, this.adminHash))
      return { user: 'admin', role: 'admin', token: 'admin' };
    const grant = secret && (await this.store.read(SERVER_DATASET, (server) => grantOf(server, secret, this.now())));
    if (grant) return grant;
    if (!(await this.needsToken())) return LOCAL_USER;
    throw new HithertoError(
      'unauthorized',
      secret
        ? 'This token is not valid. Check that it was copied whole, or ask an admin for a new one.'
        : 'This server needs a token. Send "Authorization: Bearer <token>", or set HITHERTO_TOKEN for the command line.',
    );
  }

  async run(name: string, given: unknown, from: Caller): Promise<Reply<object>> {
    const operation = OPERATIONS.get(name);
    if (!operation) {
      throw new HithertoError(
        'not_found',
        `There is no tool ${quote(name)}. Use: ${[...OPERATIONS.keys()].join(', ')}.`,
      );
    }
    authorize(from, name, operation);
    const onlyReads = operation.effect === 'reads' && !operation.auditedRead;
    if (this.writes && !onlyReads) return this.writes.run(name, given, from);
    const input = parseArguments(operation.input, given);
    const caller = typeof input.branch === 'string' ? { ...from, branch: branchName(input.branch) } : from;
    // First, so that the write knows what its caller was told a moment ago.
    if (!onlyReads && !operation.frequent) await this.recordUses(caller.dataset).catch(() => {});
    if (operation.effect !== 'stores' || operation.keepsSecrets) {
      const reply = await operation.execute(input, this.runtime(name, caller));
      const uses = usesIn(reply, caller, this.now());
      if (this.writes && uses.length > 0) this.writes.noteUses(caller.dataset, uses);
      else this.uses.add(caller.dataset, uses);
      return reply;
    }

    const kinds = new Set<string>();
    const safeCaller = { ...caller, project: masked(caller.project, kinds) };
    const reply = await operation.execute(masked(input, kinds), this.runtime(name, safeCaller));
    if (kinds.size === 0) return reply;
    return {
      data: { ...reply.data, masked: [...kinds] },
      text: () => `${reply.text()}\nMasked before storing: ${[...kinds].join(', ')}.`,
    };
  }

  /** Stores what reads of the dataset have given out since the last time. */
  async recordUses(dataset: string): Promise<void> {
    for (let left = this.uses.waitingIn(dataset).length; left > 0; left -= REPLIES_RECORDED_AT_ONCE) {
      const uses = this.uses.take(dataset, REPLIES_RECORDED_AT_ONCE);
      if (uses.length === 0) return;
      await this.runtimeIn(dataset).write(async (context) => context.store.clock > 0 && recordUses(context, uses));
      if (left > REPLIES_RECORDED_AT_ONCE) await yieldToCalls();
    }
  }

  /** Does every job that is due, and rejects if one fails. A server does them by itself. */
  async runJobs(): Promise<void> {
    const failures: unknown[] = [];
    const { signal } = new AbortController();
    for (const runner of runnersFor(this)) while (await runner.round(signal, (error) => failures.push(error)));
    if (failures.length > 0) throw failures[0];
  }

  /** Waits for running calls. */
  async close(): Promise<void> {
    await this.store.close();
    await this.models.local?.close();
  }

  /** For the server's own work in a dataset. */
  runtimeIn(dataset: string): Runtime {
    return this.runtime('background', { ...SERVER_ITSELF, dataset });
  }

  private runtime(action: string, caller: Caller): Runtime {
    const waitingUses = this.uses.waitingIn(caller.dataset);
    // The dataset's own clock keeps order when the machine's stands still or steps back.
    const context = <Access extends Reader>(store: Access, earliest: number): Context<Access> => ({
      store,
      caller,
      action,
      models: this.models,
      subscribers: SUBSCRIBERS,
      ledgers: LEDGERS,
      waitingUses,
      calendar: { now: Math.max(this.now(), earliest), zone: this.zone },
    });
    return {
      caller,
      store: this.store,
      models: this.models,
      calendar: () => ({ now: this.now(), zone: this.zone }),
      read: (work, dataset = caller.dataset) =>
        this.store.read(dataset, (reader) => work(context(reader, reader.clock))),
      write: (work, dataset = caller.dataset) =>
        this.store.write(dataset, (writer) => work(context(writer, writer.clock + 1))),
    };
  }
}
