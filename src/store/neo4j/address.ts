import { HithertoError } from '../../shared/errors.ts';

export interface Neo4jOptions {
  /** A `neo4j://` or `bolt://` URL, with `+s` or `+ssc` for TLS. Without it, the embedded store is used. */
  readonly store?: string;
  /** By default `neo4j`. */
  readonly neo4jUser?: string;
  readonly neo4jPassword?: string;
  /** By default the user's home database. */
  readonly neo4jDatabase?: string;
}

export interface Address {
  /** Fit to print: it holds no login. */
  readonly name: string;
  /** For the driver, which takes a cluster's routing policy from the query string. */
  readonly url: string;
  readonly user: string;
  readonly password?: string;
  readonly database?: string;
}

/** The settings win over what the URL holds. A refusal never repeats the URL, which may hold a password. */
export function addressOf({ store = '', neo4jUser, neo4jPassword, neo4jDatabase }: Neo4jOptions): Address {
  if (!/^(neo4j|bolt)(\+s|\+ssc)?:\/\//i.test(store)) {
    refuse('must start with neo4j://, neo4j+s://, bolt:// or bolt+s://; leave it out to use the embedded store.');
  }
  const url = URL.canParse(store) ? new URL(store) : undefined;
  // A password with a bare / ? or # ends the host early, and its tail would pass for a path.
  if (!url?.hostname || url.hash || url.search.includes('@') || !/^\/?[\w.-]*$/.test(url.pathname)) {
    refuse('must look like neo4j://host:7687, with the password in HITHERTO_NEO4J_PASSWORD.');
  }
  if (url.search && url.protocol.startsWith('bolt')) refuse('can have a query string only with neo4j://.');
  const origin = `${url.protocol}//${url.host}`;
  const database = neo4jDatabase || url.pathname.slice(1) || undefined;
  return {
    name: database ? `${origin}/${database}` : origin,
    url: origin + url.search,
    user: neo4jUser || decoded(url.username) || 'neo4j',
    password: neo4jPassword || decoded(url.password) || undefined,
    database,
  };
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return refuse('has a stray % in its login; put the password in HITHERTO_NEO4J_PASSWORD.');
  }
}

function refuse(problem: string): never {
  throw new HithertoError('invalid', `--store (HITHERTO_STORE) ${problem}`);
}
