import type { MiddlewareHandler } from 'hono';
import { cors } from 'hono/cors';
import { HithertoError } from '../shared/errors.ts';
import { isLoopback } from '../shared/loopback.ts';

export interface Exposure {
  /** The address to listen on. */
  readonly host: string;
  readonly allowedHosts: readonly string[];
  readonly allowedOrigins: readonly string[];
  /** Where people reach the server, with no last slash. */
  readonly publicUrl?: string;
}

/** The setting through which other machines can reach the server, if there is one. */
export function exposedBy({ host, allowedHosts, allowedOrigins, publicUrl }: Exposure): string | undefined {
  if (!isLoopback(host)) return `--host ${host}`;
  if (publicUrl && !isLoopback(new URL(publicUrl).hostname)) return '--public-url';
  if (allowedHosts.length > 0) return '--allowed-hosts';
  return allowedOrigins.length > 0 ? '--allowed-origins' : undefined;
}

/** Where this machine reaches a server that listens on this host and port. */
export function urlOf(host: string, port: number): string {
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** Checks --public-url. People often paste the MCP endpoint, so that is taken to mean its server. */
export function parsePublicUrl(text: string): string {
  const url = /^https?:\/\//i.test(text.trim()) ? parse(text) : undefined;
  if (!url || url.search || url.hash || url.username)
    throw new HithertoError('invalid', `--public-url: "${text}" should look like https://memory.example.com.`);
  return url.origin + url.pathname.replace(/(\/mcp)?\/*$/, '');
}

function parse(url: string): URL | undefined {
  return URL.canParse(url) ? new URL(url) : undefined;
}

/** Keeps out other sites' pages, whether they call us directly (Origin) or rebind their name to us (Host). */
export function guardSites(exposure: Exposure): MiddlewareHandler {
  const hosts = exposure.allowedHosts.map(
    (host) =>
      parse(host.includes('://') ? host : `http://${host}`)?.hostname ??
      unreadable('hosts', host, 'memory.example.com'),
  );
  const origins = exposure.allowedOrigins.map((origin) =>
    /^https?:\/\//i.test(origin) && parse(origin)
      ? new URL(origin).origin
      : unreadable('origins', origin, 'https://example.com'),
  );
  // On a network, clients use names that we cannot know. A rebound page gets nowhere there, as it has no token.
  const anyHost = !isLoopback(exposure.host) && hosts.length === 0;
  if (exposure.publicUrl) {
    const { hostname, origin } = new URL(exposure.publicUrl);
    hosts.push(hostname);
    origins.push(origin);
  }

  // Never with credentials: a page of another site must bring a token, and cannot use the dashboard's cookie.
  const share = cors({ origin: origins, exposeHeaders: ['www-authenticate', 'retry-after'], maxAge: 600 });

  return async (c, next) => {
    const { req } = c;
    const host = parse(`http://${req.header('host') ?? ''}`);
    if (!anyHost && !isLoopback(host?.hostname) && !hosts.includes(host?.hostname ?? '')) {
      throw new HithertoError(
        'forbidden',
        'The Host header is not allowed. Use localhost, or add it to --allowed-hosts.',
      );
    }
    const header = req.header('origin');
    if (header === undefined) return next();
    const origin = parse(header);
    if (!origin || !(isLoopback(origin.hostname) || origins.includes(origin.origin) || origin.host === host?.host)) {
      throw new HithertoError('forbidden', 'The Origin header names another site. To allow it, use --allowed-origins.');
    }
    // A page on another local port can post a form unasked, but not JSON. OAuth's forms each carry a secret.
    const takesForms = req.path.startsWith('/oauth/');
    if (req.method === 'POST' && !takesForms && !req.header('content-type')?.startsWith('application/json')) {
      throw new HithertoError('forbidden', 'A call from a page needs Content-Type: application/json.');
    }
    return origins.includes(origin.origin) ? share(c, next) : next();
  };
}

function unreadable(setting: string, value: string, example: string): never {
  throw new HithertoError('invalid', `--allowed-${setting}: "${value}" should look like ${example}.`);
}
