import { join } from 'node:path';
import { clientNamed } from './clients.ts';
import { ConfigFile } from './config/config-file.ts';
import { isTable } from './config/format.ts';
import { installedHooks } from './hook-entries.ts';
import { type Installation, peekInstallation } from './installation.ts';

/** Our plugin's name with its marketplace, if Claude Code has it enabled. Later files override earlier ones. */
export function enabledPlugin(root: string | undefined): string | undefined {
  const inRepository = root ? ['settings.json', 'settings.local.json'].map((name) => join(root, '.claude', name)) : [];
  const plugins = Object.assign(
    {},
    ...[clientNamed('claude-code').user.hooks as string, ...inRepository].map(pluginsIn),
  );
  return Object.keys(plugins).find((name) => name.startsWith('hitherto@') && plugins[name] === true);
}

function pluginsIn(path: string): object {
  try {
    const plugins = new ConfigFile(path).get(['enabledPlugins']);
    return isTable(plugins) ? plugins : {};
  } catch {
    // Whoever edits or checks that file reports it.
    return {};
  }
}

export function pluginUrl(plugin: string): string | undefined {
  const url = peekInstallation(clientNamed('claude-code'))?.hooks?.get(['pluginConfigs', plugin, 'options', 'url']);
  return typeof url === 'string' ? url : undefined;
}

/** Says where else the same events would be handled, in the repository at `here`. */
export function overlapsOf({ client, hooks, root }: Installation, here: string | undefined): string[] {
  if (installedHooks(hooks).length === 0) return [];
  const plugin = client.name === 'claude-code' && enabledPlugin(here);
  const warnings: string[] = [];
  if (plugin) {
    const undo = `hitherto connect claude-code${root ? ' --repo' : ''} --undo`;
    warnings.push(`The plugin and these hooks would both run. Use \`claude plugin disable ${plugin}\` or \`${undo}\`.`);
  }
  if (root && installedHooks(peekInstallation(client)?.hooks).length > 0) {
    warnings.push(
      `Your own hooks run here too, each set with its own URL. To drop yours: \`hitherto connect ${client.name} --undo\`.`,
    );
  }
  return warnings;
}
