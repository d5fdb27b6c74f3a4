import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { checkCounts } from '../core/call/arguments.ts';
import { type Caller, meets, SERVER_DATASET, SERVER_ITSELF } from '../core/call/caller.ts';
import type { Reply } from '../core/call/operation.ts';
import { OPERATIONS, type ResultOf } from '../service/registry.ts';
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
    this.addGauge('hitherto_open_disputes', 'Questions that wait for a ruling.', async (caller) => {
      const { data } = await service.run('inbox', { countOnly: true }, caller);
      return (data as ResultOf<'inbox'>).total ?? 0;
    });
    this.addGauge('hitherto_unread_sessions', 'Sessions that wait for a reader.', async (caller) => {
      const { data } = await service.run('reading_status', {}, caller);
      return (data as ResultOf<'reading_status'>).sessions;
    });
    this.addGauge('hitherto_failing_webhooks', 'Webhooks that are being retried, or are paused.', async (caller) => {
      const { data } = await service.run('webhook_list', {}, caller);
      return (data as ResultOf<'webhook_list'>).webhooks.filter(({ status }) => status !== 'active').length;
    });
  }

  /** Measured in each dataset at each scrape. If the store fails, the gauge is empty and the other metrics still come. */
  private addGauge(name: string, help: string, measure: (caller: Caller) => Promise<number>): void {
    const collect = async (): Promise<void> => {
      const values = new Map<string, number>();
      try {
        for (const { name: dataset } of await this.service.store.datasets()) {
          if (dataset !== SERVER_DATASET) values.set(dataset, await measure({ ...SERVER_ITSELF, dataset }));
        }
      } catch (error) {
        this.log.warn({ error, metric: name }, 'unmeasured');
      }
      gauge.reset();
      for (const [dataset, value] of values) gauge.set({ dataset }, value);
    };
    const gauge = new Gauge({ name, help, labelNames: ['dataset'], registers: [this.metrics], collect });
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
