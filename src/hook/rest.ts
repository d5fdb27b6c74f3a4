import { builtin } from '../shared/builtins.ts';
import { objectIn } from './files.ts';
import { fitsInHeader, httpUrlOf, restBaseOf, type Settings } from './settings.ts';

const MAX_REPLY_CHARACTERS = 16_000_000;

/** A status of 0 means that nothing of ours answered. */
export type Outcome =
  { readonly data: Record<string, unknown> } | { readonly status: number; readonly problem: string };

/** One REST call. It never rejects, and follows no redirect, which could take the token elsewhere. */
export function post({ url, token }: Settings, operation: string, input: object, timeoutMs: number): Promise<Outcome> {
  const endpoint = httpUrlOf(url);
  if (!endpoint) {
    return Promise.resolve({ status: 0, problem: 'The URL must look like http://127.0.0.1:7411/mcp. Set it again.' });
  }
  if (token && !fitsInHeader(token)) {
    return Promise.resolve({ status: 0, problem: 'The token has a space or a stray character. Copy it again.' });
  }
  const { origin, protocol } = endpoint;
  const { request }: typeof import('node:http') = builtin(protocol === 'https:' ? 'node:https' : 'node:http');
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) };

  return new Promise((resolve) => {
    const settle = (outcome: Outcome): void => {
      clearTimeout(timer);
      call.destroy();
      resolve(outcome);
    };
    const fail = (cause: string): void =>
      settle({ status: 0, problem: `No answer from ${origin} (${cause}). Start the server, or correct the URL.` });
    const timer = setTimeout(fail, timeoutMs, 'timed out');
    const call = request(`${restBaseOf(endpoint)}/${operation}`, { method: 'POST', headers, agent: false });
    call.on('error', ({ code, message }: NodeJS.ErrnoException) => fail(code ?? message));
    call.on('response', (response) => {
      let body = '';
      response.setEncoding('utf8').on('error', () => fail('the reply was cut off'));
      response.on('data', (text: string) => {
        body += text;
        if (body.length > MAX_REPLY_CHARACTERS) fail('the reply has no end');
      });
      response.on('end', () => settle(outcomeOf(origin, response.statusCode ?? 0, body)));
    });
    call.end(JSON.stringify(input));
  });
}

function outcomeOf(origin: string, status: number, body: string): Outcome {
  const data = objectIn(body);
  if (data && status === 200) return { data };
  const { code, message } = (data?.error ?? {}) as Record<string, unknown>;
  if (typeof code === 'string' && typeof message === 'string') return { status, problem: message };
  // A proxy's limit is as real as the server's.
  const problem = `${origin} answered HTTP ${status}, and not as Hitherto does. Check the URL.`;
  return { status: status === 413 ? status : 0, problem };
}
