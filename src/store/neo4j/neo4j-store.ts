import { HithertoError } from '../../shared/errors.ts';
import type { Migration } from '../migrations.ts';
import type { Backlog, DatasetSummary } from '../records.ts';
import type { Reader, Store, Writer } from '../store.ts';
import type { Address } from './address.ts';
import { CommonTerms } from './common-terms.ts';
import { explained, retrying } from './failures.ts';
import { Link } from './link.ts';
import { migrate, stillToApply } from './migrate.ts';
import { Reads } from './reads.ts';
import { dropDataset } from './removal.ts';
import { Turns } from './turns.ts';
import { Write } from './writes.ts';

/** A Neo4j that has just started can take many seconds over its first statement. */
const START_SILENCE_MS = 20_000;

/** The team's store. What it remembers it checks on each use, so any number of processes can share one graph. */
export class Neo4jStore implements Store {
  private readonly address: Address;
  private readonly common = new CommonTerms();
  private readonly reads = new Reads(this.common);
  private readonly writers = new Turns();
  private readonly running = new Set<Promise<unknown>>();
  private latestLink: Link;
  private closing: Promise<void> | undefined;

  private constructor(address: Address) {
    this.address = address;
    this.latestLink = new Link(address);
  }

  static async open(address: Address): Promise<Neo4jStore> {
    const database = await briefly(address, async (link) => {
      await migrate(link, address.name);
      // Named from now on, or every session would first ask the server for it.
      return (await link.run<string>('CALL db.info() YIELD name RETURN name'))[0];
    });
    return new Neo4jStore({ ...address, database });
  }

  static pendingMigrations(address: Address): Promise<Migration[]> {
    return briefly(address, (link) => stillToApply(link.run, address.name));
  }

  read<T>(dataset: string, work: (reader: Reader) => Promise<T>): Promise<T> {
    return this.call(() => retrying(() => this.reads.read(this.link(), dataset, work)));
  }

  write<T>(dataset: string, work: (writer: Writer) => Promise<T>): Promise<T> {
    return this.call(() =>
      new Write(dataset, work, this.common).run((attempt) => {
        // Taken before the wait, so that a hang fails the whole queue at once and not one write after another.
        const link = this.link();
        return this.writers.take(dataset, () => link.transaction(attempt));
      }),
    );
  }

  datasets(): Promise<DatasetSummary[]> {
    const cypher = `MATCH (d:Dataset) WHERE d.clock > 0
      RETURN d {name: d.dataset, .clock, .claims, .messages} ORDER BY d.dataset`;
    return this.call(() => retrying(() => this.link().run(cypher)));
  }

  backlogs(): Promise<Backlog[]> {
    const cypher = `MATCH (n:Entry {ledger: 'jobs'}) USING INDEX SEEK n:Entry(ledger)
      WITH n.dataset AS dataset, count(*) AS jobs, min(n.at) AS due RETURN {dataset: dataset, jobs: jobs, due: due}`;
    return this.call(() => retrying(() => this.link().run(cypher)));
  }

  drop(dataset: string): Promise<void> {
    return this.call(() => retrying(() => dropDataset(this.link(), dataset)));
  }

  /** Neo4j only marks deleted records as free, and keeps every change in its transaction logs. */
  async scrub(): Promise<boolean> {
    return false;
  }

  async ping(): Promise<void> {
    // The graph outlives this process: it may be upgraded, or restored from an older backup, behind its back.
    const { name } = this.address;
    const [lacked] = await this.call(() => retrying(() => stillToApply(this.link().run, name)));
    if (lacked) throw new HithertoError('unavailable', `Neo4j at ${name} lacks ${lacked.name}: run hitherto migrate.`);
  }

  close(): Promise<void> {
    this.closing ??= Promise.allSettled(this.running).then(() => this.latestLink.close());
    return this.closing;
  }

  private link(): Link {
    if (this.latestLink.broken) this.latestLink = new Link(this.address);
    return this.latestLink;
  }

  private async call<T>(task: () => Promise<T>): Promise<T> {
    if (this.closing) throw new HithertoError('unavailable', 'The store is closed.');
    const result = task();
    this.running.add(result);
    try {
      return await result;
    } catch (error) {
      throw explained(error, this.address);
    } finally {
      this.running.delete(result);
    }
  }
}

async function briefly<T>(address: Address, task: (link: Link) => Promise<T>): Promise<T> {
  const link = new Link(address, START_SILENCE_MS);
  try {
    return await task(link);
  } catch (error) {
    throw explained(error, address);
  } finally {
    await link.close();
  }
}
