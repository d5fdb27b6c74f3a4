import { unescape as decode } from 'node:querystring';
import {
  type CallToolResult,
  createMcpHandler,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  isLegacyRequest,
  ProtocolError,
  ResourceNotFoundError,
  Server,
  type Tool,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { quote } from '../core/call/arguments.ts';
import { type Caller, meets } from '../core/call/caller.ts';
import { type JsonSchema, jsonSchemaOf } from '../core/call/json-schema.ts';
import type { Operation } from '../core/call/operation.ts';
import { TOOLS } from '../service/registry.ts';
import { VERSION } from '../shared/version.ts';
import { INSTRUCTIONS, READ_PROMPT } from './instructions.ts';
import type { Monitor } from './monitor.ts';

export interface McpCall {
  readonly caller: Caller;
  /** Off by default: given both, some clients show the model only the structured result. */
  readonly structured: boolean;
  readonly body: unknown;
}

/** Claude Code hides tool descriptions until it searches for them, unless a tool asks otherwise. */
const ALWAYS_LOADED = new Set(['recall', 'remember']);

const BRIEF_URI = 'hitherto://brief';

const LISTED = [...TOOLS].map(([name, operation]) => ({ operation, tool: toolOf(name, operation) }));

/** Stateless Streamable HTTP, for 2026-07-28 and the 2025 revisions alike. */
export function mcpEndpoint(monitor: Monitor): (request: Request, call: McpCall) => Promise<Response> {
  const handler = createMcpHandler(({ authInfo }) => serverFor(monitor, authInfo?.extra?.call as McpCall));
  return async (request, call) => {
    const isToolCall = (call.body as { method?: unknown } | null | undefined)?.method === 'tools/call';
    if (isToolCall && (await isLegacyRequest(request, call.body))) return answerInJson(monitor, request, call);
    return handler.fetch(request, {
      parsedBody: call.body,
      authInfo: { token: '', clientId: call.caller.user, scopes: [], extra: { call } },
    });
  };
}

/** For the 2025 revisions the handler would open an event stream, which costs more than the one reply is worth. */
async function answerInJson(monitor: Monitor, request: Request, call: McpCall): Promise<Response> {
  const server = serverFor(monitor, call);
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  try {
    return await transport.handleRequest(request, { parsedBody: call.body });
  } finally {
    await server.close();
  }
}

// The low-level server, because arguments are checked once, in the service, and with our own messages.
function serverFor(monitor: Monitor, { caller, structured }: McpCall): Server {
  const server = new Server(
    { name: 'hitherto', title: 'Hitherto', version: VERSION },
    {
      instructions: INSTRUCTIONS,
      capabilities: {
        tools: { listChanged: false },
        resources: { listChanged: false },
        prompts: { listChanged: false },
      },
    },
  );
  server.setRequestHandler('tools/list', () => ({
    tools: LISTED.filter(({ operation }) => meets(caller, operation)).map(({ tool }) => tool),
  }));
  server.setRequestHandler('tools/call', async ({ params }): Promise<CallToolResult> => {
    if (!TOOLS.has(params.name)) throw new ProtocolError(INVALID_PARAMS, `There is no tool ${quote(params.name)}.`);
    try {
      const reply = await monitor.run(params.name, params.arguments, caller);
      const content = [{ type: 'text' as const, text: reply.text() }];
      return structured ? { content, structuredContent: { ...reply.data } } : { content };
    } catch (error) {
      return { isError: true, content: [{ type: 'text', text: monitor.failureOf(error).message }] };
    }
  });
  serveBrief(server, monitor, caller);
  servePrompts(server);
  return server;
}

function serveBrief(server: Server, monitor: Monitor, caller: Caller): void {
  const mimeType = 'text/plain';
  const about = { description: 'Open disputes, standing rules and recent decisions.', mimeType };
  server.setRequestHandler('resources/list', () => ({ resources: [{ uri: BRIEF_URI, name: 'brief', ...about }] }));
  server.setRequestHandler('resources/templates/list', () => ({
    resourceTemplates: [{ uriTemplate: `${BRIEF_URI}/{+project}`, name: 'project-brief', ...about }],
  }));
  server.setRequestHandler('resources/read', async ({ params: { uri } }) => {
    if (uri !== BRIEF_URI && !uri.startsWith(`${BRIEF_URI}/`)) {
      throw new ResourceNotFoundError(uri, `There is no resource ${quote(uri)}. Use ${BRIEF_URI}/<project>.`);
    }
    const project = decode(uri.slice(BRIEF_URI.length + 1)) || undefined;
    try {
      return { contents: [{ uri, mimeType, text: (await monitor.run('brief', { project }, caller)).text() }] };
    } catch (error) {
      const { status, message } = monitor.failureOf(error);
      throw new ProtocolError(status < 500 ? INVALID_PARAMS : INTERNAL_ERROR, message);
    }
  });
}

function servePrompts(server: Server): void {
  const { text, ...prompt } = READ_PROMPT;
  server.setRequestHandler('prompts/list', () => ({ prompts: [prompt] }));
  server.setRequestHandler('prompts/get', ({ params: { name } }) => {
    if (name !== prompt.name)
      throw new ProtocolError(INVALID_PARAMS, `There is no prompt ${quote(name)}. Use ${prompt.name}.`);
    return { messages: [{ role: 'user' as const, content: { type: 'text' as const, text } }] };
  });
}

function toolOf(name: string, { title, description, effect, destructive = false, input }: Operation): Tool {
  return {
    name,
    title,
    description,
    inputSchema: {
      ...compact(jsonSchemaOf(input)),
      type: 'object',
      additionalProperties: false,
    } as Tool['inputSchema'],
    annotations: {
      readOnlyHint: effect === 'reads',
      destructiveHint: destructive || effect === 'erases',
      openWorldHint: false,
    },
    _meta: ALWAYS_LOADED.has(name) ? { 'anthropic/alwaysLoad': true } : undefined,
  };
}

/** Bounds cost tokens in every session and some clients drop them. A refusal names the one that was passed. */
function compact({ type, description, enum: values, properties, required, items }: JsonSchema): JsonSchema {
  const fields = properties && Object.entries(properties).map(([key, field]) => [key, compact(field)]);
  return JSON.parse(
    JSON.stringify({
      type,
      description,
      enum: values,
      properties: fields && Object.fromEntries(fields),
      required,
      items: items && compact(items),
    }),
  );
}
