import { HithertoError } from '../../shared/errors.ts';
import { parseJson } from '../../shared/json.ts';
import { anthropic } from './anthropic.ts';
import { ModelFailure } from './failure.ts';
import { type Answer, failureOf, post, TOO_LONG } from './http.ts';
import { openai } from './openai.ts';
import type { CompletionRequest, Wire } from './wire.ts';

export { ModelFailure };

const WIRES = { openai, anthropic };
const TIME_LIMIT_MS = 240_000;
const MORE_ROOM = 4;

export interface LanguageModelSettings {
  readonly provider: keyof typeof WIRES;
  /** The API's base, such as http://localhost:11434/v1. The default is the provider's own. */
  readonly url?: string;
  readonly model: string;
  readonly key?: string;
  readonly timeLimitMs?: number;
}

export interface Completion {
  readonly text: string;
  /** Read and written together; estimated if the server does not say. */
  readonly tokens: number;
}

export interface LanguageModel {
  readonly name: string;
  /** One attempt, which fails with a `ModelFailure`, or with the signal's reason if that aborts it. */
  complete(request: CompletionRequest): Promise<Completion>;
}

/** Checks the settings, and contacts nothing. */
export function openLanguageModel(settings: LanguageModelSettings): LanguageModel {
  const { provider, model, timeLimitMs = TIME_LIMIT_MS } = settings;
  if (!Object.hasOwn(WIRES, provider))
    refuse('provider must be openai or anthropic. Ollama and most others speak openai.');
  if (!model.trim()) refuse('name is empty. Give the name that its server knows it by.');
  const key = settings.key?.trim();
  if (key && !/^[!-~]+$/.test(key)) refuse('key holds a space or a character that no key has. Copy it again.');
  const wire = WIRES[provider];
  const url = endpointOf(wire, settings.url || wire.defaultUrl);
  let lacking: ReadonlySet<string> = new Set();
  let room = 1;

  /** A server that turns a parameter down has done no work, so asking again without it is the same attempt. */
  async function ask(request: CompletionRequest, signal: AbortSignal): Promise<Answer> {
    const without = new Set(lacking);
    for (;;) {
      const answer = await post(url, wire.headers(key), wire.body(model, request, without), signal);
      // Kept only once it has worked, since a complaint may just be echoing the prompt.
      if (answer.status === 200) lacking = without;
      if (answer.status !== 400 && answer.status !== 422) return answer;
      // Some servers name their parameters when they say that the context is too small.
      if (TOO_LONG.test(answer.body ?? '')) return answer;
      const [feature] =
        Object.entries(wire.optional).find(([name, words]) => !without.has(name) && words.test(answer.body ?? '')) ??
        [];
      if (!feature) return answer;
      without.add(feature);
    }
  }

  /** A model that thinks spends the limit on that too, so one whose reply was cut gets more room from then on. */
  async function completion(request: CompletionRequest, signal: AbortSignal): Promise<Completion> {
    let spent = 0;
    for (;;) {
      const factor = room;
      const sized = { ...request, maxTokens: request.maxTokens * factor };
      const { text, tokens, isCut } = completionOf(await ask(sized, signal), sized, wire, url.host);
      spent += tokens;
      if (!isCut) return { text, tokens: spent };
      if (factor === MORE_ROOM) {
        const problem = `The language model at ${url.host} was cut off at ${sized.maxTokens} tokens.`;
        throw new ModelFailure('malformed', problem, { tokens: spent });
      }
      room = MORE_ROOM;
    }
  }

  return {
    name: model,
    async complete(request) {
      request.signal?.throwIfAborted();
      const stop = new AbortController();
      const abort = (): void => stop.abort();
      const timer = setTimeout(abort, timeLimitMs);
      request.signal?.addEventListener('abort', abort);
      try {
        return await completion(request, stop.signal);
      } catch (error) {
        if (error instanceof ModelFailure) throw error;
        request.signal?.throwIfAborted();
        const who = `The language model at ${url.host}`;
        if (!stop.signal.aborted) throw new ModelFailure('unavailable', `${who} cannot be reached${codeOf(error)}.`);
        // A provider may well charge for it.
        const tokens = tokensIn(request.system + request.user);
        throw new ModelFailure('slow', `${who} did not answer in ${timeLimitMs / 1000} s.`, { tokens });
      } finally {
        clearTimeout(timer);
        request.signal?.removeEventListener('abort', abort);
      }
    },
  };
}

function refuse(problem: string): never {
  throw new HithertoError('invalid', `The language model's ${problem}`);
}

/** Takes a bare origin, a base such as /v1, or the endpoint itself. */
function endpointOf(wire: Wire, base: string): URL {
  if (!/^https?:\/\//i.test(base) || !URL.canParse(base)) refuse('URL must look like http://localhost:11434/v1.');
  const url = new URL(base);
  if (url.username || url.password) refuse('URL must not hold a login. Give a key instead.');
  const path = url.pathname.replace(/\/+$/, '');
  if (path.endsWith(wire.path)) url.pathname = path;
  // Anthropic's base URLs are written without the version, and OpenAI's with it.
  else if (path === '' || (wire === anthropic && !path.endsWith('/v1'))) url.pathname = `${path}/v1${wire.path}`;
  else url.pathname = path + wire.path;
  return url;
}

function completionOf(
  answer: Answer,
  request: CompletionRequest,
  wire: Wire,
  host: string,
): Completion & { isCut: boolean } {
  if (answer.status >= 300) throw failureOf(answer, host);
  const reply = wire.read(parseJson(answer.body ?? ''));
  const tokens = reply?.tokens || tokensIn(request.system + request.user + (reply?.text ?? ''));
  if (reply && (reply.isCut || reply.text.trim())) return { ...reply, tokens };
  const problem = reply
    ? 'gave an empty reply. It may have declined'
    : `gave a reply that is ${answer.body === undefined ? 'too large' : "not in its provider's format"}. Check the provider and the URL`;
  throw new ModelFailure('malformed', `The language model at ${host} ${problem}.`, { tokens });
}

/** An estimate, on the high side. */
function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 3);
}

function codeOf(error: unknown): string {
  const { code } = error as { code?: unknown };
  return typeof code === 'string' && /^[A-Z_]+$/.test(code) ? ` (${code})` : '';
}
