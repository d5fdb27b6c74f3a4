import { createInterface } from 'node:readline';
import { type SavedSettings, settingsFrom } from '../../hook/settings.ts';
import { isTable, valueAt } from '../config/format.ts';
import { checkToken, endpointOf, type Scope } from '../endpoint.ts';
import { messagesIn, noAnswer, post, strangeAnswer } from '../exchange.ts';
import { headersFor } from './headers.ts';

const [PARSE_ERROR, INVALID_REQUEST, INTERNAL_ERROR] = [-32700, -32600, -32603];

/** How long replies may take once the client has closed its end. */
const GRACE_MS = 10_000;

/** Passes JSON-RPC lines from stdin to the HTTP endpoint, and its replies to stdout, until stdin ends. */
export async function runBridge(options: SavedSettings & Scope): Promise<void> {
  const { url, token } = settingsFrom(options);
  checkToken(token);
  const bridge = new Bridge(endpointOf(url, options), options.token);
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    if (line.trim() !== '') void bridge.forward(line.trim());
  }
  setTimeout(() => bridge.close(), GRACE_MS).unref();
}

class Bridge {
  private readonly url: string;
  private readonly token: string | undefined;
  private readonly underWay = new Map<AbortController, unknown>();
  private negotiated: string | undefined;

  constructor(url: string, token: string | undefined) {
    this.url = url;
    this.token = token;
  }

  /** Never fails: every request gets its reply or an error, unless the client cancels it. */
  async forward(line: string): Promise<void> {
    let message: unknown;
    try {
      message = JSON.parse(line);
    } catch {
      return send(failure(null, { code: PARSE_ERROR, message: 'That line is not JSON. Send one message a line.' }));
    }
    const parts = [message].flat();
    if (parts.length === 0 || !parts.every((part) => isTable(part))) {
      return send(failure(null, { code: INVALID_REQUEST, message: 'A JSON-RPC message is an object.' }));
    }
    // The server keeps no session, so a request is cancelled by hanging up.
    if (valueAt(message, ['method']) === 'notifications/cancelled') {
      return this.cancel(valueAt(message, ['params', 'requestId']));
    }

    const waiting = new Set(parts.filter((part) => 'method' in part && 'id' in part).map(({ id }) => id));
    const batch: unknown[] = [];
    const reply = Array.isArray(message) ? (part: unknown): void => void batch.push(part) : send;
    const controller = new AbortController();
    this.underWay.set(controller, valueAt(message, ['id']));
    const error = await this.exchange(line, message, controller.signal, (part) => {
      if (valueAt(part, ['method']) !== undefined) send(part);
      else if (waiting.delete(valueAt(part, ['id']))) reply(part);
    });
    this.underWay.delete(controller);
    if (controller.signal.aborted) return;
    for (const id of waiting) reply(failure(id, error));
    if (batch.length > 0) send(batch);
  }

  close(): void {
    for (const controller of this.underWay.keys()) controller.abort();
  }

  private cancel(requestId: unknown): void {
    for (const [controller, id] of this.underWay) if (id !== undefined && id === requestId) controller.abort();
  }

  /** Returns the error for whichever requests were left without a reply. */
  private async exchange(
    body: string,
    message: unknown,
    signal: AbortSignal,
    receive: (part: unknown) => void,
  ): Promise<unknown> {
    try {
      // Read each time, so that a new token needs no restart.
      const { token } = settingsFrom({ url: this.url, token: this.token });
      checkToken(token);
      const response = await post({
        url: this.url,
        token,
        body,
        signal,
        headers: headersFor(message, this.negotiated),
      });
      let refusal: unknown;
      for await (const part of messagesIn(response)) {
        const revision = valueAt(part, ['result', 'protocolVersion']);
        if (typeof revision === 'string') this.negotiated = revision;
        // A refusal of the token or the size comes without the request's id.
        const error = valueAt(part, ['error']);
        if (error && (valueAt(part, ['id']) ?? null) === null) refusal = error;
        else receive(part);
      }
      return refusal ?? { code: INTERNAL_ERROR, message: strangeAnswer(this.url, response) };
    } catch (error) {
      return { code: INTERNAL_ERROR, message: noAnswer(this.url, error) };
    }
  }
}

function failure(id: unknown, error: unknown): object {
  return { jsonrpc: '2.0', id, error };
}

function send(message: unknown): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}
