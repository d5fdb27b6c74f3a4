import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HithertoError } from '../shared/errors.ts';
import { parseJson } from '../shared/json.ts';

// The user's own programs as readers. Each runs unmodified, and signs in by itself.

const TIME_LIMIT_MS = 15 * 60_000;
const MAX_OUTPUT = 2_000_000;
const SYSTEM_PROMPT = 'You read transcripts for a team memory, and answer with JSON only.';
const QUOTA = /usage limit|rate.?limit|quota|limit reached|hit your .{0,20}limit|credit balance|billing|\b429\b/i;

export interface Question {
  readonly prompt: string;
  readonly schema: object;
}

export interface Program {
  readonly name: string;
  /** Which account pays, as far as the environment shows. No login is looked at. */
  readonly payer: string;
  ask(question: Question, signal: AbortSignal): Promise<string>;
}

/** The account has run out, so trying again would only make it worse. */
export class QuotaError extends HithertoError {}

export function programFor(choice: string, model: string | undefined): Program {
  if (choice === 'claude') return claude(model);
  if (choice === 'codex') return codex(model);
  if (model) throw new HithertoError('invalid', '--model goes with claude or codex. Put it into your own command.');
  return {
    name: choice,
    payer: 'whichever account that command uses',
    // In the user's own folder, since the command may name files in it.
    ask: async ({ prompt }, signal) => outputOf(choice, await run(choice, undefined, prompt, undefined, signal)),
  };
}

const isSet = (name: string): boolean => Boolean(process.env[name]);

function claude(model: string | undefined): Program {
  const keys = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'];
  const key = keys.find(isSet);
  return {
    name: 'claude',
    payer: key
      ? `the account behind ${key}, which is set and comes before any subscription`
      : 'the account that Claude Code is signed in to',
    ask: ({ prompt }, signal) =>
      inEmptyFolder(async (folder) => {
        // Not --bare, which ignores a subscription's login.
        const args = ['-p', '--safe-mode', '--tools', '', '--strict-mcp-config', '--disable-slash-commands'];
        args.push('--no-session-persistence', '--system-prompt', SYSTEM_PROMPT, '--output-format', 'json');
        const ended = await run('claude', [...args, ...(model ? ['--model', model] : [])], prompt, folder, signal);
        const printed = [parseJson(ended.stdout)].flat().at(-1) as { is_error?: boolean; result?: string } | undefined;
        const code = printed?.is_error ? 1 : ended.code;
        return outputOf('claude', { ...ended, code, stdout: printed?.result ?? ended.stdout });
      }),
  };
}

const CODEX_FEATURES = 'hooks plugins apps shell_tool multi_agent view_image image_generation browser_use computer_use';

function codex(model: string | undefined): Program {
  return {
    name: 'codex',
    payer: isSet('CODEX_API_KEY')
      ? 'the account behind CODEX_API_KEY, which is set'
      : 'the account that Codex is signed in to',
    ask: ({ prompt, schema }, signal) =>
      inEmptyFolder(async (folder) => {
        const [schemaFile, replyFile] = [join(folder, 'schema.json'), join(folder, 'reply.json')];
        await writeFile(schemaFile, JSON.stringify(schema));
        // No flag removes every tool, so the sandbox stays on.
        const args = ['exec', '--ephemeral', '--ignore-user-config', '--ignore-rules', '--skip-git-repo-check'];
        args.push('--sandbox', 'read-only', ...CODEX_FEATURES.split(' ').flatMap((name) => ['--disable', name]));
        args.push(
          '-c',
          'web_search="disabled"',
          '-c',
          'agents.enabled=false',
          '--output-schema',
          schemaFile,
          '-o',
          replyFile,
        );
        const ended = await run('codex', [...args, ...(model ? ['--model', model] : []), '-'], prompt, folder, signal);
        // Codex echoes the prompt to stderr, and a transcript may well speak of quotas.
        const errors = ended.stderr.split('\n').filter((line) => /^error\b/i.test(line));
        outputOf('codex', { ...ended, stderr: errors.join('\n') });
        return readFile(replyFile, 'utf8').catch(() => '');
      }),
  };
}

async function inEmptyFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'hitherto-reader-'));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

interface Ended {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Without `args`, `command` is a line for the shell. The prompt only ever goes to stdin. */
async function run(
  command: string,
  args: readonly string[] | undefined,
  prompt: string,
  cwd: string | undefined,
  signal: AbortSignal,
): Promise<Ended> {
  // HITHERTO_READER silences our hooks, so that a reader's own session is never captured and read in turn.
  const env = { ...process.env, HITHERTO_READER: '1', HITHERTO_TOKEN: undefined };
  const inGroup = process.platform !== 'win32';
  const child = spawn(command, args ?? [], { cwd, env, shell: !args, detached: inGroup, windowsHide: true });
  const output = { stdout: '', stderr: '' };
  let cause: string | undefined;
  const stop = (why: string): void => {
    cause ??= why;
    try {
      // The whole group, since a shell would leave its command running.
      if (child.pid) process.kill(inGroup ? -child.pid : child.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
      if (output[name].length > MAX_OUTPUT) stop('printed far more than a reply');
    });
  }
  child.stdin.on('error', () => {}).end(prompt);
  const interrupt = (): void => stop('was interrupted');
  const timer = setTimeout(stop, TIME_LIMIT_MS, `did not answer in ${TIME_LIMIT_MS / 60_000} minutes`);
  signal.addEventListener('abort', interrupt);
  try {
    const [code] = await once(child, 'close');
    if (!cause) return { code, ...output };
  } catch (error) {
    cause = `could not be started (${(error as NodeJS.ErrnoException).code}). Install it, or give --with a command`;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', interrupt);
  }
  throw new HithertoError('unavailable', `${command} ${cause}. Its task is still unread.`);
}

function outputOf(name: string, { code, stdout, stderr }: Ended): string {
  if (code === 0) return stdout;
  const said = `${stderr}\n${stdout}`
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(-400);
  const outcome = `Its task is still unread.${said && ` It said: ${said}`}`;
  if (QUOTA.test(said)) throw new QuotaError('unavailable', `${name} has reached a limit of its account. ${outcome}`);
  throw new HithertoError('unavailable', `${name} failed with exit code ${code}. ${outcome}`);
}
