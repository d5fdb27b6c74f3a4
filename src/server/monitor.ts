import { Counter, collectDefaultMetrics, Histogram, Registry } from 'prom-client';
import { checkCounts } from '../core/call/arguments.ts';
import { type Caller, meets } from '../core/call/caller.ts';
import type { Reply } from '../core/call/operation.ts';
import { OPERATIONS } from '../service/registry.ts';
import type { Service } from '../service/service.ts';
import { HithertoError } from '../shared/errors.ts';
import type { Logger } from './log.ts';

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5];

/** Runs calls for the server, and tells the operator about them through logs and metrics. */
export class Monitor {
  readonly metrics: Registry = new Registry();
  private readonly service: Service;
  private readonly log: Logger;
  private readonly calls = new Histogram({
    name: 'hitherto_call_seconds',
    help: 'How long operations took, by outcome.',
    labelNames: ['operation', 'outcome'],
    buckets: SECONDS,
    registers: [this.metrics],
  });
  private readonly refusals = new Counter({
    name: 'hitherto_refused_requests_total',
    help: 'HTTP requests that were answered with an error.',
    labelNames: ['code'],
    registers: [this.metrics],
  });

  constructor(service: Service, log: Logger) {
    this.service = service;
    this.log = log;
    collectDefaultMetrics({ register: this.metrics });
  }

  /** Rejects only with a `HithertoError`. */
  async run(name: string, given: unknown, caller: Caller): Promise<Reply<object>> {
    const operation = OPERATIONS.has(name) ? name : 'unknown';
    const stop = this.calls.startTimer({ operation });
    let outcome = 'ok';
    try {
      // Here too, because a write's arguments are copied to another thread before they are checked.
      const found = OPERATIONS.get(name);
      if (found && found.effect !== 'reads' && meets(caller, found)) checkCounts(found.input, given);
      return await this.service.run(name, given, caller);
    } catch (error) {
      const failure = this.failureOf(error);
      outcome = failure.code;
      throw failure;
    } finally {
      const ms = Math.round(stop({ outcome }) * 10_000) / 10;
      const level = outcome === 'forbidden' || outcome === 'unavailable' ? 'warn' : 'debug';
      this.log[level]({ operation, dataset: caller.dataset, token: caller.token, outcome, ms }, 'call');
    }
  }

  refused(error: unknown): HithertoError {
    const failure = this.failureOf(error);
    this.refusals.inc({ code: failure.code });
    this.log[failure.code === 'unauthorized' ? 'warn' : 'debug']({ code: failure.code }, 'refused');
    return failure;
  }

  /** Anything but our own errors is a bug: the operator learns where, and the caller only that it happened. */
  failureOf(error: unknown): HithertoError {
    if (error instanceof HithertoError) return error;
    this.log.error({ error }, 'failed');
    return new HithertoError('internal', 'The server failed on this call. Its log says where.');
  }
}
