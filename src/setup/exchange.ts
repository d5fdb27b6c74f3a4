import { messageOf } from '../shared/errors.ts';
import { parseJson } from '../shared/json.ts';
import { valueAt } from './config/format.ts';

export interface Post {
  readonly url: string;
  readonly token: string | undefined;
  readonly body: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly signal: AbortSignal;
}

/** One Streamable HTTP request. A redirect is not followed, so the token goes nowhere else. */
export function post({ url, token, body, headers, signal }: Post): Promise<Response> {
  return fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    body,
    signal,
    redirect: 'manual',
  });
}

/** The JSON-RPC messages in a reply, as they arrive. Anything else, such as a proxy's error page, gives none. */
export async function* messagesIn(response: Response): AsyncGenerator<unknown> {
  if (!response.body || !response.headers.get('content-type')?.startsWith('text/event-stream')) {
    yield* parsed(await response.text());
    return;
  }
  let unfinished = '';
  for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
    const events = (unfinished + chunk).split(/\r?\n\r?\n/);
    unfinished = events.pop() as string;
    for (const event of events) {
      const data = event.split(/\r?\n/).filter((line) => line.startsWith('data:'));
      yield* parsed(data.map((line) => line.slice('data:'.length)).join('\n'));
    }
  }
}

function parsed(text: string): unknown[] {
  return [parseJson(text)].flat().filter((message) => valueAt(message, ['jsonrpc']) === '2.0');
}

export function noAnswer(url: string, error: unknown): string {
  const cause = (error as Error).cause ?? error;
  const reason = messageOf(cause) || valueAt(cause, ['code']);
  return `No answer from ${new URL(url).origin} (${reason}). Start it with \`hitherto serve\`, or correct the URL with \`hitherto connect --url\`.`;
}

export function strangeAnswer(url: string, { status, headers }: Response): string {
  const moved = headers.has('location') ? ` It points to ${headers.get('location')}.` : '';
  return `${new URL(url).origin} answered HTTP ${status}, and not as Hitherto does.${moved} Check the URL.`;
}
