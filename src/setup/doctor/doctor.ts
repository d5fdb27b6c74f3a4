import { repositoryAt } from '../../hook/project.ts';
import { readerLastSaid } from '../../hook/reader.ts';
import { post } from '../../hook/rest.ts';
import { type SavedSettings, type Settings, savedSettings, settingsFile, settingsFrom } from '../../hook/settings.ts';
import { LATE_DAYS, lateHooks, spoolStatus } from '../../hook/spool.ts';
import { messageOf } from '../../shared/errors.ts';
import { VERSION } from '../../shared/version.ts';
import { allClients } from '../clients.ts';
import { shown } from '../config/config-file.ts';
import { othersCanRead, readText } from '../config/disk.ts';
import { valueAt } from '../config/format.ts';
import { checkToken, endpointOf, healthUrlOf } from '../endpoint.ts';
import { enabledPlugin, pluginUrl } from '../overlaps.ts';
import { PROBE_TIMEOUT_MS, probe } from '../probe.ts';
import { projectMismatch, projectsOfToken } from '../project-access.ts';
import { checkClient } from './client-checks.ts';
import { type Diagnosis, finding } from './finding.ts';

/** A capture that has waited longer than this is not merely on its way. */
const STUCK_MS = 5 * 60_000;
/** A branch that has been quiet for this long has probably been merged or dropped. */
const QUIET_BRANCH_MS = 14 * 86_400_000;

/** Prints what works and what does not. True if nothing is wrong. */
export async function doctor(options: SavedSettings & { readonly json?: boolean }): Promise<boolean> {
  const { root, project, optedOut } = repositoryAt(process.cwd());
  const plugin = savedSettings().url ? undefined : enabledPlugin(root);
  const { url: address, token, home } = settingsFrom({ ...options, url: options.url ?? (plugin && pluginUrl(plugin)) });
  const url = endpointOf(address);
  checkToken(token);
  const server = await checkServer(url, token, plugin !== undefined);
  const reachable = server.every(({ level }) => level !== 'problem');
  const clients = await Promise.all(allClients().map((client) => checkClient(client, { url, token, reachable, root })));

  const findings = [...checkSettings(), ...server, ...clients.flatMap((client) => client.findings)];
  if (!clients.some(({ connected }) => connected)) {
    findings.push(finding('problem', 'Clients', 'None is connected. Run `hitherto connect`.'));
  }
  if (optedOut) findings.push(finding('note', 'Project', 'Its .hitherto.json opts out, so hooks do nothing here.'));
  else if (root) {
    const mismatch = reachable && projectMismatch(project, await projectsOfToken({ home, url, token }));
    findings.push(mismatch ? finding('problem', 'Project', mismatch) : finding('ok', 'Project', project));
    if (reachable && !mismatch) findings.push(...(await checkBranches({ home, url, token }, project)));
  }
  findings.push(checkSpool(home, reachable), ...checkLateness(home));
  if (reachable) findings.push(...(await checkReading({ home, url, token })));

  const healthy = findings.every(({ level }) => level !== 'problem');
  const lines = findings.map(({ level, subject, message }) => `${level.padEnd(8)}${subject}: ${message}`);
  console.log(options.json ? JSON.stringify({ healthy, findings }) : lines.join('\n'));
  return healthy;
}

function checkSettings(): Diagnosis[] {
  const file = shown(settingsFile());
  try {
    // Hooks read it as strict JSON.
    JSON.parse(readText(settingsFile())?.trim() ?? '{}');
  } catch (error) {
    const cause = error instanceof SyntaxError ? 'it is not JSON' : messageOf(error);
    return [finding('problem', 'Settings', `${file} is ignored: ${cause}. Delete it and run \`hitherto connect\`.`)];
  }
  if (!savedSettings().token || !othersCanRead(settingsFile())) return [];
  return [finding('problem', 'Settings', `Others can read the token in ${file}. Run \`chmod 600\` on it.`)];
}

