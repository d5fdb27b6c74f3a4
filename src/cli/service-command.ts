import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { refuse } from '../core/call/arguments.ts';
import { urlOf } from '../server/guards.ts';
import { launchFor } from '../setup/launch.ts';
import { installService, managerOf, type ServiceManager, uninstallService, urlIn } from '../setup/service.ts';
import { HithertoError } from '../shared/errors.ts';
import { dataFolder, storeName } from '../store/open.ts';
import { addServeSettings, checkServeOptions, type ServeOptions } from './serve-command.ts';

const START_MS = 30_000;

export function addServiceCommand(program: Command): void {
  const service = program
    .command('service')
    .description('Keep the server running across reboots, with systemd or launchd');
  addServeSettings(service.command('install'))
    .summary('Install the service and start it')
    .description('Run `hitherto serve` with these settings, now and after each reboot. Run it again to change them.')
    .action(install);
  service.command('status').description('Say whether it is installed, running and answering').action(status);
  service.command('uninstall').description('Stop it and remove it. The memory stays.').action(uninstall);
}

function thisManager(): ServiceManager {
  return managerOf({ platform: process.platform, home: homedir(), uid: process.getuid?.() ?? 0, env: process.env });
}

async function install(options: ServeOptions, command: Command): Promise<void> {
  const manager = thisManager();
  const { host, port } = await checkServeOptions(options);
  if (port === 0) refuse('--port 0 would pick another port at each start. Name one.');
  const url = urlOf(host, port);
  if (!manager.isRunning() && (await isHealthy(url)))
    throw new HithertoError('conflict', `A server is already running at ${url}. Stop it, and run this again.`);

  const { words, home } = launchFor(false);
  // Variables rather than flags, since others can see a process's flags.
  const env: Record<string, string> = home ? { HITHERTO_HOME: home } : {};
  for (const option of command.options) {
    const name = option.attributeName();
    const isGiven = ['cli', 'env'].includes(command.getOptionValueSource(name) ?? '');
    if (option.envVar && isGiven) env[option.envVar] = String(command.getOptionValue(name));
  }
  if (!options.store) env.HITHERTO_DATA = dataFolder(options);
  if (options.models && !['auto', 'off'].includes(options.models)) env.HITHERTO_MODELS = resolve(options.models);
  const note = installService(manager, { words: [...words, 'serve'], env, url });
  console.log([`Installed ${manager.file}.`, note].filter(Boolean).join('\n'));

  const deadline = Date.now() + START_MS;
  while (!(await isHealthy(url))) {
    if (Date.now() > deadline)
      throw new HithertoError('unavailable', `The server does not answer at ${url}. Its log says why: ${manager.logs}`);
    await sleep(250);
  }
  console.log(`Hitherto is running at ${url}/. Data: ${storeName(options)}.\nLog: ${manager.logs}`);
}

async function status(): Promise<void> {
  const manager = thisManager();
  if (!existsSync(manager.file))
    throw new HithertoError('not_found', 'The service is not installed. Run `hitherto service install`.');
  const url = urlIn(readFileSync(manager.file, 'utf8'));
  const isRunning = manager.isRunning();
  const answers = isRunning && url !== undefined && (await isHealthy(url));
  const state = answers ? `running at ${url}/` : isRunning ? 'started, but does not answer' : 'not running';
  console.log(`Hitherto is ${state}.\n${manager.name}: ${manager.file}\nLog: ${manager.logs}`);
  if (!answers) process.exitCode = 1;
}

function uninstall(): void {
  const manager = thisManager();
  console.log(
    uninstallService(manager)
      ? `Stopped it and removed ${manager.file}. The memory stays.`
      : 'The service is not installed.',
  );
}

async function isHealthy(url: string): Promise<boolean> {
  const response = await fetch(`${url}/healthz`, { signal: AbortSignal.timeout(2000) }).catch(() => undefined);
  await response?.body?.cancel();
  return response?.ok === true;
}
