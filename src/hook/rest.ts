import { builtin } from '../shared/builtins.ts';
import { objectIn } from './files.ts';
import { fitsInHeader, httpUrlOf, restBaseOf, type Settings } from './settings.ts';

const MAX_REPLY_CHARACTERS = 16_000_000;

/** A status of 0 means that nothing of ours answered. */
export type Outcome =
  | { readonly data: Record<string, unknown> }
  | { readonly status: number; readonly problem: string; readonly timedOut?: boolean };

/** One REST call. A server that is older than this hook refuses newer arguments, and is asked again without them. */
export async function post(settings: Settings, operation: string, input: object, timeoutMs: number): Promise<Outcome> {
  const outcome = await postOnce(settings, operation, input, timeoutMs);
  const known =
    'problem' in outcome && /^Unknown argument (?:"\w+"(?:, )?)+\. Use: ([\w, ]+)\./.exec(outcome.problem)?.[1];
  if (!known) return outcome;
  const kept = Object.entries(input).filter(([name]) => known.split(', ').includes(name));
  // Without its files, a call before an edit would ask for a brief.
  return 'files' in input && input.files
    ? { data: {} }
    : postOnce(settings, operation, Object.fromEntries(kept), timeoutMs);
}

/** It never rejects, and follows no redirect, which could take the token elsewhere. */
function postOnce({ url, token }: Settings, operation: string, input: object, timeoutMs: number): Promise<Outcome> {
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
    const fail = (cause: string, timedOut?: boolean): void =>
      settle({
        status: 0,
        problem: `No answer from ${origin} (${cause}). Start the server, or correct the URL.`,
        timedOut,
      });
    // On a busy machine the answer may be waiting to be read when the time is up.
    const timer = setTimeout(() => setImmediate(fail, 'timed out', true), timeoutMs);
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
