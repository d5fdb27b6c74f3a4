import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { HithertoError, messageOf } from '../errors.ts';
import type { Service } from '../memory/service.ts';
import { createApp } from './app.ts';
import { isLoopback } from './guards.ts';

/** Running calls get this long to finish at shutdown. */
const GRACE_MS = 5000;

export interface Listener {
  readonly url: string;
  close(): Promise<void>;
}

export function checkHost(host: string): void {
  if (isLoopback(host)) return;
  throw new HithertoError(
    'invalid',
    `--host ${host} would let anyone on the network read and write this memory. Use 127.0.0.1, ::1 or localhost.`,
  );
}

export async function listen(service: Service, { host, port }: { host: string; port: number }): Promise<Listener> {
  checkHost(host);
  const server = createServer(getRequestListener(createApp(service).fetch));
  // Longer than clients keep an idle connection, so that they never send a write into one that is closing.
  server.keepAliveTimeout = 65_000;
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const cause = taken ? 'it is in use, perhaps by a running Hitherto' : messageOf(error);
    throw new HithertoError('unavailable', `Cannot listen on port ${port}: ${cause}. Choose another with --port.`);
  }
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      const sweep = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await closed;
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}
