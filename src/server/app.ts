import type { HttpBindings } from '@hono/node-server';
import { INVALID_REQUEST, PARSE_ERROR } from '@modelcontextprotocol/server';
import { type Context, Hono } from 'hono';
import { parseArguments } from '../core/call/arguments.ts';
import { type Caller, callerFor, checkRequirement, type Grant, meets } from '../core/call/caller.ts';
import { TOOLS } from '../service/registry.ts';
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
import { type Access, Authority, type AuthorityOptions } from './oauth/authority.ts';
import { type BaseUrl, browserRoutes, clientRoutes, DEFAULT_SCOPE, RESOURCE_METADATA_PATH } from './oauth/routes.ts';
import { openApiDocument } from './openapi.ts';
import { RateLimit, RateLimited } from './rate-limit.ts';
import { checkOwnPage, secretOf, signIn, signInInput, signOut } from './sign-in.ts';

type Env = { Bindings: HttpBindings; Variables: { access: Access } };

export interface AppOptions extends Exposure, AuthorityOptions {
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
  const authority = new Authority(service, options);
  const baseUrl: BaseUrl = (c) => options.publicUrl ?? originOf(c);
  const notFound = (c: Context<Env>): Response =>
    refusal(c, new HithertoError('not_found', `There is no such route. This server has ${ROUTES}.`), baseUrl(c));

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
  app.route('/', clientRoutes(authority, baseUrl, monitor));
  app.route('/', browserRoutes(authority, baseUrl, monitor));
  app.get('/.well-known/*', notFound);
  app.get('/api/v1/sign-in', (c) => c.json({ provider: authority.provider?.issuer.host }));
  app.post('/api/v1/sign-in', async (c) => {
    checkOwnPage(c);
    const { token } = parseArguments(signInInput, await readJson(c.env.incoming));
    rateLimit.take((await authority.authenticate(token)).grant.token);
    return c.json({ key: signIn(c, token) });
  });
  app.post('/api/v1/sign-out', async (c) => {
    checkOwnPage(c);
    await authority.revoke(secretOf(c) ?? '');
    signOut(c);
    return c.json({});
  });

  // Every route below needs a token once there is one.
  app.use(async (c, next) => {
    const access = await authority.authenticate(secretOf(c));
    if (access.resource && access.resource !== baseUrl(c) + c.req.path)
      throw new HithertoError(
        'unauthorized',
        `This sign-in is only for ${access.resource}. Sign in again for this URL.`,
      );
    rateLimit.take(access.grant.token);
    c.set('access', access);
    await next();
  });

  app.get('/metrics', async (c) => {
    checkRequirement(c.get('access').grant, '/metrics', { role: 'reader', serverWide: true });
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
    if (c.get('access').resource) checkScope(caller, body);
    return mcp(c.req.raw, { caller, body, structured: c.req.query('format') === 'json' });
  });

  app.on('POST', ['/api/v1/:dataset/:tool', '/api/v1/:tool'], async (c) => {
    const caller = callerOf(c);
    const reply = await monitor.run(c.req.param('tool') as string, await readJson(c.env.incoming), caller);
    const wantsText = c.req.header('accept')?.startsWith('text/plain');
    return wantsText ? c.text(`${reply.text()}\n`, 200, { 'x-content-type-options': 'nosniff' }) : c.json(reply.data);
  });

  app.notFound(notFound);
  app.onError((error, c) => refusal(c, monitor.refused(error), baseUrl(c)));
  return app;
}

function originOf({ req }: Context): string {
  const scheme = req.header('x-forwarded-proto')?.startsWith('https') ? 'https' : 'http';
  return new URL(`${scheme}://${new URL(req.url).host}`).origin;
}

/** An OAuth client can answer this refusal by asking its person for a higher role. */
class InsufficientScope extends HithertoError {
  readonly scope: string;

  constructor(tool: string, scope: string) {
    super('forbidden', `${tool} needs the role ${scope}. Connect again and allow it, if you have that role.`);
    this.scope = scope;
  }
}

function checkScope(grant: Grant, body: unknown): void {
  const { method, params } = (body ?? {}) as { method?: unknown; params?: { name?: string } };
  const name = (method === 'tools/call' && params?.name) || '';
  const tool = TOOLS.get(name);
  if (tool && !meets(grant, tool)) throw new InsufficientScope(name, tool.role);
}

function callerOf(c: Context<Env>): Caller {
  const project = c.req.query('project')?.trim() || undefined;
  const caller = callerFor(c.get('access').grant, { dataset: c.req.param('dataset'), project });
  return c.req.header('x-hitherto-browsing') ? { ...caller, browsing: true } : caller;
}

function refusal(c: Context<Env>, failure: HithertoError, baseUrl: string): Response {
  const { code, message, status, cause } = failure;
  if (code === 'unauthorized') c.header('www-authenticate', 'Bearer error="invalid_token"');
  if (failure instanceof RateLimited) c.header('retry-after', String(failure.retryAfterSeconds));
  if (!/^\/mcp(\/|$)/.test(c.req.path)) return c.json({ error: { code, message } }, status);
  const metadata = `resource_metadata="${baseUrl}${RESOURCE_METADATA_PATH}${resourcePathOf(c)}"`;
  if (code === 'unauthorized')
    c.header('www-authenticate', `Bearer error="invalid_token", ${metadata}, scope="${DEFAULT_SCOPE}"`);
  if (failure instanceof InsufficientScope)
    c.header('www-authenticate', `Bearer error="insufficient_scope", ${metadata}, scope="${failure.scope}"`);
  const error = { code: cause instanceof SyntaxError ? PARSE_ERROR : INVALID_REQUEST, message };
  // From the 2025-11-25 revision on, an id is never null.
  return c.json({ jsonrpc: '2.0', error }, status);
}

/** The path and query as the client wrote them, fit to stand between quotes in a header. */
function resourcePathOf({ req }: Context): string {
  const { pathname, search } = new URL(req.url);
  return pathname.replace(/\/$/, '') + search.replaceAll('\\', '%5C');
}
