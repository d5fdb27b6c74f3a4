import { builtin, path } from '../shared/builtins.ts';
import { capture, type HookCall } from './capture.ts';
import { HOOK_EVENTS, type HookClient } from './events.ts';
import { objectIn } from './files.ts';
import { askRunningWorker } from './lock.ts';
import { eventOf } from './payload.ts';
import { branchAt, repositoryAt } from './project.ts';
import { type Settings, settingsFrom } from './settings.ts';
import { Spool } from './spool.ts';
import type { WorkerOrders } from './worker.ts';

// This runs before every prompt. Whatever it imports is paid for each time.

/** Clients send the event at once, so this only ends a hook that was started by hand or whose client has gone. */
const STDIN_WAIT_MS = 30_000;
/** A hook that takes longer is counted for `doctor`. */
const SLOW_MS = 2000;

const USAGE = `Usage: hitherto hook --client ${Object.keys(HOOK_EVENTS).join('|')} [--url <mcp url>] [--home <folder>]
It reads an agent's hook event from stdin. \`hitherto connect\` sets that up.`;

/** Exits 0 whatever happens: any other code would show the user an error, or block their prompt. */
export async function runHook(args: readonly string[]): Promise<void> {
  // A client that is reading sessions for us must not be told anything, or have that work captured.
  if (process.env.HITHERTO_READER) process.exit(0);
  process.on('uncaughtException', complain);
  try {
    await handle(args);
  } catch (error) {
    complain(error);
  }
  process.exit(0);
}

async function handle(args: readonly string[]): Promise<void> {
  if (args.includes('--help') || args.includes('-h')) return console.log(USAGE);
  const client = flagIn(args, '--client') ?? '';
  if (!Object.hasOwn(HOOK_EVENTS, client)) throw new Error(`--client is missing or unknown.\n${USAGE}`);
  const payload = objectIn((await readStdin()).trim());
  if (!payload) throw new Error(`stdin holds no JSON object.\n${USAGE}`);
  const event = eventOf(client as HookClient, payload);
  if (!event) return;
  const { project, root, optedOut } = repositoryAt(event.cwd);
  if (optedOut) return;

  // For shells that cannot set a variable for one command.
  const home = flagIn(args, '--home');
  if (home) process.env.HITHERTO_HOME = home;
  const settings = settingsFor(flagIn(args, '--url'));
  const spool = new Spool(settings.home, settings.url);
  const call: HookCall = { event, project, root, branch: root && branchAt(root), settings, spool };
  // Before any wait, so that a client which gives up on us loses nothing. If the disk is full, context is still given.
  await capture(call).catch(warn);
  if (event.moment === 'start' || event.moment === 'prompt' || event.moment === 'edit') {
    const { injectContext } = await import('./context.ts');
    await injectContext(call);
  }
  // A prompt is sent with the rest of its turn, and an edit once it has been made.
  const moreToCome = event.moment === 'edit' || (event.moment === 'prompt' && event.transcript !== undefined);
  if (!moreToCome || spool.failing) await startWorker(call);
  if (process.uptime() * 1000 > SLOW_MS) spool.noteLate('slow');
}

/** The plugin's token goes only to the plugin's server. */
function settingsFor(url: string | undefined): Settings {
  const { CLAUDE_PLUGIN_OPTION_URL: pluginUrl, CLAUDE_PLUGIN_OPTION_TOKEN: pluginToken } = process.env;
  const originOf = (address = ''): string => (URL.canParse(address) ? new URL(address).origin : address);
  const elsewhere = url !== undefined && originOf(url) !== originOf(pluginUrl);
  const settings = settingsFrom({ url: url ?? pluginUrl, token: elsewhere ? undefined : pluginToken });
  return { ...settings, home: path.resolve(settings.home) };
}

/** Clients give their last hooks less than a second, so sending is left to a process that outlives them. */
async function startWorker({ event, settings, spool }: HookCall): Promise<void> {
  const turnEnded = event.moment === 'answer' || event.moment === 'lull';
  if (!turnEnded && askRunningWorker(spool.folder)) return;
  const { spawn }: typeof import('node:child_process') = builtin('node:child_process');
  const { fileURLToPath }: typeof import('node:url') = builtin('node:url');
  const worker = fileURLToPath(new URL(`./worker${path.extname(import.meta.url)}`, import.meta.url));
  const options = { cwd: path.dirname(worker), detached: true, windowsHide: true };
  const child = spawn(process.execPath, [worker], { ...options, stdio: ['pipe', 'ignore', 'ignore'] });
  // Through a pipe, because the settings hold the token.
  const orders: WorkerOrders = { settings, prunes: event.moment === 'start', turnEnded };
  await new Promise<void>((done, fail) => {
    child.on('error', fail);
    child.stdin.on('error', fail).end(JSON.stringify(orders), done);
  });
}

function readStdin(): Promise<string> {
  let text = '';
  return new Promise((done, fail) => {
    const timer = setTimeout(() => done(text), STDIN_WAIT_MS);
    process.stdin.setEncoding('utf8').on('error', fail);
    process.stdin.on('data', (chunk: string) => (text += chunk));
    process.stdin.on('end', () => {
      clearTimeout(timer);
      done(text);
    });
  });
}

function flagIn(args: readonly string[], flag: string): string | undefined {
  if (args.includes(flag)) return args[args.indexOf(flag) + 1];
  return args.find((arg) => arg.startsWith(`${flag}=`))?.slice(flag.length + 1);
}

function warn(error: unknown): void {
  process.stderr.write(`hitherto hook: ${error instanceof Error ? error.message : error}\n`);
}

function complain(error: unknown): void {
  warn(error);
  process.exit(0);
}
