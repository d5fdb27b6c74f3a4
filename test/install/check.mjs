// Installs the working tree as a stranger would, in empty folders, and uses each installation. It needs a registry.
// `node test/install/check.mjs [FOLDER…]` checks the Node that runs it. Each FOLDER is where a Node of 22.14 or later is
// installed, with its own npm. Those must need no compiler, and the last is also checked with npm 12.
import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { offerDriverOf } from './prebuild.mjs';
import { run } from './run.mjs';
import { useInstallation } from './use.mjs';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));
const top = mkdtempSync(join(tmpdir(), 'hitherto-install-'));

function folder(name) {
  mkdirSync(join(top, name));
  return join(top, name);
}

const prebuilds = folder('prebuilds');
const env = {
  ...process.env,
  PATH: dirname(process.execPath) + delimiter + process.env.PATH,
  npm_config_better_sqlite3_local_prebuilds: prebuilds,
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
};
const npm = (cwd, ...args) => run('npm', args, { cwd, env });

/** The working tree as a repository of one commit, so that what is not yet committed is checked too. */
async function snapshot(name) {
  const cwd = folder(name);
  const files = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: CHECKOUT });
  for (const file of files.split('\0').filter((name) => name && existsSync(join(CHECKOUT, name)))) {
    cpSync(join(CHECKOUT, file), join(cwd, file));
  }
  const committer = ['-c', 'user.name=check', '-c', 'user.email=check@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...committer, 'commit', '-m', 'Snapshot']])
    await run('git', args, { cwd });
  return cwd;
}

async function step(name, work) {
  const start = performance.now();
  await work();
  console.log(`ok ${name} (${Math.round((performance.now() - start) / 1000)} s)`);
}

async function packed(source, npmOf) {
  await npmOf(source, 'pack');
  return join(
    source,
    readdirSync(source).find((name) => name.endsWith('.tgz')),
  );
}

/** Installs a packed file with another Node, on a machine whose compiler fails and that is offered no binary. */
function withoutCompiler(prefixOfNode, npmProgram = 'npm') {
  const nodeFolder = join(prefixOfNode, 'bin');
  const bare = { CC: 'false', CXX: 'false', npm_config_build_from_source: 'true', npm_config_nodedir: prefixOfNode };
  const own = { ...env, ...bare, PATH: nodeFolder + delimiter + process.env.PATH };
  const ownNpm = (cwd, ...args) => run(npmProgram, args, { cwd, env: own });
  return {
    npm: ownNpm,
    async check(tarball, ...flags) {
      const versions = await Promise.all([run('node', ['--version'], { env: own }), ownNpm(top, '--version')]);
      const [node, npmVersion] = versions.map((text) => text.trim());
      const name = [node, npmVersion, ...flags].join('_');
      await step(`Node ${node} and npm ${npmVersion}, with no compiler ${flags.join(' ')}`.trim(), async () => {
        const prefix = folder(name);
        await ownNpm(top, 'install', '--global', '--prefix', prefix, ...flags, tarball);
        await useInstallation(join(prefix, 'bin'), folder(`home-of-${name}`), nodeFolder);
      });
    },
  };
}

/** It runs no dependency's install script and takes no git URL, so it packs from a clone. */
async function checkNpm12(prefixOfNode) {
  const tools = folder('npm-12');
  await withoutCompiler(prefixOfNode).npm(top, 'install', '--global', '--prefix', tools, 'npm@12');
  const latest = withoutCompiler(prefixOfNode, join(tools, 'bin', 'npm'));
  await latest.check(await packed(await snapshot('source-for-npm-12'), latest.npm));
}

try {
  let tarball;
  console.log(`Installing with Node ${process.version}`);
  const source = await snapshot('source');
  const url = `git+${pathToFileURL(source)}`;
  await offerDriverOf(CHECKOUT, prebuilds);

  await step('npm pack in a fresh clone, then a global install', async () => {
    const prefix = folder('global');
    tarball = await packed(source, npm);
    await offerDriverOf(source, prebuilds);
    await npm(top, 'install', '--global', '--prefix', prefix, tarball);
    // Nothing that was installed may lean on the place where it was built.
    for (const built of ['node_modules', 'dist']) rmSync(join(source, built), { recursive: true });
    await useInstallation(join(prefix, 'bin'), folder('home-of-global'));
  });

  await step('npm install from a git URL', async () => {
    const cwd = folder('project');
    writeFileSync(join(cwd, 'package.json'), JSON.stringify({ allowScripts: { 'better-sqlite3': true } }));
    await npm(cwd, 'install', url);
    await useInstallation(join(cwd, 'node_modules', '.bin'), folder('home-of-project'));
    const exported = "import('hitherto').then((library) => console.log(Object.keys(library).length))";
    assert.ok(Number(await run(process.execPath, ['-e', exported], { cwd })) > 0);
  });

  await step('a global install from a git URL is refused with the way that works', () =>
    assert.rejects(npm(top, 'install', '--global', '--prefix', folder('refused'), url), /Run `npm pack`/),
  );

  // The first runs no script at all. With the others the script of the older driver fails, which must do no harm.
  const others = process.argv.slice(2).map((prefix) => resolve(prefix));
  const checks = others.map((prefix, index) =>
    withoutCompiler(prefix).check(tarball, ...(index === 0 ? ['--ignore-scripts'] : [])),
  );
  const outcomes = await Promise.allSettled([...checks, ...others.slice(-1).map(checkNpm12)]);
  for (const { status, reason } of outcomes) if (status === 'rejected') throw reason;
} finally {
  rmSync(top, { recursive: true, force: true, maxRetries: 5 });
}
