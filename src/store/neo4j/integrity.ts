import { randomUUID } from 'node:crypto';
import type { CheckReader, Filings, Flaw, Integrity, Repairer, Repairs } from '../integrity.ts';
import type { Address } from './address.ts';
import { ANY, type Bounds, forEach, type Run, type Session, seek, sessionOn } from './cypher.ts';
import { explained, retrying } from './failures.ts';
import { lockHead, seal } from './head.ts';
import { breachesIn, GROUPS, type Group, mendIn, pageEnd, type Span } from './integrity-rules.ts';
import { Link } from './link.ts';
import { remakeIndexes, unusableIndexes } from './migrate.ts';
import { type ClaimNode, type EdgeProperties, type RowNode, toClaim, toEdge, toRow } from './properties.ts';
import { Reads } from './reads.ts';
import { tokenPrefix, toTokens } from './tokens.ts';
import { Write } from './writes.ts';

/** Nobody is waiting on a check, and a busy server should not fail it. */
const SILENCE_LIMIT_MS = 60_000;

const BY_TOPIC: readonly (readonly [target: string, more: Bounds])[] = [
  ...['Fact', 'Verdict', 'Ruling', 'Claim'].map((label) => [`n:${label}`, {}] as const),
  ...['Row', 'CONTRADICTS'].map((kind) => [`n:${kind}`, { knownTo: ANY }] as const),
];
const total = (label: string): string => `COUNT { ${seek(`n:${label}`, { key: ANY })} }`;
const HEAD = `${seek('d:Dataset', {})} WITH d, ${total('Claim')} AS claims, ${total('Message')} AS messages`;

export class Neo4jIntegrity implements Integrity {
  private readonly address: Address;
  private readonly link: Link;
  private readonly reads = new Reads();

  constructor(address: Address) {
    this.address = address;
    this.link = new Link(address, SILENCE_LIMIT_MS);
  }

  async inspectStore(): Promise<Flaw[]> {
    const examples = await this.call(() => unusableIndexes(this.link.run));
    const flaw = { part: 'index', what: 'missing or failed indexes', examples, blocking: true } as const;
    return examples.length > 0 ? [{ ...flaw, count: examples.length }] : [];
  }

  mendStore(): Promise<void> {
    return this.call(() => remakeIndexes(this.link.run));
  }

  datasets(): Promise<string[]> {
    return this.call(() => this.link.run('MATCH (d:Dataset) WHERE d.clock > 0 RETURN d.dataset ORDER BY d.dataset'));
  }

  async inspect(dataset: string): Promise<Flaw[]> {
    const flaws = await this.inspectHead(dataset);
    if (flaws.some(({ blocking }) => blocking)) return flaws;
    for (const group of GROUPS) {
      const counts = group.rules.map(() => 0);
      for await (const { found } of this.pages(dataset, group)) {
        for (const [index, count] of found.entries()) counts[index] = (counts[index] ?? 0) + count;
      }
      for (const [index, { what, blocking }] of group.rules.entries()) {
        if (counts[index]) flaws.push({ part: 'index', what, blocking, count: counts[index] });
      }
    }
    return flaws;
  }

  async mend(dataset: string): Promise<void> {
    if ((await this.inspectHead(dataset)).length > 0) {
      await this.revise(dataset, ({ run }) => run(`${HEAD} SET d.claims = claims, d.messages = messages`));
    }
    for (const group of GROUPS) {
      for await (const { span, found } of this.pages(dataset, group)) {
        const broken = group.rules.filter((_, index) => found[index]);
        if (broken.length > 0) await this.revise(dataset, (session) => mendIn(session, group, span, broken));
      }
    }
  }

  read<T>(dataset: string, work: (reader: CheckReader) => Promise<T>): Promise<T> {
    const session = sessionOn(this.link.run, dataset);
    return this.call(() => this.reads.read(this.link, dataset, (reader) => work({ ...reader, ...filings(session) })));
  }

  write<T>(dataset: string, work: (repairer: Repairer) => Promise<T>): Promise<T> {
    let current: Run;
    const session = sessionOn((cypher, parameters) => current(cypher, parameters), dataset);
    const write = new Write(dataset, (writer) => work({ ...writer, ...filings(session), ...repairs(session) }));
    return this.call(() =>
      write.run((attempt) =>
        this.link.transaction((transaction) => {
          current = transaction.run;
          return attempt(transaction);
        }),
      ),
    );
  }

