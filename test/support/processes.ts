import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';
import { scratch } from './scratch.ts';

const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

const running = new Set();
afterAll(() => {
  for (const child of running) child.kill('SIGKILL');
});

/** The built CLI, with an empty home folder and none of the developer's own settings. */
function launch(args, env) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('HITHERTO_'));
  const child = spawn(process.execPath, [BIN, ...args], {
    env: { ...Object.fromEntries(inherited), HOME: scratch(), ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  running.add(child);
  const closed = once(child, 'close').then(([code]) => {
    running.delete(child);
    return { code, ...output };
  });
  return { child, output, closed };
}

export function cli(args, { env = {}, stdin = '' } = {}) {
  const { child, closed } = launch(args, env);
  child.stdin.on('error', () => {}).end(stdin);
  return closed;
}

/** Starts `hitherto serve` on a free port and waits until it says that it is ready. */
export async function serve({ data = scratch(), args = [], env = {} } = {}) {
  const { child, output, closed } = launch(['serve', '--port', '0', '--data', data, ...args], env);
  const url = await new Promise((resolve, reject) => {
    child.stdout.on('data', () => {
      const found = output.stdout.match(/MCP: (http:\S+)\/mcp\n/);
      if (found) resolve(found[1]);
    });
    closed.then(({ stderr }) => reject(new Error(`The server did not start: ${stderr}`)));
  });
  return {
    url,
    data,
    output,
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return closed;
    },
    /** One REST call, as `{ status, body }`. */
    async post(dataset, tool, input = {}, headers = {}) {
      const response = await fetch(`${url}/api/v1/${dataset}/${tool}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: JSON.stringify(input),
      });
      return { status: response.status, body: await response.json() };
    },
  };
}
