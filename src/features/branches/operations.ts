import { z } from 'zod';
import { quote, refuse } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { projectToWrite } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { defineRead, defineWrite } from '../../core/call/operation.ts';
import { learnedAtOf, startOf } from '../../core/call/times.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { count, inline, when } from '../../core/view/lines.ts';
import { iso, isoIfSet } from '../../core/view/present.ts';
import { readViewOf } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { type BranchEntry, type BranchReport, repositoryKey } from '../../core/write/branches.ts';
import type { Calendar } from '../../language/time/calendar.ts';
import type { Reader } from '../../store/store.ts';
import { type BranchState, branchName, type ProjectHistory, placementsOn } from '../../timeline/branches.ts';
import type { Placement } from '../../timeline/log.ts';
import { projectScope, type Scope } from '../../timeline/scope.ts';

const MAX_BRANCHES = 2000;
const STATES = ['open', 'merged', 'abandoned', 'unknown'] as const satisfies readonly BranchState[];

const state = z.enum(STATES);
const project = fields.name.optional().describe('Omit for facts that were given a branch and no project');

const summary = z.object({
  name: z.string(),
  state: state.describe('Of its latest facts, if the name was used more than once.'),
  facts: z.int(),
  firstSaidAt: z.iso.datetime(),
  lastSaidAt: z.iso.datetime(),
  endedAt: z.iso.datetime().optional(),
});

type Summary = z.output<typeof summary>;

export const branches = defineRead({
  title: 'List branches',
  description: "List a project's git branches on which facts were said, latest first, with what became of each.",
  role: 'reader',
  positional: 'project',
  input: z.strictObject({ project, state: state.optional() }),
  output: z.object({
    default: z.string().optional(),
    syncedAt: z.iso.datetime().optional().describe('When all unmerged branches were last listed.'),
    branches: z.array(summary),
  }),

  async run(input, context) {
    const { store, viewer } = readViewOf(context, input.project ?? context.caller.project);
    const { history, entries } = await branchesIn(store, viewer.project ?? 'dataset');
    const found = entries
      .flatMap((entry) => summaryOf(entry, history))
      .filter(({ state }) => state === (input.state ?? state))
      .sort((a, b) => b.lastSaidAt.localeCompare(a.lastSaidAt));
    return {
      data: { default: history.default, syncedAt: isoIfSet(history.listedAt), branches: found },
      text() {
        const which = input.state ? `${input.state} branch` : 'branch';
        const hint = viewer.project ? '' : ' Name a project to see its branches.';
        if (found.length === 0) return `No ${which} has facts.${hint}`;
        const known = history.default ? inline(history.default) : 'not known';
        const advice = history.listedAt ? '' : ' Run hitherto sync to settle the others as they end.';
        const lines = found.map(summaryLine);
        return withinBudget(`The default branch is ${known}.${advice}`, lines, leftOut(lines));
      },
    };
  },
});

const reported = z.strictObject({
  name: fields.name,
  state,
  at: fields.time.optional().describe('When it ended. For an open one, optionally, when it was last worked on'),
  since: fields.time.optional().describe('When it began, which tells it from older branches of that name'),
});

