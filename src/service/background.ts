import { setImmediate as yieldToCalls } from 'node:timers/promises';
import { SERVER_DATASET, SERVER_ITSELF } from '../core/call/caller.ts';
import { backfill } from '../features/jobs/embedding.ts';
import { resumeReading } from '../features/jobs/reading.ts';
import { runnersFor } from '../features/jobs/runner.ts';
import { DAY } from '../timeline/intervals.ts';
import type { ResultOf } from './registry.ts';
import type { Service } from './service.ts';

/** How often the queues are looked at, for other replicas' jobs and those that have fallen due. */
const POLL_MS = 1000;
const RECORD_USES_MS = 5000;
const IDLE_MS = 60_000;

/** What a service does between calls: the models' jobs, recording use, and consolidation. It keeps no process alive. */
export class Background {
  private readonly service: Service;
  private readonly report: (error: unknown) => void;
  private readonly stopping = new AbortController();
  private readonly loops: Promise<void>[] = [];
  private readonly sleepers = new Set<{ readonly forJobs: boolean; wake(): void }>();
  private readonly consolidated = new Map<string, number>();
  private lastCall = performance.now();
  private writes = 0;

  constructor(service: Service, report: (error: unknown) => void) {
    this.service = service;
    this.report = report;
    const { signal } = this.stopping;
    for (const runner of runnersFor(service)) this.repeat(() => runner.round(signal, report), POLL_MS, true);
    this.repeat(() => this.recordUses(), RECORD_USES_MS);
    this.repeat(() => this.consolidate(), IDLE_MS);
    this.loops.push(this.backfill().catch(report));
  }

  noteCall({ wrote }: { readonly wrote: boolean }): void {
    this.lastCall = performance.now();
    if (!wrote) return;
    this.writes++;
    for (const { forJobs, wake } of this.sleepers) if (forJobs) wake();
  }

  /** A call to a language model is broken off, and its job put back. */
  async stop(): Promise<void> {
    this.stopping.abort();
    for (const { wake } of this.sleepers) wake();
    await Promise.all(this.loops);
    await this.recordUses().catch(this.report);
  }

  /** Runs `step` again at once while it says that it found work, and otherwise after a pause. */
  private repeat(step: () => Promise<boolean>, pauseMs: number, forJobs = false): void {
    const loop = async (): Promise<void> => {
      while (!this.stopping.signal.aborted) {
        const before = this.writes;
        const worked = await step().catch(this.report);
        if (worked || (forJobs && this.writes !== before)) await yieldToCalls();
        else if (!this.stopping.signal.aborted) await this.sleep(pauseMs, forJobs);
      }
    };
    this.loops.push(loop());
  }

  private sleep(ms: number, forJobs: boolean): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.sleepers.delete(sleeper);
        resolve();
      };
      const [timer, sleeper] = [setTimeout(wake, ms).unref(), { forJobs, wake }];
      this.sleepers.add(sleeper);
    });
  }

  private async datasets(): Promise<string[]> {
    return (await this.service.store.datasets()).flatMap(({ name }) => (name === SERVER_DATASET ? [] : name));
  }

  private async recordUses(): Promise<boolean> {
    for (const dataset of this.service.uses.datasets()) {
      await this.service.recordUses(dataset);
      await yieldToCalls();
    }
    return false;
  }

  /** One bounded run, in the first dataset that has not been finished for a day. */
  private async consolidate(): Promise<boolean> {
    const now = performance.now();
    if (now - this.lastCall < IDLE_MS) return false;
    const dataset = (await this.datasets()).find((name) => now - (this.consolidated.get(name) ?? -DAY) >= DAY);
    if (dataset === undefined) return false;
    // Set first, so that a dataset which fails does not keep the others waiting.
    this.consolidated.set(dataset, now);
    const { data } = await this.service.run('consolidate', {}, { ...SERVER_ITSELF, dataset });
    if ((data as ResultOf<'consolidate'>).more) this.consolidated.delete(dataset);
    return true;
  }

  private async backfill(): Promise<void> {
    const { local } = this.service.models;
    for (const dataset of await this.datasets()) {
      if (this.stopping.signal.aborted) return;
      await resumeReading(this.service.runtimeIn(dataset), this.stopping.signal);
      while (local && !this.stopping.signal.aborted && (await backfill(this.service.runtimeIn(dataset), local)))
        await yieldToCalls();
    }
  }
}
