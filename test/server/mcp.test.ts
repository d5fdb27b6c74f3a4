import { Client as ModernClient, StreamableHTTPClientTransport as ModernTransport } from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { serve } from '../support/processes.ts';
import { newDataset } from '../support/stores.ts';

const INFO = { name: 'test', version: '1' };
const CLIENTS = [
  { revision: '2025-11-25', make: () => new Client(INFO), Transport: StreamableHTTPClientTransport },
  {
    revision: '2026-07-28',
    make: () => new ModernClient(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    Transport: ModernTransport,
  },
];

let server = null;
beforeAll(async () => {
  server = await serve();
});

test.each([
  [{}, {}, 200],
  [{ accept: 'application/json' }, {}, 406],
  [{ 'content-type': 'text/plain' }, {}, 415],
  [{ 'mcp-protocol-version': '1999-01-01' }, {}, 400],
  [{}, { jsonrpc: '1.0' }, 400],
])('a tool call with the headers %j and the fields %j gets %i', async (headers, fields, status) => {
  const params = { name: 'recall', arguments: { query: 'cache' }, _meta: { progressToken: 1 } };
  const response = await fetch(`${server.url}/mcp`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream', ...headers },
    body: JSON.stringify({ jsonrpc: '2.0', id: 'a', method: 'tools/call', params, ...fields }),
  });
  expect([response.status, 'result' in (await response.json())]).toEqual([status, status === 200]);
});

describe.each(CLIENTS)('a $revision client', ({ revision, make, Transport }) => {
  async function connect(path) {
    const [client, revisions] = [make(), new Set()];
    const watching = (url, init) => {
      revisions.add(new Headers(init.headers).get('mcp-protocol-version'));
      return fetch(url, init);
    };
    await client.connect(new Transport(new URL(`${server.url}/mcp${path}`), { fetch: watching }));
    onTestFinished(() => client.close());
    return { client, revisions, call: (name, input) => client.callTool({ name, arguments: input }) };
  }

  test('lists small, annotated, portable tools, and gets the point of the instructions first', async () => {
    const { client, revisions } = await connect('');
    const { tools } = await client.listTools();
    expect(revisions).toContain(revision);
    expect(
      tools
        .filter(({ annotations }) => annotations.readOnlyHint)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['brief', 'changes', 'contradictions', 'explain', 'file_context', 'recall']);
    const destructive = tools.filter(({ annotations }) => annotations.destructiveHint).map(({ name }) => name);
    expect(destructive.sort()).toEqual(['forget', 'resolve', 'retire']);
    const listed = JSON.stringify(
      tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    );
    expect(listed).not.toMatch(/"(\$ref|anyOf|oneOf|allOf|prefixItems)"/);
    expect(listed.length).toBeLessThan(12_500);
    expect(client.getInstructions().slice(0, 200)).toMatch(/recall.*remember/);
  });

  test('feeds a session and asks about time, getting text alone', async () => {
    const { call } = await connect(`/${newDataset()}`);
    const messages = [
      { role: 'user', text: 'We use Jest for unit tests.', at: '2025-01-10' },
      { role: 'user', text: 'We switched from Jest to Vitest for unit tests.', at: '2025-04-10' },
    ];
    await call('ingest_session', { sessionId: 's', messages });
    const reply = await call('recall', { query: 'unit tests before March 2025', include: 'facts' });
    expect(reply.structuredContent).toBeUndefined();
    expect(reply.content[0].text).toMatch(
      /^Facts that held before 2025-03-01:\n- \[f_\w+\] We use Jest for unit tests\. \(2025-01-10 until 2025-04-10; local\)$/,
    );
  });

  test('offers a prompt that reads sessions with tools that it lists', async () => {
    const { client } = await connect('');
    const { prompts } = await client.listPrompts();
    const { messages } = await client.getPrompt({ name: prompts[0].name });
    const listed = (await client.listTools()).tools.map(({ name }) => name);
    expect(listed.filter((name) => messages[0].content.text.includes(name))).toEqual([
      'reading_next',
      'reading_submit',
    ]);
  });

  test('takes the project and the format from the URL', async () => {
    const { call } = await connect(`/${newDataset()}?format=json&project=shop`);
    expect((await call('remember', { text: 'Prices are in cents.' })).structuredContent.fact.project).toBe('shop');
  });

  test('gets bad arguments as a tool error, and an unknown tool as a protocol error', async () => {
    const { call } = await connect('');
    expect(await call('recall', { as_of: '2025' })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining('as_of') }],
    });
    await expect(call('forecast', {})).rejects.toMatchObject({ code: -32602 });
  });
});
