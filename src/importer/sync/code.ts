import { ITEMS_PER_CALL } from '../../features/code/anchors.ts';
import { type Checkpoint, PATH_LENGTH } from '../../features/code/ledgers.ts';
import type { ResultOf } from '../../service/registry.ts';
import { importsOf } from '../../sources/code/imports.ts';
import { isCode, PARSER_PACKAGE, SymbolFinder } from '../../sources/code/symbols.ts';
import type { History } from '../../sources/git/history.ts';
import { readBlobs } from '../../sources/git/run.ts';
import type { Anchor } from '../../store/records.ts';
import { DAY } from '../../timeline/intervals.ts';
import { callFor, slicesOf, type Target } from './target.ts';
import { CodeTracker, LARGEST_SOURCE } from './tracker.ts';

/** A fact is often said before its code is merged, so names that were not found are tried again for this long. */
const RETRIED_FOR = 30 * DAY;
const PATHS_PER_FILE = 200;

export interface CodeTally {
  anchored: number;
  stale: number;
  asked: number;
}

type Unanchored = ResultOf<'code_names'>['facts'];

/** Anchors the new facts, and follows the anchors of the others to the tip. */
export async function syncCode(
  target: Target,
  tip: string,
  checkpoint: Checkpoint['code'],
  history: () => Promise<History>,
): Promise<CodeTally> {
  const tally = { anchored: 0, stale: 0, asked: 0 };
  const hasMoved = checkpoint?.commit !== tip;
  const { seen = 0, retryAfter = 0 } = checkpoint ?? {};
  const { facts: unanchored, last } = await unanchoredAfter(target, hasMoved ? retryAfter : seen);
  if (!hasMoved && unanchored.length === 0) {
    if (last > seen) await callFor(target, 'sync_mark', { code: { commit: tip, seen: last, retryAfter } });
    return tally;
  }

  const { mainLine } = await history();
  const since = mainLine.findIndex(({ id }) => id === checkpoint?.commit);
  const isRecentAt = (index: number, learnedAt: number): boolean =>
    learnedAt > (mainLine.at(index)?.at ?? 0) - RETRIED_FOR;
  const fresh = unanchored.filter(({ place, learnedAt }) => place > seen || since < 0 || isRecentAt(since, learnedAt));
  const stored = (await callFor(target, 'code_anchors', {})).facts;
  // A rule that was reworded is anchored afresh.
  const [hadAnchors, isFresh] = [new Set(stored.map(({ id }) => id)), new Set(fresh.map(({ id }) => id))];
  const anchored = hasMoved ? stored.filter(({ id }) => !isFresh.has(id)) : [];
  const finder = new SymbolFinder();
  const tracker = new CodeTracker(target.root, mainLine, finder);
  const followed = anchored.flatMap(({ anchors }) => anchors.flatMap(({ symbol }) => symbol ?? []));
  const symbols = [...fresh.flatMap((fact) => fact.symbols), ...followed.filter((symbol) => /.[A-Z_]/.test(symbol))];
  tracker.expect(symbols);
  if (symbols.length > 0 && !finder.hasParser) {
    target.run.report.note(
      target.root,
      `symbols were found by their text. To parse them, install ${PARSER_PACKAGE} beside hitherto.`,
    );
  }

  const updates: { id: string; anchors: Anchor[] }[] = [];
  for (const [rank, { id, anchors }] of anchored.entries()) {
    target.progress(`anchors of fact ${rank + 1} of ${anchored.length}`);
    const now: Anchor[] = [];
    for (const anchor of anchors) now.push(await tracker.follow(anchor, Math.max(since, 0)));
    if (JSON.stringify(now) !== JSON.stringify(anchors)) updates.push({ id, anchors: now });
  }
  const found = await tracker.anchor(fresh, (done) => target.progress(`code of fact ${done + 1} of ${fresh.length}`));
  const waiting = fresh.filter(({ learnedAt }, rank) => found[rank]?.length === 0 && isRecentAt(-1, learnedAt));
  for (const [rank, { id }] of fresh.entries()) {
    const anchors = (found[rank] ?? []).filter(({ file }) => file.length <= PATH_LENGTH);
    if (anchors.length > 0 || hadAnchors.has(id)) updates.push({ id, anchors });
    tally.anchored += Math.sign(anchors.length);
  }

  // Reviewers are asked about the first few removals, so the latest go first.
  const removedAt = (anchors: readonly Anchor[]): number => anchors.find(({ gone }) => gone)?.gone?.at ?? 0;
  for (const facts of slicesOf(
    updates.sort((a, b) => removedAt(b.anchors) - removedAt(a.anchors)),
    ITEMS_PER_CALL,
  )) {
    const { stale, asked } = await callFor(target, 'code_update', { facts });
    tally.stale += stale;
    tally.asked += asked;
  }
  if (hasMoved) await syncFiles(target, tracker, since);
  const firstWaiting = (waiting[0]?.place ?? last + 1) - 1;
  const code = { commit: tip, seen: last, retryAfter: hasMoved ? firstWaiting : Math.min(retryAfter, firstWaiting) };
  await callFor(target, 'sync_mark', { code });
  return tally;
}

/** Of a rule that was reworded, only its last wording. */
async function unanchoredAfter(target: Target, after: number): Promise<{ facts: Unanchored; last: number }> {
  const facts = new Map<string, Unanchored[number]>();
  let [last, more] = [after, true];
  while (more) {
    const page = await callFor(target, 'code_names', { after: last });
    for (const fact of page.facts) facts.set(fact.id, fact);
    ({ last, more } = page);
  }
  return { facts: [...facts.values()].sort((a, b) => a.place - b.place), last };
}

/** Tells the server the imports and former paths of the files that changed. */
async function syncFiles(target: Target, tracker: CodeTracker, since: number): Promise<void> {
  const { tree, paths } = await tracker.stateAt(tracker.tip);
  const changed = new Map<string, string[]>();
  for (const { path, renamedFrom } of await tracker.changesAfter(since)) {
    const earlier = renamedFrom ? [renamedFrom, ...(changed.get(renamedFrom) ?? [])] : [];
    changed.set(path, [...new Set([...earlier, ...(changed.get(path) ?? [])])]);
  }
  const fitting = (some: readonly string[]): string[] =>
    some.filter(({ length }) => length <= PATH_LENGTH).slice(0, PATHS_PER_FILE);
  const present = [...changed.keys()].filter((path) => tree.has(path) && path.length <= PATH_LENGTH);
  let done = 0;
  for (const some of slicesOf(present, ITEMS_PER_CALL / 5)) {
    target.progress(`imports of file ${done + 1} of ${present.length}`);
    const sources = some.filter((path) => isCode(path) && (tree.get(path)?.size ?? 0) <= LARGEST_SOURCE);
    const imports = new Map<string, string[]>();
    for await (const { bytes } of readBlobs(
      target.root,
      sources.map((path) => tree.get(path)?.blob as string),
    )) {
      const path = sources[imports.size] as string;
      imports.set(path, importsOf(path, bytes?.toString() ?? '', paths));
    }
    const files = some.map((path) => ({
      path,
      imports: fitting(imports.get(path) ?? []),
      formerPaths: fitting(changed.get(path) ?? []),
    }));
    await callFor(target, 'code_update', { files });
    done += some.length;
  }
}
