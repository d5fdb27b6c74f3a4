import { mayBeCommitted, othersCanRead } from './config/disk.ts';
import { isTable, type Path, type Table, valueAt } from './config/format.ts';
import type { Installation } from './installation.ts';
import { launchFor } from './launch.ts';

const TOKEN_VARIABLE = 'HITHERTO_TOKEN';

/** The keys that say how to reach the server. Others, such as approved tools and timeouts, are the user's. */
const TRANSPORT_KEYS = ['type', 'transport', 'url', 'httpUrl', 'serverUrl', 'command', 'args', 'bearer_token_env_var'];

export interface Connection {
  readonly url: string;
  readonly token?: string;
  readonly stdio?: boolean;
}

/** An entry as it stands in a client's settings. */
export interface McpEntry {
  readonly url?: string;
  /** The command line, if it starts the bridge. */
  readonly words?: readonly string[];
  readonly token?: string;
  readonly tokenVariable?: string;
  readonly disabled: boolean;
}

function entryPath({ client }: Installation): Path {
  return [client.serversKey ?? 'mcpServers', 'hitherto'];
}

export function readMcpEntry(installation: Installation): McpEntry | undefined {
  const { urlKey = 'url', headersKey = 'headers' } = installation.client;
  const entry = installation.mcp.get(entryPath(installation));
  if (!isTable(entry)) return undefined;
  const disabled = entry.disabled === true || entry.enabled === false;
  if (typeof entry.command === 'string') {
    const words = [entry.command, ...(Array.isArray(entry.args) ? entry.args.map(String) : [])];
    return { words, url: words.includes('--url') ? words[words.indexOf('--url') + 1] : undefined, disabled };
  }
  const bearer = textOf(valueAt(entry, [headersKey, 'Authorization']))?.replace(/^Bearer +/i, '');
  const tokenVariable = textOf(entry.bearer_token_env_var) ?? bearer?.match(/^\$\{?(?:env:)?(\w+)/)?.[1];
  const url = textOf(entry[urlKey] ?? entry.httpUrl);
  return { url, token: tokenVariable ? undefined : bearer, tokenVariable, disabled };
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function writeMcpEntry(installation: Installation, connection: Connection): void {
  const { client, mcp, root } = installation;
  const { urlKey = 'url', headersKey = 'headers' } = client;
  const present = mcp.get(entryPath(installation));
  const { [headersKey]: headers, env, ...others } = isTable(present) ? present : ({} as Table);
  const kept = without(others, TRANSPORT_KEYS);
  const bridged = connection.stdio || !canCarryToken(installation, connection.token);
  const entry = bridged ? bridgeEntry() : httpEntry();
  mcp.set(entryPath(installation), { ...without(entry, []), ...kept });
  mcp.holdsSecret = !bridged && !root && connection.token !== undefined;

  function bridgeEntry(): Table {
    const { words, home } = launchFor(root !== undefined);
    const [command, ...args] = [...words, 'stdio', '--url', connection.url];
    const variables = { ...without(env, ['HITHERTO_HOME']), ...(home && { HITHERTO_HOME: home }) };
    return { type: client.stdioType, command, args, env: without(variables, []) };
  }

  function httpEntry(): Table {
    const byKey = root !== undefined && connection.token !== undefined && client.variables === 'key';
    const reference = `\${${client.variables === 'prefixed' ? 'env:' : ''}${TOKEN_VARIABLE}}`;
    const bearer = connection.token && !byKey && `Bearer ${root ? reference : connection.token}`;
    return {
      [client.typeKey ?? 'type']: client.httpType,
      [urlKey]: connection.url,
      bearer_token_env_var: byKey ? TOKEN_VARIABLE : undefined,
      [headersKey]: without({ ...without(headers, ['Authorization']), Authorization: bearer || undefined }, []),
    };
  }
}

/** Where an entry cannot carry the token safely, it starts the bridge, which reads the saved one. */
function canCarryToken({ client, mcp, root }: Installation, token: string | undefined): boolean {
  if (token === undefined) return true;
  if (root) return client.variables !== undefined;
  // Clients would read a $ as the start of a variable.
  return !token.includes('$') && !othersCanRead(mcp.path) && !mayBeCommitted(mcp.path);
}

/** A table less some keys, in any case, and less its unset values. Undefined if nothing is left. */
function without(table: unknown, keys: readonly string[]): Table | undefined {
  const left = Object.entries(isTable(table) ? table : {}).filter(
    ([key, value]) => value !== undefined && !keys.some((other) => other.toLowerCase() === key.toLowerCase()),
  );
  return left.length > 0 ? Object.fromEntries(left) : undefined;
}

export function removeMcpEntry(installation: Installation): void {
  installation.mcp.remove(entryPath(installation));
}
