import { checkDatasetName } from '../core/call/caller.ts';
import { fitsInHeader, httpUrlOf, MCP_PATH } from '../hook/settings.ts';
import { HithertoError } from '../shared/errors.ts';

export interface Scope {
  readonly dataset?: string;
  readonly project?: string;
}

export function checkedUrl(address: string): URL {
  const url = httpUrlOf(address);
  if (url) return url;
  throw new HithertoError('invalid', '--url (HITHERTO_URL) must look like http://127.0.0.1:7411/mcp.');
}

/** The full MCP URL. The server's bare address is enough. */
export function endpointOf(address: string, { dataset, project }: Scope = {}): string {
  const url = checkedUrl(address);
  if (url.username || url.password || [...url.searchParams.keys()].some((key) => !/^(project|format)$/.test(key))) {
    throw new HithertoError(
      'invalid',
      '--url (HITHERTO_URL) takes only ?project= and ?format=. A token goes in --token.',
    );
  }
  const name = dataset ?? datasetOf(address);
  if (name !== undefined) checkDatasetName(name);
  if (project !== undefined) url.searchParams.set('project', project);
  // Encoded again, so that no client finds a $VARIABLE in it.
  const query = String(url.searchParams);
  const prefix = (MCP_PATH.exec(url.pathname)?.[1] ?? '').replaceAll('$', '%24');
  return `${url.origin}${prefix}/mcp${name ? `/${name}` : ''}${query && `?${query}`}`;
}

export function datasetOf(address: string | undefined): string | undefined {
  return address && URL.canParse(address) ? MCP_PATH.exec(new URL(address).pathname)?.[2] : undefined;
}

export function healthUrlOf(endpoint: string): string {
  const { origin, pathname } = new URL(endpoint);
  return `${origin}${MCP_PATH.exec(pathname)?.[1]}/healthz`;
}

export function sameServer(one: string, other: string): boolean {
  return URL.canParse(one) && URL.canParse(other) && new URL(one).origin === new URL(other).origin;
}

export function checkToken(token: string | undefined): void {
  if (token && !fitsInHeader(token)) {
    throw new HithertoError('invalid', '--token (HITHERTO_TOKEN) has a space or a stray character. Copy it again.');
  }
}
