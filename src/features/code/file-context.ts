import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineRead } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { factLine, inline, when } from '../../core/view/lines.ts';
import { presentMessage, presentRows } from '../../core/view/present.ts';
import { distinctRows, type ReadView, readViewOf, rowsOfFacts, visibleFacts } from '../../core/view/view.ts';
import { foldName } from '../../language/names.ts';
import type { StoredMessage } from '../../store/records.ts';
import { contains } from '../../timeline/intervals.ts';
import { SURE } from '../../timeline/log.ts';
import { isInView, projectScope } from '../../timeline/scope.ts';
import { seenBy } from '../../timeline/view.ts';
import { type FileEntry, fileKey, PATH_LENGTH } from './ledgers.ts';

const SHOWN = { facts: 20, changes: 5, relatedFiles: 8, factsOfEach: 3 } as const;
const CHANGE_CHARACTERS = 600;
const MESSAGES_READ = 200;
/** A commit with more files than this says nothing of which belong together. */
const FOCUSED_COMMIT = 30;
const USUALLY = { times: 2, share: 0.25 } as const;

const output = z.object({
  path: z.string(),
  facts: z.array(shapes.fact),
  changes: z.array(shapes.message).describe('The latest commits and reviews, newest first.'),
  related: z.array(
    z.object({ path: z.string(), relation: z.enum(['changes with', 'imports']), facts: z.array(shapes.fact) }),
  ),
  moreFacts: z.int().describe('How many older facts about the file were left out.'),
});

type Related = z.output<typeof output>['related'][number];

export const fileContext = defineRead({
  title: 'Before touching a file',
  description:
    'What to know before changing a file: its facts, its latest changes with their reasons, and the facts of the ' +
    'files that it imports or usually changes with.',
  role: 'reader',
  positional: 'path',
  input: z.strictObject({
    path: z.string().trim().min(1).max(PATH_LENGTH).describe('Its path in the repository'),
    project: fields.name.optional(),
    branch: fields.branch,
  }),
  output,

  async run(input, context) {
    const project = input.project ?? context.caller.project;
    const view = readViewOf(context, project);
    const projects = project === undefined ? await syncedProjects(context, view) : [project];
    const entriesOf = (paths: readonly string[]): Promise<FileEntry[]> =>
      view.store.entries(
        'files',
        projects.flatMap((one) => paths.map((path) => fileKey(one, path))),
      );

    const written = input.path.replaceAll('\\', '/').replace(/^\.\//, '');
    const spellings = /^(?:[a-z]:)?\//i.test(written) ? endingsOf(written) : [written];
    const found = (await entriesOf(spellings)).sort((a, b) => b.path.length - a.path.length);
    const path = found[0]?.path ?? written;
    const own = found.filter((entry) => entry.path === path);
    const names = [...new Set([path, ...own.flatMap(({ formerPaths }) => formerPaths)].map(foldName))];

    const mentioning = await view.store.facts({ mentions: names, each: MESSAGES_READ, viewer: view.viewer });
    const facts = await currentFacts(view, [...own.flatMap((entry) => entry.facts), ...mentioning.map(({ id }) => id)]);
    const touching = await view.store.messagesOn(names, MESSAGES_READ, view.viewer);
    const changes = [...new Map(touching.map((message) => [message.key, message])).values()]
      .filter(({ role }) => role !== 'tool')
      .sort((a, b) => b.at - a.at);

    const companions = usualCompanions(changes, names);
    const others = [...new Set([...companions, ...own.flatMap(({ imports }) => imports.map(foldName))])];
    const entries = (await entriesOf(others)).filter((entry) => entry.facts.length > 0);
    const related: Related[] = [];
    const told = new Set(facts.map(({ id }) => id));
    for (const name of others) {
      if (related.length === SHOWN.relatedFiles) break;
      const same = entries.filter((entry) => foldName(entry.path) === name);
      const all = await currentFacts(
        view,
        same.flatMap((entry) => entry.facts),
      );
      const some = all.filter(({ id }) => !told.has(id)).slice(0, SHOWN.factsOfEach);
      for (const { id } of some) told.add(id);
      const relation = companions.includes(name) ? 'changes with' : 'imports';
      if (relation === 'changes with' || some.length > 0)
        related.push({ path: same[0]?.path ?? name, relation, facts: some });
    }

    const data = {
      path,
      facts: facts.slice(0, SHOWN.facts),
      changes: changes.slice(0, SHOWN.changes).map(presentMessage),
      related,
      moreFacts: Math.max(facts.length - SHOWN.facts, 0),
    };
    const shown = related.flatMap((other) => other.facts.map(({ id }) => id));
    return { data, used: data.facts.map(({ id }) => id), shown, text: () => textOf(data) };
  },
});

async function syncedProjects({ store }: Context, { viewer }: ReadView): Promise<string[]> {
  const syncs = await store.listEntries('syncs', { order: 'newest', limit: 1000 });
  return [...new Set(syncs.map(({ project }) => project))].filter((project) => isInView(projectScope(project), viewer));
}

/** Agents know files by their absolute paths, and the server does not know where the clone is. */
function endingsOf(path: string): string[] {
  const steps = path.split('/');
  return steps.slice(1).map((_, index) => steps.slice(index + 1).join('/'));
}

/** Sure ones first, and then the newest. */
async function currentFacts(view: ReadView, ids: readonly string[]): Promise<shapes.Fact[]> {
  const rows = await rowsOfFacts(view, [...(await visibleFacts(view, ids)).values()]);
  const current = distinctRows([...rows.values()].flat())
    .flatMap((row) => seenBy(row, view.viewer))
    .filter((row) => contains(row, view.knownAt));
  current.sort((a, b) => Number(b.confidence >= SURE) - Number(a.confidence >= SURE) || b.from - a.from);
  return presentRows(view, current);
}

/** The files that a fair share of its commits changed too, the most frequent first. */
function usualCompanions(changes: readonly StoredMessage[], names: readonly string[]): string[] {
  const commits = changes.filter(
    ({ sessionId, files = [] }) => sessionId.startsWith('git:') && files.length <= FOCUSED_COMMIT,
  );
  const times = new Map<string, number>();
  for (const file of commits.flatMap(({ files = [] }) => files)) times.set(file, (times.get(file) ?? 0) + 1);
  return [...times]
    .filter(
      ([file, count]) => !names.includes(file) && count >= Math.max(USUALLY.times, commits.length * USUALLY.share),
    )
    .sort(([, a], [, b]) => b - a)
    .slice(0, SHOWN.relatedFiles / 2)
    .map(([file]) => file);
}

function textOf({ path, facts, changes, related, moreFacts }: z.output<typeof output>): string {
  const lines = [
    ...facts.map((fact) => factLine(fact)),
    ...(moreFacts > 0 ? [`${moreFacts} more: recall with this path finds them.`] : []),
    ...(changes.length > 0 ? ['Latest changes:'] : []),
    ...changes.map(
      ({ at, author = '', text }) => `  ${when(at)} ${inline(author)}: ${inline(text, CHANGE_CHARACTERS)}`,
    ),
    ...related.flatMap((other) => [
      `It ${other.relation === 'imports' ? 'imports' : 'usually changes with'} ${inline(other.path)}.`,
      ...other.facts.map((fact) => `  ${factLine(fact)}`),
    ]),
  ];
  if (lines.length > 0) return withinBudget(`About ${inline(path)}:`, lines, leftOut(lines));
  return `Nothing is known about ${inline(path)}. Give its path from the repository's top; \`hitherto sync\` reads its history.`;
}
