import type { HttpBindings } from '@hono/node-server';
import { INVALID_REQUEST, PARSE_ERROR } from '@modelcontextprotocol/server';
import { type Context, Hono } from 'hono';
import { parseArguments } from '../core/call/arguments.ts';
import { type Caller, callerFor, checkRequirement, type Grant } from '../core/call/caller.ts';
import type { Service } from '../service/service.ts';
import { HithertoError } from '../shared/errors.ts';
import { LIMITS } from '../shared/limits.ts';
import { VERSION } from '../shared/version.ts';
import { readJson } from './body.ts';
import { dashboardAsset, dashboardPage } from './dashboard.ts';
import { type Exposure, guardSites } from './guards.ts';
import type { Logger } from './log.ts';
import { mcpEndpoint } from './mcp.ts';
import { Monitor } from './monitor.ts';
import { openApiDocument } from './openapi.ts';
import { RateLimit, RateLimited } from './rate-limit.ts';
import { checkOwnPage, secretOf, signIn, signInInput, signOut } from './sign-in.ts';

type Env = { Bindings: HttpBindings; Variables: { grant: Grant } };

export interface AppOptions extends Exposure {
  /** Requests a minute for each token. */
  readonly rateLimit: number;
  readonly log: Logger;
  /** The dashboard says that its data is invented. */
  readonly demo?: boolean;
}

const ROUTES = 'POST /mcp, POST /api/v1/<dataset>/<tool>, GET /api/v1/openapi.json, GET /healthz and GET /metrics';

export function createApp(service: Service, options: AppOptions): Hono<Env> {
  const app = new Hono<Env>({ strict: false });
  const [monitor, rateLimit] = [new Monitor(service, options.log), new RateLimit(options.rateLimit)];
  const mcp = mcpEndpoint(monitor);

  // Before the site guard, because an orchestrator's probe names the server by its address.
  app.get('/healthz', async (c) => {
    try {
      await service.store.ping();
      return c.json({ status: 'ok', version: VERSION, pendingJobs: await service.pendingJobs() });
    } catch (error) {
      const { code, message } = monitor.failureOf(error);
      return c.json({ status: 'unavailable', version: VERSION, error: { code, message } }, 503);
    }
  });
  app.use(guardSites(options));
  app.get('/', (c) => dashboardPage(c, `Hitherto ${VERSION} serves a dashboard here, ${ROUTES}.\n`, options.demo));
  app.get('/assets/:name', dashboardAsset);
  app.get('/api/v1/openapi.json', (c) => c.json(openApiDocument()));
  app.post('/api/v1/sign-in', async (c) => {
    checkOwnPage(c);
    const { token } = parseArguments(signInInput, await readJson(c.env.incoming));
    rateLimit.take((await service.authenticate(token)).token);
    return c.json({ key: signIn(c, token) });
  });
  app.post('/api/v1/sign-out', (c) => {
    checkOwnPage(c);
    signOut(c);
    return c.json({});
  });

  // Every route below needs a token once there is one.
  app.use(async (c, next) => {
    const grant = await service.authenticate(secretOf(c));
    rateLimit.take(grant.token);
    c.set('grant', grant);
    await next();
  });

  app.get('/metrics', async (c) => {
    checkRequirement(c.get('grant'), '/metrics', { role: 'reader', serverWide: true });
    return c.text(await monitor.metrics.metrics(), 200, { 'content-type': monitor.metrics.contentType });
  });

  app.all('/mcp/:dataset?', async (c) => {
    const caller = callerOf(c);
    const body = c.req.method === 'POST' ? ((await readJson(c.env.incoming)) ?? null) : undefined;
    // The 2025-03-26 revision allows batches. Each message in one counts as a request.
    const more = Array.isArray(body) ? body.length - 1 : 0;
    if (more >= LIMITS.batch)
      throw new HithertoError('too_large', `The limit is ${LIMITS.batch} messages in a batch. Send fewer.`);
    for (let index = 0; index < more; index++) rateLimit.take(caller.token);
    return mcp(c.req.raw, { caller, body, structured: c.req.query('format') === 'json' });
  });

  app.on('POST', ['/api/v1/:dataset/:tool', '/api/v1/:tool'], async (c) => {
    const caller = callerOf(c);
    const reply = await monitor.run(c.req.param('tool') as string, await readJson(c.env.incoming), caller);
    const wantsText = c.req.header('accept')?.startsWith('text/plain');
    return wantsText ? c.text(`${reply.text()}\n`, 200, { 'x-content-type-options': 'nosniff' }) : c.json(reply.data);
  });

  app.notFound((c) => refusal(c, new HithertoError('not_found', `There is no such route. This server has ${ROUTES}.`)));
  app.onError((error, c) => refusal(c, monitor.refused(error)));
  return app;
}

function callerOf(c: Context<Env>): Caller {
  const project = c.req.query('project')?.trim() || undefined;
  const caller = callerFor(c.get('grant'), { dataset: c.req.param('dataset'), project });
  return c.req.header('x-hitherto-browsing') ? { ...caller, browsing: true } : caller;
}

function refusal(c: Context<Env>, failure: HithertoError): Response {
  const { code, message, status, cause } = failure;
  if (code === 'unauthorized') c.header('www-authenticate', 'Bearer error="invalid_token"');
  if (failure instanceof RateLimited) c.header('retry-after', String(failure.retryAfterSeconds));
  if (!/^\/mcp(\/|$)/.test(c.req.path)) return c.json({ error: { code, message } }, status);
  const error = { code: cause instanceof SyntaxError ? PARSE_ERROR : INVALID_REQUEST, message };
  return c.json({ jsonrpc: '2.0', id: null, error }, status);
}
