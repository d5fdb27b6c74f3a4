import type { Command } from 'commander';
import { HithertoError } from '../errors.ts';
import { checkZone } from '../language/time/calendar.ts';
import { Service } from '../memory/service.ts';
import { openStore, type StoreOptions, storeName } from '../store/open.ts';
import { VERSION } from '../version.ts';
import { addStoreSettings } from './migrate-command.ts';
import { DEFAULT_PORT, setting } from './settings.ts';

interface ServeOptions extends StoreOptions {
  readonly port: string;
  readonly host: string;
  readonly timezone: string;
}

export function addServeCommand(program: Command): void {
  addStoreSettings(program.command('serve'))
    .description('Serve MCP and REST')
    .addOption(setting('--port <port>', '0 picks a free one', String(DEFAULT_PORT)))
    .addOption(setting('--host <host>', 'a loopback address', '127.0.0.1'))
    .addOption(setting('--timezone <zone>', 'the IANA zone in which dates are read', 'UTC'))
    .action(serve);
}

async function serve(options: ServeOptions): Promise<void> {
  // Loaded here, so that the other commands start without the server.
  const { checkHost, listen } = await import('../server/listen.ts');
  const { host, timezone } = options;
  if (!/^\d+$/.test(options.port) || Number(options.port) > 65_535) {
    throw new HithertoError('invalid', `--port must be a number from 0 to 65535, not "${options.port}".`);
  }
  checkHost(host);
  checkZone(timezone);

  const store = await openStore(options);
  try {
    const listener = await listen(new Service(store, { timezone }), { host, port: Number(options.port) });
    const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
    console.log(
      [
        `Hitherto ${VERSION} is ready. Data: ${storeName(options)}. Time zone: ${timezone}.`,
        `MCP: ${listener.url}/mcp`,
        'Connect Claude Code:',
        `  claude mcp add --scope user --transport http hitherto ${listener.url}/mcp`,
      ].join('\n'),
    );
    await stopped;
    await listener.close();
  } finally {
    await store.close();
  }
}
