import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { parsePublicUrl } from '../../src/server/guards.ts';
import { Provider } from '../../src/server/oauth/provider.ts';
import { loaded, NO_BROWSER, useBrowser, violations } from '../dashboard/browser.ts';
import { serve } from '../support/processes.ts';
import { newDataset, STORES } from '../support/stores.ts';
import { newBrowser, openPort, rpc, startHitherto, startSignIn } from './oauth-support.ts';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const PEOPLE = {
  ana: { groups: ['engineers', 'leads'] },
  ben: { groups: ['engineers', 'chess'] },
  cy: { groups: ['chess'] },
  di: { groups: ['leads'], email_verified: false },
};
const ROLES = 'leads=admin, engineers = Writer';

const toolsOf = async (client) => (await client.listTools()).tools.map(({ name }) => name);
const post = async (url, fields) => {
  const response = await fetch(url, { method: 'POST', body: new URLSearchParams(fields) });
  return { status: response.status, ...(await response.json()) };
};

/** Each gives the client's answer once a writer has allowed `role`. */
const MODES = [
  {
    name: 'tokens alone',
    user: 'ben',
    async start() {
      const server = await startHitherto();
      const { secret } = await server.call('token_create', { user: 'ben', role: 'writer' });
      return { ...server, allow: (browser, page, role) => browser.allow(page, { token: secret, role }) };
    },
  },
  {
    name: 'an OpenID provider',
    user: 'ben@example.com',
    async start() {
      const server = await startHitherto({ people: PEOPLE, roles: ROLES });
      server.idp.signedIn = 'ben';
      const allow = async (browser, page, role) => browser.allow(await browser.continueWithProvider(page), { role });
      return { ...server, allow };
    },
  },
];

