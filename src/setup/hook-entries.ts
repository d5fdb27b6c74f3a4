import { HOOK_EVENTS, type HookClient } from '../hook/events.ts';
import type { ConfigFile } from './config/config-file.ts';
import { isTable, type Path, type Table, valueAt } from './config/format.ts';
import type { Installation } from './installation.ts';
import { ALWAYS_SUCCEED, type Launch, launchFor, powerShellCommand, shellCommand, wordsOf } from './launch.ts';

/** A hook waits 1.5 s for context. The rest is for starting on a busy machine, where being killed would lose the event. */
const TIMEOUT_SECONDS = 10;
/** What earlier versions wrote, and the most that Codex allows at a session's end. */
const SHORT_TIMEOUT_SECONDS = 3;

/** Ours wherever it is installed, so that a move or an upgrade replaces the hook and does not add one. */
const OUR_COMMAND = /(\bhitherto(\.cmd)?|[\\/]dist[\\/]cli[\\/]main\.js) hook --client /;

/** A line for a shell, or with `args` a program that is started without one. */
export interface HookCommand {
  readonly command: string;
  readonly args?: readonly string[];
}

export interface InstalledHook {
  readonly event: string;
  readonly words: readonly string[];
  /** Of the object that holds the command. Cursor lists these directly; the others put them in groups. */
  readonly path: Path;
}

export function eventsOf(client: string): (typeof HOOK_EVENTS)[HookClient] {
  return HOOK_EVENTS[client as HookClient] ?? [];
}

function listAt(file: ConfigFile, path: Path): readonly unknown[] {
  const list = file.get(path);
  return Array.isArray(list) ? list : [];
}

export function installedHooks(file: ConfigFile | undefined): InstalledHook[] {
  const events = file?.get(['hooks']);
  if (!file || !isTable(events)) return [];
  return Object.keys(events).flatMap((event) =>
    listAt(file, ['hooks', event])
      .map((_, index): Path => ['hooks', event, index])
      .flatMap((item) => [item, ...listAt(file, [...item, 'hooks']).map((_, index) => [...item, 'hooks', index])])
      .map((path) => ({ event, path, words: wordsAt(file, path) }))
      .filter(({ words }) => OUR_COMMAND.test(words.join(' '))),
  );
}

function wordsAt(file: ConfigFile, hook: Path): string[] {
  const [command, args] = [String(file.get([...hook, 'command'])), listAt(file, [...hook, 'args'])];
  return args.length > 0 ? [command, ...args.map(String)] : wordsOf(command);
}

/** The command names the URL, so that a client's hooks and tools cannot drift to different datasets. */
export function hookCommand(
  client: string,
  url: string,
  launch: Launch,
  platform: string = process.platform,
): HookCommand {
  const args = ['hook', '--client', client, '--url', url];
  const shared = launch.words.length === 1;
  // If the program is missing, Gemini CLI refuses the prompt. Copilot runs a repository's hooks for Claude Code too.
  const ending = client === 'gemini' || (shared && client === 'claude-code') ? ALWAYS_SUCCEED : '';
  if (shared || platform !== 'win32') return { command: shellCommand(launch, args) + ending };
  const [program = '', ...rest] = [...launch.words, ...args, ...(launch.home ? ['--home', launch.home] : [])];
  // On Windows, Claude Code uses Git Bash where it finds one, and the others use PowerShell.
  return client === 'claude-code'
    ? { command: program, args: rest }
    : { command: powerShellCommand([program, ...rest]) + ending };
}

function timeoutFor(client: string, event: string, seconds: number = TIMEOUT_SECONDS): number {
  if (client === 'codex' && event === 'SessionEnd') return SHORT_TIMEOUT_SECONDS;
  return client === 'gemini' ? seconds * 1000 : seconds;
}

/** One item of an event's list, as the client spells it. */
export function hookItem(
  client: string,
  command: HookCommand,
  { event, matcher }: { event: string; matcher?: string },
): Table {
  const [filter, timeout] = [matcher === undefined ? {} : { matcher }, timeoutFor(client, event)];
  if (client === 'cursor') return { ...command, ...filter, timeout };
  return { ...filter, hooks: [{ type: 'command', ...command, timeout }] };
}

export function writeHooks({ client, hooks: file, root }: Installation, url: string): void {
  if (!file) return;
  const command = hookCommand(client.name, url, launchFor(root !== undefined));
  if (client.name === 'cursor' && file.get(['version']) === undefined) file.set(['version'], 1);

  const wanted = eventsOf(client.name);
  const present = installedHooks(file);
  const kept = wanted.map(({ event, matcher }) =>
    present.find((hook) => hook.event === event && file.get([...hook.path.slice(0, 3), 'matcher']) === matcher),
  );
  // Updated where they stand: Codex remembers its trust in every hook by position.
  for (const { event, path } of kept.filter((hook) => hook !== undefined)) {
    file.set([...path, 'command'], command.command);
    if (command.args) file.set([...path, 'args'], command.args);
    else file.remove([...path, 'args']);
    // Any other timeout is the user's own choice.
    const isOldDefault = file.get([...path, 'timeout']) === timeoutFor(client.name, event, SHORT_TIMEOUT_SECONDS);
    if (isOldDefault) file.set([...path, 'timeout'], timeoutFor(client.name, event));
  }
  for (const [index, hook] of wanted.entries()) {
    const end = ['hooks', hook.event, listAt(file, ['hooks', hook.event]).length];
    if (!kept[index]) file.set(end, hookItem(client.name, command, hook));
  }
  removeEach(
    file,
    present.filter((hook) => !kept.includes(hook)),
  );
}

export function removeHooks({ client, hooks: file }: Installation): void {
  const present = installedHooks(file);
  if (!file || present.length === 0) return;
  removeEach(file, present);
  const onlyVersionLeft = Object.keys(file.get([]) as Table).join() === 'version';
  if (client.name === 'cursor' && onlyVersionLeft) file.remove(['version']);
}

function removeEach(file: ConfigFile, hooks: readonly InstalledHook[]): void {
  for (const { path } of hooks.toReversed()) {
    const item = path.slice(0, 3);
    const sharesGroup = valueAt(file.get(item), ['hooks', 1]) !== undefined;
    file.remove(sharesGroup ? path : item);
  }
}
