// Runs one Neo4j server on loopback, as a child that does not outlive this process.
import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { checkJava, classPath, NEO4J_VERSION } from './neo4j-jars.mjs';

const HOST = '127.0.0.1';
/** It was renamed in the releases that are numbered by year. */
const MAIN_CLASS = `org.neo4j.server.${NEO4J_VERSION.startsWith('5.') ? 'CommunityEntryPoint' : 'Neo4jCommunity'}`;
const JAVA_FLAGS = [
  '-Xmx1g',
  '-XX:+UseParallelGC',
  '-XX:+ExitOnOutOfMemoryError',
  '-Dfile.encoding=UTF-8',
  ...['java.nio', 'java.io', 'sun.nio.ch'].map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
];
/** In its first minutes a JVM spends more on its optimising compiler than that ever saves. */
const SHORT_LIFE_FLAGS = ['-XX:TieredStopAtLevel=1', '-XX:ReservedCodeCacheSize=128m'];

/**
 * Resolves once it takes connections. `port` 0 picks a free one; `folder` keeps the data and the password.
 * `shortLived` suits tests, and not benchmarks.
 */
export async function startNeo4j({ port: wanted, folder, shortLived = false }) {
  checkJava();
  const java = [...JAVA_FLAGS, ...(shortLived ? SHORT_LIFE_FLAGS : []), '-cp', classPath()];
  const port = await freePort(wanted);
  configure(folder, port);
  const password = passwordFor(folder, java);

  const places = [`--home-dir=${folder}`, `--config-dir=${join(folder, 'conf')}`];
  const child = spawn('java', [...java, MAIN_CLASS, ...places, '--console-mode'], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const exited = once(child, 'close').finally(() => process.off('exit', kill));
  await started(child, exited);
  return {
    port,
    pid: child.pid,
    exited,
    settings: {
      HITHERTO_STORE: `neo4j://${HOST}:${port}`,
      HITHERTO_NEO4J_USER: 'neo4j',
      HITHERTO_NEO4J_PASSWORD: password,
    },
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}

async function freePort(wanted) {
  const probe = createServer().listen(wanted, HOST);
  await once(probe, 'listening').catch(() => {
    throw new Error(`Port ${wanted} is in use, perhaps by a running Neo4j. Choose another with --port.`);
  });
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

function configure(folder, port) {
  const settings = [
    'server.bolt.enabled=true',
    `server.bolt.listen_address=${HOST}:${port}`,
    `server.bolt.advertised_address=${HOST}:${port}`,
    'server.bolt.telemetry.enabled=false',
    'server.http.enabled=false',
    'server.https.enabled=false',
    'dbms.security.auth_enabled=true',
    'dbms.usage_report.enabled=false',
    'server.memory.pagecache.size=512m',
    'db.tx_log.preallocate=false',
  ];
  mkdirSync(join(folder, 'conf'), { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, 'conf', 'neo4j.conf'), `${settings.join('\n')}\n`);
}

function passwordFor(folder, java) {
  const file = join(folder, 'password');
  if (existsSync(file)) return readFileSync(file, 'utf8');
  const password = randomBytes(16).toString('hex');
  const { status, stderr } = spawnSync(
    'java',
    [...SHORT_LIFE_FLAGS, ...java, 'org.neo4j.cli.AdminTool', 'dbms', 'set-initial-password', password],
    { env: { ...process.env, NEO4J_HOME: folder, NEO4J_CONF: join(folder, 'conf') }, encoding: 'utf8' },
  );
  if (status !== 0) throw new Error(`Neo4j's password could not be set:\n${stderr}`);
  writeFileSync(file, password, { mode: 0o600 });
  return password;
}

function started(child, exited) {
  let log = '';
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        log = (log + text).slice(-20_000);
        if (/INFO\s+Started\./.test(log)) resolve();
      });
    }
    exited.then(() => reject(new Error(`Neo4j did not start:\n${log}`)), reject);
  });
}
