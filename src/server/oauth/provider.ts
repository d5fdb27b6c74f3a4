import * as oauth from 'oauth4webapi';
import { quote, refuse } from '../../core/call/arguments.ts';
import { checkDatasetName, DEFAULT_DATASET, type Grant } from '../../core/call/caller.ts';
import { HithertoError, messageOf } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { isLoopback } from '../../shared/loopback.ts';
import { type AccessRole, ROLES } from '../../store/records.ts';
import { DAY } from '../../timeline/intervals.ts';

const TIMEOUT_MS = 10_000;
const EVERY = '*';

/** The `--oidc-*` settings. */
export interface ProviderSettings {
  readonly issuer: string;
  readonly clientId?: string;
  readonly clientSecret?: string;
  /** `group=role`, separated by commas. */
  readonly roles?: string;
  readonly datasets?: readonly string[];
  readonly userClaim?: string;
  readonly groupsClaim?: string;
  readonly days?: number;
}

/** What the browser keeps while the person is at the provider. */
export interface Attempt {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
}

export interface Identity {
  readonly user: string;
  /** Only those that have a role here. */
  readonly groups: readonly string[];
}

/** The team's OpenID provider. It says who somebody is, and their groups say what they may do. */
export class Provider {
  readonly issuer: URL;
  /** After this a person signs in again, which is when their groups are read again. */
  readonly signInLasts: number;
  private readonly settings: ProviderSettings;
  private readonly client: oauth.Client;
  private readonly roles: ReadonlyMap<string, AccessRole>;

  constructor(settings: ProviderSettings) {
    const { issuer, clientId, roles, datasets = [], days = 7 } = settings;
    const url = URL.canParse(issuer) ? new URL(issuer) : undefined;
    if (!url || !(url.protocol === 'https:' || (url.protocol === 'http:' && isLoopback(url.hostname))))
      refuse(`--oidc-issuer: ${quote(issuer)} should look like https://login.example.com.`);
    if (!clientId) refuse('--oidc-issuer needs --oidc-client-id. Register Hitherto with the provider to get one.');
    if (days < 1) refuse('--oidc-days must be at least 1.');
    for (const name of datasets) if (name !== EVERY) checkDatasetName(name);
    this.issuer = url;
    this.signInLasts = days * DAY;
    this.settings = settings;
    this.client = { client_id: clientId };
    this.roles = parseRoles(roles);
  }

  /** By today's settings, so that a change of them counts at once. Undefined if these groups give no role. */
  accessOf({ user, groups }: Identity): Grant | undefined {
    const held = [...groups, EVERY].map((group) => this.roles.get(group));
    const role = ROLES.findLast((one) => held.includes(one));
    const datasets = this.settings.datasets?.length ? this.settings.datasets : [DEFAULT_DATASET];
    return role && { user, role, datasets: role === 'admin' || datasets.includes(EVERY) ? undefined : datasets };
  }

  async startSignIn(redirectUri: string): Promise<{ url: string; attempt: Attempt }> {
    const server = await this.discover();
    const attempt = {
      state: oauth.generateRandomState(),
      nonce: oauth.generateRandomNonce(),
      verifier: oauth.generateRandomCodeVerifier(),
    };
    const url = new URL(server.authorization_endpoint ?? this.issuer);
    const parameters = {
      response_type: 'code',
      client_id: this.client.client_id,
      redirect_uri: redirectUri,
      // Some providers give groups only if asked, and others refuse a scope that they do not list.
      scope: `openid email profile${server.scopes_supported?.includes('groups') ? ' groups' : ''}`,
      state: attempt.state,
      nonce: attempt.nonce,
      code_challenge: await oauth.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: 'S256',
    };
    for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
    return { url: url.href, attempt };
  }

