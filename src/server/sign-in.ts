import { randomBytes } from 'node:crypto';
import type { Context } from 'hono';
import { getCookie } from 'hono/cookie';
import { z } from 'zod';
import { HithertoError } from '../shared/errors.ts';

// Browsers send a cookie to every port of a host, so a token in one would reach any other server on localhost. The
// cookie holds the token under a one-time pad instead. The page keeps the pad in its own origin's storage and sends it
// in a header. Neither half is of use alone, and no replica has anything to remember.

const KEY_HEADER = 'x-hitherto-key';
const LIFETIME_SECONDS = 30 * 24 * 3600;

export const signInInput = z.strictObject({ token: z.string().trim().min(1).max(1000) });

/** Sets the cookie, and gives the key that goes with it. A route outside /api/v1 must give the server's URL. */
export function signIn(c: Context, token: string, baseUrl?: string): string {
  const bytes = Buffer.from(token);
  const pad = randomBytes(bytes.length);
  setCookie(c, xor(bytes, pad).toString('base64url'), LIFETIME_SECONDS, baseUrl);
  return pad.toString('base64url');
}

export function signOut(c: Context): void {
  setCookie(c, '', 0);
}

/** The token in the Authorization header or, for the dashboard's own page, in its cookie. */
export function secretOf(c: Context): string | undefined {
  const bearer = /^Bearer +(\S+)/i.exec(c.req.header('authorization') ?? '')?.[1];
  const cookie = bearer ? undefined : getCookie(c, cookieName(c));
  if (!cookie) return bearer;
  checkOwnPage(c);
  const [sealed, pad] = [cookie, c.req.header(KEY_HEADER) ?? ''].map((half) => Buffer.from(half, 'base64url'));
  return sealed && pad?.length === sealed.length ? xor(sealed, pad).toString() : undefined;
}

/** SameSite is not enough: another port or a sibling domain is the same site. */
export function checkOwnPage({ req }: Context): void {
  const [site, origin] = [req.header('sec-fetch-site'), req.header('origin') ?? ''];
  const own = site ? site === 'same-origin' : URL.canParse(origin) && new URL(origin).host === req.header('host');
  if (own) return;
  throw new HithertoError(
    'forbidden',
    'The sign-in cookie works only from the dashboard itself. From anywhere else, send "Authorization: Bearer <token>".',
  );
}

function setCookie(c: Context, value: string, seconds: number, baseUrl?: string): void {
  const https =
    (baseUrl ?? c.req.header('origin'))?.startsWith('https:') || c.req.header('x-forwarded-proto')?.startsWith('https');
  // With no Path it goes to this route's folder, /api/v1, under whatever prefix a proxy adds.
  const attributes = [`Max-Age=${seconds}`, 'HttpOnly', 'SameSite=Strict', ...(https ? ['Secure'] : [])];
  if (baseUrl) attributes.push(`Path=${new URL(`${baseUrl}/api/v1`).pathname}`);
  c.header('set-cookie', [`${cookieName(c)}=${value}`, ...attributes].join('; '), { append: true });
  c.header('cache-control', 'no-store');
}

/** Two servers on one host must not sign each other out. */
function cookieName({ req }: Context): string {
  const port = /:(\d+)$/.exec(req.header('host') ?? '')?.[1];
  return port ? `hitherto_${port}` : 'hitherto';
}

function xor(bytes: Buffer, pad: Buffer): Buffer {
  return Buffer.from(bytes.map((byte, index) => byte ^ (pad[index] as number)));
}
