import neo4j, { type BookmarkManager, type Driver, type QueryResult, type Session } from 'neo4j-driver';
import { HithertoError } from '../../shared/errors.ts';
import { VERSION } from '../../shared/version.ts';
import type { Address } from './address.ts';
import type { Parameters, Run } from './cypher.ts';
import { SILENCE_LIMIT_MS, Watchdog } from './watchdog.ts';

const POOL_SIZE = 50;
/** Frees the locks of a replica that froze or lost its network. */
const TRANSACTION_TIMEOUT_MS = 60_000;
const NO_TIMEOUT = 0;
/** A server that was out of sight may be back from a backup, and would wait in vain for the commits that we have seen. */
const BOOKMARK_LIFE_MS = 5000;

export interface Transaction {
  readonly run: Run;
  commit(): Promise<void>;
}

/** A pool of connections. Once the server has hung it is broken for good, and the store makes another. */
export class Link {
  private readonly database: string | undefined;
  private readonly driver: Driver;
  /** Apart from the pool, so that a full pool does not look like a silent server. */
  private readonly prober: Driver;
  private readonly watchdog: Watchdog;
  private bookmarks: BookmarkManager = neo4j.bookmarkManager();
  private lastReplyAt = 0;

  constructor(address: Address, silenceLimitMs: number = SILENCE_LIMIT_MS) {
    this.database = address.database;
    this.driver = driverFor(address, POOL_SIZE, silenceLimitMs);
    this.prober = driverFor(address, 1, silenceLimitMs);
    const probe = (): Promise<unknown> => {
      const session = this.prober.session({ database: this.database });
      return session.run('RETURN 1').finally(() => session.close());
    };
    this.watchdog = new Watchdog(
      probe,
      () => {
        void this.close();
        const silence = `has not answered for ${silenceLimitMs / 1000} seconds`;
        return new HithertoError('unavailable', `Neo4j at ${address.name} ${silence}: try again shortly.`);
      },
      silenceLimitMs,
    );
  }

  get broken(): boolean {
    return this.watchdog.gaveUp;
  }

  /** One statement as a transaction of its own, in one round trip. */
  readonly run: Run = (cypher, parameters) =>
    this.inSession((session) => this.values(() => session.run(cypher, toBolt(parameters))));

  /** Rolled back, unless `work` commits it. */
  transaction<T>(work: (transaction: Transaction) => Promise<T>, timeout: number = TRANSACTION_TIMEOUT_MS): Promise<T> {
    return this.inSession(async (session) => {
      const transaction = await this.watchdog.watch(() => session.beginTransaction({ timeout }));
      try {
        return await work({
          run: (cypher, parameters) => this.values(() => transaction.run(cypher, toBolt(parameters))),
          commit: () => this.watchdog.watch(() => transaction.commit()),
        });
      } finally {
        // If this fails the connection is gone, and the server rolls back by itself.
        await this.watchdog.watch(() => transaction.close()).catch(() => {});
      }
    });
  }

  /**
   * For a read, whose statements cost a third less in one transaction than each in its own. Many reads have only one,
   * so the transaction begins with the second. It takes no lock, and nobody waits for its end.
   */
  async reading<T>(work: (run: Run) => Promise<T>): Promise<T> {
    let statements = 0;
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    let begun: Promise<Run> | undefined;
    return work(async (cypher, parameters) => {
      if (statements++ === 0) return this.run(cypher, parameters);
      begun ??= new Promise((resolve, reject) => {
        const lend = async ({ run }: Transaction): Promise<void> => {
          resolve(run);
          await ended;
        };
        this.transaction(lend, NO_TIMEOUT).catch(reject);
      });
      return (await begun)(cypher, parameters);
    }).finally(end);
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.driver.close(), this.prober.close()]);
  }

  private async inSession<T>(work: (session: Session) => Promise<T>): Promise<T> {
    if (performance.now() - this.lastReplyAt > BOOKMARK_LIFE_MS) this.bookmarks = neo4j.bookmarkManager();
    // Reads go to the leader too: a follower may not yet have what another replica wrote, whose bookmark we lack.
    const session = this.driver.session({
      database: this.database,
      defaultAccessMode: neo4j.session.WRITE,
      bookmarkManager: this.bookmarks,
    });
    try {
      return await work(session);
    } finally {
      await this.watchdog.watch(() => session.close()).catch(() => {});
    }
  }

  private async values<Value>(request: () => PromiseLike<QueryResult>): Promise<Value[]> {
    const { records } = await this.watchdog.watch(request);
    this.lastReplyAt = performance.now();
    return records.map((record) => record.get(0));
  }
}

function driverFor({ url, user, password }: Address, maxConnectionPoolSize: number, connectionTimeout: number): Driver {
  return neo4j.driver(url, password === undefined ? undefined : neo4j.auth.basic(user, password), {
    maxConnectionPoolSize,
    connectionTimeout,
    connectionAcquisitionTimeout: connectionTimeout + 10_000,
    // Load balancers drop idle connections without a word.
    connectionLivenessCheckTimeout: 30_000,
    disableLosslessIntegers: true,
    fetchSize: -1,
    notificationFilter: { minimumSeverityLevel: 'OFF' },
    telemetryDisabled: true,
    userAgent: `hitherto/${VERSION}`,
  });
}

/** The driver would send every number as a float, which LIMIT and datetime() refuse. */
export function toBolt(parameters: Parameters = {}): Parameters {
  const convert = (value: unknown): unknown => {
    if (Number.isSafeInteger(value)) return neo4j.int(value as number);
    if (Array.isArray(value)) return value.map(convert);
    return typeof value === 'object' && value !== null ? toBolt(value as Parameters) : (value ?? null);
  };
  const converted: Parameters = {};
  for (const [name, value] of Object.entries(parameters)) {
    converted[name] = name === 'confidence' ? (value ?? null) : convert(value);
  }
  return converted;
}
