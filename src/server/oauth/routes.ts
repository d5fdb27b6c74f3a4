import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { quote, refuse } from '../../core/call/arguments.ts';
import { checkDatasetName } from '../../core/call/caller.ts';
import { HithertoError } from '../../shared/errors.ts';
import { type AccessRole, ROLES } from '../../store/records.ts';
import { readForm, readJson } from '../body.ts';
import type { Monitor } from '../monitor.ts';
import { checkOwnPage, signIn } from '../sign-in.ts';
import { type Authority, endpointOf } from './authority.ts';
import { type Client, clientWithId, hasRedirect, OAuthRefusal, registerClient } from './clients.ts';
import { type ConsentView, consentPage, failurePage } from './pages.ts';
import type { Provider } from './provider.ts';

// Hitherto is the authorization server of its own MCP endpoints, whether people prove who they are with a token or
// through the team's provider. So the provider needs one ordinary client, and no dynamic registration.

type Env = { Bindings: HttpBindings };

/** The server's URL as this request's sender knows it, with no last slash. */
export type BaseUrl = (c: Context) => string;

/** A scope is a role's name. This one is enough for an agent's everyday work. */
export const DEFAULT_SCOPE: AccessRole = 'writer';
export const RESOURCE_METADATA_PATH = '/.well-known/oauth-protected-resource';

const NO_STORE = { 'cache-control': 'no-store' };
const GRANT_TYPES = ['authorization_code', 'refresh_token'];
const SIGN_IN_SECONDS = 600;
const MAX_REGISTRATION_BYTES = 64 * 1024;

/** Discovery, and the endpoints that a client calls itself. */
export function clientRoutes(authority: Authority, baseUrl: BaseUrl, monitor: Monitor): Hono<Env> {
  const routes = new Hono<Env>({ strict: false });

  // A client that finds these starts a sign-in, which an open server has no use for.
  routes.get(`${RESOURCE_METADATA_PATH}/*`, async (c) => {
    const path = c.req.path.slice(RESOURCE_METADATA_PATH.length) || '/mcp';
    if (!/^\/mcp(\/[\w.-]+)?$/.test(path) || !(await authority.needsSignIn())) return c.notFound();
    return c.json({
      resource: baseUrl(c) + path + new URL(c.req.url).search,
      resource_name: 'Hitherto',
      authorization_servers: [baseUrl(c)],
      scopes_supported: [DEFAULT_SCOPE],
      bearer_methods_supported: ['header'],
    });
  });
  routes.get('/.well-known/oauth-authorization-server/*', async (c) => {
    if (!(await authority.needsSignIn())) return c.notFound();
    const issuer = baseUrl(c);
    return c.json({
      issuer,
      authorization_endpoint: `${issuer}/oauth/authorize`,
      token_endpoint: `${issuer}/oauth/token`,
      registration_endpoint: `${issuer}/oauth/register`,
      revocation_endpoint: `${issuer}/oauth/revoke`,
      scopes_supported: [...ROLES, 'offline_access'],
      response_types_supported: ['code'],
      grant_types_supported: GRANT_TYPES,
      code_challenge_methods_supported: ['S256'],
      token_endpoint_auth_methods_supported: ['none'],
      revocation_endpoint_auth_methods_supported: ['none'],
      authorization_response_iss_parameter_supported: true,
    });
  });

  routes.post('/oauth/register', async (c) => {
    const { id, name, redirectUris } = registerClient(await readJson(c.env.incoming, MAX_REGISTRATION_BYTES));
    const registered = { client_id: id, client_name: name, redirect_uris: redirectUris };
    const fixed = { token_endpoint_auth_method: 'none', grant_types: GRANT_TYPES, response_types: ['code'] };
    return c.json({ ...registered, ...fixed }, 201, NO_STORE);
  });
  routes.post('/oauth/token', async (c) => {
    const form = await readForm(c.env.incoming);
    const type = form.get('grant_type');
    if (type === 'authorization_code') return c.json(await authority.exchangeCode(form), 200, NO_STORE);
    if (type === 'refresh_token') return c.json(await authority.refresh(form), 200, NO_STORE);
    throw new OAuthRefusal('unsupported_grant_type', `Send a form whose grant_type is ${GRANT_TYPES.join(' or ')}.`);
  });
  routes.post('/oauth/revoke', async (c) => {
    await authority.revoke((await readForm(c.env.incoming)).get('token') ?? '');
    return c.json({});
  });

  return routes.onError((error, c) => {
    const failure = monitor.refused(error);
    const general = failure.status < 500 ? 'invalid_request' : 'server_error';
    const code = failure instanceof OAuthRefusal ? failure.oauthCode : general;
    return c.json({ error: code, error_description: failure.message }, failure.status, NO_STORE);
  });
}