describe.each(MODES)('with $name', ({ start, user }) => {
  let server = null;
  beforeAll(async () => {
    server = await start();
  });
  beforeEach(() => {
    server.clock.ahead = 0;
  });

  async function authorize({ role = 'writer', path = '/mcp', at = server } = {}) {
    const signIn = await startSignIn(at.url + path);
    const browser = newBrowser();
    return { ...signIn, ...(await at.allow(browser, await browser.open(signIn.saved.authorizationUrl), role)) };
  }
  async function connect(options) {
    const { saved, finish, answer } = await authorize(options);
    return { saved, client: await finish(answer) };
  }
  const statusWith = async (token, path = '/mcp') => (await rpc(server.url + path, token)).status;
  const refresh = (saved, token = saved.tokens.refresh_token) =>
    post(`${server.url}/oauth/token`, {
      grant_type: 'refresh_token',
      refresh_token: token,
      client_id: saved.client.client_id,
    });

  test("the SDK's client connects, and writes as the person with no more than their role", async () => {
    const { client, saved } = await connect({ role: 'admin', path: '/mcp/main?project=shop' });
    expect(saved.tokens.scope).toBe('writer');
    expect(await toolsOf(client)).not.toContain('resolve');
    await client.callTool({ name: 'remember', arguments: { text: 'Invoices are numbered by year.' } });
    expect((await server.call('recall', { query: 'invoices' })).facts).toMatchObject([
      { authors: [user], project: 'shop' },
    ]);
    expect((await server.call('audit', { server: true })).entries).toContainEqual(
      expect.objectContaining({ by: user, action: 'grant_create' }),
    );
  });

  test('a person may allow less, and the client is told which scope it lacks', async () => {
    const { saved } = await connect({ role: 'reader' });
    const call = { name: 'remember', arguments: { text: 'x' } };
    const response = await rpc(`${server.url}/mcp`, saved.tokens.access_token, 'tools/call', call);
    expect(response.status).toBe(403);
    expect(response.headers.get('www-authenticate')).toMatch(/error="insufficient_scope".*scope="writer"/);
  });

  test('an expired token is refused, and the client refreshes it until the grant ends', async () => {
    const { client, saved } = await connect();
    const first = saved.tokens;
    server.clock.ahead = HOUR + MINUTE;
    expect(await statusWith(first.access_token)).toBe(401);
    expect(await toolsOf(client)).toContain('remember');
    expect(saved.tokens.refresh_token).not.toBe(first.refresh_token);
    server.clock.ahead = 91 * DAY;
    await expect(toolsOf(client)).rejects.toThrow(/Unauthorized/);
  });

  test('a grant is revoked by its person or its client, and by nobody else', async () => {
    const [{ client }, other] = [await connect(), await connect()];
    const [person, stranger] = [user, 'eve'].map((name) => ({ user: name, role: 'reader' }));
    const { id } = (await server.call('grant_list', {}, person)).grants.at(-2);
    expect((await server.call('grant_list', {}, stranger)).grants).toEqual([]);
    await expect(server.call('grant_revoke', { id }, stranger)).rejects.toThrow(/no grant/);
    expect((await server.call('grant_revoke', { id }, person)).grant).toMatchObject({
      status: 'revoked',
      client: 'Test client',
    });
    await expect(toolsOf(client)).rejects.toThrow(/Unauthorized/);

    expect(await statusWith(other.saved.tokens.access_token)).toBe(200);
    await post(`${server.url}/oauth/revoke`, { token: other.saved.tokens.refresh_token });
    expect(await statusWith(other.saved.tokens.access_token)).toBe(401);
  });

  test("another server's token is refused, as is ours at another endpoint or in another use", async () => {
    const [theirs, ours] = [await connect({ at: await start() }), await connect()];
    const { access_token: access, refresh_token: refreshToken } = ours.saved.tokens;
    expect(await statusWith(theirs.saved.tokens.access_token)).toBe(401);
    expect(await statusWith(refreshToken)).toBe(401);
    for (const path of ['/mcp/other', '/api/v1/recall']) expect(await statusWith(access, path)).toBe(401);
    expect(await refresh(ours.saved, access)).toMatchObject({ error: 'invalid_grant' });
    ours.saved.tokens = { ...ours.saved.tokens, ...theirs.saved.tokens, issuer: ours.saved.tokens.issuer };
    await expect(toolsOf(ours.client)).rejects.toThrow(/Unauthorized/);
  });

  test('parallel calls that all find the token expired all go through', async () => {
    const { client } = await connect();
    server.clock.ahead = 2 * HOUR;
    const calls = [1, 2, 3].map(() => client.callTool({ name: 'recall', arguments: {} }));
    expect((await Promise.all(calls)).map(({ isError }) => isError ?? false)).toEqual([false, false, false]);
  });

  test.each(['the first token', 'the other one of a race'])('a later refresh with %s ends the grant', async (which) => {
    const { saved } = await connect();
    const [one, other] = await Promise.all([refresh(saved), refresh(saved)]);
    expect([await statusWith(one.access_token), await statusWith(other.access_token)]).toEqual([200, 200]);
    const { access_token: access } = await refresh(saved, one.refresh_token);
    server.clock.ahead = 2 * MINUTE;
    expect(await statusWith(access)).toBe(200);
    const again = which === 'the first token' ? saved.tokens : other;
    expect(await refresh(saved, again.refresh_token)).toMatchObject({ error: 'invalid_grant' });
    expect(await statusWith(access)).toBe(401);
  });

  test('a code needs its verifier, client, redirect and resource, and works once', async () => {
    const { saved, answer } = await authorize();
    expect(Object.fromEntries(answer)).toMatchObject({ state: 'the state', iss: server.url });
    const right = { grant_type: 'authorization_code', code: answer.get('code'), code_verifier: saved.verifier };
    const exchange = (change) =>
      post(`${server.url}/oauth/token`, { ...right, client_id: saved.client.client_id, ...change });
    const wrong = [
      { code_verifier: 'x'.repeat(43) },
      { code_verifier: '' },
      { client_id: 'x' },
      { redirect_uri: 'https://example.com' },
    ];
    for (const change of wrong) expect(await exchange(change)).toMatchObject({ status: 400, error: 'invalid_grant' });
    expect(await exchange({ resource: 'https://example.com/mcp' })).toMatchObject({ error: 'invalid_target' });
    const { access_token: access } = await exchange();
    expect(await statusWith(access)).toBe(200);
    expect(await exchange()).toMatchObject({ error: 'invalid_grant' });
    expect(await statusWith(access)).toBe(401);
  });

  test('a dataset that the person lacks is refused on the page', async () => {
    expect(await authorize({ path: '/mcp/research' })).toMatchObject({
      status: 403,
      html: expect.stringContaining('not for the dataset'),
    });
  });

  test('a static token still works', async () => {
    expect(await statusWith((await server.call('token_create', { user: 'ci', role: 'reader' })).secret)).toBe(200);
  });
});

// With a provider, since a token would close every other server on a store that the suites share.
test.each(STORES)('a grant is made, refreshed and revoked on $name', async ({ place }) => {
  const server = await startHitherto({ people: PEOPLE, roles: ROLES, place: place() });
  server.idp.signedIn = 'ana';
  // It starts in the past, since a write in the future would move the shared store's clock for good.
  server.clock.ahead = -2 * HOUR;
  const resource = `${server.url}/mcp/${newDataset()}`;
  const [browser, { saved, finish }] = [newBrowser(), await startSignIn(resource)];
  const page = await browser.continueWithProvider(await browser.open(saved.authorizationUrl));
  const client = await finish((await browser.allow(page, { role: 'writer' })).answer);
  const first = saved.tokens.access_token;
  server.clock.ahead = 0;
  expect((await rpc(resource, first)).status).toBe(401);
  expect(await toolsOf(client)).toContain('remember');
  const { id } = (await server.call('grant_list')).grants.find((grant) => grant.resource === resource);
  await server.call('grant_revoke', { id });
  expect((await rpc(resource, saved.tokens.access_token)).status).toBe(401);
});

