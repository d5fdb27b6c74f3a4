import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

// Where each client keeps its user's settings. Read when asked for, because the environment decides.

const { env, platform } = process;

export function inHome(...parts: string[]): string {
  return join(homedir(), ...parts);
}

function configHome(): string {
  if (platform === 'win32') return env.APPDATA || inHome('AppData', 'Roaming');
  return env.XDG_CONFIG_HOME || inHome('.config');
}

export function claudeFolder(): string {
  return env.CLAUDE_CONFIG_DIR || inHome('.claude');
}

export function claudeState(): string {
  return join(env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json');
}

export function codexFolder(): string {
  return env.CODEX_HOME || inHome('.codex');
}

export function geminiFolder(): string {
  return join(env.GEMINI_CLI_HOME || homedir(), '.gemini');
}

export function vscodeFolder(): string {
  return join(platform === 'darwin' ? inHome('Library', 'Application Support') : configHome(), 'Code', 'User');
}

export function extensionFolder(id: string): string {
  return join(vscodeFolder(), 'globalStorage', id);
}

/** Newer versions have a folder of their own, and older ones use VS Code's. */
export function clineFolder(): string {
  if (env.CLINE_DATA_DIR) return env.CLINE_DATA_DIR;
  const [own, older] = [join(env.CLINE_DIR || inHome('.cline'), 'data'), extensionFolder('saoudrizwan.claude-dev')];
  return !existsSync(join(own, 'settings')) && existsSync(older) ? older : own;
}

export function clineSettings(): string {
  return env.CLINE_MCP_SETTINGS_PATH || join(clineFolder(), 'settings', 'cline_mcp_settings.json');
}

export function devinFolder(): string {
  return join(configHome(), 'devin');
}

export function zedFolder(): string {
  if (platform === 'win32') return join(configHome(), 'Zed');
  return platform === 'darwin' ? inHome('.config', 'zed') : join(configHome(), 'zed');
}
