import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { DEFAULT_PORT } from '../hook/settings.ts';
import { Background } from '../service/background.ts';
import { Service } from '../service/service.ts';
import { openStore } from '../store/open.ts';
import { wholeNumber } from './settings.ts';

export function addDemoCommand(program: Command): void {
  program
    .command('demo')
    .summary("Try the dashboard on an invented team's memory")
    .description("Try the dashboard on an invented team's memory, which is thrown away on exit")
    // Not the real server's port or variable, where connected hooks would send real sessions into it.
    .addOption(new Option('--port <port>', '0 picks a free one').default(String(DEFAULT_PORT + 1)))
    .action(demo);
}

async function demo(options: { port: string }): Promise<void> {
  const port = wholeNumber('--port', options.port, 65_535);
  const [{ seedDemo }, { listen }, { createLogger }] = await Promise.all([
    import('../demo/seed.ts'),
    import('../server/listen.ts'),
    import('../server/log.ts'),
  ]);
  const stopped = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });
  const data = await mkdtemp(join(tmpdir(), 'hitherto-demo-'));
  try {
    const store = await openStore({ data });
    try {
      await seedDemo(store, Date.now());
      const exposure = { host: '127.0.0.1', port, allowedHosts: [], allowedOrigins: [] };
      const settings = { ...exposure, rateLimit: 0, log: createLogger('warn'), demo: true };
      const service = new Service(store);
      const listener = await listen(service, settings);
      const background = new Background(service, (error) => settings.log.error({ error }, 'failed'));
      console.log(`Open ${listener.url}/\nThe team and its sessions are invented. Ctrl-C stops it and removes them.`);
      await stopped;
      await listener.close();
      await background.stop();
    } finally {
      await store.close();
    }
  } finally {
    await rm(data, { recursive: true, force: true });
  }
}
