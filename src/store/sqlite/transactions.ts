import { setImmediate } from 'node:timers';
import { HithertoError } from '../../shared/errors.ts';
import { type Connection, explained } from './connection.ts';

/** No more writes join a group that has been at work for this long, so that the first one's reply does not wait. */
const GROUP_MS = 25;

/** Writes that are done and share one commit. */
interface Group {
  readonly startedAt: number;
  readonly waiting: { resolve(): void; reject(error: unknown): void }[];
}

/**
 * Runs work on one connection, one task at a time. Writes that arrive together share a commit, because waiting for
 * the disk is much of a write's cost. Each is still all or nothing, and none is answered or read before it is durable.
 */
export class Transactions {
  private readonly db: Connection;
  private readonly onLoss: () => void;
  private queue: Promise<unknown> = Promise.resolve();
  private group: Group | undefined;
  private closing: Promise<void> | undefined;

  /** `onLoss` is called when writes are rolled back that later ones could see. */
  constructor(db: Connection, onLoss: () => void) {
    this.db = db;
    this.onLoss = onLoss;
  }

  read<T>(work: () => Promise<T>): Promise<T> {
    return this.alone(async () => {
      this.db.run('BEGIN');
      const value = await work();
      this.db.run('COMMIT');
      return value;
    });
  }

  /** Outside any transaction. */
  alone<T>(work: () => Promise<T>): Promise<T> {
    return this.inTurn(() => {
      this.commit();
      return work();
    });
  }

  async write<T>(work: () => Promise<T>): Promise<T> {
    const { value, committed } = await this.inTurn(async () => {
      if (this.group && performance.now() - this.group.startedAt > GROUP_MS) this.commit();
      const { value, group } = await (this.group ? this.join(this.group, work) : this.begin(work));
      const committed = new Promise<void>((resolve, reject) => group.waiting.push({ resolve, reject }));
      return { value, committed };
    });
    await committed;
    return value;
  }

  close(): Promise<void> {
    this.closing ??= this.alone(async () => this.db.close());
    return this.closing;
  }

  private async begin<T>(work: () => Promise<T>): Promise<{ value: T; group: Group }> {
    const group = { startedAt: performance.now(), waiting: [] };
    this.db.run('BEGIN IMMEDIATE');
    const value = await work();
    this.group = group;
    // By then every call that had already reached this thread has joined the queue.
    setImmediate(() => {
      if (this.group === group && !this.closing) void this.alone(async () => {});
    });
    return { value, group };
  }

  private async join<T>(group: Group, work: () => Promise<T>): Promise<{ value: T; group: Group }> {
    try {
      this.db.run('SAVEPOINT write');
      const value = await work();
      this.db.run('RELEASE write');
      return { value, group };
    } catch (error) {
      try {
        this.db.run('ROLLBACK TO write');
        this.db.run('RELEASE write');
      } catch {
        // On a full disk, SQLite has rolled back the whole transaction.
        this.lose(group, error);
      }
      throw error;
    }
  }

  private commit(): void {
    const { group } = this;
    if (!group) return;
    try {
      this.db.run('COMMIT');
      this.group = undefined;
      for (const { resolve } of group.waiting) resolve();
    } catch (error) {
      this.lose(group, error);
    }
  }

  private lose(group: Group, error: unknown): void {
    this.group = undefined;
    for (const { reject } of group.waiting) reject(explained(error, this.db.path));
    this.onLoss();
    if (this.db.inTransaction) this.db.run('ROLLBACK');
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (this.closing) return Promise.reject(new HithertoError('unavailable', 'The store is closed.'));
    const result = this.queue.then(work).catch((error) => {
      if (!this.group && this.db.inTransaction) this.db.run('ROLLBACK');
      throw explained(error, this.db.path);
    });
    this.queue = result.catch(() => undefined);
    return result;
  }
}
