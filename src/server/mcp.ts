import { unescape as decode } from 'node:querystring';
import {
  type CallToolRequest,
  type CallToolResult,
  createMcpHandler,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  isJSONRPCRequest,
  isJsonContentType,
  isLegacyRequest,
  type JSONRPCRequest,
  ProtocolError,
  ResourceNotFoundError,
  Server,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Tool,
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
    const { body } = call;
    if (isPlainToolCall(request, body) && (await isLegacyRequest(request, body)))
      return Response.json({ jsonrpc: '2.0', id: body.id, result: await callTool(monitor, body.params, call) });
    return handler.fetch(request, {
      parsedBody: call.body,
      authInfo: { token: '', clientId: call.caller.user, scopes: [], extra: { call } },
    });
  };
}

/**
 * For the 2025 revisions the handler builds a server and opens an event stream, which cost more than most calls do.
 * So a call with nothing unusual about it is answered directly. The handler has all the rest, and every refusal.
 */
function isPlainToolCall({ headers }: Request, body: unknown): body is JSONRPCRequest & CallToolRequest {
  if (!isJSONRPCRequest(body) || body.method !== 'tools/call') return false;
  const { name, arguments: given = {}, _meta, ...others } = body.params ?? {};
  const [accept, version] = [headers.get('accept') ?? '', headers.get('mcp-protocol-version')];
  return (
    TOOLS.has(name as string) &&
    given?.constructor === Object &&
    Object.keys(others).length === 0 &&
    accept.includes('application/json') &&
    accept.includes('text/event-stream') &&
    isJsonContentType(headers.get('content-type')) &&
    (version === null || SUPPORTED_PROTOCOL_VERSIONS.includes(version))
  );
}

async function callTool(
  monitor: Monitor,
  params: CallToolRequest['params'],
  { caller, structured }: McpCall,
): Promise<CallToolResult> {
  try {
    const reply = await monitor.run(params.name, params.arguments, caller);
    const content = [{ type: 'text' as const, text: reply.text() }];
    return structured ? { content, structuredContent: { ...reply.data } } : { content };
  } catch (error) {
    return { isError: true, content: [{ type: 'text', text: monitor.failureOf(error).message }] };
  }
}

// The low-level server, because arguments are checked once, in the service, and with our own messages.
function serverFor(monitor: Monitor, call: McpCall): Server {
  const { caller } = call;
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
  server.setRequestHandler('tools/call', ({ params }) => {
    if (!TOOLS.has(params.name)) throw new ProtocolError(INVALID_PARAMS, `There is no tool ${quote(params.name)}.`);
    return callTool(monitor, params, call);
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