describe('the consent page', () => {
  const own = {};
  beforeAll(async () => {
    own.server = await startHitherto();
    own.whileOpen = await fetch(`${own.server.url}/.well-known/oauth-protected-resource/mcp`);
    own.token = await own.server.call('token_create', { user: 'ana', role: 'reviewer', project: ['shop'] });
    own.signIn = await startSignIn(`${own.server.url}/mcp`, { name: '<img src=x>' });
  });
  const open = (change = {}) => {
    const url = new URL(own.signIn.saved.authorizationUrl);
    for (const [name, value] of Object.entries(change)) url.searchParams.set(name, value);
    return newBrowser().open(url);
  };

  test('is not offered by an open server', () => expect(own.whileOpen.status).toBe(404));

  test('shows where access goes, and a name as text', async () => {
    const { html } = await open({ redirect_uri: 'http://127.0.0.1:4321/client' });
    expect(html).toContain('a program on this computer (127.0.0.1:4321)');
    expect(html).toContain('&lt;img src=x&gt;');
  });

  test.each([
    [{ redirect_uri: 'http://127.0.0.1:9/elsewhere' }, 'did not register'],
    [{ code_challenge_method: 'plain' }, 'PKCE'],
    [{ code_challenge: '' }, 'PKCE'],
    [{ client_id: 'unknown' }, 'not registered'],
    [{ resource: 'https://example.com/mcp' }, 'but this server is'],
  ])('refuses %o without a redirect', async (change, words) => {
    expect(await open(change)).toMatchObject({ status: 400, html: expect.stringContaining(words) });
  });

  test('refuses a wrong token, and a form from another page', async () => {
    const [browser, page] = [newBrowser(), await open()];
    expect((await browser.allow(page, { token: 'wrong' })).html).toContain('This token is not valid');
    expect((await browser.allow(page, { token: own.token.secret }, 'http://127.0.0.1:1')).status).toBe(403);
  });

  test.each(['javascript:alert(1)', 'http://example.com/x', 'https://example.com/#x', 'x'])(
    '%s cannot be registered',
    async (uri) => {
      const body = JSON.stringify({ redirect_uris: [uri] });
      const response = await fetch(`${own.server.url}/oauth/register`, { method: 'POST', body });
      expect(await response.json()).toMatchObject({ error: 'invalid_redirect_uri' });
    },
  );

  test("a grant keeps its token's projects, and ends with it", async () => {
    const { answer } = await newBrowser().allow(await open(), { token: own.token.secret });
    const client = await own.signIn.finish(answer);
    expect(await client.callTool({ name: 'recall', arguments: { project: 'web' } })).toMatchObject({ isError: true });
    await own.server.call('token_revoke', { id: own.token.token.id });
    await expect(toolsOf(client)).rejects.toThrow(/Unauthorized/);
  });
});

test('behind a proxy, the challenge and the metadata name the public URL', async () => {
  const publicUrl = parsePublicUrl('https://Memory.example.com/team/mcp/');
  const server = await startHitherto({ publicUrl });
  await server.call('token_create', { user: 'ana', role: 'admin' });
  const [response, path] = [
    await rpc(`${server.url}/mcp/research`),
    '/.well-known/oauth-protected-resource/mcp/research',
  ];
  expect(response.headers.get('www-authenticate')).toContain(
    `resource_metadata="https://memory.example.com/team${path}"`,
  );
  expect(await response.json()).not.toHaveProperty('id');
  expect(await (await fetch(server.url + path)).json()).toMatchObject({
    resource: `${publicUrl}/mcp/research`,
    authorization_servers: [publicUrl],
  });
});

