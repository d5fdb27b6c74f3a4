import { keyOf, newId } from '../../shared/ids.ts';
import { placementsOf } from '../../store/placements.ts';
import type { EntryRef, LedgerEntry, LedgerWrite, StoredFact, StoredMessage } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import {
  type BranchHistory,
  type BranchUpdate,
  branchName,
  isDefaultBranch,
  type ProjectHistory,
  placementsOn,
  QUIET_PERIOD,
  type SaidOnBranch,
  withUpdate,
} from '../../timeline/branches.ts';
import { DAWN, DAY } from '../../timeline/intervals.ts';
import type { Placement } from '../../timeline/log.ts';
import { isPersonal, type Scope } from '../../timeline/scope.ts';
import type { Appended, Context } from '../call/operation.ts';
import type { NewFact } from './compose.ts';

// Keeps the record of each project's branches as writes come in, and says which facts change place because of it.

export interface BranchEntry extends BranchHistory, LedgerEntry {
  /** Kept only while it has facts. */
  readonly name?: string;
}

export interface RepositoryEntry extends ProjectHistory, LedgerEntry {
  /** The keys of its branches that have facts, and of those among them that are open. */
  readonly branches: readonly string[];
  readonly open: readonly string[];
}

declare module '../../store/records.ts' {
  interface Ledgers {
    readonly branches: BranchEntry;
    readonly repositories: RepositoryEntry;
  }
}

export interface BranchReport {
  readonly scope: Scope;
  readonly default?: string;
  /** It names every unmerged branch. */
  readonly complete?: boolean;
  readonly updates: readonly (readonly [name: string, update: BranchUpdate])[];
}

export interface BranchAdditions {
  readonly facts?: readonly NewFact[];
  readonly messages?: readonly StoredMessage[];
  readonly ledgerWrites?: readonly LedgerWrite[];
  readonly origin?: Appended['origin'];
  readonly branchReport?: BranchReport;
}

export interface Placing {
  /** By id, the facts that get a placement or change it. Undefined for one that goes to the default branch. */
  readonly placements: Map<string, Placement | undefined>;
  readonly ledgerWrites: LedgerWrite[];
  readonly removals: EntryRef[];
}

export function repositoryKey(scope: Scope): string {
  return keyOf(['repository', scope]);
}

function branchKey(scope: Scope, name: string): string {
  return keyOf(['branch', scope, name]);
}

/** The placements that these facts' branches call for, by fact id. `check` compares them with the stored ones. */
export async function placementsDue(store: Reader, facts: readonly StoredFact[]): Promise<Map<string, Placement>> {
  const due = new Map<string, Placement>();
  for (const scope of new Set(facts.map(({ scope }) => scope))) {
    const keys = facts.flatMap((fact) => (fact.scope === scope && fact.branch ? branchKey(scope, fact.branch) : []));
    const [project = {}] = await store.entries('repositories', [repositoryKey(scope)]);
    for (const branch of await store.entries('branches', [...new Set(keys)])) {
      for (const [id, placement] of placementsOn(branch, project)) due.set(id, placement);
    }
  }
  return due;
}

export async function placeOnBranches({ store, calendar }: Context, additions: BranchAdditions): Promise<Placing> {
  const { messages = [], ledgerWrites = [], branchReport, origin } = additions;
  const facts = (additions.facts ?? []).map(({ fact }) => fact);
  const placing: Placing = { placements: new Map(), ledgerWrites: [], removals: [] };

  // What an erasure files again, or an export brings, was placed when it was first recorded.
  const isNew = ({ recordedAt }: StoredFact | StoredMessage): boolean => recordedAt === calendar.now;
  const older = facts.filter((fact) => !isNew(fact));
  for (const placement of await placementsOf(store, older)) placing.placements.set(placement.key, placement);
  for (const { ledger, entry } of ledgerWrites) if (ledger === 'placements') placing.placements.set(entry.key, entry);

  const isOnBranch = (record: StoredFact | StoredMessage): boolean =>
    isNew(record) && !isPersonal(record.scope) && branchName(record.branch ?? '') !== undefined;
  // A reviewer who promotes a fact to the whole dataset takes it off its branch. A corrected one stays there.
  const isPromoted = ({ scope }: StoredFact): boolean => origin === 'moved' && scope === 'dataset';
  const [said, heard] = [facts.filter((fact) => isOnBranch(fact) && !isPromoted(fact)), messages.filter(isOnBranch)];
  for (const scope of new Set([...said, ...heard, ...(branchReport ? [branchReport] : [])].map(({ scope }) => scope))) {
    const inScope = (record: { readonly scope: Scope }): boolean => record.scope === scope;
    const report = branchReport && inScope(branchReport) ? branchReport : { scope, updates: [] };
    await updateProject(store, placing, report, said.filter(inScope), heard.filter(inScope), calendar.now);
  }
  return placing;
}

