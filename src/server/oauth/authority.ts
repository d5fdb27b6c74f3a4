import { createHash } from 'node:crypto';
import { callerFor, type Grant, LOCAL_USER, SERVER_DATASET } from '../../core/call/caller.ts';
import {
  type Consent,
  findBySecret,
  type GrantChange,
  type GrantSecret,
  grantStatus,
  isGrantSecret,
  lesserRole,
  newGrant,
  revoked,
  type SecretUse,
  type StoredGrant,
  saveGrant,
  withSecret,
  withSpent,
} from '../../features/oauth/grants.ts';
import type { Service } from '../../service/service.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { AccessRole } from '../../store/records.ts';
import { DAY } from '../../timeline/intervals.ts';
import { OAuthRefusal } from './clients.ts';
import type { Identity, Provider } from './provider.ts';

const MINUTE = 60_000;
/** A provider's sign-in cuts each of these short. */
const LIFETIMES: Record<SecretUse, number> = {
  ticket: 10 * MINUTE,
  session: Infinity,
  code: 5 * MINUTE,
  access: 60 * MINUTE,
  refresh: 90 * DAY,
};
/** A client's parallel calls each refresh with the same token. Refusing one would make it drop the whole sign-in. */
const REFRESH_RACE_MS = MINUTE;
const REFRESH_ATTEMPTS = 10;

export interface AuthorityOptions {
  readonly provider?: Provider;
  /** Stores a change somewhere other than on the thread that serves reads. */
  readonly saveGrant?: (change: GrantChange) => Promise<boolean>;
}

/** Who is calling. `resource` is set for an OAuth client, and is the only endpoint that it may use. */
export interface Access {
  readonly grant: Grant;
  readonly resource?: string;
}

export interface TokenResponse {
  readonly access_token: string;
  readonly token_type: 'Bearer';
  readonly expires_in: number;
  readonly refresh_token: string;
  readonly scope: AccessRole;
}

interface Found {
  readonly grant: StoredGrant;
  readonly held: GrantSecret;
  /** What the person may do now. Undefined once the grant, or what it rests on, has ended. */
  readonly person?: Grant;
}

/** Knows every kind of credential: it issues and checks those of grants, and leaves tokens to the service. */
export class Authority {
  readonly provider: Provider | undefined;
  private readonly service: Service;
  private readonly save: (change: GrantChange) => Promise<boolean>;

  constructor(service: Service, options: AuthorityOptions) {
    this.service = service;
    this.provider = options.provider;
    this.save =
      options.saveGrant ??
      ((change) => service.runtimeIn(SERVER_DATASET).write((context) => saveGrant(context, change)));
  }

  async needsSignIn(): Promise<boolean> {
    return this.provider !== undefined || this.service.needsToken();
  }

  async authenticate(secret: string | undefined): Promise<Access> {
    if (!secret || !isGrantSecret(secret)) return { grant: await this.authenticateToken(secret) };
    const found = await this.find(secret, 'access', 'session');
    if (!found?.person || found.held.expiresAt <= this.service.now())
      throw new HithertoError('unauthorized', 'This sign-in has ended, or is for another server. Sign in again.');
    const { key, role, consent } = found.grant;
    const { person } = found;
    const datasets = consent ? [consent.dataset] : person.datasets;
    return {
      grant: { ...person, role: lesserRole(role, person.role), datasets, token: key },
      resource: consent?.resource,
    };
  }

  /** Gives a secret to a person whom the provider has just signed in. */
  async admit(identity: Identity, use: 'ticket' | 'session'): Promise<{ secret: string; person: Grant }> {
    const { provider } = this;
    const person = provider?.accessOf(identity);
    if (!provider || !person) {
      throw new HithertoError(
        'forbidden',
        `${identity.user} is in no group that has a role here. Ask an admin to add you to one that --oidc-roles names.`,
      );
    }
    const now = this.service.now();
    const proof = { issuer: provider.issuer.href, groups: identity.groups, until: now + provider.signInLasts };
    const { grant, secret } = withSecret(newGrant(person, proof, now), use, LIFETIMES[use], now);
    await this.save({ grant, action: use === 'session' ? 'grant_create' : undefined });
    return { secret, person };
  }

  /** Records the consent of the person whose token or ticket `secret` is, and gives the authorization code. */
  async consent(
    secret: string,
    role: AccessRole,
    request: Omit<Consent, 'dataset'> & { readonly dataset?: string },
  ): Promise<string> {
    const now = this.service.now();
    const { grant, person } = await (isGrantSecret(secret) ? this.spendTicket(secret) : this.startFromToken(secret));
    const consent = { ...request, dataset: callerFor(person, { dataset: request.dataset }).dataset };
    const issued = withSecret({ ...grant, role: lesserRole(role, person.role), consent }, 'code', LIFETIMES.code, now);
    if (!(await this.save({ grant: issued.grant, action: 'grant_create' }))) throw staleTicket();
    return issued.secret;
  }

  async exchangeCode(form: URLSearchParams): Promise<TokenResponse> {
    const found = await this.findFor(form, 'code', form.get('code'));
    const { codeChallenge, redirectUri } = found.grant.consent as Consent;
    const verifier = form.get('code_verifier') ?? '';
    if (
      !/^[\w.~-]{43,128}$/.test(verifier) ||
      createHash('sha256').update(verifier).digest('base64url') !== codeChallenge
    )
      throw new OAuthRefusal('invalid_grant', 'code_verifier does not match the code_challenge.');
    if ((form.get('redirect_uri') ?? redirectUri) !== redirectUri)
      throw new OAuthRefusal('invalid_grant', 'redirect_uri is not the one that the code was sent to.');
    const tokens = await this.exchange(found, 0);
    if (!tokens) throw deadGrant();
    return tokens;
  }

