import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { inspect } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { REPLY_SCHEMA } from '../../../src/features/reading/reply.ts';
import { ModelFailure, openLanguageModel } from '../../../src/models/llm/client.ts';
import { mockLanguageModel } from '../../support/llm.ts';

const schema = REPLY_SCHEMA;
const REQUEST = { system: 'Reply in JSON.', user: 'the launch is confidential', schema, maxTokens: 50 };

async function failureOf(settings) {
  const error = await openLanguageModel(settings)
    .complete(REQUEST)
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ModelFailure);
  expect(inspect(error)).not.toContain(settings.key);
  expect(inspect(error)).not.toContain('confidential');
  return error;
}

describe.each(['openai', 'anthropic'])('a client of %s', (provider) => {
  it('sends the prompt, the schema and the limit, and gives the text and its cost', async () => {
    const mock = await mockLanguageModel({ provider });
    mock.script({ text: '{"ok":true}', tokens: 71 });
    expect(await openLanguageModel(mock.settings).complete(REQUEST)).toEqual({ text: '{"ok":true}', tokens: 71 });
    const [{ system, user, body }] = mock.requests;
    expect([system, user, body.max_tokens]).toEqual([REQUEST.system, REQUEST.user, 50]);
    expect((body.response_format?.json_schema ?? body.output_config.format).schema).toEqual(schema);
  });

  it('asks again with more room when a reply is cut, and never passes a cut one as whole', async () => {
    const mock = await mockLanguageModel({ provider });
    const model = openLanguageModel(mock.settings);
    mock.script({ text: '', cut: true }, { text: '{}' }, { text: '{"facts":[', cut: true });
    expect(await model.complete(REQUEST)).toEqual({ text: '{}', tokens: 200 });
    await expect(model.complete(REQUEST)).rejects.toMatchObject({ kind: 'malformed', message: /cut off/ });
    expect(mock.requests.map(({ body }) => body.max_tokens)).toEqual([50, 200, 200]);
  });

  it('does not take a complaint about the context for one about a parameter', async () => {
    const mock = await mockLanguageModel({ provider });
    mock.script({
      status: 400,
      message: "'max_tokens' or 'max_completion_tokens' is too large for the context length",
    });
    expect((await failureOf(mock.settings)).message).toMatch(/too long/);
    expect(mock.requests).toHaveLength(1);
  });

  it('goes through the proxy that the environment names', async () => {
    const mock = await mockLanguageModel({ provider });
    const asked = [];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      asked.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(connect(Number(new URL(mock.url).port), '127.0.0.1')).pipe(socket);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    for (const name of ['http_proxy', 'npm_config_http_proxy'])
      vi.stubEnv(name, `http://127.0.0.1:${proxy.address().port}`);
    await openLanguageModel({ ...mock.settings, url: 'http://model.invalid/v1' })
      .complete(REQUEST)
      .finally(() => {
        vi.unstubAllEnvs();
        proxy.close();
      });
    expect(asked).toEqual(['model.invalid:80']);
  });

  it('takes an origin, a base or the whole endpoint, and needs no key', async () => {
    const mock = await mockLanguageModel({ provider, key: '' });
    const endpoint = `${mock.url}/${provider === 'openai' ? 'chat/completions' : 'messages'}`;
    for (const url of [new URL(mock.url).origin, `${mock.url}/`, endpoint, `${mock.url}?api-version=1`]) {
      await openLanguageModel({ ...mock.settings, url }).complete(REQUEST);
    }
    expect(mock.requests.at(-1).url).toMatch(/\?api-version=1$/);
    expect(Object.keys(mock.requests[0].headers).join()).not.toMatch(/authorization|api-key/);
  });

  it.each([
    [{ status: 429 }, 'rate-limited', undefined],
    [{ status: 429, headers: { 'retry-after': '7' } }, 'rate-limited', 7000],
    [{ status: 429, headers: { 'retry-after': '7', 'retry-after-ms': '6500' } }, 'rate-limited', 6500],
    [{ status: 429, headers: { 'retry-after': '-1' } }, 'rate-limited', undefined],
    [
      {
        status: 503,
        headers: { date: 'Mon, 03 Mar 2025 10:00:00 GMT', 'retry-after': 'Mon, 03 Mar 2025 10:01:30 GMT' },
      },
      'unavailable',
      90_000,
    ],
    [{ status: 529 }, 'unavailable', undefined],
    [{ status: 502, raw: '<html>confidential</html>' }, 'unavailable', undefined],
    ['drop', 'unavailable', undefined],
    [{ status: 429, message: 'insufficient_quota' }, 'refused', undefined],
    [{ status: 400, message: 'Your credit balance is too low' }, 'refused', undefined],
    [{ status: 400, message: 'Invalid model: x' }, 'refused', undefined],
    [{ status: 400, message: 'This exceeds the maximum context length' }, 'malformed', undefined],
    [{ status: 400, message: 'Filtered: the launch is confidential' }, 'malformed', undefined],
    [{ raw: 'confidential' }, 'malformed', undefined],
    [{ raw: '{"choices":7,"content":7}' }, 'malformed', undefined],
  ])('tries once, and reads %j as %s', async (step, kind, retryAfterMs) => {
    const mock = await mockLanguageModel({ provider });
    mock.script(step);
    expect(await failureOf(mock.settings)).toMatchObject({ kind, retryAfterMs });
    expect(mock.requests).toHaveLength(1);
  });

  it('says which setting is wrong, without repeating a key that the server echoes', async () => {
    const { settings } = await mockLanguageModel({ provider });
    const said = (fix) => ({ kind: 'refused', message: expect.stringContaining(fix) });
    expect(await failureOf({ ...settings, key: 'stale-key-42' })).toMatchObject(said('Check the key'));
    expect(await failureOf({ ...settings, model: 'other' })).toMatchObject(said("model's name"));
  });

  it('counts the cost of an empty reply, and estimates a cost that is not given', async () => {
    const mock = await mockLanguageModel({ provider });
    mock.script({ text: '', tokens: 50 }, { text: '{}', tokens: 0 });
    expect(await failureOf(mock.settings)).toMatchObject({ kind: 'malformed', tokens: 50 });
    expect((await openLanguageModel(mock.settings).complete(REQUEST)).tokens).toBe(14);
  });

  it('follows no redirect, and reads no reply over the cap', async () => {
    const [mock, elsewhere] = [await mockLanguageModel({ provider }), await mockLanguageModel({ provider })];
    mock.script({ status: 307, headers: { location: elsewhere.url } }, { text: 'x'.repeat(1_100_000) });
    expect((await failureOf(mock.settings)).message).toContain('Redirects are not followed');
    expect(elsewhere.requests).toEqual([]);
    expect((await failureOf(mock.settings)).message).toContain('too large');
  });

  it("ends at its time limit, or with the caller's reason", async () => {
    const mock = await mockLanguageModel({ provider });
    mock.otherwise = 'hang';
    const stop = new AbortController();
    const call = openLanguageModel(mock.settings).complete({ ...REQUEST, signal: stop.signal });
    await vi.waitFor(() => expect(mock.requests).toHaveLength(1), 60_000);
    stop.abort(new Error('shutting down'));
    await expect(call).rejects.toThrow('shutting down');
    const failure = await failureOf({ ...mock.settings, timeLimitMs: 50 });
    expect(failure).toMatchObject({ kind: 'slow', message: expect.stringContaining('did not answer') });
  });

  it('gives up the parameters that a server lacks, and remembers them', async () => {
    const mock = await mockLanguageModel({ provider });
    mock.otherwise = ({ body }) => {
      if (provider === 'openai' && body.max_tokens)
        return { status: 400, message: "Use 'max_completion_tokens' instead." };
      const lacked = ['temperature', 'response_format', 'output_config'].find((name) => name in body);
      return lacked ? { status: 400, message: `Unsupported parameter: ${lacked}` } : { text: '{}' };
    };
    const model = openLanguageModel(mock.settings);
    await model.complete(REQUEST);
    mock.requests.length = 0;
    await model.complete(REQUEST);
    expect(mock.requests.map(({ body }) => body.max_completion_tokens ?? body.max_tokens)).toEqual([
      provider === 'openai' ? 8050 : 50,
    ]);
  });

  it('forgets a concession that did not help', async () => {
    const mock = await mockLanguageModel({ provider });
    const echo = { status: 400, message: 'Rejected input: "the temperature is high"' };
    mock.script(echo, echo);
    const model = openLanguageModel(mock.settings);
    await expect(model.complete(REQUEST)).rejects.toMatchObject({ kind: 'malformed' });
    await model.complete(REQUEST);
    expect(mock.requests.map(({ body }) => body.temperature)).toEqual([0, undefined, 0]);
  });
});

it.each([
  [{ provider: 'ollama' }, /openai or anthropic/],
  [{ model: ' ' }, /name is empty/],
  [{ url: 'localhost:11434' }, /URL must look like/],
  [{ url: 'http://me:hunter2@127.0.0.1/v1' }, /must not hold a login/],
  [{ key: 'hunter2\nx: y' }, /Copy it again/],
])('refuses the setting %j', (change, message) => {
  const open = () => openLanguageModel({ provider: 'openai', url: 'http://127.0.0.1/v1', model: 'm', ...change });
  expect(open).toThrow(message);
  expect(open).not.toThrow(/hunter2/);
});
