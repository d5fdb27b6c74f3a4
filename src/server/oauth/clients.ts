import { z } from 'zod';
import { quote } from '../../core/call/arguments.ts';
import { inline } from '../../core/view/lines.ts';
import { HithertoError } from '../../shared/errors.ts';
import { isLoopback } from '../../shared/loopback.ts';

// Anybody may register a client, so a registration proves nothing and need not be stored: the client's id is its
// registration, encoded. Strangers cannot fill the disk, and every replica knows every client.

const MAX_ID_LENGTH = 2000;
const MAX_NAME_LENGTH = 80;
/** A browser would run or show these itself, rather than hand them to an application. */
const BROWSER_SCHEMES = /^(javascript|vbscript|data|blob|file|filesystem|about|view-source|ftp|wss?):$/;

/** A refusal with one of the error codes of RFC 6749, 7591 or 8707. */
export class OAuthRefusal extends HithertoError {
  readonly oauthCode: string;

  constructor(oauthCode: string, message: string) {
    super('invalid', message);
    this.oauthCode = oauthCode;
  }
}

export interface Client {
  readonly id: string;
  readonly name: string;
  readonly redirectUris: readonly string[];
}

const registration = z.object({ client_name: z.string().nullish(), redirect_uris: z.array(z.string()).min(1) });

export function registerClient(metadata: unknown): Client {
  const parsed = registration.safeParse(metadata);
  if (!parsed.success)
    throw new OAuthRefusal('invalid_client_metadata', 'Send a JSON object with a list of URLs in redirect_uris.');
  const name = inline(parsed.data.client_name ?? '', MAX_NAME_LENGTH) || 'An unnamed application';
  const redirectUris = parsed.data.redirect_uris;
  const id = Buffer.from(JSON.stringify({ client_name: name, redirect_uris: redirectUris })).toString('base64url');
  if (id.length > MAX_ID_LENGTH)
    throw new OAuthRefusal('invalid_client_metadata', 'redirect_uris is too long. Register fewer or shorter ones.');
  const unsafe = redirectUris.find((uri) => !isSafeRedirect(uri));
  if (unsafe !== undefined) {
    throw new OAuthRefusal(
      'invalid_redirect_uri',
      `${quote(unsafe)} cannot be a redirect URI. Use https, http on loopback or the application's own scheme, with no fragment.`,
    );
  }
  return { id, name, redirectUris };
}

export function clientWithId(id: string): Client {
  try {
    return { ...registerClient(JSON.parse(Buffer.from(id, 'base64url').toString())), id };
  } catch {
    throw new OAuthRefusal(
      'invalid_client',
      'The application is not registered. Remove this server from it, and add it again.',
    );
  }
}

function isSafeRedirect(uri: string): boolean {
  if (!URL.canParse(uri) || uri.includes('#')) return false;
  const { protocol, hostname, username, password } = new URL(uri);
  if (username || password) return false;
  return protocol === 'http:' ? isLoopback(hostname) : !BROWSER_SCHEMES.test(protocol);
}

/** A program on the person's machine listens on whichever port is free (RFC 8252). */
export function hasRedirect({ redirectUris }: Client, uri: string): boolean {
  const withoutPort = (text: string): string => text.replace(/^(http:\/\/(?:[\w.]+|\[::1\])):\d+(?=[/?]|$)/, '$1');
  return isSafeRedirect(uri) && redirectUris.some((known) => withoutPort(known) === withoutPort(uri));
}
