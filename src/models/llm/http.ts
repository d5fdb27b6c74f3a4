import http from 'node:http';
import https from 'node:https';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { isLoopback } from '../../shared/loopback.ts';
import { ModelFailure } from './failure.ts';

const MAX_REPLY_BYTES = 1024 * 1024;

export interface Answer {
  readonly status: number;
  readonly headers: http.IncomingHttpHeaders;
  /** Undefined if it is over the cap. */
  readonly body?: string;
}

/**
 * Not `fetch`, which gives up after five minutes whatever the time limit. A redirect is an answer like any other:
 * following it would hand the key and the text to another address.
 */
export async function post(
  url: URL,
  headers: Record<string, string>,
  body: object,
  signal: AbortSignal,
): Promise<Answer> {
  const { request } = url.protocol === 'https:' ? https : http;
  const sent = { ...headers, 'content-type': 'application/json', 'user-agent': 'hitherto' };
  const proxy = isLoopback(url.hostname) ? '' : getProxyForUrl(url.href);
  const agent = proxy ? new HttpsProxyAgent(proxy) : undefined;
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    request(url, { method: 'POST', headers: sent, signal, agent }, resolve)
      .on('error', reject)
      .end(JSON.stringify(body));
  });
  return { status: response.statusCode ?? 0, headers: response.headers, body: await cappedText(response) };
}

async function cappedText(response: AsyncIterable<Uint8Array>): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

const NO_CREDIT = /insufficient_quota|credit balance|billing_error|API usage limits|enforced_spend_limit/i;
const BAD_KEY = /api.key/i;
const BAD_MODEL = /model_not_found|(?:invalid|unknown|not a valid) model|model.{0,100}(?:not found|does not exist)/i;
export const TOO_LONG = /context.(?:length|size|window)|too (?:long|large)/i;

/** The body only picks among fixed messages: servers echo keys and prompts in theirs. */
export function failureOf({ status, headers, body = '' }: Answer, host: string): ModelFailure {
  const said = `The language model at ${host} answered HTTP ${status}`;
  const refused = (fix: string): ModelFailure => new ModelFailure('refused', `${said}. ${fix}`);
  const retryAfterMs = retryAfterOf(headers);
  if (status === 402 || NO_CREDIT.test(body)) return refused('The account is out of credit, or at its spend limit.');
  if (status === 429) return new ModelFailure('rate-limited', `${said}: too many requests.`, { retryAfterMs });
  if (status >= 500 || status === 408 || status === 409) {
    return new ModelFailure('unavailable', `${said}: it is down or overloaded.`, { retryAfterMs });
  }
  if (status < 400) return refused('Redirects are not followed, so set its URL to the final address.');
  if (status === 401 || status === 403) return refused('Check the key, and that it may use this model.');
  if (status === 413 || TOO_LONG.test(body)) {
    return new ModelFailure(
      'malformed',
      `${said}. The request is too long for it: give it a context of 16,384 tokens or more.`,
    );
  }
  if (BAD_KEY.test(body)) return refused('Check the key.');
  if ((status !== 400 && status !== 422) || BAD_MODEL.test(body)) return refused("Check the model's name and the URL.");
  return new ModelFailure('malformed', `${said}. It would not take this request; its own log may say why.`);
}

function retryAfterOf(headers: http.IncomingHttpHeaders): number | undefined {
  const isAmount = (text: string): boolean => /^\d{1,12}(?:\.\d+)?$/.test(text);
  const [milliseconds, after] = [String(headers['retry-after-ms'] ?? ''), headers['retry-after'] ?? ''];
  if (isAmount(milliseconds)) return Math.ceil(Number(milliseconds));
  if (isAmount(after)) return Math.ceil(Number(after) * 1000);
  // A date is on the server's clock, which its Date header gives.
  const wait = Date.parse(after) - (Date.parse(headers.date ?? '') || Date.now());
  return after.endsWith('GMT') && !Number.isNaN(wait) ? Math.max(wait, 0) : undefined;
}
