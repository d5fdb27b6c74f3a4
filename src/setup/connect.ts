import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { repositoryAt } from '../hook/project.ts';
import { type SavedSettings, savedSettings, settingsFile, settingsFrom } from '../hook/settings.ts';
import { HithertoError } from '../shared/errors.ts';
import { type AgentClient, allClients, clientNamed, isInstalled } from './clients.ts';
import { ConfigFile, save, shown } from './config/config-file.ts';
import { othersCanRead } from './config/disk.ts';
import { checkToken, datasetOf, endpointOf } from './endpoint.ts';
import { removeHooks, writeHooks } from './hook-entries.ts';
import { type Installation, openInstallation } from './installation.ts';
import { readMcpEntry, removeMcpEntry, writeMcpEntry } from './mcp-entry.ts';
import { clientNotes, describeChanges, generalNotes } from './notes.ts';
import { probe } from './probe.ts';
import { projectMismatch, projectsOfToken } from './project-access.ts';

export interface ConnectOptions {
  readonly url?: string;
  readonly token?: string;
  readonly dataset?: string;
  readonly repo?: boolean;
  readonly stdio?: boolean;
  readonly hooks: boolean;
  readonly dryRun?: boolean;
  readonly undo?: boolean;
  /** What reads the user's sessions once they have gone quiet, or `off`. */
  readonly readWith?: string;
}

/** Sets up each client, and goes on past those whose files cannot be edited. True if all went well. */
export async function connect(names: readonly string[], options: ConnectOptions): Promise<boolean> {
  const clients = chosenClients(names, options);
  const { root, project } = options.repo ? sharedRepository(options) : { root: undefined, project: undefined };
  const eachClient = (edit: (installation: Installation) => string[]): boolean =>
    clients.map((client) => editClient(client, root, names.length > 0, options, edit)).every(Boolean);

  if (options.undo) {
    const done = eachClient((installation) => {
      removeMcpEntry(installation);
      removeHooks(installation);
      return [];
    });
    if (savedSettings().token) console.log(`The token stays in ${shown(settingsFile())}, for the command line.`);
    return done;
  }

  const { url: address, token, home } = settingsFrom(options);
  checkToken(token);
  const server = endpointOf(address);
  const target = endpointOf(server, { dataset: options.dataset, project });
  const answer = await probe(target, token);
  if (answer.state === 'refused' || answer.state === 'foreign') {
    throw new HithertoError('forbidden', `${answer.message} Nothing was changed.`);
  }

  const allowed = answer.state === 'ok' ? await projectsOfToken({ home, url: target, token }) : undefined;
  const here = repositoryAt(process.cwd());
  const mismatch = here.root && !here.optedOut ? projectMismatch(here.project, allowed) : undefined;
  if (mismatch && root) throw new HithertoError('forbidden', `${mismatch} Nothing was changed.`);

  const before = savedSettings();
  // One repository's server does not become the default, unless it brings a token that has to be kept.
  const becomesDefault = !root || !before.url || (token && token !== before.token);
  saveSettings(becomesDefault ? { url: server, token } : before, options);
  const newlyNamed = (root || names.length > 0) && datasetOf(server) !== datasetOf(before.url);
  const chosen = options.dataset ?? (newlyNamed ? datasetOf(server) : undefined);
  const done = eachClient((installation) => {
    const dataset = chosen ?? ownDataset(installation, before.url);
    const url = endpointOf(server, { dataset, project });
    writeMcpEntry(installation, { url, token, stdio: options.stdio });
    if (options.hooks) writeHooks(installation, url);
    else removeHooks(installation);
    return clientNotes(installation, { url, token, stdio: options.stdio });
  });
  for (const note of generalNotes({ server, token, root, answer, before, clients, allowed, mismatch }))
    console.log(`Note: ${note}`);
  return done;
}

function chosenClients(names: readonly string[], { undo }: ConnectOptions): AgentClient[] {
  if (names.length > 0) return names.map(clientNamed);
  const found = undo ? allClients() : allClients().filter(isInstalled);
  if (found.length > 0) return found;
  const known = allClients().map(({ name }) => name);
  throw new HithertoError('not_found', `No client was found on this machine. Name one: ${known.join(', ')}.`);
}

function sharedRepository({ undo }: ConnectOptions): { root: string; project: string } {
  const { root, project, fromRemote, optedOut } = repositoryAt(process.cwd());
  const refuse = (message: string): never => {
    throw new HithertoError('invalid', `--repo: ${message}`);
  };
  if (!root) return refuse('this folder is not in a git repository. Go to one, or leave --repo out.');
  if (realpathSync(root) === realpathSync(homedir())) refuse('this repository is your home folder. Leave --repo out.');
  if (!undo && optedOut) refuse('this repository has opted out. Remove "enabled": false from its .hitherto.json.');
  // Such a name is made from this machine's path, so it would differ in every clone.
  if (!undo && !fromRemote && project.startsWith('local/')) {
    refuse('there is no git remote to name the project after. Add one, or put {"project": "NAME"} in .hitherto.json.');
  }
  return { root, project };
}

/** A client that was given a dataset of its own keeps it, since a repeat must not start sharing its sessions. */
function ownDataset(installation: Installation, saved: string | undefined): string | undefined {
  const dataset = datasetOf(readMcpEntry(installation)?.url);
  return installation.root || dataset !== datasetOf(saved) ? dataset : undefined;
}

function saveSettings({ url, token }: SavedSettings, options: ConnectOptions): void {
  const file = new ConfigFile(settingsFile());
  file.holdsSecret = true;
  file.set(['url'], url);
  if (token) file.set(['token'], token);
  else file.remove(['token']);
  if (options.readWith === 'off') file.remove(['readWith']);
  else if (options.readWith) file.set(['readWith'], options.readWith);
  if (file.changes.length === 0 && !othersCanRead(file.path)) return;
  if (!options.dryRun) save([file]);
  console.log([`Hitherto: ${url}`, ...describeChanges(file, options)].join('\n'));
}

function editClient(
  client: AgentClient,
  root: string | undefined,
  named: boolean,
  options: ConnectOptions,
  edit: (installation: Installation) => string[],
): boolean {
  try {
    const installation = openInstallation(client, root);
    if (!installation) {
      const message = `${client.title}: it reads no settings from a repository. Connect it without --repo.`;
      if (named) console.error(message);
      else if (!options.undo) console.log(message);
      return !named;
    }
    const notes = edit(installation);
    const { mcp, hooks = mcp } = installation;
    const changed = [...new Set([mcp, hooks])].filter(({ changes }) => changes.length > 0);
    if (!options.dryRun) save(changed);
    if (options.undo && !named && changed.length === 0 && !isInstalled(client)) return true;
    const lines = [...changed.flatMap((file) => describeChanges(file, options)), ...notes.map((note) => `  ${note}`)];
    console.log([`${client.title}: ${outcomeOf(changed.length > 0, options)}`, ...lines].join('\n'));
    return true;
  } catch (error) {
    if (!(error instanceof HithertoError)) throw error;
    console.error(`${client.title}: left as it was. ${error.message}`);
    return false;
  }
}

function outcomeOf(changed: boolean, { undo, dryRun }: ConnectOptions): string {
  if (!changed) return undo ? 'nothing to remove' : 'already connected';
  return `${dryRun ? 'would be ' : ''}${undo ? 'disconnected' : 'connected'}`;
}
