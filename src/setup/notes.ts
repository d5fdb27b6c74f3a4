import { repositoryAt } from '../hook/project.ts';
import { type SavedSettings, settingsFile } from '../hook/settings.ts';
import { isLoopback } from '../shared/loopback.ts';
import { type AgentClient, allClients, isOnPath } from './clients.ts';
import { type ConfigFile, shown } from './config/config-file.ts';
import { mayBeCommitted } from './config/disk.ts';
import { datasetOf, sameServer } from './endpoint.ts';
import { installedHooks } from './hook-entries.ts';
import { type Installation, peekInstallation } from './installation.ts';
import { SCRIPT } from './launch.ts';
import { type Connection, readMcpEntry } from './mcp-entry.ts';
import { overlapsOf } from './overlaps.ts';
import type { Answer } from './probe.ts';

// What `connect` tells its user.

/** Shows our own entries and not a diff, whose context could hold other servers' secrets. */
export function describeChanges(file: ConfigFile, { dryRun }: { readonly dryRun?: boolean }): string[] {
  if (!dryRun) return [`  ${file.replacement().after === undefined ? 'removed' : 'wrote'} ${shown(file.path)}`];
  const lines = file.changes.map(({ path, value }) => {
    const name = path.join('.');
    return value === undefined
      ? `    - ${name}`
      : `    + ${name} = ${JSON.stringify(hidden(value, String(path.at(-1))))}`;
  });
  return [`  would change ${shown(file.path)}`, ...lines];
}

function hidden(value: unknown, key: string, secret = false): unknown {
  if (Array.isArray(value)) return value;
  if (typeof value === 'object' && value !== null) {
    const secrets = /^(env|(http_)?headers|oauth|auth)$/.test(key);
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, hidden(part, name, secrets)]));
  }
  const harmless = key === 'HITHERTO_HOME' || /^Bearer \$\{(env:)?\w+\}$/.test(String(value));
  return (secret || key === 'token') && !harmless ? '[hidden]' : value;
}

export function clientNotes(installation: Installation, { url, stdio }: Connection): string[] {
  const { client, hooks, root } = installation;
  const { words, tokenVariable } = readMcpEntry(installation) ?? {};
  const newHooks = hooks?.changes.some(({ value }) => value !== undefined) && installedHooks(hooks).length > 0;
  return [
    datasetOf(url) && `It uses the dataset ${datasetOf(url)}.`,
    words && !stdio && 'It goes through `hitherto stdio`, as others could read a token in that file.',
    tokenVariable && `Everyone needs ${tokenVariable} in its environment. With --stdio it uses their saved token.`,
    client.name === 'codex' && newHooks && 'Codex runs no hook until you trust it: start `codex` and accept them.',
    ...overlapsOf(installation, root ?? repositoryAt(process.cwd()).root),
  ].filter((note) => typeof note === 'string');
}

interface Run {
  readonly server: string;
  readonly token: string | undefined;
  readonly root: string | undefined;
  readonly answer: Answer;
  readonly before: SavedSettings;
  readonly clients: readonly AgentClient[];
  /** The only projects that the token is for, and what to do if this repository is none of them. */
  readonly allowed?: readonly string[];
  readonly mismatch?: string;
}

export function generalNotes(run: Run): string[] {
  const { server, token, root, answer, allowed, mismatch } = run;
  const behind = leftBehind(run).join(' ');
  return [
    answer.state === 'down' && answer.message,
    mismatch ??
      (allowed?.some((name) => !name.includes('/')) &&
        `This token is only for ${allowed.join(', ')}. A repository is named after its remote, such as ` +
          `example.com/acme/shop, unless its .hitherto.json has {"project": "NAME"}. \`hitherto doctor\` checks one.`),
    answer.state === 'ok' && !answer.writes && 'This token can only read, so no session will be captured.',
    token &&
      server.startsWith('http:') &&
      !isLoopback(new URL(server).hostname) &&
      'The token travels unencrypted. Use an https URL.',
    token && mayBeCommitted(settingsFile()) && `${shown(settingsFile())} holds the token. Add it to .gitignore.`,
    behind && `One server and token are saved, and they have changed. Run \`hitherto connect ${behind}\` too.`,
    root &&
      isLoopback(new URL(server).hostname) &&
      'This URL is on your own machine. For a team, give a shared server as --url.',
    root && !isOnPath('hitherto') && "A repository's settings start `hitherto`, which is not on your PATH. Install it.",
    !root &&
      /[\\/]_npx[\\/]/.test(SCRIPT) &&
      "This copy is in npx's cache, which gets cleared. Install it, and repeat.",
  ].filter((note) => typeof note === 'string' && note !== '') as string[];
}

/** The connected clients that this run did not touch, if it replaced what they were set up with. */
function leftBehind({ server, token, root, before, clients }: Run): string[] {
  const replaced = before.url && (token !== before.token || !sameServer(before.url, server));
  if (!replaced || (root && !token)) return [];
  return allClients()
    .filter(({ name }) => root || !clients.some((client) => client.name === name))
    .map((client) => peekInstallation(client))
    .flatMap((installation) => (installation && readMcpEntry(installation) ? [installation.client.name] : []));
}
