import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HithertoError } from '../shared/errors.ts';

// Keeps `hitherto serve` running as the user's own service, so nothing here needs root.

/** What the service runs. */
export interface ServiceDefinition {
  readonly words: readonly string[];
  /** It may hold secrets, so only its owner can read the file. */
  readonly env: Readonly<Record<string, string>>;
  /** Where it will answer. It is noted in the file, for `status`. */
  readonly url: string;
}

export interface Machine {
  readonly platform: string;
  readonly home: string;
  readonly uid: number;
  readonly env: NodeJS.ProcessEnv;
}

export interface ServiceManager {
  readonly name: string;
  readonly file: string;
  /** Where to read the server's log. */
  readonly logs: string;
  fileFor(definition: ServiceDefinition): string;
  /** Starts it anew, and at each boot or login from now on. Gives what the person should still know, if anything. */
  start(): string | undefined;
  stop(): void;
  isRunning(): boolean;
}

export function managerOf(machine: Machine): ServiceManager {
  if (machine.platform === 'linux') return systemd(machine);
  if (machine.platform === 'darwin') return launchd(machine);
  throw new HithertoError(
    'invalid',
    'hitherto service needs systemd (Linux) or launchd (macOS). On Windows, have Task Scheduler run `hitherto serve` at logon.',
  );
}

/** If the manager refuses, the file is put back as it was. */
export function installService(manager: ServiceManager, definition: ServiceDefinition): string | undefined {
  const { file } = manager;
  const before = existsSync(file) ? readFileSync(file, 'utf8') : undefined;
  writePrivately(file, manager.fileFor(definition));
  try {
    return manager.start();
  } catch (error) {
    if (before === undefined) rmSync(file);
    else writePrivately(file, before);
    throw error;
  }
}

/** False if it was not installed. The memory is left alone. */
export function uninstallService(manager: ServiceManager): boolean {
  if (!existsSync(manager.file)) return false;
  manager.stop();
  rmSync(manager.file);
  return true;
}

function noteOn(url: string): string {
  return `Written by hitherto service install, to serve ${url}`;
}

export function urlIn(fileText: string): string | undefined {
  return /, to serve (\S+)/.exec(fileText)?.[1];
}

function writePrivately(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.new`, text, { mode: 0o600 });
  renameSync(`${file}.new`, file);
}

function systemd(machine: Machine): ServiceManager {
  const unit = 'hitherto.service';
  const systemctl = (...args: string[]): string[] => ['systemctl', '--user', ...args];
  // systemd reads C's escapes between quotes, % everywhere, and $ in a command.
  const quoted = (text: string): string => JSON.stringify(text).replaceAll('%', '%%');
  return {
    name: 'systemd',
    file: join(machine.env.XDG_CONFIG_HOME || join(machine.home, '.config'), 'systemd', 'user', unit),
    logs: 'journalctl --user --unit hitherto',
    fileFor: ({ words, env, url }) =>
      [
        `# ${noteOn(url)}`,
        '[Unit]',
        "Description=Hitherto, a team's memory for coding agents",
        '',
        '[Service]',
        `ExecStart=${words.map((word) => quoted(word).replaceAll('$', () => '$$')).join(' ')}`,
        ...Object.entries(env).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`),
        'Restart=always',
        'RestartSec=5',
        '',
        '[Install]',
        'WantedBy=default.target',
        '',
      ].join('\n'),
    start() {
      for (const args of [['daemon-reload'], ['enable', unit], ['restart', unit]]) run(machine, systemctl(...args));
      if (attempt(machine, ['loginctl', '--no-ask-password', 'enable-linger']).ok) return undefined;
      return 'It runs only while you are logged in. To start it at boot, run `sudo loginctl enable-linger $USER`.';
    },
    stop: () => run(machine, systemctl('disable', '--now', unit)),
    isRunning: () => attempt(machine, systemctl('is-active', unit)).ok,
  };
}

function launchd(machine: Machine): ServiceManager {
  const label = 'hitherto.server';
  const domain = `gui/${machine.uid}`;
  const file = join(machine.home, 'Library', 'LaunchAgents', `${label}.plist`);
  const log = join(machine.home, 'Library', 'Logs', 'hitherto.log');
  const escaped = (text: string): string =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const string = (text: string): string => `<string>${escaped(text)}</string>`;
  const pair = ([key, text]: readonly string[]): string => `<key>${escaped(key ?? '')}</key>${string(text ?? '')}`;
  const state = (): Outcome => attempt(machine, ['launchctl', 'print', `${domain}/${label}`]);
  const stop = (): void => void (state().ok && run(machine, ['launchctl', 'unload', file]));
  return {
    name: 'launchd',
    file,
    logs: log,
    fileFor: ({ words, env, url }) =>
      [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
        `<!-- ${noteOn(url)} -->`,
        '<plist version="1.0"><dict>',
        pair(['Label', label]),
        `<key>ProgramArguments</key><array>${words.map(string).join('')}</array>`,
        `<key>EnvironmentVariables</key><dict>${Object.entries(env).map(pair).join('')}</dict>`,
        pair(['StandardOutPath', log]),
        pair(['StandardErrorPath', log]),
        '<key>RunAtLoad</key><true/>',
        '<key>KeepAlive</key><true/>',
        '</dict></plist>',
        '',
      ].join('\n'),
    start() {
      stop();
      run(machine, ['launchctl', 'bootstrap', domain, file]);
      return undefined;
    },
    stop,
    isRunning: () => /^\s*state = running$/m.test(state().output),
  };
}

interface Outcome {
  readonly ok: boolean;
  readonly output: string;
}

function attempt({ env }: Machine, [program = '', ...args]: readonly string[]): Outcome {
  const { status, error, stdout, stderr } = spawnSync(program, args, { env, encoding: 'utf8' });
  return { ok: status === 0, output: error ? `${program} cannot be run` : `${stdout}${stderr}`.trim() };
}

function run(machine: Machine, words: readonly string[]): void {
  const { ok, output } = attempt(machine, words);
  if (ok) return;
  throw new HithertoError(
    'unavailable',
    `\`${words.join(' ')}\` failed (${output}). Run this in a login session of your own, without sudo. In a container, run \`hitherto serve\` itself.`,
  );
}
