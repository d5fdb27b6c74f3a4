import { quote } from '../../core/call/arguments.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { Flaw, Integrity } from '../../store/integrity.ts';
import { checkFacts, checkPlacements } from './facts.ts';
import { checkMessages } from './messages.ts';
import type { Cursor, PageResult, Pass } from './pass.ts';
import { checkIndex } from './replay.ts';
import { checkTopics } from './topics.ts';

/** In this order, since each mends what the next relies on. */
const PASSES: readonly Pass[] = [checkMessages, checkFacts, checkPlacements, checkTopics, checkIndex];
const EXAMPLES = 3;

export interface Report {
  readonly store: readonly Flaw[];
  /** Empty if the store's own flaws stopped the check. */
  readonly datasets: ReadonlyMap<string, readonly Flaw[]>;
}

export function flawsIn({ store, datasets }: Report): Flaw[] {
  return [...store, ...[...datasets.values()].flat()];
}

/** Verifies the store and one or all of its datasets. It changes nothing. */
export async function check(integrity: Integrity, only?: string): Promise<Report> {
  const [store, datasets] = [tally(await integrity.inspectStore()), new Map<string, Flaw[]>()];
  if (store.some(({ blocking }) => blocking)) return { store, datasets };
  for (const dataset of await datasetsOf(integrity, only)) {
    let flaws = await integrity.inspect(dataset);
    for (const pass of flaws.some(({ blocking }) => blocking) ? [] : PASSES) {
      for await (const { result } of pages(integrity, dataset, pass)) flaws = tally([...flaws, ...result.flaws]);
    }
    datasets.set(dataset, flaws);
  }
  return { store, datasets };
}

/**
 * Makes again whatever differs from the log. It never writes to the log, and each page is one transaction, so it can
 * be stopped at any moment and run again. It leaves alone a file or a dataset whose log it cannot read.
 */
export async function rebuild(integrity: Integrity, only?: string): Promise<void> {
  const isBeyondRepair = ({ part, blocking }: Flaw): boolean => part !== 'index' && blocking === true;
  const flaws = await integrity.inspectStore();
  if (flaws.some(isBeyondRepair)) return;
  if (flaws.length > 0) await integrity.mendStore();
  for (const dataset of await datasetsOf(integrity, only)) {
    if ((await integrity.inspect(dataset)).some(isBeyondRepair)) continue;
    // Before, so that what is left of the old index is not in the way; after, to link up and count the new one.
    await integrity.mend(dataset);
    for (const pass of PASSES) {
      for await (const { after, result } of pages(integrity, dataset, pass)) {
        if (!result.flaws.some(({ part }) => part === 'index')) continue;
        // Looked at again under the write lock, since a server may have written meanwhile.
        await integrity.write(
          dataset,
          async (repairer) => repairer.clock > 0 && (await pass(repairer, after)).mend?.(repairer),
        );
      }
    }
    await integrity.mend(dataset);
  }
}

async function datasetsOf(integrity: Integrity, only: string | undefined): Promise<string[]> {
  const all = await integrity.datasets();
  if (only === undefined) return all;
  if (all.includes(only)) return [only];
  throw new HithertoError('not_found', `There is no dataset ${quote(only)}. See hitherto dataset list.`);
}

async function* pages(
  integrity: Integrity,
  dataset: string,
  pass: Pass,
): AsyncGenerator<{ after: Cursor | undefined; result: PageResult }> {
  let after: Cursor | undefined;
  do {
    const result = await integrity.read(dataset, (reader) => pass(reader, after)).catch(unreadable);
    yield { after, result };
    after = result.next;
  } while (after !== undefined);
}

/** A record that lacks a field fails in whatever reads it. The message is left out, as it could quote the record. */
function unreadable(error: unknown): PageResult {
  if (!(error instanceof TypeError || error instanceof SyntaxError)) throw error;
  return { next: undefined, flaws: [{ part: 'log', what: 'malformed records that stopped a pass', count: 1 }] };
}

/** One flaw of each kind, with the first few examples. */
function tally(flaws: readonly Flaw[]): Flaw[] {
  const kinds = new Map<string, Flaw>();
  for (const flaw of flaws) {
    const { count = 0, examples = [] } = kinds.get(flaw.what) ?? {};
    const more = [...examples, ...(flaw.examples ?? [])].slice(0, EXAMPLES);
    kinds.set(flaw.what, { ...flaw, count: count + flaw.count, examples: more });
  }
  return [...kinds.values()];
}
