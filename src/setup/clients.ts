import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { HithertoError } from '../shared/errors.ts';
import * as places from './places.ts';

interface Files {
  readonly mcp: string;
  readonly hooks?: string;
}

/** What differs between the programs that `connect` sets up. */
export interface AgentClient {
  readonly name: string;
  readonly title: string;
  /** Its folder for the user's settings, and its command. Either shows that it is installed. */
  readonly folder: string;
  readonly command?: string;
  readonly user: Files;
  /** Relative to the repository's root. Absent if the client reads none. */
  readonly repository?: Files;
  /** How its MCP entry is spelled, where that is not `mcpServers.NAME = { url, headers }`. */
  readonly serversKey?: string;
  readonly urlKey?: string;
  readonly headersKey?: string;
  readonly typeKey?: string;
  readonly httpType?: string;
  readonly stdioType?: string;
  /** How its settings name an environment variable, if they can. */
  readonly variables?: 'plain' | 'prefixed' | 'key';
}

function inFolder(folder: string, mcp: string, hooks?: string): Pick<AgentClient, 'folder' | 'user'> {
  return { folder, user: { mcp: join(folder, mcp), hooks: hooks && join(folder, hooks) } };
}

export function allClients(): AgentClient[] {
  return [
    {
      name: 'claude-code',
      title: 'Claude Code',
      command: 'claude',
      folder: places.claudeFolder(),
      user: { mcp: places.claudeState(), hooks: join(places.claudeFolder(), 'settings.json') },
      repository: { mcp: '.mcp.json', hooks: '.claude/settings.json' },
      httpType: 'http',
      stdioType: 'stdio',
      variables: 'plain',
    },
    {
      name: 'codex',
      title: 'Codex',
      command: 'codex',
      ...inFolder(places.codexFolder(), 'config.toml', 'hooks.json'),
      repository: { mcp: '.codex/config.toml', hooks: '.codex/hooks.json' },
      serversKey: 'mcp_servers',
      headersKey: 'http_headers',
      variables: 'key',
    },
    {
      name: 'gemini',
      title: 'Gemini CLI',
      command: 'gemini',
      ...inFolder(places.geminiFolder(), 'settings.json', 'settings.json'),
      repository: { mcp: '.gemini/settings.json', hooks: '.gemini/settings.json' },
      httpType: 'http',
      variables: 'plain',
    },
    {
      name: 'cursor',
      title: 'Cursor',
      ...inFolder(places.inHome('.cursor'), 'mcp.json', 'hooks.json'),
      repository: { mcp: '.cursor/mcp.json', hooks: '.cursor/hooks.json' },
      variables: 'prefixed',
    },
    {
      name: 'vscode',
      title: 'VS Code',
      ...inFolder(places.vscodeFolder(), 'mcp.json'),
      repository: { mcp: '.vscode/mcp.json' },
      serversKey: 'servers',
      httpType: 'http',
      stdioType: 'stdio',
      variables: 'prefixed',
    },
    {
      name: 'windsurf',
      title: 'Windsurf',
      ...inFolder(places.inHome('.codeium', 'windsurf'), 'mcp_config.json'),
      urlKey: 'serverUrl',
    },
    {
      name: 'devin',
      title: 'Devin Desktop',
      ...inFolder(places.devinFolder(), 'mcp_config.json'),
      typeKey: 'transport',
      httpType: 'http',
    },
    {
      name: 'cline',
      title: 'Cline',
      folder: places.clineFolder(),
      user: { mcp: places.clineSettings() },
      httpType: 'streamableHttp',
    },
    {
      name: 'roo',
      title: 'Roo Code',
      ...inFolder(places.extensionFolder('rooveterinaryinc.roo-cline'), 'settings/mcp_settings.json'),
      repository: { mcp: '.roo/mcp.json' },
      httpType: 'streamable-http',
    },
    {
      name: 'continue',
      title: 'Continue',
      // It reads every file in this folder, so its config.yaml need not be touched.
      ...inFolder(places.inHome('.continue'), 'mcpServers/hitherto.json'),
      repository: { mcp: '.continue/mcpServers/hitherto.json' },
      httpType: 'http',
    },
    {
      name: 'zed',
      title: 'Zed',
      ...inFolder(places.zedFolder(), 'settings.json'),
      repository: { mcp: '.zed/settings.json' },
      serversKey: 'context_servers',
    },
  ];
}

export function clientNamed(given: string): AgentClient {
  const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  const clients = allClients();
  const found = clients.find(({ name, title, command = name }) =>
    [name, title, command].map(fold).includes(fold(given)),
  );
  // Windsurf became Devin Desktop, and its settings moved.
  const successor = found?.name === 'windsurf' && !isInstalled(found) ? clientNamed('devin') : undefined;
  if (found) return successor && isInstalled(successor) ? successor : found;
  const names = clients.map(({ name }) => name).join(', ');
  throw new HithertoError('invalid', `There is no client ${JSON.stringify(given)}. Use one of: ${names}.`);
}

export function isOnPath(command: string): boolean {
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.some((folder) => endings.some((ending) => existsSync(join(folder, command + ending))));
}

export function isInstalled({ folder, user, command }: AgentClient): boolean {
  return existsSync(folder) || existsSync(user.mcp) || (command !== undefined && isOnPath(command));
}
