import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { HithertoError, messageOf } from '../../shared/errors.ts';
import { EMBEDDER } from './catalogue.ts';

// The same path from src/ and from dist/: Node runs only the built file.
const CHILD = fileURLToPath(new URL('../../../dist/models/local/child.js', import.meta.url));

/** Text past this many characters for each token would be cut anyway, so it is not even sent. */
const MAX_CHARACTERS = 12 * EMBEDDER.maxTokens;

export interface Request {
  readonly id: number;
  readonly texts: readonly string[];
}

export type Reply =
  { readonly id: number; readonly outputs: Float32Array[] } | { readonly id: number; readonly error: string };

interface Pending {
  readonly request: Request;
  readonly resolve: (outputs: Float32Array[]) => void;
  readonly reject: (error: Error) => void;
  resent: boolean;
}

/** Sends work to the embedder's process, which it starts when there is some. Work lost in a crash is sent once more. */
export class Runner {
  readonly #folder: string;
  readonly #background: boolean;
  readonly #pending = new Map<number, Pending>();
  #child?: ChildProcess;
  #nextId = 0;
  #closed = false;

  constructor(folder: string, background: boolean) {
    this.#folder = folder;
    this.#background = background;
  }

  async run(texts: readonly string[]): Promise<Float32Array[]> {
    if (this.#closed) throw closed();
    if (texts.length === 0) return [];
    const request = { id: this.#nextId++, texts: texts.map((text) => text.slice(0, MAX_CHARACTERS).toWellFormed()) };
    return new Promise((resolve, reject) => {
      this.#send(request);
      this.#pending.set(request.id, { request, resolve, reject, resent: false });
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { reject } of this.#pending.values()) reject(closed());
    this.#pending.clear();
    const child = this.#child;
    this.#child = undefined;
    if (child?.pid === undefined) return;
    child.ref();
    await new Promise((resolve) => child.once('exit', resolve).kill('SIGKILL'));
  }

  #send(request: Request): void {
    this.#child ??= this.#start();
    this.#child.ref();
    this.#child.channel?.ref();
    // A send that fails is followed by the child's exit, which is handled.
    this.#child.send?.(request, () => {});
  }

  #start(): ChildProcess {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('HITHERTO_'));
    const child = fork(CHILD, [this.#folder, this.#background ? 'background' : 'normal'], {
      env: { ...Object.fromEntries(inherited), ORT_DISABLE_TELEMETRY: '1' },
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    return child
      .on('message', (reply: Reply) => this.#receive(reply))
      .on('error', (error) => this.#lose(child, error.message))
      .on('exit', (code, signal) => this.#lose(child, signal ?? `exit code ${code}`));
  }

  #receive(reply: Reply): void {
    const pending = this.#pending.get(reply.id);
    if (!pending) return;
    this.#pending.delete(reply.id);
    if ('outputs' in reply) pending.resolve(reply.outputs);
    else pending.reject(this.#failure(reply.error));
    if (this.#pending.size > 0) return;
    this.#child?.unref();
    this.#child?.channel?.unref();
  }

  #lose(child: ChildProcess, cause: string): void {
    if (this.#child !== child) return;
    this.#child = undefined;
    for (const [id, pending] of this.#pending) {
      try {
        if (pending.resent) throw new Error(`its process ended twice, with ${cause}`);
        pending.resent = true;
        // This throws too, if the machine lacks the memory for a new process.
        this.#send(pending.request);
      } catch (error) {
        this.#pending.delete(id);
        pending.reject(this.#failure(messageOf(error)));
      }
    }
  }

  #failure(cause: string): HithertoError {
    return new HithertoError(
      'unavailable',
      `The local embedding model failed (${cause}). "hitherto models install --models ${this.#folder}" checks and repairs its files.`,
    );
  }
}

function closed(): HithertoError {
  return new HithertoError('unavailable', 'The local models have been closed.');
}