/** The pages that a person's browser passes through. */
export function browserRoutes(authority: Authority, baseUrl: BaseUrl, monitor: Monitor): Hono<Env> {
  const routes = new Hono<Env>({ strict: false });
  const queryOf = (c: Context): URLSearchParams => new URL(c.req.url).searchParams;
  const callbackUrl = (c: Context): string => `${baseUrl(c)}/oauth/callback`;
  const requireProvider = (): Provider =>
    authority.provider ?? refuse('This server has no OpenID provider. Sign in with a token.');

  routes.get('/oauth/authorize', async (c) => {
    if (!(await authority.needsSignIn())) refuse('This server has no tokens, so connect to it without signing in.');
    return consentPage(c, viewOf(parseRequest(queryOf(c), baseUrl(c)), authority.provider));
  });

  routes.post('/oauth/authorize', async (c) => {
    checkOwnPage(c);
    const request = parseRequest(queryOf(c), baseUrl(c));
    const form = await readForm(c.env.incoming);
    const role = ROLES.find((one) => one === form.get('role')) ?? request.role;
    const { client, redirectUri, codeChallenge, resource, dataset } = request;
    const consent = { clientId: client.id, clientName: client.name, redirectUri, codeChallenge, resource, dataset };
    try {
      const code = await authority.consent(form.get('token')?.trim() ?? '', role, consent);
      return c.redirect(answerUrl(request, { code }), 303);
    } catch (error) {
      return consentPage(c, { ...viewOf(request, authority.provider), role, failure: monitor.refused(error) });
    }
  });

  // The query is a client's authorization request or, from the dashboard, the `next` view to open.
  routes.get('/oauth/sign-in', async (c) => {
    const { url, attempt } = await requireProvider().startSignIn(callbackUrl(c));
    const { state, nonce, verifier } = attempt;
    const kept = [nonce, verifier, Buffer.from(queryOf(c).toString()).toString('base64url')].join('.');
    const secure = baseUrl(c).startsWith('https:');
    const attributes = { httpOnly: true, sameSite: 'Lax', secure, maxAge: SIGN_IN_SECONDS } as const;
    setCookie(c, attemptCookie(state), kept, attributes);
    return c.redirect(url, 303);
  });

  routes.get('/oauth/callback', async (c) => {
    const state = c.req.query('state') ?? '';
    const [nonce, verifier, kept] = getCookie(c, attemptCookie(state))?.split('.') ?? [];
    if (!nonce || !verifier || kept === undefined)
      throw new HithertoError('forbidden', 'This sign-in is too old, or began in another browser. Start it again.');
    deleteCookie(c, attemptCookie(state));
    const identity = await requireProvider().finishSignIn(callbackUrl(c), queryOf(c), { state, nonce, verifier });
    const query = new URLSearchParams(Buffer.from(kept, 'base64url').toString());
    // Consent comes last, because a provider that knows the browser signs it in without showing anything.
    if (query.has('client_id')) {
      const view = viewOf(parseRequest(query, baseUrl(c)));
      return consentPage(c, { ...view, signedIn: await authority.admit(identity, 'ticket') });
    }
    const key = signIn(c, (await authority.admit(identity, 'session')).secret, baseUrl(c));
    return c.redirect(`${baseUrl(c)}/#/?${new URLSearchParams({ signedIn: key, next: query.get('next') ?? '' })}`, 303);
  });

  // Shown here rather than sent to the client: anybody can register one, and bounce people to it through us.
  return routes.onError((error, c) => failurePage(c, monitor.refused(error)));
}

/** One for each attempt, so that two tabs can sign in at once. */
function attemptCookie(state: string): string {
  return `hitherto_sign_in_${state.replace(/\W/g, '').slice(0, 12)}`;
}

interface AuthorizationRequest {
  readonly query: URLSearchParams;
  readonly issuer: string;
  readonly client: Client;
  readonly redirectUri: string;
  readonly codeChallenge: string;
  readonly resource: string;
  readonly dataset?: string;
  /** What the client asks for. The person has the last word. */
  readonly role: AccessRole;
}

function parseRequest(query: URLSearchParams, issuer: string): AuthorizationRequest {
  const client = clientWithId(query.get('client_id') ?? '');
  const redirectUri = query.get('redirect_uri') ?? (client.redirectUris[0] as string);
  if (!hasRedirect(client, redirectUri))
    refuse(`The application did not register ${quote(redirectUri)}. Remove this server from it, and add it again.`);
  const codeChallenge = query.get('code_challenge') ?? '';
  const hasPkce = query.get('code_challenge_method') === 'S256' && /^[\w-]{43}$/.test(codeChallenge);
  if (query.get('response_type') !== 'code' || !hasPkce)
    refuse('The application must ask for a code, with PKCE (S256). Update it, or give it a token.');
  const resource = endpointOf(query.get('resource') ?? `${issuer}/mcp`);
  const path = resource.startsWith(issuer) ? /^\/mcp(?:\/([^/]+))?$/.exec(resource.slice(issuer.length)) : null;
  if (!path)
    refuse(
      `The application asks for ${quote(resource)}, but this server is ${issuer}/mcp. Check its URL, or --public-url.`,
    );
  const dataset = path[1];
  if (dataset) checkDatasetName(dataset);
  const scopes = query.get('scope')?.split(' ') ?? [];
  const asked = ROLES.filter((role) => scopes.includes(role));
  // Some clients ask for every scope that they have seen listed.
  const role = asked.length === ROLES.length ? DEFAULT_SCOPE : (asked.at(-1) ?? DEFAULT_SCOPE);
  return { query, issuer, client, redirectUri, codeChallenge, resource, dataset, role };
}

function viewOf(request: AuthorizationRequest, provider?: Provider): ConsentView {
  const { query, issuer, client, redirectUri, resource, role } = request;
  return {
    clientName: client.name,
    redirectUri,
    resource,
    role,
    action: `${issuer}/oauth/authorize?${query}`,
    cancelUrl: answerUrl(request, { error: 'access_denied' }),
    provider: provider && { host: provider.issuer.host, url: `${issuer}/oauth/sign-in?${query}` },
  };
}

function answerUrl({ query, issuer, redirectUri }: AuthorizationRequest, answer: Record<string, string>): string {
  const url = new URL(redirectUri);
  const state = query.get('state');
  for (const [name, value] of Object.entries({ ...answer, ...(state !== null && { state }), iss: issuer }))
    url.searchParams.set(name, value);
  return url.href;
}