async function checkServer(url: string, token: string | undefined, byPlugin: boolean): Promise<Diagnosis[]> {
  const answer = await probe(url, token);
  if (answer.state === 'down' || answer.state === 'foreign') return [finding('problem', 'Server', answer.message)];
  const version = await versionAt(url);
  const server =
    version === undefined || version === VERSION
      ? finding('ok', 'Server', url)
      : finding('note', 'Server', `${url} runs ${version}, and this is ${VERSION}. Upgrade the older one.`);
  if (answer.state !== 'ok' && byPlugin && !token) {
    return [server, finding('note', 'Token', "Claude Code keeps the plugin's. To check it, set HITHERTO_TOKEN.")];
  }
  if (answer.state !== 'ok') return [server, finding('problem', 'Token', answer.message)];
  if (answer.writes) return [server, finding('ok', 'Token', token ? 'accepted' : 'none needed, as the server is open')];
  return [server, finding('note', 'Token', 'It can only read, so no session is captured. Ask for the role writer.')];
}

/** A proxy may pass only /mcp, so no answer here is no fault. */
async function versionAt(url: string): Promise<unknown> {
  try {
    const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
    return valueAt(await (await fetch(healthUrlOf(url), { signal, redirect: 'manual' })).json(), ['version']);
  } catch {
    return undefined;
  }
}

function checkSpool(home: string, reachable: boolean): Diagnosis {
  const { entries, bytes, oldestAt, lastError } = spoolStatus(home);
  if (entries === 0 && lastError) return finding('note', 'Spool', `Nothing is waiting. Last error: ${lastError}`);
  if (entries === 0) return finding('ok', 'Spool', 'nothing is waiting');
  const since = new Date(oldestAt ?? Date.now());
  const waiting = `${entries} waiting (${Math.ceil(bytes / 1024)} KB) since ${since.toISOString()}`;
  if (!lastError && Date.now() - since.getTime() < STUCK_MS) return finding('ok', 'Spool', waiting);
  const fix = reachable
    ? 'The next hook sends them: type a prompt in an agent.'
    : 'Put the server or token right first.';
  return finding('problem', 'Spool', `${waiting}.${lastError ? ` Last error: ${lastError}` : ''} ${fix}`);
}

function checkLateness(home: string): Diagnosis[] {
  const { context, slow } = lateHooks(home);
  if (context + slow === 0) return [];
  const counts = `${context} got no context in time, and ${slow} took over 2 s`;
  const cause = context > 0 ? 'The server or this machine was busy' : 'This machine was busy';
  return [
    finding('note', 'Late hooks', `In the last ${LATE_DAYS} days, ${counts}. ${cause}; captures were still kept.`),
  ];
}

/** Only a sync learns of merges, so without one what was decided on a branch never becomes everybody's. */
async function checkBranches(settings: Settings, project: string): Promise<Diagnosis[]> {
  const outcome = await post(settings, 'branches', { project, state: 'open' }, PROBE_TIMEOUT_MS);
  if (!('data' in outcome) || outcome.data.default) return [];
  const open = outcome.data.branches as { lastSaidAt: string }[];
  const { length } = open.filter(({ lastSaidAt }) => Date.now() - Date.parse(lastSaidAt) > QUIET_BRANCH_MS);
  if (length === 0) return [];
  const waiting = `The facts of ${length} ${length === 1 ? 'branch' : 'branches'} have waited two weeks for a merge`;
  return [finding('note', 'Branches', `${waiting}. Run \`hitherto sync\` here, and then in CI.`)];
}

/** An older server has no reader, and then there is nothing to say. */
async function checkReading(settings: Settings): Promise<Diagnosis[]> {
  const outcome = await post(settings, 'reading_status', {}, PROBE_TIMEOUT_MS);
  if (!('data' in outcome)) return [];
  const { sessions, readable, atLeast, serverReads, command } = outcome.data;
  const { readWith } = savedSettings();
  const lastSaid = readerLastSaid(settings.home);
  const own = readWith
    ? ` ${readWith} reads yours once they go quiet.${lastSaid ? ` It last said: ${lastSaid}` : ''}`
    : '';
  if (sessions === 0) return [finding('ok', 'Reading', `nothing is unread${own && `.${own}`}`)];
  const unread = `${atLeast ? 'At least ' : ''}${sessions} ${sessions === 1 ? 'session is' : 'sessions are'} unread`;
  if (serverReads) return [finding('ok', 'Reading', `${unread}. The server's model reads them.`)];
  const fix = readable === 0 ? 'Their authors, or an admin, can run' : 'Run';
  return [
    finding('note', 'Reading', `${unread}, so most decisions there are not known yet. ${fix} \`${command}\`.${own}`),
  ];
}
