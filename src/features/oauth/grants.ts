import { auditEntry } from '../../core/call/audit.ts';
import type { Grant } from '../../core/call/caller.ts';
import type { LedgerRules } from '../../core/call/ledger.ts';
import type { Context } from '../../core/call/operation.ts';
import { hashOf, matches, newSecret, statusOf } from '../../core/call/tokens.ts';
import { append } from '../../core/write/append.ts';
import { type AccessRole, type LedgerEntry, ROLES } from '../../store/records.ts';
import type { Reader, Writer } from '../../store/store.ts';
import { DAY } from '../../timeline/intervals.ts';

// A grant is what a person has let one application do. Grants are kept beside the tokens, in the server's dataset.

/** A `ticket` carries a provider's sign-in to the consent page. A `session` is the dashboard's. The rest are OAuth's. */
export type SecretUse = 'ticket' | 'session' | 'code' | 'access' | 'refresh';

export interface GrantSecret {
  readonly use: SecretUse;
  readonly hash: string;
  readonly expiresAt: number;
  /** One that works once is remembered afterwards, since a second use shows that it was stolen. */
  readonly spentAt?: number;
}

/** How the person proved who they are. The grant lasts no longer than this does. */
export type Proof =
  { readonly token: string } | { readonly issuer: string; readonly groups: readonly string[]; readonly until: number };

/** `at` is when it ends or ended, so that the ledger lists the long dead first. */
export interface StoredGrant extends LedgerEntry {
  /** Goes up with each change, so that of two changes at once only one is stored. */
  readonly revision: number;
  readonly createdAt: number;
  readonly revokedAt?: number;
  readonly user: string;
  readonly role: AccessRole;
  readonly proof: Proof;
  /** Unset for the dashboard, and until the person has consented. */
  readonly consent?: Consent;
  readonly secrets: readonly GrantSecret[];
}

export interface Consent {
  readonly clientId: string;
  readonly clientName: string;
  readonly redirectUri: string;
  readonly codeChallenge: string;
  /** The MCP endpoint, as the client names it, and the dataset behind it. */
  readonly resource: string;
  readonly dataset: string;
}

declare module '../../store/records.ts' {
  interface Ledgers {
    readonly grants: StoredGrant;
  }
}

export const ledgers: LedgerRules<'grants'> = { grants: { exported: false, erase: false } };

/** Shaped like a token, so that masking knows it. No token's id starts with an o. */
const SECRET = /^hth_(o[0-9a-z]{11})_[\w-]{43}$/;
const SECRETS_KEPT = 20;
const DEAD_LISTED_FOR = 7 * DAY;
const SWEPT_AT_ONCE = 20;

export function isGrantSecret(secret: string): boolean {
  return SECRET.test(secret);
}

export function newGrant(person: Pick<Grant, 'user' | 'role'>, proof: Proof, now: number): StoredGrant {
  const key = `g_o${newSecret().id.slice(3)}`;
  return { key, at: now, revision: 0, createdAt: now, user: person.user, role: person.role, proof, secrets: [] };
}

/** The grant with one more secret, which is given only here. The grant lasts as long as its last unspent secret. */
export function withSecret(
  grant: StoredGrant,
  use: SecretUse,
  lifetime: number,
  now: number,
): { grant: StoredGrant; secret: string; expiresAt: number } {
  const secret = newSecret(grant.key).secret;
  const expiresAt = Math.min(now + lifetime, 'until' in grant.proof ? grant.proof.until : Infinity);
  const live = grant.secrets.filter((other) => other.expiresAt > now);
  const secrets: GrantSecret[] = [...live, { use, hash: hashOf(secret), expiresAt }].slice(-SECRETS_KEPT);
  const at = Math.max(...secrets.flatMap((one) => (one.spentAt === undefined ? one.expiresAt : [])));
  return { grant: { ...grant, at, secrets }, secret, expiresAt };
}

/** Spends every secret for that use, so that of the refresh tokens that a race gave out, only one line goes on. */
export function withSpent(grant: StoredGrant, use: SecretUse, now: number): StoredGrant {
  const secrets = grant.secrets.map((one) => (one.use === use ? { ...one, spentAt: one.spentAt ?? now } : one));
  return { ...grant, secrets };
}

export function revoked(grant: StoredGrant, now: number): StoredGrant {
  return { ...grant, at: Math.min(grant.at, now), revokedAt: grant.revokedAt ?? now };
}

export async function findBySecret(
  server: Reader,
  secret: string,
): Promise<{ grant: StoredGrant; held: GrantSecret } | undefined> {
  const id = SECRET.exec(secret)?.[1];
  const [grant] = id ? await server.entries('grants', [`g_${id}`]) : [];
  const held = grant?.secrets.find(({ hash }) => matches(secret, hash));
  return grant && held && { grant, held };
}

/** A grant that was made with a token ends with that token. */
export async function grantStatus(
  server: Reader,
  grant: StoredGrant,
  now: number,
): Promise<'active' | 'revoked' | 'expired'> {
  if (grant.revokedAt !== undefined) return 'revoked';
  if (grant.at <= now) return 'expired';
  if (!('token' in grant.proof)) return 'active';
  const [token] = await server.entries('tokens', [grant.proof.token]);
  return token ? statusOf(token, now) : 'revoked';
}

export function lesserRole(a: AccessRole, b: AccessRole): AccessRole {
  return ROLES.indexOf(a) <= ROLES.indexOf(b) ? a : b;
}

export function clientOf({ consent }: StoredGrant): string {
  return consent?.clientName ?? 'Dashboard';
}

export interface GrantChange {
  /** With the revision that it had when it was read. */
  readonly grant: StoredGrant;
  /** For the audit log, as done by the grant's person. */
  readonly action?: 'grant_create' | 'grant_revoke';
}

/** False, and nothing is stored, if the grant has changed since it was read. A revocation always counts. */
export async function saveGrant(context: Context<Writer>, { grant, action }: GrantChange): Promise<boolean> {
  const { store, calendar, caller } = context;
  const [stored] = await store.entries('grants', [grant.key]);
  const revision = stored?.revision ?? 0;
  if (revision !== grant.revision && grant.revokedAt === undefined) return false;
  const oldest = await store.listEntries('grants', { order: 'oldest', limit: SWEPT_AT_ONCE });
  const dead = oldest.filter(({ at }) => at < calendar.now - DEAD_LISTED_FOR);
  const noted = action
    ? [auditEntry({ ...context, action, caller: { ...caller, user: grant.user } }, auditDetails(grant))]
    : [];
  await append(context, {
    ledgerWrites: [{ ledger: 'grants', entry: { ...grant, revision: revision + 1 } }, ...noted],
    removals: dead.map(({ key }) => ({ ledger: 'grants', key })),
  });
  return true;
}

export function auditDetails(grant: StoredGrant): { ids: string[]; detail: string } {
  return { ids: [grant.key], detail: `${grant.role} grant of ${grant.user} to ${clientOf(grant)}` };
}
