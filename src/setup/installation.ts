import { join } from 'node:path';
import type { AgentClient } from './clients.ts';
import { ConfigFile } from './config/config-file.ts';

/** One client's settings: the user's own, or with `root` a repository's. */
export interface Installation {
  readonly client: AgentClient;
  readonly root?: string;
  readonly mcp: ConfigFile;
  readonly hooks?: ConfigFile;
}

/** Undefined if the client reads no settings from a repository. */
export function openInstallation(client: AgentClient, root?: string): Installation | undefined {
  const files = root ? client.repository : client.user;
  if (!files) return undefined;
  const open = (path: string): ConfigFile => new ConfigFile(root ? join(root, path) : path);
  const mcp = open(files.mcp);
  if (!files.hooks) return { client, root, mcp };
  return { client, root, mcp, hooks: files.hooks === files.mcp ? mcp : open(files.hooks) };
}

/** For a look at settings that are not being edited, where a damaged file is not the point. */
export function peekInstallation(client: AgentClient, root?: string): Installation | undefined {
  try {
    return openInstallation(client, root);
  } catch {
    return undefined;
  }
}

/** The command that writes these settings again. */
export function connectCommand({ client, root }: Installation): string {
  return `hitherto connect ${client.name}${root ? ' --repo' : ''}`;
}
