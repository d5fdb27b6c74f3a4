import { valueAt } from './config/format.ts';
import { messagesIn, noAnswer, post, strangeAnswer } from './exchange.ts';

export const PROBE_TIMEOUT_MS = 5000;

export type Answer =
  | { readonly state: 'ok'; readonly writes: boolean }
  | { readonly state: 'down' | 'foreign' | 'refused'; readonly message: string };

const NEW_TOKEN = 'An admin makes one with `hitherto token create`; give it to `hitherto connect` in HITHERTO_TOKEN.';

/** Lists the tools as a client would, which tests the URL, the token, its dataset and its role at once. */
export async function probe(url: string, token: string | undefined): Promise<Answer> {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
  try {
    const response = await post({ url, token, body, signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
    const messages: unknown[] = [];
    for await (const message of messagesIn(response)) messages.push(message);
    return answerIn(url, token, response, messages.at(-1));
  } catch (error) {
    return { state: 'down', message: noAnswer(url, error) };
  }
}

function answerIn(url: string, token: string | undefined, response: Response, reply: unknown): Answer {
  const [tools, refusal] = [valueAt(reply, ['result', 'tools']), valueAt(reply, ['error', 'message'])];
  const names = Array.isArray(tools) ? tools.map((tool) => valueAt(tool, ['name'])) : [];
  if (names.includes('recall')) return { state: 'ok', writes: names.includes('remember') };
  const message = typeof refusal === 'string' ? refusal : strangeAnswer(url, response);
  if (response.status === 401) {
    const problem = token ? 'does not accept this token, which may have expired or been revoked' : 'needs a token';
    return { state: 'refused', message: `${new URL(url).origin} ${problem}. ${NEW_TOKEN}` };
  }
  if (response.status === 403) return { state: 'refused', message };
  return { state: response.status >= 500 || response.status === 429 ? 'down' : 'foreign', message };
}
