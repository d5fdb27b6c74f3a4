import { randomUUID } from 'node:crypto';
import { HithertoError } from '../../shared/errors.ts';
import type { Batch, Writer } from '../store.ts';
import { commit } from './commit.ts';
import { CommonTerms } from './common-terms.ts';
import { sessionOn } from './cypher.ts';
import { isTransient, retrying } from './failures.ts';
import { COMMITS_KEPT, lockHead, seal, wasCommitted } from './head.ts';
import type { Link, Transaction } from './link.ts';
import { readerOn } from './reads.ts';
import { purge } from './removal.ts';

/** An answer that is certain is worth a longer wait than an outage is. */
const IN_DOUBT_PAUSES_MS = [700, 1500];

/** One write, over as many attempts as it takes. The driver's own retries would apply it again after a lost reply. */
export class Write<T> {
  private readonly dataset: string;
  private readonly work: (writer: Writer) => Promise<T>;
  private readonly common: CommonTerms;
  private readonly request = randomUUID();
  /** The result of an attempt whose commit was sent and not acknowledged. */
  private inDoubt: { readonly result: T; readonly number: number } | undefined;

  constructor(dataset: string, work: (writer: Writer) => Promise<T>, common = new CommonTerms()) {
    this.common = common;
    this.dataset = dataset;
    this.work = work;
  }

  /** `inTurn` runs one attempt in a transaction, after the writes of this process that came before it. */
  async run(inTurn: Link['transaction']): Promise<T> {
    const mayRetry = (error: unknown): boolean => isTransient(error) || error instanceof Unacknowledged;
    const tryBriefly = (): Promise<T> => retrying(() => inTurn((transaction) => this.attempt(transaction)), mayRetry);
    try {
      return await retrying(tryBriefly, (error) => this.inDoubt !== undefined && mayRetry(error), IN_DOUBT_PAUSES_MS);
    } catch (error) {
      if (!this.inDoubt) throw error;
      throw new HithertoError(
        'unavailable',
        'Neo4j went away while committing, so this write is stored either whole or not at all. ' +
          'Sending messages again is safe; for anything else, look with recall before you repeat it.',
        { cause: error },
      );
    }
  }

  private async attempt(transaction: Transaction): Promise<T> {
    const { dataset, request } = this;
    const { run } = transaction;
    const head = await lockHead(run, dataset);
    if (head.dropping)
      throw new HithertoError(
        'conflict',
        `The dataset ${dataset} is being deleted. If that was cut short, delete it again.`,
      );
    if (this.inDoubt && (await wasCommitted(run, dataset, request))) return this.inDoubt.result;
    const number = (head.commits ?? 0) + 1;
    // Its receipt would be gone by now, so it stays in doubt.
    if (this.inDoubt && number > this.inDoubt.number + COMMITS_KEPT) throw new Error('Too many writes came since.');
    this.inDoubt = undefined;

    let clock: number | undefined;
    // What is counted after the commit may yet be rolled back.
    const common = (): CommonTerms => (clock === undefined ? this.common : new CommonTerms());
    const result = await this.work({
      ...readerOn(run, dataset, head.clock, common),
      async commit(batch: Batch): Promise<void> {
        await commit(sessionOn(run, dataset), batch, head);
        clock = batch.clock;
      },
      purge: (what) => purge(sessionOn(run, dataset), what),
    });
    if (clock === undefined) return result;

    await seal(run, dataset, { request, clock }, number);
    this.inDoubt = { result, number };
    await transaction.commit().catch((cause) => Promise.reject(new Unacknowledged('No reply to COMMIT.', { cause })));
    return result;
  }
}

/** However a commit failed, only a look under the lock tells whether it was stored. */
class Unacknowledged extends Error {}
