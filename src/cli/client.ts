import { HithertoError, isErrorCode, messageOf } from '../errors.ts';
import { DEFAULT_DATASET } from '../memory/service.ts';

const TIMEOUT_MS = 120_000;

/** Calls a running server's REST routes, given its MCP URL. */
export class Client {
  private readonly base: string;
  private readonly search: string;
  private readonly origin: string;

  constructor(endpoint: string) {
    const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
    const path = url?.pathname.match(/^(.*?)(?:\/mcp(?:\/([^/]+))?)?\/?$/);
    if (!url || !path || !/^https?:$/.test(url.protocol)) {
      throw new HithertoError(
        'invalid',
        `--url (HITHERTO_URL) must look like http://127.0.0.1:7411/mcp, not "${endpoint}".`,
      );
    }
    this.origin = url.origin;
    this.base = `${url.origin}${path[1]}/api/v1/${path[2] ?? DEFAULT_DATASET}`;
    this.search = url.search;
  }

  async json<Result>(tool: string, input: object): Promise<Result> {
    return JSON.parse(await this.post(tool, input, 'application/json'));
  }

  text(tool: string, input: object): Promise<string> {
    return this.post(tool, input, 'text/plain');
  }

  private async post(tool: string, input: object, accept: string): Promise<string> {
    let response: Response;
    let body: string;
    try {
      response = await fetch(`${this.base}/${tool}${this.search}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', accept },
        body: JSON.stringify(input),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      body = await response.text();
    } catch (error) {
      const cause = messageOf((error as Error).cause ?? error);
      throw new HithertoError(
        'unavailable',
        `No answer from ${this.origin} (${cause}). Start the server with \`hitherto serve\`, or set --url or HITHERTO_URL.`,
      );
    }
    if (response.ok && response.headers.get('content-type')?.startsWith(accept)) return body;
    throw this.failureIn(response.status, body);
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
      `${this.origin} answered HTTP ${status}, and not as Hitherto does. Check --url.`,
    );
  }
}
