import type { HttpBindings } from '@hono/node-server';
import { INVALID_REQUEST, PARSE_ERROR } from '@modelcontextprotocol/server';
import { type Context, Hono } from 'hono';
import { HithertoError } from '../errors.ts';
import type { Caller } from '../memory/operation.ts';
import { checkCaller, DEFAULT_DATASET, LOCAL_USER, type Service } from '../memory/service.ts';
import { VERSION } from '../version.ts';
import { readJson } from './body.ts';
import { toFailure } from './failures.ts';
import { localCallersOnly } from './guards.ts';
import { mcpEndpoint } from './mcp.ts';
import { openApiDocument } from './openapi.ts';

type Env = { Bindings: HttpBindings };

const ROUTES = 'POST /mcp, POST /api/v1/<dataset>/<tool>, GET /api/v1/openapi.json and GET /healthz';

export function createApp(service: Service): Hono<Env> {
  const app = new Hono<Env>({ strict: false });
  const mcp = mcpEndpoint(service);
  app.use(localCallersOnly);

  app.get('/', (c) => c.text(`Hitherto ${VERSION} serves ${ROUTES}.\n`));
  app.get('/healthz', async (c) => {
    try {
      await service.store.ping();
      return c.json({ status: 'ok', version: VERSION, pendingJobs: 0 });
    } catch (error) {
      const { code, message } = toFailure(error);
      return c.json({ status: 'unavailable', version: VERSION, error: { code, message } }, 503);
    }
  });
  app.get('/api/v1/openapi.json', (c) => c.json(openApiDocument()));

  app.all('/mcp/:dataset?', async (c) => {
    const caller = callerOf(c);
    const body = c.req.method === 'POST' ? ((await readJson(c.env.incoming)) ?? null) : undefined;
    return mcp(c.req.raw, { caller, body, structured: c.req.query('format') === 'json' });
  });

  app.post('/api/v1/:dataset/:tool', async (c) => {
    const reply = await service.run(c.req.param('tool'), await readJson(c.env.incoming), callerOf(c));
    const wantsText = c.req.header('accept')?.startsWith('text/plain');
    return wantsText ? c.text(`${reply.text()}\n`, 200, { 'x-content-type-options': 'nosniff' }) : c.json(reply.data);
  });

  app.notFound((c) => refusal(c, new HithertoError('not_found', `There is no such route. This server has ${ROUTES}.`)));
  app.onError((error, c) => refusal(c, toFailure(error)));
  return app;
}

function callerOf({ req }: Context<Env>): Caller {
  const caller = {
    ...LOCAL_USER,
    dataset: req.param('dataset') ?? DEFAULT_DATASET,
    project: req.query('project')?.trim() || undefined,
  };
  checkCaller(caller);
  return caller;
}

function refusal(c: Context<Env>, { code, message, status, cause }: HithertoError): Response {
  if (!/^\/mcp(\/|$)/.test(c.req.path)) return c.json({ error: { code, message } }, status);
  const error = { code: cause instanceof SyntaxError ? PARSE_ERROR : INVALID_REQUEST, message };
  return c.json({ jsonrpc: '2.0', id: null, error }, status);
}
