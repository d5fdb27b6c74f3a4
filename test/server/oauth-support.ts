import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import OpenIdProvider from 'oidc-provider';
import { afterAll, expect } from 'vitest';
import { callerFor, LOCAL_USER } from '../../src/core/call/caller.ts';
import { createApp } from '../../src/server/app.ts';
import { createLogger } from '../../src/server/log.ts';
import { Provider } from '../../src/server/oauth/provider.ts';
import { Service } from '../../src/service/service.ts';
import { scratch } from '../support/scratch.ts';
import { openStore } from '../support/stores.ts';

const closers = [];
afterAll(() => Promise.all(closers.map((close) => close())));

/** A server on loopback. Its handler comes later, since each side of a sign-in must know the other's port. */
export async function openPort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, handle: (handler) => server.on('request', handler) };
}

/** A real OpenID provider. Its login takes whichever of `people` is set as `signedIn`. */
async function startProvider(redirectUri, people) {
  const { url, handle } = await openPort();
  const provider = new OpenIdProvider(url, {
    clients: [{ client_id: 'hitherto', client_secret: 'a secret of the tests', redirect_uris: [redirectUri] }],
    claims: { email: ['email', 'email_verified'], groups: ['groups'] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, email: `${sub}@example.com`, ...people[sub] }) }),
  });
  const state = { url, signedIn: undefined };
  const serve = provider.callback();
  handle(async (request, response) => {
    if (!request.url.startsWith('/interaction/')) return serve(request, response);
    if (!state.signedIn) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const grant = new provider.Grant({ accountId: state.signedIn, clientId: 'hitherto' });
    grant.addOIDCScope('openid email profile groups');
    const result = { login: { accountId: state.signedIn }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });
  return state;
}

/** Hitherto in this process, with a clock that a test can move. With `people`, it has a provider that knows them. */
export async function startHitherto({ people, roles, publicUrl, allowedOrigins = [], place } = {}) {
  const { url, handle } = await openPort();
  const clock = { ahead: 0 };
  const service = new Service(await openStore(place ?? { data: scratch() }), { now: () => Date.now() + clock.ahead });
  closers.push(() => service.close());
  const idp = people && (await startProvider(`${url}/oauth/callback`, people));
  const provider =
    idp && new Provider({ issuer: idp.url, clientId: 'hitherto', clientSecret: 'a secret of the tests', roles });
  const exposure = { host: '127.0.0.1', allowedHosts: [], allowedOrigins, publicUrl };
  handle(
    getRequestListener(createApp(service, { ...exposure, rateLimit: 0, log: createLogger('silent'), provider }).fetch),
  );
  const call = async (name, input = {}, as = LOCAL_USER) => (await service.run(name, input, callerFor(as))).data;
  return { url, clock, idp, call };
}

/** Follows redirects with cookies, as a browser does, until a page or the client's own redirect URI. */
export function newBrowser() {
  const cookies = new Map();
  async function open(url, init = {}) {
    const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
    const response = await fetch(url, { ...init, headers: { cookie, ...init.headers }, redirect: 'manual' });
    for (const line of response.headers.getSetCookie()) cookies.set(.../^(.*?)=([^;]*)/.exec(line).slice(1));
    const next = response.headers.has('location') && new URL(response.headers.get('location'), url);
    if (!next) return { status: response.status, html: await response.text() };
    return next.pathname === '/client' ? { answer: next.searchParams } : open(next);
  }
  const attribute = (page, pattern) => pattern.exec(page.html)?.[1].replaceAll('&amp;', '&');
  return {
    open,
    continueWithProvider: (page) => open(attribute(page, /href="([^"]*)">Continue with/)),
    allow(page, fields, origin) {
      const action = attribute(page, /action="([^"]*)"/);
      const body = new URLSearchParams({ token: attribute(page, /name="token" value="([^"]*)"/), ...fields });
      return open(action, { method: 'POST', body, headers: { origin: origin ?? new URL(action).origin } });
    },
  };
}

/** The MCP SDK's own OAuth client, up to the point where it sends the person to a browser. */
export async function startSignIn(mcpUrl, { name = 'Test client', redirectUrl = 'http://127.0.0.1:9/client' } = {}) {
  const saved = {};
  const keeper = (key) => (value) => void Object.assign(saved, { [key]: value });
  const authProvider = {
    redirectUrl,
    clientMetadata: { client_name: name, redirect_uris: [redirectUrl] },
    state: () => 'the state',
    clientInformation: () => saved.client,
    saveClientInformation: keeper('client'),
    tokens: () => saved.tokens,
    saveTokens: keeper('tokens'),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: keeper('verifier'),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: keeper('discovery'),
    redirectToAuthorization: keeper('authorizationUrl'),
    invalidateCredentials: () => keeper('tokens')(undefined),
  };
  const transport = () => new StreamableHTTPClientTransport(new URL(mcpUrl), { authProvider });
  const connect = async () => {
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(transport());
    closers.push(() => client.close());
    return client;
  };
  await expect(connect()).rejects.toThrow(/Unauthorized/);
  return {
    saved,
    async finish(answer) {
      await transport().finishAuth(answer);
      return connect();
    },
  };
}

export function rpc(url, token, method = 'tools/list', params = undefined) {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  return fetch(url, {
    method: 'POST',
    headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
}
