import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hookCommand } from '../../src/setup/hook-entries.ts';
import { lastingPathOf, powerShellCommand, wordsOf } from '../../src/setup/launch.ts';
import { folder, machine } from './machine.ts';

const URL = 'http://127.0.0.1:7411/mcp?project=example.com%2Fshop&format=text';
const ARGS = ['hook', '--client', 'gemini', '--url', URL];
const SHARED = { words: ['hitherto'] };

test.each([
  ['gemini', SHARED],
  ['gemini', { words: ['/gone/node', '/gone/dist/cli/main.js'] }],
  ['claude-code', SHARED],
])('the hook of %s succeeds if %j is missing', async (client, launch) => {
  const { command } = hookCommand(client, URL, launch, 'linux');
  expect(await machine().shell(command)).toMatchObject({ code: 0, stdout: '' });
  expect(wordsOf(command)).toEqual([...launch.words, ...ARGS.with(2, client)]);
});

test('on Windows, Claude Code gets a program and its arguments, with the home folder among them', () => {
  const launch = { words: ['C:\\Program Files\\node.exe', 'C:\\main.js'], home: 'D:\\memory' };
  expect(hookCommand('claude-code', URL, launch, 'win32')).toEqual({
    command: launch.words[0],
    args: [launch.words[1], ...ARGS.with(2, 'claude-code'), '--home', launch.home],
  });
});

test('hooks name a link to Node that an upgrade keeps', () => {
  const brew = folder({ 'Cellar/node/24.1.0/bin/node': '', 'other/node': '' });
  const node = brew.path('Cellar/node/24.1.0/bin/node');
  for (const name of ['bin', 'opt', 'fnm_multishells']) mkdirSync(brew.path(name));
  for (const name of ['bin', 'fnm_multishells']) symlinkSync(node, brew.path(`${name}/node`));
  const from = (...names) => lastingPathOf(node, names.map(brew.path).join(':'));
  expect(from('other', 'fnm_multishells', 'bin')).toBe(brew.path('bin/node'));
  expect(from('other')).toBe(node);
  symlinkSync(brew.path('Cellar/node/24.1.0'), brew.path('opt/node'));
  expect(from('other')).toBe(brew.path('opt/node/bin/node'));
});

const AWKWARD = ["C:\\Program Files\\o'neil \u2019 $HOME `n\\main.js", URL];

test('a command for PowerShell can be read back, and holds no variable for Gemini CLI to expand', () => {
  expect(wordsOf(powerShellCommand(AWKWARD))).toEqual(AWKWARD);
  expect(powerShellCommand(AWKWARD)).not.toMatch(/\$\w/);
});

describe.runIf(spawnSync('sh', ['-c', 'command -v pwsh']).status === 0)('in PowerShell', () => {
  const place = folder();
  const echo = '#!/bin/sh\nprintf "%s\\n" "$@"; cat\n';
  for (const name of ["Program Files/o'neil $HOME/node", 'hitherto']) place.write(name, echo, 0o755);
  const quiet = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
  const run = (command, path = '') => {
    const env = { ...quiet, HOME: place.root, PATH: `${path}:${process.env.PATH}` };
    const options = { env, input: '{}', encoding: 'utf8', stdio: 'pipe' };
    return execFileSync('pwsh', ['-NoProfile', '-Command', command], options).split('\n');
  };

  test("a user's hook gets its arguments and its event", () => {
    const launch = { words: [place.path("Program Files/o'neil $HOME/node"), AWKWARD[0]], home: 'D:\\my memory' };
    expect(run(hookCommand('gemini', URL, launch, 'win32').command)).toEqual([
      AWKWARD[0],
      ...ARGS,
      '--home',
      launch.home,
      '{}',
    ]);
  });

  test("a repository's hook is the same on every system, and succeeds if the program is missing", () => {
    const { command } = hookCommand('gemini', URL, SHARED, 'win32');
    expect(command).toBe(hookCommand('gemini', URL, SHARED, 'linux').command);
    expect(run(command, place.root)).toEqual([...ARGS, '{}']);
    expect(run(command.replace('hitherto', 'no-such-program'))).toEqual(['']);
  });
});
