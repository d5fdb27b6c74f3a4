import { fs, path } from '../shared/builtins.ts';
import { homeFolder } from '../shared/home.ts';

export const DEFAULT_PORT = 7411;

/** What `connect` saves for hooks and commands, in a file that only its owner can read. */
export interface SavedSettings {
  readonly url?: string;
  readonly token?: string;
}

export interface Settings extends SavedSettings {
  readonly home: string;
  readonly url: string;
}

export function settingsFile(): string {
  return path.join(homeFolder(), 'settings.json');
}

/** A missing or unreadable file counts as empty; `doctor` reports it. */
export function savedSettings(): SavedSettings & { readonly readWith?: string } {
  try {
    const { url, token, readWith } = JSON.parse(fs.readFileSync(settingsFile(), 'utf8').replace(/^\uFEFF/, ''));
    const textIn = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
    return { url: textIn(url), token: textIn(token), readWith: textIn(readWith) };
  } catch {
    return {};
  }
}

/** Flags come first, then variables, then the saved file. The saved token goes only to the server it was saved for. */
export function settingsFrom(given: SavedSettings = {}): Settings {
  const saved = savedSettings();
  const fallback = saved.url ?? `http://127.0.0.1:${DEFAULT_PORT}/mcp`;
  const url = given.url || process.env.HITHERTO_URL || fallback;
  const sameServer = URL.canParse(url) && URL.canParse(fallback) && new URL(url).origin === new URL(fallback).origin;
  const token = given.token || process.env.HITHERTO_TOKEN || (sameServer ? saved.token : undefined);
  return { home: homeFolder(), url, token: token?.trim() || undefined };
}

/** Captures what comes before `/mcp`, and the dataset after it. A server's bare address matches too. */
export const MCP_PATH = /^(.*?)(?:\/mcp(?:\/([^/]+))?)?\/?$/;

export function httpUrlOf(address: string): URL | undefined {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/** Where the REST routes of an MCP endpoint's dataset begin. */
export function restBaseOf({ origin, pathname }: URL): string {
  const [, prefix, dataset] = MCP_PATH.exec(pathname) ?? [];
  return `${origin}${prefix}/api/v1${dataset ? `/${dataset}` : ''}`;
}

export function fitsInHeader(token: string): boolean {
  return /^[!-~]+$/.test(token);
}
