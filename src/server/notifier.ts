import { setTimeout as sleep } from 'node:timers/promises';
import { SERVER_DATASET } from '../core/call/caller.ts';
import { deliverDue } from '../features/notifications/delivery.ts';
import type { Service } from '../service/service.ts';

const POLL_MS = 1000;

/** Keeps every dataset's webhooks supplied. A dataset is read only when it was written to, or something is due in it. */
export class Notifier {
  private readonly service: Service;
  private readonly publicUrl: string;
  private readonly report: (error: unknown) => void;
  private readonly stopping = new AbortController();
  private readonly looked = new Map<string, { readonly clock: number; readonly againAt: number }>();
  /** By dataset, so that a slow receiver holds up no other dataset. */
  private readonly running = new Map<string, Promise<void>>();
  private readonly loop: Promise<void>;

  constructor(service: Service, publicUrl: string, report: (error: unknown) => void) {
    this.service = service;
    this.publicUrl = publicUrl;
    this.report = report;
    this.loop = this.poll();
  }

  /** A message under way is broken off, and sent again after the next start. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.loop;
    await Promise.all(this.running.values());
  }

  private async poll(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      await this.startDue().catch(this.report);
      await sleep(POLL_MS, undefined, { signal, ref: false }).catch(() => {});
    }
  }

  private async startDue(): Promise<void> {
    for (const { name, clock } of await this.service.store.datasets()) {
      const last = this.looked.get(name);
      const isQuiet = last?.clock === clock && last.againAt > this.service.now();
      if (name === SERVER_DATASET || isQuiet || this.running.has(name)) continue;
      const delivery = this.deliver(name, clock).catch(this.report);
      this.running.set(
        name,
        delivery.finally(() => this.running.delete(name)),
      );
    }
  }

  private async deliver(dataset: string, clock: number): Promise<void> {
    const { signal } = this.stopping;
    let againAt = 0;
    while (againAt === 0 && !signal.aborted)
      againAt = await deliverDue(this.service.runtimeIn(dataset), this.publicUrl, signal);
    this.looked.set(dataset, { clock, againAt });
  }
}
