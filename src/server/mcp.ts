import {
  type CallToolResult,
  createMcpHandler,
  INVALID_PARAMS,
  ProtocolError,
  Server,
  type Tool,
} from '@modelcontextprotocol/server';
import { type Caller, meets } from '../memory/access/caller.ts';
import { quote } from '../memory/input/arguments.ts';
import { type JsonSchema, jsonSchemaOf } from '../memory/input/json-schema.ts';
import type { Operation } from '../memory/operation.ts';
import { TOOLS } from '../memory/operations/index.ts';
import { VERSION } from '../version.ts';
import { INSTRUCTIONS } from './instructions.ts';
import type { Monitor } from './monitor.ts';

export interface McpCall {
  readonly caller: Caller;
  /** Off by default: given both, some clients show the model only the structured result. */
  readonly structured: boolean;
  readonly body: unknown;
}

/** Claude Code hides tool descriptions until it searches for them, unless a tool asks otherwise. */
const ALWAYS_LOADED = new Set(['recall', 'remember']);

const LISTED = [...TOOLS].map(([name, operation]) => ({ operation, tool: toolOf(name, operation) }));

/** Stateless Streamable HTTP, for 2026-07-28 and the 2025 revisions alike. */
export function mcpEndpoint(monitor: Monitor): (request: Request, call: McpCall) => Promise<Response> {
  const handler = createMcpHandler(({ authInfo }) => serverFor(monitor, authInfo?.extra?.call as McpCall));
  return (request, call) =>
    handler.fetch(request, {
      parsedBody: call.body,
      authInfo: { token: '', clientId: call.caller.user, scopes: [], extra: { call } },
    });
}

// The low-level server, because arguments are checked once, in the service, and with our own messages.
function serverFor(monitor: Monitor, { caller, structured }: McpCall): Server {
  const server = new Server(
    { name: 'hitherto', title: 'Hitherto', version: VERSION },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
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
  return server;
}

function toolOf(name: string, { title, description, effect, input }: Operation): Tool {
  return {
    name,
    title,
    description,
    inputSchema: {
      ...compact(jsonSchemaOf(input)),
      type: 'object',
      additionalProperties: false,
    } as Tool['inputSchema'],
    annotations: { readOnlyHint: effect === 'reads', destructiveHint: effect === 'erases', openWorldHint: false },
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