  close(): Promise<void> {
    return this.link.close();
  }

  private inspectHead(dataset: string): Promise<Flaw[]> {
    return this.read(dataset, async () => {
      const [head] = await sessionOn(this.link.run, dataset).run<Record<string, boolean>>(
        `${HEAD} RETURN {dropping: d.dropping, unreadable: NOT EXISTS { ${seek('r:Revision', {})} },
           miscounted: NOT coalesce(d.claims = claims AND d.messages = messages, false)}`,
      );
      const [count, blocking] = [1, true];
      if (head?.dropping)
        return [{ part: 'log', what: 'deletions that were cut short (delete it again)', count, blocking }];
      if (head?.unreadable) return [{ part: 'index', what: 'missing Revision nodes', count, blocking }];
      return head?.miscounted ? [{ part: 'index', what: 'wrong totals of claims and messages', count }] : [];
    });
  }

  /** Each page of a group's records, with the number of them that break each rule. */
  private async *pages(dataset: string, group: Group): AsyncGenerator<{ span: Span; found: number[] }> {
    const session = sessionOn(this.link.run, dataset);
    for (let after = group.start; ; ) {
      const last = await this.call(() => pageEnd(session, group, after));
      if (last === undefined) return;
      const span = { after, last };
      yield { span, found: await this.read(dataset, () => breachesIn(session, group, span)) };
      after = last;
    }
  }

  /** A write of statements of its own, which keeps the dataset's clock. */
  private revise(dataset: string, work: (session: Session) => Promise<unknown>): Promise<void> {
    return this.call(() =>
      this.link.transaction(async ({ run, commit }) => {
        const { clock, dropping, commits = 0 } = await lockHead(run, dataset);
        if (dropping || clock === 0) return;
        await work(sessionOn(run, dataset));
        await seal(run, dataset, { request: randomUUID(), clock }, commits + 1);
        await commit();
      }),
    );
  }

  private call<T>(task: () => Promise<T>): Promise<T> {
    return retrying(task).catch((error) => Promise.reject(explained(error, this.address)));
  }
}

function filings(session: Session): Filings {
  const under = <Properties>(topics: readonly string[], target: string, more: Bounds = {}): Promise<Properties[]> =>
    forEach(session, topics, `${seek(target, { topic: '= value', ...more })} RETURN properties(n)`);
  return {
    topicsAfter(name, limit) {
      const pages = BY_TOPIC.map(
        ([target, more]) => `${seek(target, { topic: '> $name', ...more })}
          WITH n ORDER BY n.dataset, n.topic LIMIT $limit RETURN n.topic AS topic`,
      );
      // A page of records may hold few topics. Only those up to the end of the shortest full page are surely next.
      const lists = `[${pages.map((page) => `COLLECT { ${page} }`).join(', ')}]`;
      return session.run(
        `WITH ${lists} AS lists WITH lists, [list IN lists WHERE size(list) = $limit | last(list)] AS ends
         UNWIND lists AS list UNWIND list AS topic WITH DISTINCT topic, ends WHERE all(end IN ends WHERE topic <= end)
         RETURN topic ORDER BY topic LIMIT $limit`,
        { name, limit },
      );
    },

    topicsOfFacts: async (ids) =>
      new Map(
        await forEach<[string, string]>(session, ids, `${seek('n:Fact', { id: '= value' })} RETURN [n.id, n.topic]`),
      ),

    derivedUnder: async (topics) => ({
      claims: (await under<ClaimNode>(topics, 'n:Claim')).map(toClaim),
      rows: (await under<RowNode>(topics, 'n:Row', { knownTo: ANY })).map(toRow),
      edges: (await under<EdgeProperties>(topics, 'n:CONTRADICTS', { knownTo: ANY })).map(toEdge),
    }),
  };
}

function repairs(session: Session): Repairs {
  const prefix = tokenPrefix(session.dataset);
  return {
    async removeClaims(keys) {
      await forEach(session, keys, `${seek('n:Claim', { key: '= value' })} DETACH DELETE n`);
    },

    async setTerms(messages) {
      const values = messages.map(({ key, terms }) => ({ key, tokens: toTokens(prefix, terms) }));
      await forEach(session, values, `${seek('n:Message', { key: '= value.key' })} SET n.tokens = value.tokens`);
    },
  };
}
