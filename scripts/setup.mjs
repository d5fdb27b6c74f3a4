// Installs the dependencies if the lock file or the Node version changed since the last install.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const stampFile = join(root, 'node_modules', '.installed-for');
const lock = readFileSync(join(root, 'package-lock.json'));
// Which SQLite driver is installed depends on the Node version.
const stamp = `${createHash('sha256').update(lock).digest('hex')} ${process.versions.modules}`;

// npm builds a git dependency in a clone that it then deletes, and with --global it links the command to that clone.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  console.error(
    'npm cannot install Hitherto globally straight from git. Run `npm pack` with the same URL, and then ' +
      '`npm install --global ./hitherto-*.tgz`.',
  );
  process.exit(1);
}

if (!existsSync(stampFile) || readFileSync(stampFile, 'utf8') !== stamp) {
  // `--mark` follows an install, except under `npm pack` or `npm link` in a fresh clone.
  if (process.argv.includes('--mark') && existsSync(dirname(stampFile))) writeFileSync(stampFile, stamp);
  else install();
}

function install() {
  // From Node-API 10 on, the SQLite driver carries its binaries and no install script is needed.
  const prebuilt = Number(process.versions.napi) >= 10;
  console.error(
    `Installing dependencies.${prebuilt ? '' : ' If SQLite has to be compiled, that takes a few minutes.'}`,
  );
  // The flags of the npm command that runs this are meant for Hitherto itself, and not for its dependencies.
  const env = { ...process.env, npm_config_global: 'false', npm_config_dry_run: 'false' };
  // If SQLite has to be compiled, Node's own headers save a download.
  const prefix = dirname(dirname(process.execPath));
  if (existsSync(join(prefix, 'include', 'node', 'node.h'))) env.npm_config_nodedir ??= prefix;
  const command = `npm ci --include=dev --include=optional${prebuilt ? ' --ignore-scripts' : ''}`;
  const { status } = spawnSync(command, { cwd: root, env, stdio: ['ignore', 2, 2], shell: true });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stampFile, stamp);
}
