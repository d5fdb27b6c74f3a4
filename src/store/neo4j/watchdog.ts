const TICK_MS = 250;
const PROBE_AFTER_TICKS = 2;

export const SILENCE_LIMIT_MS = 4000;

/**
 * Tells a server that hangs from a statement that is slow or waits for a lock: while replies are due and none comes,
 * it asks for a trivial one. Silence is counted in ticks, so that a busy spell of our own does not count as the server's.
 */
export class Watchdog {
  private readonly probe: () => Promise<unknown>;
  private readonly onSilence: () => Error;
  private readonly limitMs: number;
  private readonly waiting = new Set<(error: Error) => void>();
  private timer: NodeJS.Timeout | undefined;
  private silentTicks = 0;
  private probing = false;
  private failure: Error | undefined;

  constructor(probe: () => Promise<unknown>, onSilence: () => Error, limitMs: number) {
    this.limitMs = limitMs;
    this.probe = probe;
    this.onSilence = onSilence;
  }

  get gaveUp(): boolean {
    return this.failure !== undefined;
  }

  async watch<T>(request: () => PromiseLike<T>): Promise<T> {
    if (this.failure) throw this.failure;
    let abandon = (_error: Error): void => {};
    try {
      const reply = await new Promise<T>((resolve, reject) => {
        abandon = reject;
        this.waiting.add(abandon);
        this.timer ??= setInterval(() => this.tick(), TICK_MS);
        request().then(resolve, reject);
      });
      this.silentTicks = 0;
      return reply;
    } finally {
      this.waiting.delete(abandon);
      if (this.waiting.size === 0) this.rest();
    }
  }

  private rest(): void {
    clearInterval(this.timer);
    this.timer = undefined;
    this.silentTicks = 0;
  }

  private tick(): void {
    this.silentTicks++;
    if (this.silentTicks * TICK_MS >= this.limitMs) {
      this.failure ??= this.onSilence();
      for (const abandon of this.waiting) abandon(this.failure);
    } else if (this.silentTicks >= PROBE_AFTER_TICKS && !this.probing) void this.askForSignOfLife();
  }

  private async askForSignOfLife(): Promise<void> {
    this.probing = true;
    try {
      await this.probe();
      this.silentTicks = 0;
    } catch {
      // The silence goes on.
    }
    this.probing = false;
  }
}
