import { setTimeout as sleep } from 'node:timers/promises';
import { restBaseOf, settingsFrom } from '../hook/settings.ts';
import { checkedUrl, checkToken } from '../setup/endpoint.ts';
import { HithertoError, isErrorCode, messageOf } from '../shared/errors.ts';

const TIMEOUT_MS = 300_000;

export interface ClientOptions {
  readonly url?: string;
  readonly token?: string;
}

/** Runs operations somewhere. */
export interface Runner {
  json<Result>(operation: string, input: object): Promise<Result>;
  text(operation: string, input: object): Promise<string>;
}

/** Calls a running server's REST routes, given its MCP URL. */
export class Client implements Runner {
  /** Set for bulk work, which waits out the rate limit where a single call reports it. */
  paced = false;
  private readonly base: string;
  private readonly url: URL;
  private readonly token: string | undefined;

  constructor(options: ClientOptions) {
    const { url, token } = settingsFrom(options);
    this.url = checkedUrl(url);
    this.base = restBaseOf(this.url);
    checkToken(token);
    this.token = token;
  }

  async json<Result>(operation: string, input: object): Promise<Result> {
    return JSON.parse(await this.post(operation, input, 'application/json'));
  }

  async text(operation: string, input: object): Promise<string> {
    return (await this.post(operation, input, 'text/plain')).trimEnd();
  }

  private async post(operation: string, input: object, accept: string): Promise<string> {
    for (;;) {
      const { response, body } = await this.send(operation, input, accept);
      if (response.ok && response.headers.get('content-type')?.startsWith(accept)) return body;
      if (!this.paced || response.status !== 429) throw this.failureIn(response.status, body);
      await sleep(Math.min(Number(response.headers.get('retry-after')) || 1, 60) * 1000);
    }
  }

  private async send(operation: string, input: object, accept: string): Promise<{ response: Response; body: string }> {
    try {
      const response = await fetch(`${this.base}/${operation}${this.url.search}`, {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          accept,
          ...(this.token && { authorization: `Bearer ${this.token}` }),
        },
        body: JSON.stringify(input),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      return { response, body: await response.text() };
    } catch (error) {
      const cause = messageOf((error as Error).cause ?? error);
      throw new HithertoError(
        'unavailable',
        `No answer from ${this.url.origin} (${cause}). Start the server with \`hitherto serve\`, or set --url or HITHERTO_URL.`,
      );
    }
  }

  private failureIn(status: number, body: string): HithertoError {
    try {
      const { code, message } = JSON.parse(body).error;
      if (isErrorCode(code)) return new HithertoError(code, String(message));
    } catch {
      // Not one of our refusals: said below.
    }
    return new HithertoError(
      'unavailable',
      `${this.url.origin} answered HTTP ${status}, and not as Hitherto does. Check --url.`,
    );
  }
}
