import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Service } from '../service/service.ts';
import { HithertoError, messageOf } from '../shared/errors.ts';
import { type AppOptions, createApp } from './app.ts';
import { exposedBy, urlOf } from './guards.ts';

/** Running calls get this long to finish at shutdown. */
const GRACE_MS = 5000;

export interface Listener {
  readonly url: string;
  close(): Promise<void>;
}

export async function listen(service: Service, options: AppOptions & { readonly port: number }): Promise<Listener> {
  const { host, port } = options;
  const exposure = exposedBy(options);
  if (exposure && !options.provider && !(await service.needsToken())) {
    throw new HithertoError(
      'invalid',
      `${exposure} would let anyone on the network read and write this memory. First run \`hitherto token create ` +
        '--user NAME --role admin` with the same --data or --store, or set HITHERTO_ADMIN_TOKEN.',
    );
  }
  const server = createServer(getRequestListener(createApp(service, options).fetch));
  // Longer than clients keep an idle connection, so that they never send a write into one that is closing.
  server.keepAliveTimeout = 65_000;
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const taken = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const cause = taken ? 'it is in use, perhaps by a running Hitherto' : messageOf(error);
    throw new HithertoError(
      'unavailable',
      `Cannot listen on ${host}, port ${port}: ${cause}. Check --host and --port.`,
    );
  }
  return {
    url: urlOf(host, (server.address() as AddressInfo).port),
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
