import type { Client } from '../../client/client.ts';
import { isoIfSet } from '../../core/view/present.ts';
import type { ResultOf } from '../../service/registry.ts';
import { HithertoError } from '../../shared/errors.ts';
import { keyOf } from '../../shared/ids.ts';
import { LIMITS } from '../../shared/limits.ts';
import { type Fate, fatesOf, isPullRequestBranch } from '../../sources/git/branches.ts';
import { type Clone, hasAllBranches, openClone } from '../../sources/git/clone.ts';
import { isShallow } from '../../sources/git/run.ts';
import { isDefaultBranch, QUIET_PERIOD } from '../../timeline/branches.ts';
import type { BranchesSeen, Run } from '../run.ts';
import { callFor, slicesOf, type Target } from './target.ts';

// Tells the server what became of branches: all of a clone's in a sync, and those of the sessions in an import.

const BRANCHES_PER_CALL = 2000;

/** Numbers of facts. */
export interface BranchTally {
  merged: number;
  abandoned: number;
}

/** `settled` is the digest that the last sync left. */
export async function syncBranches(target: Target, clone: Clone, settled: string | undefined): Promise<BranchTally> {
  const { root, project } = target;
  const { defaultBranch, refs, reflog } = clone;
  const client = target.run.client as Client;
  const known = await client.json<ResultOf<'branches'>>('branches', { project });
  const lastSaid = new Map(known.branches.map(({ name, lastSaidAt }) => [name, Date.parse(lastSaidAt)]));
  const open = known.branches.flatMap(({ name, state }) => (state === 'open' ? name : []));
  // Time alone can settle a branch that is gone.
  const gone = open.filter((name) => isQuiet(lastSaid.get(name) as number) && !refs.some((ref) => ref.name === name));
  const digest = keyOf([defaultBranch, refs, reflog.fastForwards, [...lastSaid].sort(), gone.sort()]);
  if (digest === settled) return { merged: 0, abandoned: 0 };

  target.progress('branches');
  const found = await fatesOf(clone, lastSaid);
  // No clone has a fork's branch, so this list must not say that it is gone.
  const forks = open
    .filter((name) => isPullRequestBranch(name) && !found.some((fate) => fate.name === name))
    .map((name): Fate => ({ name, state: 'open', at: lastSaid.get(name) }));
  const whole = { project, default: defaultBranch, complete: await hasAllBranches(root) };
  const tally = await report(client, whole, [...found, ...forks]);
  await callFor(target, 'sync_mark', { defaultBranch, branches: digest });
  return tally;
}

/**
 * Keeps an imported history from turning into a heap of unmerged branches. The sessions' clone says what became of
 * them. One that is long quiet, and of which no clone here knows, is gone.
 */
export async function settleImportedBranches({ client, report: notes, branches }: Run): Promise<void> {
  if (!client) return;
  for (const [project, seen] of branches) {
    if ([...seen.lastSaid.keys()].every((name) => isDefaultBranch(name, {}))) continue;
    try {
      const known = await client.json<ResultOf<'branches'>>('branches', { project });
      // Syncs settle these, and may have seen more clones than this one.
      if (known.syncedAt) continue;
      const { defaultBranch, fates } = await fatesOfSeen(seen, known.default);
      await report(client, { project, default: defaultBranch, complete: false }, fates);
    } catch (error) {
      // The sessions are stored, so a clone that git refuses, or a server of an earlier release, fails nothing.
      if (!(error instanceof HithertoError) || !['invalid', 'not_found'].includes(error.code)) throw error;
      notes.note(project ?? 'The dataset', `its branches were not settled: ${error.message}`);
    }
  }
}

async function fatesOfSeen(
  { clones, lastSaid }: BranchesSeen,
  remembered: string | undefined,
): Promise<{ defaultBranch?: string; fates: Fate[] }> {
  let defaultBranch = remembered;
  const fates: Fate[] = [];
  const unsettled = new Map(lastSaid);
  for (const root of clones) {
    if (unsettled.size === 0) break;
    if (await isShallow(root)) throw new HithertoError('invalid', `${root} is shallow. Run \`git fetch --unshallow\`.`);
    const clone = await openClone(root, undefined, remembered);
    defaultBranch ??= clone.defaultBranch;
    const found = (await fatesOf(clone, unsettled)).filter(({ name }) => unsettled.has(name));
    fates.push(...found);
    for (const { name } of [...found, { name: clone.defaultBranch }]) unsettled.delete(name);
  }
  for (const [name, at] of unsettled) {
    if (isQuiet(at) && !isDefaultBranch(name, { default: defaultBranch })) fates.push({ name, state: 'unknown', at });
  }
  return { defaultBranch, fates };
}

function isQuiet(lastSaidAt: number): boolean {
  return lastSaidAt + QUIET_PERIOD <= Date.now();
}

async function report(
  client: Client,
  about: { project?: string; default?: string; complete: boolean },
  all: readonly Fate[],
): Promise<BranchTally> {
  const fates = all
    .filter(({ name }) => name.length <= LIMITS.name)
    .map(({ name, state, at, since }) => ({ name, state, at: isoIfSet(at), since: isoIfSet(since) }));
  const calls = fates.length === 0 ? [[]] : [...slicesOf(fates, BRANCHES_PER_CALL)];
  const tally = { merged: 0, abandoned: 0 };
  for (const branches of calls) {
    // Reports add up, so the list is complete with its last part.
    const input = { ...about, branches, complete: about.complete && branches === calls.at(-1) };
    const { merged, abandoned } = await client.json<ResultOf<'settle_branches'>>('settle_branches', input);
    tally.merged += merged;
    tally.abandoned += abandoned;
  }
  return tally;
}