  async refresh(form: URLSearchParams): Promise<TokenResponse> {
    for (let attempt = 0; attempt < REFRESH_ATTEMPTS; attempt++) {
      const found = await this.findFor(form, 'refresh', form.get('refresh_token'));
      const tokens = await this.exchange(found, REFRESH_RACE_MS);
      if (tokens) return tokens;
    }
    throw new HithertoError('unavailable', 'Too many refreshes of this grant at once. Try again.');
  }

  /** Ends the grant that this secret belongs to, if there is one. */
  async revoke(secret: string): Promise<void> {
    const found = await this.find(secret, 'access', 'refresh', 'session');
    if (found?.person) await this.end(found.grant);
  }

  private async authenticateToken(secret: string | undefined): Promise<Grant> {
    const grant = await this.service.authenticate(secret);
    if (grant !== LOCAL_USER || !this.provider) return grant;
    throw new HithertoError(
      'unauthorized',
      'This server needs you to sign in, or to send "Authorization: Bearer <token>".',
    );
  }

  private async startFromToken(secret: string): Promise<{ grant: StoredGrant; person: Grant }> {
    const person = await this.authenticateToken(secret);
    if (!person.token?.startsWith('k_')) {
      throw new HithertoError(
        'forbidden',
        'HITHERTO_ADMIN_TOKEN belongs to no person. Make yourself a token with `hitherto token create`, and use that.',
      );
    }
    return { grant: newGrant(person, { token: person.token }, this.service.now()), person };
  }

  private async spendTicket(secret: string): Promise<{ grant: StoredGrant; person: Grant }> {
    const found = await this.find(secret, 'ticket');
    if (!found?.person || found.held.spentAt !== undefined) throw staleTicket();
    return { grant: withSpent(found.grant, 'ticket', this.service.now()), person: found.person };
  }

  private async findFor(form: URLSearchParams, use: SecretUse, secret: string | null): Promise<Found> {
    const found = await this.find(secret ?? '', use);
    const consent = found?.grant.consent;
    if (!found?.person || found.held.expiresAt <= this.service.now() || consent?.clientId !== form.get('client_id'))
      throw deadGrant();
    const resource = form.get('resource');
    if (resource && endpointOf(resource) !== endpointOf(consent.resource))
      throw new OAuthRefusal('invalid_target', `This grant is only for ${consent.resource}.`);
    return found;
  }

  /**
   * Spends a code or a refresh token on new tokens. One that comes again after `grace` was stolen, and ends the grant.
   * Undefined if another call changed the grant meanwhile.
   */
  private async exchange({ grant, held }: Found, grace: number): Promise<TokenResponse | undefined> {
    const now = this.service.now();
    if (held.spentAt !== undefined && Math.max(now - held.spentAt, 0) >= grace) {
      await this.end(grant);
      throw deadGrant();
    }
    const spent = held.spentAt === undefined ? withSpent(grant, held.use, now) : grant;
    const access = withSecret(spent, 'access', LIFETIMES.access, now);
    const refresh = withSecret(access.grant, 'refresh', LIFETIMES.refresh, now);
    if (!(await this.save({ grant: refresh.grant }))) return undefined;
    return {
      access_token: access.secret,
      token_type: 'Bearer',
      expires_in: Math.floor((access.expiresAt - now) / 1000),
      refresh_token: refresh.secret,
      scope: grant.role,
    };
  }

  private async end(grant: StoredGrant): Promise<void> {
    await this.save({ grant: revoked(grant, this.service.now()), action: 'grant_revoke' });
  }

  /** Asks the store every time, so that a revocation counts from the next call, on every replica. */
  private find(secret: string, ...uses: SecretUse[]): Promise<Found | undefined> {
    return this.service.store.read(SERVER_DATASET, async (server) => {
      const found = await findBySecret(server, secret);
      if (!found || !uses.includes(found.held.use)) return undefined;
      if ((await grantStatus(server, found.grant, this.service.now())) !== 'active') return found;
      const { user, proof, consent } = found.grant;
      let person: Grant | undefined;
      if ('token' in proof) {
        const [token] = await server.entries('tokens', [proof.token]);
        person = token && { user, role: token.role, datasets: token.datasets, projects: token.projects };
      } else if (proof.issuer === this.provider?.issuer.href) person = this.provider.accessOf({ user, ...proof });
      const hasDataset = !consent || (person?.datasets?.includes(consent.dataset) ?? true);
      return hasDataset ? { ...found, person } : found;
    });
  }
}

/** An MCP URL without what does not tell one endpoint from another: its query and a last slash. */
export function endpointOf(resource: string): string {
  if (!URL.canParse(resource)) return resource;
  const { origin, pathname } = new URL(resource);
  return origin + pathname.replace(/\/$/, '');
}

function staleTicket(): HithertoError {
  return new HithertoError(
    'forbidden',
    'This page was used already, or is too old. Connect again from the application.',
  );
}

function deadGrant(): OAuthRefusal {
  return new OAuthRefusal('invalid_grant', 'This grant has ended, was used already or is not valid. Sign in again.');
}
