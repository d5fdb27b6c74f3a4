import { Option } from 'commander';

export const DEFAULT_PORT = 7411;

/** A flag that the matching `HITHERTO_*` variable can set too. */
export function setting(flags: string, description: string, fallback?: string): Option {
  const option = new Option(flags, description);
  option.env(`HITHERTO_${option.name().toUpperCase().replaceAll('-', '_')}`);
  return fallback === undefined ? option : option.default(fallback);
}

export function urlSetting(): Option {
  return setting('--url <url>', 'the MCP endpoint; /mcp/NAME picks a dataset', `http://127.0.0.1:${DEFAULT_PORT}/mcp`);
}
