import { builtin, path } from '../shared/builtins.ts';
import type { Errand } from './context.ts';
import { HOOK_EVENTS, type HookClient } from './events.ts';
import { objectIn } from './files.ts';
import { eventOf } from './payload.ts';
import { repositoryAt } from './project.ts';
import { type Settings, settingsFrom } from './settings.ts';
import { Spool } from './spool.ts';

// This runs before every prompt. Whatever it imports is paid for each time.

/** Since the process started. */
const ANSWER_BY_MS = 1500;
const EXIT_BY_MS = 1800;

const USAGE = `Usage: hitherto hook --client ${Object.keys(HOOK_EVENTS).join('|')} [--url <mcp url>]
It reads an agent's hook event from stdin. \`hitherto connect\` sets that up.`;

/** Exits 0 in time whatever happens: any other code would show the user an error, or block their prompt. */
export async function runHook(args: readonly string[]): Promise<void> {
  setTimeout(() => process.exit(0), timeUntil(EXIT_BY_MS));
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
  const payload = objectIn(await readStdin());
  if (!payload) throw new Error(`stdin holds no JSON object.\n${USAGE}`);
  const event = eventOf(client as HookClient, payload);
  if (!event) return;
  const { project, optedOut } = repositoryAt(event.cwd);
  if (optedOut) return;

  const settings = settingsFor(flagIn(args, '--url'));
  const [errand, spool] = [{ event, project, settings }, new Spool(settings.home, settings.url)];
  if (event.moment === 'start' || event.moment === 'prompt') {
    const { injectContext } = await import('./context.ts');
    await injectContext(errand, spool, timeUntil(ANSWER_BY_MS));
  }
  // A prompt is captured with the rest of its turn, from the transcript.
  if (event.moment !== 'prompt' || !event.transcript || spool.failing) await handOver(errand);
}

/** The plugin's token goes only to the plugin's server. */
function settingsFor(url: string | undefined): Settings {
  const { CLAUDE_PLUGIN_OPTION_URL: pluginUrl, CLAUDE_PLUGIN_OPTION_TOKEN: pluginToken } = process.env;
  const originOf = (address = ''): string => (URL.canParse(address) ? new URL(address).origin : address);
  const elsewhere = url !== undefined && originOf(url) !== originOf(pluginUrl);
  const settings = settingsFrom({ url: url ?? pluginUrl, token: elsewhere ? undefined : pluginToken });
  return { ...settings, home: path.resolve(settings.home) };
}

/** Clients give their last hooks less than a second, so captures are left to a process that outlives them. */
async function handOver(errand: Errand): Promise<void> {
  const { spawn }: typeof import('node:child_process') = builtin('node:child_process');
  const { fileURLToPath }: typeof import('node:url') = builtin('node:url');
  const worker = fileURLToPath(new URL(`./worker${path.extname(import.meta.url)}`, import.meta.url));
  const options = { cwd: path.dirname(worker), detached: true, windowsHide: true };
  const child = spawn(process.execPath, [worker], { ...options, stdio: ['pipe', 'ignore', 'ignore'] });
  // Through a pipe, because the errand holds the token and texts that are not masked yet.
  await new Promise<void>((done, fail) => {
    child.on('error', fail);
    child.stdin.on('error', fail).end(JSON.stringify(errand), done);
  });
}

function readStdin(): Promise<string> {
  let text = '';
  return new Promise((done, fail) => {
    process.stdin.setEncoding('utf8').on('error', fail);
    process.stdin.on('data', (chunk: string) => (text += chunk));
    process.stdin.on('end', () => done(text.replace(/^\uFEFF/, '')));
  });
}

function flagIn(args: readonly string[], flag: string): string | undefined {
  if (args.includes(flag)) return args[args.indexOf(flag) + 1];
  return args.find((arg) => arg.startsWith(`${flag}=`))?.slice(flag.length + 1);
}

function timeUntil(sinceStartMs: number): number {
  return Math.max(sinceStartMs - process.uptime() * 1000, 1);
}

function complain(error: unknown): void {
  process.stderr.write(`hitherto hook: ${error instanceof Error ? error.message : error}\n`);
  process.exit(0);
}
