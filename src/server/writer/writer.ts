import { Worker } from 'node:worker_threads';
import type { Caller } from '../../core/call/caller.ts';
import type { Reply, Use } from '../../core/call/operation.ts';
import type { GrantChange } from '../../features/oauth/grants.ts';
import type { Writes } from '../../service/service.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { Logger } from '../log.ts';
import type { Answer, Envelope, Failure, Request, WriterSettings } from './protocol.ts';

/** V8's default would let each thread's garbage take several times this. */
const YOUNG_GENERATION_MB = 8;
/** Uses go along with the next write, or by themselves after this long. Waking the thread for each read costs more. */
const SEND_USES_MS = 200;

type Result = Extract<Answer, { data?: object }>;

/** Runs writes and background work on a second thread, so that no import, erasure or job holds up a read. */
export class Writer implements Writes {
  private readonly settings: WriterSettings;
  private readonly log: Logger;
  private readonly waiting = new Map<number, { resolve(result: Result): void; reject(error: unknown): void }>();
  private worker: Worker | undefined;
  private publicUrl: string | undefined;
  private lastId = 0;
  private replies: Envelope['replies'][number][] = [];
  private sendingUses: NodeJS.Timeout | undefined;

  /** The thread starts loading at once, and opens the store at the first request. */
  constructor(settings: WriterSettings, log: Logger) {
    this.settings = settings;
    this.log = log;
    this.worker = this.start();
  }

  async open(): Promise<void> {
    await this.ask({ type: 'open' });
  }

  async run(name: string, given: unknown, caller: Caller): Promise<Reply<object>> {
    const { data = {}, text = '' } = await this.ask({ type: 'run', name, given, caller });
    return { data, text: () => text };
  }

  /** Starts delivery to webhooks, whose links lead to `publicUrl`. */
  startNotifying(publicUrl: string): void {
    this.publicUrl = publicUrl;
    this.ask({ type: 'notify', publicUrl }).catch((error) => this.report(error));
  }

  async saveGrant(change: GrantChange): Promise<boolean> {
    const { data } = await this.ask({ type: 'grant', change });
    return (data as { saved: boolean }).saved;
  }

  noteUses(dataset: string, uses: readonly Use[]): void {
    this.replies.push({ dataset, uses });
    this.sendingUses ??= setTimeout(
      () => this.ask({ type: 'uses' }).catch((error) => this.report(error)),
      SEND_USES_MS,
    );
  }

  /** Lets the thread finish its work, if it had begun any. */
  async close(): Promise<void> {
    const { worker } = this;
    if (worker && this.lastId > 0) await this.ask({ type: 'close' }).catch((error) => this.report(error));
    await worker?.terminate();
  }

  private ask(request: Request): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (!this.worker) {
        this.worker = this.start();
        if (this.publicUrl) this.startNotifying(this.publicUrl);
      }
      const id = ++this.lastId;
      this.worker.postMessage({ id, request, replies: this.replies } satisfies Envelope);
      clearTimeout(this.sendingUses);
      [this.replies, this.sendingUses] = [[], undefined];
      this.waiting.set(id, { resolve, reject });
    });
  }

  private start(): Worker {
    const worker = new Worker(new URL('./thread.js', import.meta.url), {
      workerData: this.settings,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    worker.on('message', (answer: Answer) => {
      const waiter = this.waiting.get(answer.id ?? 0);
      this.waiting.delete(answer.id ?? 0);
      if (!('failure' in answer)) waiter?.resolve(answer);
      else if (waiter) waiter.reject(errorOf(answer.failure));
      else this.report(errorOf(answer.failure));
    });
    worker.on('error', (error) => this.report(error));
    // The next write starts another.
    return worker.on('exit', () => {
      this.worker = undefined;
      const message =
        'The server was interrupted, so this write is stored either whole or not at all. Look before you repeat it.';
      for (const { reject } of this.waiting.values()) reject(new HithertoError('unavailable', message));
      this.waiting.clear();
    });
  }

  private report(error: unknown): void {
    if (error instanceof HithertoError && error.code === 'unavailable')
      this.log.warn({ problem: error.message }, 'background');
    else this.log.error({ error }, 'background');
  }
}

function errorOf({ code, error }: Failure): unknown {
  return code ? new HithertoError(code, String(error)) : error;
}
