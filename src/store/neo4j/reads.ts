import { withFactMemo } from '../fact-memo.ts';
import { withPlacements } from '../placements.ts';
import { BLANK_DATASET, type Reader } from '../store.ts';
import { CommonTerms } from './common-terms.ts';
import { inOneRecord, type Run, sessionOn } from './cypher.ts';
import { isTransient } from './failures.ts';
import { lockRevision, type Revision } from './head.ts';
import { indexReader } from './index-reader.ts';
import { ledgerReader } from './ledger-reader.ts';
import type { Link } from './link.ts';
import { logReader } from './log-reader.ts';
import { searcher } from './searcher.ts';
import { ShortLists } from './short-lists.ts';
import { SharedTurns, Turns } from './turns.ts';

const OPTIMISTIC_ATTEMPTS = 2;

const findNothing: Run = async () => [];

export function readerOn(
  run: Run,
  dataset: string,
  clock: number,
  common = (): CommonTerms => new CommonTerms(),
): Reader {
  const session = inOneRecord(sessionOn(run, dataset));
  return withPlacements({
    clock,
    ...logReader(session),
    ...indexReader(session),
    ...searcher(session, common),
    ...ledgerReader(session),
  });
}

/** Neo4j has no snapshots, so a read counts only if the dataset's revision is the same before and after it. */
export class Reads {
  private readonly checks = new SharedTurns<Revision | undefined>();
  private readonly holders = new Turns();
  private readonly lists = new ShortLists();
  private readonly common: CommonTerms;

  constructor(common = new CommonTerms()) {
    this.common = common;
  }

  async read<T>(link: Link, dataset: string, work: (reader: Reader) => Promise<T>): Promise<T> {
    if (dataset === BLANK_DATASET) return work(readerOn(link.run, dataset, 0));
    const check = (): Promise<Revision | undefined> => this.checks.take(dataset, () => lockRevision(link.run, dataset));
    // With no revision there is no lock to keep a first commit out of view, so the graph is not asked.
    const readerAt = (run: Run, revision?: Revision): Reader =>
      withFactMemo(readerOn(revision ? run : findNothing, dataset, revision?.clock ?? 0, () => this.common));

    let before = await check();
    for (let attempt = 0; attempt < OPTIMISTIC_ATTEMPTS; attempt++) {
      if (!before) return work(readerAt(findNothing));
      const revision = before;
      let keepLists = (): void => {};
      const result = link.reading(async (run) => {
        const { reader, keep } = this.lists.around(readerAt(run, revision), dataset, revision.request);
        keepLists = keep;
        return work(reader);
      });
      // A failure needs the check as much as an answer does: half of a commit may have caused it.
      await result.catch((error) => (isTransient(error) ? Promise.reject(error) : undefined));
      const after = await check();
      if (after?.request === revision.request) {
        keepLists();
        return result;
      }
      before = after;
    }
    // Writes keep coming, so hold their commits back for the length of this read.
    return this.holders.take(dataset, () =>
      link.transaction(async ({ run }) => work(readerAt(run, await lockRevision(run, dataset)))),
    );
  }
}
