import { HOOK_EVENTS, type HookClient } from '../hook/events.ts';
import type { ConfigFile } from './config/config-file.ts';
import { isTable, type Path, type Table, valueAt } from './config/format.ts';
import type { Installation } from './installation.ts';
import { launchFor, shellCommand } from './launch.ts';

/** A hook ends itself within 2 s. Codex allows no more than 3 at a session's end. */
const TIMEOUT_SECONDS = 3;

/** Ours wherever it is installed, so that a move or an upgrade replaces the hook and does not add one. */
const OUR_COMMAND = /(\bhitherto(\.cmd)?|[\\/]dist[\\/]cli[\\/]main\.js)['"]? hook --client /;

export interface InstalledHook {
  readonly event: string;
  readonly command: string;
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
      .map((path) => ({ event, path, command: String(file.get([...path, 'command'])) }))
      .filter(({ command }) => OUR_COMMAND.test(command)),
  );
}

/** One item of an event's list, as the client spells it. */
export function hookItem(client: string, command: string, matcher: string | undefined): Table {
  const filter = matcher === undefined ? {} : { matcher };
  const timeout = client === 'gemini' ? TIMEOUT_SECONDS * 1000 : TIMEOUT_SECONDS;
  if (client === 'cursor') return { command, ...filter, timeout };
  return { ...filter, hooks: [{ type: 'command', command, timeout }] };
}

/** The command names the URL, so that a client's hooks and tools cannot drift to different datasets. */
export function writeHooks({ client, hooks: file, root }: Installation, url: string): void {
  if (!file) return;
  const args = ['hook', '--client', client.name, '--url', url];
  const command = shellCommand(launchFor(root !== undefined), args);
  if (client.name === 'cursor' && file.get(['version']) === undefined) file.set(['version'], 1);

  const wanted = eventsOf(client.name);
  const present = installedHooks(file);
  const kept = wanted.map(({ event, matcher }) =>
    present.find((hook) => hook.event === event && file.get([...hook.path.slice(0, 3), 'matcher']) === matcher),
  );
  // Updated where they stand: Codex remembers its trust in every hook by position.
  for (const hook of kept) if (hook) file.set([...hook.path, 'command'], command);
  for (const [index, { event, matcher }] of wanted.entries()) {
    const end = ['hooks', event, listAt(file, ['hooks', event]).length];
    if (!kept[index]) file.set(end, hookItem(client.name, command, matcher));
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
