import type { MiddlewareHandler } from 'hono';
import { HithertoError } from '../errors.ts';

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

function namesLoopback(url: string): boolean {
  return URL.canParse(url) && isLoopback(new URL(url).hostname);
}

/** Keeps out other sites' pages, whether they call us directly (Origin) or rebind their name to us (Host). */
export const localCallersOnly: MiddlewareHandler = async ({ req }, next) => {
  if (!namesLoopback(`http://${req.header('host') ?? ''}`)) {
    throw new HithertoError('forbidden', 'The Host header is not a loopback name. Use 127.0.0.1 or localhost.');
  }
  const origin = req.header('origin');
  if (origin !== undefined && !namesLoopback(origin)) {
    throw new HithertoError('forbidden', 'The Origin header names another site. Pages may not call this server.');
  }
  // A page on another local port can post a form unasked, but not JSON.
  if (origin !== undefined && req.method === 'POST' && !req.header('content-type')?.startsWith('application/json')) {
    throw new HithertoError('forbidden', 'A call from a page needs Content-Type: application/json.');
  }
  await next();
};
