import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { HithertoError } from '../../shared/errors.ts';
import { newId } from '../../shared/ids.ts';
import type { StoredToken } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import type { Grant } from './caller.ts';

// A secret is `hth_`, the token's id and 256 random bits. That many need no slow hash.
const SECRET = /^hth_([0-9a-z]{12})_[\w-]{43}$/;

export function hashOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

export function matches(secret: string, hash: string): boolean {
  return timingSafeEqual(Buffer.from(hashOf(secret)), Buffer.from(hash));
}

export function newSecret(id: string = newId('k')): { id: string; secret: string } {
  return { id, secret: `hth_${id.slice(2)}_${randomBytes(32).toString('base64url')}` };
}

/** Revoked and expired ones count: losing the last token must not open the server. */
export async function hasTokens(server: Reader): Promise<boolean> {
  return (await server.listEntries('tokens', { order: 'newest', limit: 1 })).length > 0;
}

export function statusOf({ revokedAt, expiresAt }: StoredToken, now: number): 'active' | 'revoked' | 'expired' {
  if (revokedAt !== undefined) return 'revoked';
  return expiresAt !== undefined && expiresAt <= now ? 'expired' : 'active';
}

/** Undefined if the store does not know this secret. */
export async function grantOf(server: Reader, secret: string, now: number): Promise<Grant | undefined> {
  const id = SECRET.exec(secret)?.[1];
  const [token] = id ? await server.entries('tokens', [`k_${id}`]) : [];
  if (!token || !matches(secret, token.hash)) return undefined;
  const status = statusOf(token, now);
  if (status !== 'active')
    throw new HithertoError('unauthorized', `This token is ${status}. Ask an admin for a new one.`);
  const { user, role, datasets, projects } = token;
  return { user, role, token: token.key, datasets, projects };
}
