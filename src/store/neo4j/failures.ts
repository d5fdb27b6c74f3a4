import { setTimeout as sleep } from 'node:timers/promises';
import { Neo4jError } from 'neo4j-driver';
import { HithertoError, messageOf } from '../../shared/errors.ts';
import type { Address } from './address.ts';

/** Enough for a stale connection, a deadlock or a change of leader; short enough to fail fast on an outage. */
const RETRY_PAUSES_MS = [20, 100, 300];

const UNREACHABLE = /^(ServiceUnavailable|SessionExpired)$/;
const TRANSIENT = /^Neo\.TransientError\.|NotALeader|AuthorizationExpired|Bookmark/;

export function codeOf(error: unknown): string {
  return error instanceof Neo4jError ? error.code : '';
}

export function isTransient(error: unknown): boolean {
  return UNREACHABLE.test(codeOf(error)) || TRANSIENT.test(codeOf(error));
}

/** Waiting may cure an explained failure of this kind. It cannot cure a wrong password, port or certificate. */
export function mayBeStarting(error: unknown): boolean {
  if (!(error instanceof HithertoError) || error.code !== 'unavailable') return false;
  return /connection refused|unknown host|no connection|has not answered|is starting|cannot serve just now/.test(
    error.message,
  );
}

export async function retrying<T>(
  attempt: () => Promise<T>,
  mayRetry: (error: unknown) => boolean = isTransient,
  pauses: readonly number[] = RETRY_PAUSES_MS,
): Promise<T> {
  for (const pause of pauses) {
    try {
      return await attempt();
    } catch (error) {
      if (!mayRetry(error)) throw error;
      await sleep(pause * (0.5 + Math.random()));
    }
  }
  return attempt();
}

const PROBLEMS: readonly (readonly [RegExp, string])[] = [
  [/Security\.(Unauthorized|TokenExpired)/, 'refused the login: check HITHERTO_NEO4J_USER and HITHERTO_NEO4J_PASSWORD'],
  [/AuthenticationRateLimit/, 'has locked the login after wrong passwords: check HITHERTO_NEO4J_PASSWORD'],
  [/CredentialsExpired/, 'wants its first password changed: change it, then set HITHERTO_NEO4J_PASSWORD'],
  [/Security\.Forbidden/, 'does not let this user write, or create indexes: grant that, or set HITHERTO_NEO4J_USER'],
  [/DatabaseNotFound/, 'has no such database: check HITHERTO_NEO4J_DATABASE'],
  [/ReadOnly|Statement\.AccessMode/, 'is read-only: check its disk, or use a neo4j:// URL to reach the leader'],
  [/TimedOut|LockAcquisitionTimeout/, 'took too long, perhaps waiting for another write: try again'],
  [/Transaction\.(Terminated|LockClientStopped)/, 'ended the transaction: try again'],
  [/OutOfMemory|MemoryLimit/, 'has too little memory for this call: send less at once, or give it a larger heap'],
  [/TransactionStartFailed/, 'cannot begin a transaction: if that lasts, check its disk space and restart it'],
  [/DatabaseUnavailable/, 'is starting or stopping: try again shortly'],
];

/** Turns the failures that an operator can fix or outwait into a sentence, and leaves the rest as they are. */
export function explained(error: unknown, { name }: Address): unknown {
  const problem = error instanceof Neo4jError ? problemIn(error) : undefined;
  return problem ? new HithertoError('unavailable', `Neo4j at ${name} ${problem}.`, { cause: error }) : error;
}

function problemIn(error: Neo4jError): string | undefined {
  const known = PROBLEMS.find(([pattern]) => pattern.test(error.code))?.[1];
  if (known) return known;
  if (/acquisition timed out/i.test(error.message)) return 'has no free connection: try again shortly';
  // The driver's own failures, such as a broken handshake, have no code from the server.
  if (!error.code.startsWith('Neo.')) {
    return `cannot be reached (${networkCause(error)}): try again shortly, or check --store and that it is running`;
  }
  if (isTransient(error) || /^Neo\.DatabaseError\.Transaction\./.test(error.code)) {
    return `cannot serve just now (${error.code}): try again shortly`;
  }
  return undefined;
}

const NETWORK_CAUSES: readonly (readonly [RegExp, string])[] = [
  [/ECONNREFUSED/, 'connection refused'],
  [/ENOTFOUND|EAI_AGAIN/, 'unknown host'],
  [/responded HTTP/, 'that port serves HTTP, not Bolt'],
  [/certificate/i, 'its certificate is not trusted'],
  [/TLS|SSL/, 'no TLS on that port'],
];

function networkCause(error: Error): string {
  let messages = '';
  for (let cause: unknown = error; cause instanceof Error; cause = cause.cause) messages += messageOf(cause);
  return NETWORK_CAUSES.find(([pattern]) => pattern.test(messages))?.[1] ?? 'no connection';
}
