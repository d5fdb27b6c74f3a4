// `hitherto serve` as a child process, and a thin MCP client, so that the times are the server's.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from './folders.mjs';

export const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const PROTOCOL_VERSION = '2025-06-18';

/** A child that does not outlive this process, with an empty home folder and none of our environment. */
export function launch(command, args, env, stdio = ['pipe', 'pipe', 'inherit']) {
  const home = scratchFolder();
  const child = spawn(command, args, { cwd: home, env: { HOME: home, ...env }, stdio });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const exited = once(child, 'close').finally(() => process.off('exit', kill));
  const stop = () => {
    child.kill();
    return exited;
  };
  return { child, exited, stop };
}

/** In megabytes: `VmRSS` is the resident size now, and `VmHWM` its peak. Linux only. */
export function memoryOf({ pid }, field) {
  const kilobytes = new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return Number(kilobytes) / 1000;
}

/** Runs `work` against a server with these `HITHERTO_*` settings. */
export async function withServer(settings, work, program = BIN) {
  const args = [program, 'serve', '--port', '0', '--log-level', 'error'];
  const { child, exited, stop } = launch(process.execPath, args, { HITHERTO_MODELS: 'off', ...settings });
  const agent = new Agent({ keepAlive: true });
  try {
    const url = await new Promise((resolve, reject) => {
      child.stdout.on('data', (text) => /MCP: \S+\n/.test(text) && resolve(/MCP: (\S+)/.exec(text)[1]));
      exited.then(() => reject(new Error('The server did not start.')));
    });
    const call = (name, input, dataset) => callTool(dataset ? `${url}/${dataset}` : url, agent, name, input);
    const post = async (name, input, dataset = 'main') => {
      const body = typeof input === 'string' ? input : JSON.stringify(input);
      return JSON.parse(await send(new URL(`/api/v1/${dataset}/${name}`, url), agent, body));
    };
    const health = async () => (await fetch(new URL('/healthz', url))).json();
    return await work({ url, child, call, post, health });
  } finally {
    agent.destroy();
    await stop();
  }
}

const HEADERS = {
  'content-type': 'application/json',
  accept: 'application/json, text/event-stream',
  'mcp-protocol-version': PROTOCOL_VERSION,
};

async function send(url, agent, body) {
  const [response] = await once(request(url, { method: 'POST', agent, headers: HEADERS }).end(body), 'response');
  let reply = '';
  await once(
    response.setEncoding('utf8').on('data', (text) => {
      reply += text;
    }),
    'end',
  );
  return reply;
}

/** The text that a model would read. */
async function callTool(url, agent, name, input) {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } });
  const reply = await send(url, agent, body);
  return textOf(JSON.parse(/^data: (.*)$/m.exec(reply)?.[1] ?? reply));
}

export function textOf({ result, error }) {
  if (error || result.isError) throw new Error(error?.message ?? result.content[0].text);
  return result.content[0].text;
}