describe("the provider's word", () => {
  let server = null;
  beforeAll(async () => {
    server = await startHitherto({ people: PEOPLE, roles: ROLES });
  });
  async function signInAs(person) {
    server.idp.signedIn = person;
    const [signIn, browser] = [await startSignIn(`${server.url}/mcp`), newBrowser()];
    return {
      ...signIn,
      browser,
      page: await browser.continueWithProvider(await browser.open(signIn.saved.authorizationUrl)),
    };
  }

  test.each([
    ['cy', 'is in no group'],
    ['di', 'Verify di@example.com'],
    [undefined, 'did not sign you in (access_denied)'],
  ])('turns away %s', async (person, words) => {
    expect((await signInAs(person)).page).toMatchObject({ status: 403, html: expect.stringContaining(words) });
  });

  test('counts only in the browser that asked for it', async () => {
    expect((await newBrowser().open(`${server.url}/oauth/callback?code=x&state=y`)).html).toContain('another browser');
  });

  test('gives the highest role of the groups, for one consent and seven days', async () => {
    const { browser, page, finish } = await signInAs('ana');
    const client = await finish((await browser.allow(page, { role: 'admin' })).answer);
    expect((await browser.allow(page, { role: 'admin' })).html).toContain('used already');
    server.clock.ahead = 6 * DAY;
    expect(await toolsOf(client)).toContain('forget');
    server.clock.ahead = 7 * DAY + MINUTE;
    await expect(toolsOf(client)).rejects.toThrow(/Unauthorized/);
  });

  test.each([
    [{ issuer: 'http://login.example.com' }, '--oidc-issuer'],
    [{ clientId: '' }, '--oidc-client-id'],
    [{ roles: '' }, '--oidc-roles'],
    [{ roles: 'leads=boss' }, '"leads=boss" is no rule'],
  ])('is not asked for with %o', (change, words) => {
    const settings = { issuer: 'https://login.example.com', clientId: 'x', roles: ROLES };
    expect(() => new Provider({ ...settings, ...change })).toThrow(words);
  });
});

describe.skipIf(NO_BROWSER)('in a browser', () => {
  const open = useBrowser();

  test('a person allows a client of the built server with their token', async () => {
    const [server, app] = [await serve(), await openPort()];
    app.handle((_, response) => response.end('Connected.'));
    const { secret } = (await server.post('main', 'token_create', { user: 'ana', role: 'admin' })).body;
    const { saved, finish } = await startSignIn(`${server.url}/mcp`, { redirectUrl: `${app.url}/client` });
    const page = await open(saved.authorizationUrl.href);
    expect(await violations(page)).toEqual([]);
    await page.getByLabel('Your token').fill(secret);
    await page.getByRole('button', { name: 'Allow' }).click();
    await page.waitForURL(`${app.url}/**`);
    const tools = await toolsOf(await finish(new URL(page.url()).searchParams));
    expect([tools.includes('remember'), tools.includes('forget')]).toEqual([true, false]);
    await server.stop();
  });

  test('a client in a page of an allowed site finds the sign-in and calls with a token; other sites cannot', async () => {
    const [allowed, other] = [await openPort(), await openPort()];
    for (const site of [allowed, other])
      site.handle((_, response) => response.setHeader('content-type', 'text/html').end('<h1>A client</h1>'));
    const server = await startHitherto({ allowedOrigins: [allowed.url] });
    const { secret } = await server.call('token_create', { user: 'ana', role: 'reader' });
    const callFrom = async (site) =>
      (await open(site.url)).evaluate(
        async ([url, token]) => {
          const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
          const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
          const call = (more) => fetch(url, { method: 'POST', body, headers: { ...headers, ...more } });
          const [, metadata] = /resource_metadata="(.*?)"/.exec((await call()).headers.get('www-authenticate'));
          const { resource } = await (await fetch(metadata)).json();
          return [resource, await (await call({ authorization: `Bearer ${token}` })).text()];
        },
        [`${server.url}/mcp`, secret],
      );
    expect(await callFrom(allowed)).toEqual([`${server.url}/mcp`, expect.stringContaining('"recall"')]);
    await expect(callFrom(other)).rejects.toThrow(/Failed to fetch/);
  });

  test('a person signs in to the dashboard through the provider, and comes back to the view that they wanted', async () => {
    const server = await startHitherto({ people: PEOPLE, roles: ROLES });
    server.idp.signedIn = 'ben';
    const page = await open(`${server.url}/#/main/decisions`);
    await page.getByRole('button', { name: /^Continue with/ }).click();
    await page.getByText('ben@example.com').first().waitFor({ state: 'attached' });
    await loaded(page);
    expect(page.url()).toBe(`${server.url}/#/main/decisions`);
    const [grant] = (await server.call('grant_list')).grants;
    expect(grant).toMatchObject({ client: 'Dashboard', role: 'writer' });
    await server.call('grant_revoke', { id: grant.id });
    await page.reload();
    await page.getByText('This sign-in has ended').waitFor();

    await page.getByRole('button', { name: /^Continue with/ }).click();
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.getByLabel('Token', { exact: true }).waitFor();
    expect((await server.call('grant_list')).grants.map(({ status }) => status)).toEqual(['revoked', 'revoked']);
  });
});
