import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cli, serve } from '../support/processes.ts';
import { scratch } from '../support/scratch.ts';

export const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** A folder whose files a test writes and reads by relative path. */
export function folder(files = {}, root = realpathSync(scratch())) {
  const path = (name) => join(root, name);
  const read = (name) => readFileSync(path(name), 'utf8');
  const write = (name, text, mode = 0o600) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), typeof text === 'string' ? text : JSON.stringify(text, null, 2), { mode });
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  const names = () =>
    readdirSync(root, { recursive: true }).filter((name) => !/^\.git\//.test(name) && statSync(path(name)).isFile());
  return {
    root,
    path,
    read,
    write,
    json: (name) => JSON.parse(read(name)),
    mode: (name) => statSync(path(name)).mode & 0o777,
    contents: () => Object.fromEntries(names().map((name) => [name, read(name)])),
  };
}

export function repository(remote = 'git@example.com:acme/shop.git') {
  const repo = folder();
  execFileSync('git', ['init', '--quiet'], { cwd: repo.root });
  if (remote) execFileSync('git', ['remote', 'add', 'origin', remote], { cwd: repo.root });
  return repo;
}

/** A home folder and an environment with nothing of the developer's, whose variables could name real settings. */
export function machine(files = {}) {
  const home = folder(files);
  const bin = folder();
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  bin.write('git', `#!/bin/sh\nexec '${git}' "$@"\n`, 0o755);
  const base = { HOME: home.root, PATH: bin.root };
  const spawn = (program, args, { env = {}, cwd = home.root, stdin = '' } = {}) =>
    new Promise((resolve) => {
      const done = (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr });
      const child = execFile(program, args, { env: { ...base, ...env }, cwd }, done);
      child.stdin.on('error', () => {}).end(stdin);
    });
  return {
    ...home,
    bin,
    env: base,
    run: (args, options) => spawn(process.execPath, [BIN, ...args], options),
    shell: (command, options) => spawn('/bin/sh', ['-c', command], options),
  };
}

/** A server that needs a token, and a way to make more. */
export async function guardedServer() {
  const admin = 'an-admin-token-for-tests';
  const server = await serve({ env: { HITHERTO_ADMIN_TOKEN: admin } });
  const token = async (role, ...more) =>
    (await cli(['token', 'create', '--data', server.data, '--user', 'ana', '--role', role, ...more])).stdout.trim();
  return { ...server, mcp: `${server.url}/mcp`, admin, token };
}
