import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll } from 'vitest';
import { z } from 'zod';
import { replyTo } from './reader.ts';

// A loopback stand-in for OpenAI's Chat Completions and Anthropic's Messages. Like them, it turns down a request with
// a wrong path, key, model, header or parameter, or with a schema that their strict modes cannot take.

const servers = [];
afterAll(() => {
  for (const server of servers) server.close().closeAllConnections();
});

function isStrict(schema) {
  if (schema?.anyOf) return schema.anyOf.every(isStrict);
  const {
    type,
    properties,
    required,
    additionalProperties,
    items,
    enum: _,
    description: __,
    ...unknown
  } = schema ?? {};
  if (Object.keys(unknown).length > 0) return false;
  if (type === 'array') return isStrict(items);
  if (type !== 'object') return ['string', 'integer', 'number', 'boolean', 'null'].includes(type);
  const members = Object.entries(properties ?? {});
  return (
    additionalProperties === false && members.every(([name, member]) => required?.includes(name) && isStrict(member))
  );
}

const schema = z.custom((value) => value?.type === 'object' && isStrict(value), 'not a strict schema');
const messages = (...roles) => z.array(z.strictObject({ role: z.enum(roles), content: z.string().min(1) })).min(1);

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

const FORMATS = {
  openai: {
    path: '/v1/chat/completions',
    keyOf: (headers) => headers.authorization?.match(/^Bearer (.+)$/)?.[1],
    request: z.strictObject({
      model: z.string(),
      messages: messages('system', 'developer', 'user', 'assistant'),
      max_tokens: z.int().min(1).optional(),
      max_completion_tokens: z.int().min(1).optional(),
      temperature: z.number().min(0).max(2).optional(),
      response_format: z
        .union([
          z.strictObject({ type: z.enum(['text', 'json_object']) }),
          z.strictObject({
            type: z.literal('json_schema'),
            json_schema: z.strictObject({ name: z.string().regex(/^[\w-]{1,64}$/), strict: z.boolean(), schema }),
          }),
        ])
        .optional(),
    }),
    reply: (model, text, input, output, cut) => ({
      id: 'chatcmpl-1',
      object: 'chat.completion',
      created: 0,
      model,
      choices: [
        {
          index: 0,
          message: { role: 'assistant', content: text, refusal: null },
          finish_reason: cut ? 'length' : 'stop',
        },
      ],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    }),
    error: (type, message) => ({ error: { message, type, param: null, code: null } }),
  },
  anthropic: {
    path: '/v1/messages',
    version: '2023-06-01',
    keyOf: (headers) => headers['x-api-key'],
    request: z.strictObject({
      model: z.string(),
      system: z.string().optional(),
      messages: messages('user', 'assistant'),
      max_tokens: z.int().min(1),
      temperature: z.number().min(0).max(1).optional(),
      output_config: z.strictObject({ format: z.strictObject({ type: z.literal('json_schema'), schema }) }).optional(),
    }),
    reply: (model, text, input, output, cut) => ({
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      model,
      content: [{ type: 'text', text }],
      stop_reason: cut ? 'max_tokens' : 'end_turn',
      stop_sequence: null,
      usage: {
        input_tokens: input,
        output_tokens: output,
        cache_creation_input_tokens: null,
        cache_read_input_tokens: 0,
      },
    }),
    error: (type, message) => ({ type: 'error', error: { type, message } }),
  },
};

function jsonOrUndefined(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * `mock.settings` opens a client on it. `mock.script(...steps)` queues what it does with the next valid requests, after
 * which `mock.otherwise` (no facts) answers. A step is one of these, or a function, which may be async, from the
 * request to one:
 *
 *   { json } or { text }, with { tokens = 100, cut }the model's reply
 *   { status, headers, message }                   an error in the provider's format
 *   { raw, status, headers }                       that body as it is
 *   'hang', 'drop'                                 no answer; a cut connection
 *
 * `mock.requests` holds every request as { system, user, body, headers, url }.
 */
export async function mockLanguageModel({ provider = 'openai', model = 'test-model', key = 'test-key-7c1f9a' } = {}) {
  const format = FORMATS[provider];
  const steps = [];

  function complaint({ method, url, headers }, body) {
    if (method !== 'POST' || url.split('?')[0] !== format.path) return { status: 404, message: 'Unknown URL' };
    const given = format.keyOf(headers);
    if (key && given !== key) return { status: 401, message: `Incorrect API key provided: ${given}` };
    if (headers['anthropic-version'] !== format.version) return { status: 400, message: 'Wrong anthropic-version' };
    if (headers['content-type'] !== 'application/json') return { status: 400, message: 'Send JSON' };
    const { error } = format.request.safeParse(body);
    if (error) return { status: 400, message: z.prettifyError(error) };
    if (body.response_format?.type === 'json_object' && !/json/i.test(JSON.stringify(body.messages))) {
      return { status: 400, message: 'The messages must ask for JSON' };
    }
    return body.model === model ? undefined : { status: 404, message: `The model ${body.model} does not exist` };
  }

  function bodyOf(step) {
    if ('raw' in step) return step.raw;
    if (step.status)
      return JSON.stringify(format.error(ERROR_TYPES[step.status] ?? 'api_error', step.message ?? 'Failed'));
    const { tokens = 100, text = JSON.stringify(step.json) } = step;
    return JSON.stringify(format.reply(model, text, Math.ceil(tokens / 2), Math.floor(tokens / 2), step.cut));
  }

  const server = createServer(async (incoming, response) => {
    const body = jsonOrUndefined(Buffer.concat(await incoming.toArray().catch(() => [])).toString());
    const said = (role) => body?.messages?.find((message) => message.role === role)?.content ?? '';
    const [system, user] = [body?.system ?? said('system'), said('user')];
    const request = { system, user, body, headers: incoming.headers, url: incoming.url };
    mock.requests.push(request);

    const next = complaint(incoming, body) ?? steps.shift() ?? mock.otherwise;
    const step = typeof next === 'function' ? await next(request) : next;
    if (step === 'drop') response.destroy();
    else if (step !== 'hang') {
      response.writeHead(step.status ?? 200, { 'content-type': 'application/json', ...step.headers }).end(bodyOf(step));
    }
  });
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const mock = {
    url,
    settings: { provider, url, model, key },
    requests: [],
    script: (...more) => void steps.push(...more),
    otherwise: ({ user }) => ({ json: replyTo(user) }),
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
  return mock;
}
