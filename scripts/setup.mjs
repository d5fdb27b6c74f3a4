// Installs the dependencies if the lock file or the Node version changed since the last install.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const stampFile = join(root, 'node_modules', '.installed-for');
const lock = readFileSync(join(root, 'package-lock.json'));
// The SQLite driver is compiled for one Node version.
const stamp = `${createHash('sha256').update(lock).digest('hex')} ${process.versions.modules}`;

if (!existsSync(stampFile) || readFileSync(stampFile, 'utf8') !== stamp) {
  if (process.argv.includes('--mark')) writeFileSync(stampFile, stamp);
  else install();
}

function install() {
  console.error('Installing dependencies. The first time, compiling SQLite can take a few minutes.');
  const env = { ...process.env };
  // If SQLite has to be compiled, Node's own headers save a download.
  const prefix = dirname(dirname(process.execPath));
  if (existsSync(join(prefix, 'include', 'node', 'node.h'))) env.npm_config_nodedir ??= prefix;
  const { status } = spawnSync('npm ci --include=dev', { cwd: root, env, stdio: ['ignore', 2, 2], shell: true });
  if (status !== 0) process.exit(status ?? 1);
}