export const settleBranches = defineWrite({
  title: 'Settle branches',
  description:
    "Say what became of a project's git branches. A merged branch's facts become the default branch's at that " +
    "moment, and an abandoned one's are dropped. hitherto sync calls this. It is safe to repeat.",
  role: 'writer',
  input: z.strictObject({
    project,
    default: fields.name.optional().describe('The name of the default branch'),
    complete: z.boolean().optional().describe('Every unmerged branch is listed, so the others are gone'),
    branches: z.array(reported).max(MAX_BRANCHES).optional(),
  }),
  output: z
    .object({ default: z.string().optional(), merged: z.int(), abandoned: z.int(), unknown: z.int(), open: z.int() })
    .describe('How many facts this call moved into each state.'),

  async run(input, context) {
    const { store, caller, calendar } = context;
    const named = projectToWrite(caller, input.project);
    const scope = named === undefined ? 'dataset' : projectScope(named);
    const branchReport: BranchReport = {
      scope,
      default: input.default && nameOf('default', input.default),
      complete: input.complete,
      updates: (input.branches ?? []).map((branch, index) => updateOf(`branches.${index}`, branch, calendar)),
    };
    const before = await placementsIn(store, scope);
    await append(context, { branchReport, ledgerWrites: [auditEntry(context, {})] });
    const after = await placementsIn(store, scope);

    const moved = { merged: 0, abandoned: 0, unknown: 0, open: 0 };
    for (const id of new Set([...before.keys(), ...after.keys()])) {
      const [old, now] = [before.get(id), after.get(id)];
      if (stateOf(old) !== stateOf(now) || old?.end?.at !== now?.end?.at) moved[stateOf(now)]++;
    }
    const [history] = await store.entries('repositories', [repositoryKey(scope)]);
    const parts = STATES.flatMap((state) => (moved[state] > 0 ? `${count(moved[state], 'fact')} ${MOVED[state]}` : []));
    return {
      data: { default: history?.default, ...moved },
      text: () => (parts.length === 0 ? 'Noted. No fact changed its place.' : `Settled: ${parts.join(', ')}.`),
    };
  },
});

const MOVED: Record<BranchState, string> = {
  open: 'back on an open branch',
  merged: 'merged',
  abandoned: 'of abandoned branches',
  unknown: "now counted as the default branch's",
};

function nameOf(argument: string, given: string): string {
  return branchName(given) ?? refuse(`${argument}: ${quote(given)} is not a branch. Give a name such as "main".`);
}

function updateOf(
  argument: string,
  given: z.output<typeof reported>,
  calendar: Calendar,
): BranchReport['updates'][number] {
  const [name, since] = [nameOf(`${argument}.name`, given.name), startOf(`${argument}.since`, given.since, calendar)];
  const at = given.at === undefined ? undefined : learnedAtOf(`${argument}.at`, given.at, calendar);
  if (given.state === 'open') return [name, { how: 'open', at, since }];
  if (at === undefined) refuse(`${argument}.at is required: say when ${quote(name)} ended.`);
  return [name, { how: given.state, at, since }];
}

async function branchesIn(store: Reader, scope: Scope): Promise<{ history: ProjectHistory; entries: BranchEntry[] }> {
  const [history] = await store.entries('repositories', [repositoryKey(scope)]);
  return history
    ? { history, entries: await store.entries('branches', history.branches) }
    : { history: {}, entries: [] };
}

async function placementsIn(store: Reader, scope: Scope): Promise<Map<string, Placement>> {
  const { history, entries } = await branchesIn(store, scope);
  return new Map(entries.flatMap((entry) => [...placementsOn(entry, history)]));
}

function stateOf(placement: Placement | undefined): BranchState {
  return placement ? (placement.end?.how ?? 'open') : 'unknown';
}

function summaryOf(entry: BranchEntry, history: ProjectHistory): Summary[] {
  const { name } = entry;
  const said = entry.said.filter(({ erased }) => !erased);
  const [first, last] = [said[0], said.at(-1)];
  if (!name || !first || !last) return [];
  const placement = placementsOn(entry, history).get(last.fact);
  const times = { firstSaidAt: iso(first.at), lastSaidAt: iso(last.at), endedAt: isoIfSet(placement?.end?.at) };
  return [{ name, state: stateOf(placement), facts: said.length, ...times }];
}

function summaryLine({ name, state, facts, lastSaidAt, endedAt }: Summary): string {
  const fate = endedAt ? `${state} ${when(endedAt)}` : state === 'unknown' ? 'fate unknown' : state;
  return `- ${inline(name)}: ${fate}; ${count(facts, 'fact')}, the last said ${when(lastSaidAt)}`;
}