async function updateProject(
  store: Reader,
  placing: Placing,
  report: BranchReport,
  facts: readonly StoredFact[],
  messages: readonly StoredMessage[],
  now: number,
): Promise<void> {
  const { scope, updates } = report;
  const key = repositoryKey(scope);
  const [before = { key, at: now, branches: [], open: [] }] = await store.entries('repositories', [key]);
  // By the day, so that most writes leave the entry as it is.
  const days = [...facts.map(({ learnedAt }) => learnedAt), ...messages.map(({ at }) => at)].map(
    (at) => at - (at % DAY),
  );
  const project: RepositoryEntry = {
    ...before,
    default: report.default ?? before.default,
    listedAt: report.complete ? now : before.listedAt,
    activeAt: days.reduce<number | undefined>((latest, day) => Math.max(latest ?? DAWN, day), before.activeAt),
  };

  const onSide = facts.filter(({ branch }) => !isDefaultBranch(branch as string, project));
  const names = [
    ...onSide.map(({ branch }) => branch as string),
    ...updates.map(([name]) => name),
    report.default ?? [],
  ];
  const nameOf = new Map(names.flat().map((name) => [branchKey(scope, name), name]));
  const movedOn = project.listedAt !== before.listedAt || project.activeAt !== before.activeAt;
  const keys = [...new Set([...nameOf.keys(), ...(movedOn ? before.open : [])])];
  const found = keys.length === 0 ? [] : await store.entries('branches', keys);
  const stored = new Map(found.map((entry) => [entry.key, entry]));

  const [branches, open] = [new Set(before.branches), new Set(before.open)];
  for (const key of keys) {
    const old = stored.get(key) ?? { key, at: now, id: newId('x'), said: [], ends: [] };
    const name = nameOf.get(key);
    const added = onSide.filter(({ branch }) => branch === name).map(saidOnBranch);
    let branch: BranchEntry = { ...old, said: [...old.said, ...added].sort((a, b) => a.at - b.at) };
    for (const [about, update] of updates)
      if (about === name) branch = { ...branch, ...withUpdate(branch, update, now) };
    if (name !== undefined && name === project.default) branch = { ...old, said: [] };
    const hasFacts = branch.said.some(({ erased }) => !erased);
    branch = { ...branch, name: hasFacts ? (name ?? old.name) : undefined };

    const placements = placementsOn(branch, project);
    notePlacements(placing, placementsOn(old, before), placements, now);
    if (!isSame(old, branch)) placing.ledgerWrites.push({ ledger: 'branches', entry: branch });
    include(branches, key, hasFacts);
    include(
      open,
      key,
      [...placements.values()].some(({ end }) => !end),
    );
  }
  const entry = { ...project, branches: [...branches], open: [...open] };
  if (!isSame(before, entry)) placing.ledgerWrites.push({ ledger: 'repositories', entry });
}

/** Unless a reader has said otherwise, rules and preferences are about how the team works and the rest about the code. */
function saidOnBranch({ id, learnedAt, recordedAt, kind, portable, source }: StoredFact): SaidOnBranch {
  return {
    fact: id,
    at: learnedAt,
    portable: portable ?? (kind === 'rule' || kind === 'preference'),
    imported: source !== undefined && recordedAt - learnedAt >= QUIET_PERIOD,
  };
}

function notePlacements(
  { placements, ledgerWrites, removals }: Placing,
  before: ReadonlyMap<string, Placement>,
  after: ReadonlyMap<string, Placement>,
  now: number,
): void {
  for (const key of new Set([...before.keys(), ...after.keys()])) {
    const placement = after.get(key);
    if (isSame(before.get(key), placement)) continue;
    placements.set(key, placement);
    if (placement) ledgerWrites.push({ ledger: 'placements', entry: { ...placement, at: now } });
    else removals.push({ ledger: 'placements', key });
  }
}

function include(set: Set<string>, key: string, included: boolean): void {
  if (included) set.add(key);
  else set.delete(key);
}

function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