  /** `answer` is the query with which the provider sent the person back. */
  async finishSignIn(redirectUri: string, answer: URLSearchParams, attempt: Attempt): Promise<Identity> {
    const server = await this.discover();
    const claims = await this.claimsFor(server, redirectUri, answer, attempt).catch((error) => {
      const cause = typeof error?.error === 'string' ? error.error : messageOf(error);
      throw new HithertoError(
        'forbidden',
        `${this.issuer.host} did not sign you in (${cause}). Try again, or ask an admin to check the --oidc settings.`,
      );
    });
    const { userClaim = 'email', groupsClaim = 'groups' } = this.settings;
    const user = claims[userClaim];
    if (typeof user !== 'string' || user.trim() === '' || user.length > LIMITS.name)
      refuse(`${this.issuer.host} gave no ${userClaim} for you. An admin can pick another with --oidc-user-claim.`);
    if (userClaim === 'email' && String(claims.email_verified) === 'false')
      throw new HithertoError('forbidden', `Verify ${user} with ${this.issuer.host}, then sign in again.`);
    const groups = [claims[groupsClaim]].flat().map(String);
    return { user, groups: groups.filter((group) => this.roles.has(group)) };
  }

  private async claimsFor(
    server: oauth.AuthorizationServer,
    redirectUri: string,
    answer: URLSearchParams,
    { state, nonce, verifier }: Attempt,
  ): Promise<Record<string, unknown>> {
    const { client } = this;
    const response = await oauth.authorizationCodeGrantRequest(
      server,
      client,
      this.clientAuthentication(server),
      oauth.validateAuthResponse(server, client, answer, state),
      redirectUri,
      verifier,
      this.requestOptions(),
    );
    const tokens = await oauth.processAuthorizationCodeResponse(server, client, response, {
      expectedNonce: nonce,
      requireIdToken: true,
    });
    await oauth.validateApplicationLevelSignature(server, response, this.requestOptions());
    const claims = oauth.getValidatedIdTokenClaims(tokens) as oauth.IDToken;
    const { userClaim = 'email', groupsClaim = 'groups' } = this.settings;
    if ((userClaim in claims && groupsClaim in claims) || !server.userinfo_endpoint) return claims;
    const more = await oauth.userInfoRequest(server, client, tokens.access_token, this.requestOptions());
    return { ...(await oauth.processUserInfoResponse(server, client, claims.sub, more)), ...claims };
  }

  private clientAuthentication(server: oauth.AuthorizationServer): oauth.ClientAuth {
    const { clientSecret } = this.settings;
    if (!clientSecret) return oauth.None();
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return takesPost ? oauth.ClientSecretPost(clientSecret) : oauth.ClientSecretBasic(clientSecret);
  }

  /** Asked at each sign-in, so that the server starts, and tokens work, while the provider is down. */
  private async discover(): Promise<oauth.AuthorizationServer> {
    try {
      const response = await oauth.discoveryRequest(this.issuer, this.requestOptions());
      return await oauth.processDiscoveryResponse(this.issuer, response);
    } catch (error) {
      throw new HithertoError(
        'unavailable',
        `${this.issuer.host} does not answer as an OpenID provider (${messageOf(error)}). Try again, or ask an admin to check --oidc-issuer.`,
      );
    }
  }

  private requestOptions(): { signal: AbortSignal; [oauth.allowInsecureRequests]: boolean } {
    return { signal: AbortSignal.timeout(TIMEOUT_MS), [oauth.allowInsecureRequests]: this.issuer.protocol === 'http:' };
  }
}

function parseRoles(text = ''): Map<string, AccessRole> {
  const example = `Write it as "leads=admin,engineers=writer", with * for anybody. The roles are ${ROLES.join(', ')}.`;
  const rules = text.split(',').filter((rule) => rule.trim() !== '');
  if (rules.length === 0) refuse(`--oidc-issuer needs --oidc-roles, or nobody could sign in. ${example}`);
  return new Map(
    rules.map((rule) => {
      const [, group, name] = /^\s*(.*\S)\s*=\s*(\w+)\s*$/.exec(rule) ?? [];
      const role = ROLES.find((one) => one === name?.toLowerCase());
      return group && role ? [group, role] : refuse(`--oidc-roles: ${quote(rule.trim())} is no rule. ${example}`);
    }),
  );
}
