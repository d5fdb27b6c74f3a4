import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { messageOf } from '../../shared/errors.ts';
import { type AgentClient, isInstalled, isOnPath } from '../clients.ts';
import { shown } from '../config/config-file.ts';
import { mayBeCommitted } from '../config/disk.ts';
import { sameServer } from '../endpoint.ts';
import { eventsOf, type InstalledHook, installedHooks } from '../hook-entries.ts';
import { connectCommand, type Installation, openInstallation, peekInstallation } from '../installation.ts';
import { type McpEntry, readMcpEntry } from '../mcp-entry.ts';
import { enabledPlugin, overlapsOf } from '../overlaps.ts';
import { probe } from '../probe.ts';
import { type Diagnosis, finding } from './finding.ts';

export interface Connection {
  readonly url: string;
  readonly token: string | undefined;
  /** False once the server or the token has been reported, which would only be said again for each client. */
  readonly reachable: boolean;
  readonly root: string | undefined;
}

export interface ClientReport {
  readonly connected: boolean;
  readonly findings: readonly Diagnosis[];
}

/** Checks a client's own settings and those of the repository that we are in. */
export async function checkClient(client: AgentClient, around: Connection): Promise<ClientReport> {
  const findings: Diagnosis[] = [];
  for (const root of new Set([undefined, around.root])) {
    const subject = root ? `${client.title}, this repository` : client.title;
    try {
      const installation = openInstallation(client, root);
      if (installation) findings.push(...(await checkInstallation(installation, subject, around)));
    } catch (error) {
      findings.push(finding('problem', subject, messageOf(error)));
    }
  }
  const plugin = client.name === 'claude-code' && enabledPlugin(around.root);
  if (plugin && isOnPath('hitherto')) findings.push(finding('ok', client.title, `the plugin ${plugin} is enabled`));
  else if (plugin) findings.push(finding('problem', client.title, `The plugin's hooks cannot start: ${NOT_ON_PATH}`));
  if (findings.length > 0 || !isInstalled(client)) return { connected: findings.length > 0, findings };
  const hint = `Found, but not connected. Run \`hitherto connect ${client.name}\`.`;
  return { connected: false, findings: [finding('note', client.title, hint)] };
}

const NOT_ON_PATH = '`hitherto` is not on the PATH. Install it, or run `npm link` in its folder.';

async function checkInstallation(
  installation: Installation,
  subject: string,
  around: Connection,
): Promise<Diagnosis[]> {
  const [entry, hooks] = [readMcpEntry(installation), installedHooks(installation.hooks)];
  if (!entry && hooks.length === 0) return [];
  const repair = `Run \`${connectCommand(installation)}\`.`;
  const found = [
    ...(entry ? await entryProblems(installation, entry, around, repair) : [`It has hooks but no tools. ${repair}`]),
    ...(hooks.length > 0 ? hookProblems(installation, hooks, repair) : []),
  ];
  const problems = [...new Set(found)].map((message) => finding('problem', subject, message));
  const notes = overlapsOf(installation, around.root);
  if (installation.hooks && hooks.length === 0) notes.push(`It has no hooks, so no session is captured. ${repair}`);
  if (entry?.url && !sameServer(entry.url, around.url))
    notes.push('It uses another server. Check that one with --url.');
  const working = `${entry?.url ?? around.url}${hooks.length > 0 ? `, ${hooks.length} hooks` : ''}`;
  return [
    ...(problems.length > 0 ? problems : [finding('ok', subject, working)]),
    ...notes.map((note) => finding('note', subject, note)),
  ];
}

async function entryProblems(
  { mcp }: Installation,
  { url, words, token, tokenVariable, disabled }: McpEntry,
  around: Connection,
  repair: string,
): Promise<string[]> {
  const file = shown(mcp.path);
  if (disabled) return [`The server is switched off in ${file}. Switch it on there.`];
  if (token && mayBeCommitted(mcp.path)) return [`${file} holds a token, and git could commit it. ${repair}`];
  if (tokenVariable && !process.env[tokenVariable])
    return [`${file} needs ${tokenVariable}, which is not set. Export it.`];
  if (words) {
    const missing = launchProblem(words, repair);
    if (missing) return [missing];
  } else if (!url) return [`The entry in ${file} has no URL. ${repair}`];
  // Only the server under examination is called, whatever a repository's files name.
  if (!url || !around.reachable || !sameServer(url, around.url)) return [];
  const answer = await probe(url, words ? around.token : tokenVariable ? process.env[tokenVariable] : token);
  if (answer.state === 'ok') return [];
  const stale = answer.state === 'refused' && !words && !tokenVariable && token !== around.token;
  return [stale ? `${file} does not have the present token. ${repair}` : answer.message];
}

function launchProblem([program = '', script = '']: readonly string[], repair: string): string | undefined {
  if (program === 'hitherto') return isOnPath(program) ? undefined : NOT_ON_PATH;
  const gone = [program, script].find((path) => isAbsolute(path) && !existsSync(path));
  return gone && `It starts ${gone}, which is no longer there. ${repair}`;
}

function hookProblems(installation: Installation, hooks: readonly InstalledHook[], repair: string): string[] {
  const { client, hooks: file = installation.mcp } = installation;
  const missing = eventsOf(client.name).filter(({ event }) => !hooks.some((hook) => hook.event === event));
  const off = file.get(['disableAllHooks']) === true || file.get(['hooksConfig', 'enabled']) === false;
  return [
    missing.length > 0 && `It has no hook for ${missing.map(({ event }) => event).join(', ')}. ${repair}`,
    off && `Hooks are switched off in ${shown(file.path)}. Switch them on there.`,
    ...hooks.map(({ words }) => launchProblem(words, repair)),
    client.name === 'codex' &&
      !hooks.every((hook) => trustedByCodex(client, file.path, hook)) &&
      'Codex skips hooks until you trust them. Start `codex` and accept them.',
  ].filter((problem) => typeof problem === 'string');
}

/** Codex records trust by file, event and position. Whether its hash is still current, only Codex can tell. */
function trustedByCodex(codex: AgentClient, file: string, { event, path }: InstalledHook): boolean {
  const key = [file, event.replace(/\B[A-Z]/g, '_$&').toLowerCase(), path[2], path[4]].join(':');
  return peekInstallation(codex)?.mcp.get(['hooks', 'state', key, 'trusted_hash']) !== undefined;
}
