import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installService, managerOf, uninstallService, urlIn } from '../../src/setup/service.ts';
import { cli } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';

const DEFINITION = {
  words: ['/opt/my node/$bin/node', '/a&b/100%/main.js', 'serve'],
  env: { HITHERTO_LLM_KEY: 'a"b\\c<d>%e$f\nExecStart=x' },
  url: 'http://127.0.0.1:7411',
};

/** An empty home, whose PATH holds only stand-ins for the service managers. They note their calls and start nothing. */
function newMachine(platform, { failOn = 'nothing' } = {}) {
  const home = scratch();
  const [bin, log, running] = ['bin', 'calls', 'running'].map((name) => join(home, name));
  mkdirSync(bin);
  const script = `#!/bin/sh
    case "$*" in *${failOn}*) echo "refused" >&2; exit 1 ;;
      *is-active*|print*) test -s "${running}" && echo "state = running"; exit ;;
      *restart*|bootstrap*) echo yes > "${running}" ;;
      *disable*|unload*) : > "${running}" ;;
    esac
    echo "\${0##*/} $*" >> "${log}"`;
  for (const name of ['systemctl', 'loginctl', 'launchctl']) writeFileSync(join(bin, name), script, { mode: 0o755 });
  const env = { PATH: bin, HOME: home, XDG_CONFIG_HOME: '' };
  const calls = () => readFileSync(log, 'utf8').trim().split('\n');
  return { env, calls, manager: managerOf({ platform, home, uid: 501, env }) };
}

test('a systemd unit keeps each word whole, is private, and is enabled and removed', () => {
  const { manager, calls } = newMachine('linux');
  expect(installService(manager, DEFINITION)).toBeUndefined();
  const unit = readFileSync(manager.file, 'utf8');
  expect(unit).toContain('\nExecStart="/opt/my node/$$bin/node" "/a&b/100%%/main.js" "serve"\n');
  expect(unit).toContain(String.raw`Environment="HITHERTO_LLM_KEY=a\"b\\c<d>%%e$f\nExecStart=x"`);
  expect([urlIn(unit), statSync(manager.file).mode & 0o777, manager.isRunning()]).toEqual([
    DEFINITION.url,
    0o600,
    true,
  ]);
  expect([uninstallService(manager), uninstallService(manager), manager.isRunning()]).toEqual([true, false, false]);
  expect(calls()).toEqual([
    'systemctl --user daemon-reload',
    'systemctl --user enable hitherto.service',
    'systemctl --user restart hitherto.service',
    'loginctl --no-ask-password enable-linger',
    'systemctl --user disable --now hitherto.service',
  ]);
});

test('a launchd agent is escaped, and replaced by a second install', () => {
  const { manager, calls } = newMachine('darwin');
  installService(manager, DEFINITION);
  installService(manager, DEFINITION);
  const plist = readFileSync(manager.file, 'utf8');
  expect(plist).toContain('<string>/a&amp;b/100%/main.js</string>');
  expect(plist).toContain('c&lt;d&gt;');
  expect([urlIn(plist), manager.isRunning()]).toEqual([DEFINITION.url, true]);
  expect(calls().map((call) => call.split(' ')[1])).toEqual(['bootstrap', 'unload', 'bootstrap']);
});

test('what cannot be done is said, and leaves no file', () => {
  const { manager } = newMachine('linux', { failOn: 'daemon-reload' });
  expect(() => installService(manager, DEFINITION)).toThrow(/daemon-reload` failed \(refused\)/);
  expect(existsSync(manager.file)).toBe(false);
  expect(installService(newMachine('linux', { failOn: 'linger' }).manager, DEFINITION)).toMatch(
    /only while you are logged in/,
  );
  expect(() => newMachine('win32')).toThrow(/Task Scheduler/);
});

test("the command keeps serve's settings, and waits for an answer", async () => {
  const { manager, env } = newMachine(process.platform);
  const server = createServer((_, response) => response.writeHead(existsSync(manager.file) ? 200 : 503).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();

  const given = { env: { ...env, HITHERTO_TIMEZONE: 'Europe/Berlin' } };
  const installed = await cli(['service', 'install', '--port', String(port), '--data', 'memory'], given);
  expect(installed).toMatchObject({ code: 0, stdout: expect.stringContaining(`running at http://127.0.0.1:${port}/`) });
  const file = readFileSync(manager.file, 'utf8');
  for (const value of ['Europe/Berlin', join(process.cwd(), 'memory')]) expect(file).toContain(value);
  expect(await cli(['service', 'status'], { env })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('is running'),
  });
});
