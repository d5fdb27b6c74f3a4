import { z } from 'zod';
import { inline } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import { isVisible, type ReadView } from '../../core/view/view.ts';
import type { StoredFact, StoredMessage } from '../../store/records.ts';
import type { RetireRuling } from '../../timeline/log.ts';
import { isInView } from '../../timeline/scope.ts';
import { documentOf } from './side.ts';

/** How far to read from either end of a session, for its title and for its last word. */
export const END = 20;
const TITLE_CHARACTERS = 160;
/** A shorter opening, such as "hi" or "/clear", says little of what a session is about. */
const TITLE_WORDS = 3;

export const summary = z.object({
  id: z.string(),
  title: z.string().describe("A reader's title for it, a document's path, or else how it opens."),
  document: z.boolean(),
  author: z.string(),
  project: z.string().optional(),
  branch: z.string().optional(),
  lastAt: z.iso.datetime(),
  facts: z.int().describe('How many statements it made.'),
  undone: z.boolean().describe('It was retired as a whole, and not restored.'),
});

export function isSpoken({ role, scope }: StoredMessage, { viewer }: ReadView): boolean {
  return role !== 'tool' && isInView(scope, viewer);
}

/** The sessions that these messages are of. */
export async function summarize(view: ReadView, latest: readonly StoredMessage[]): Promise<z.output<typeof summary>[]> {
  const spans = latest.map(({ sessionId }) => ({ sessionId, first: 0, last: END }));
  const openings = (spans.length === 0 ? [] : await view.store.turns(spans))
    .filter((message) => isSpoken(message, view))
    .sort((a, b) => a.place - b.place);
  const summaries: z.output<typeof summary>[] = [];
  for (const last of latest) {
    const { sessionId: id, project, branch, at } = last;
    const own = openings.filter(({ sessionId }) => sessionId === id);
    const opening = own.find(
      ({ role, text }) => role === 'user' && text.split(/\s+/, TITLE_WORDS).length === TITLE_WORDS,
    );
    const { text, author } = opening ?? own[0] ?? last;
    const { made, undone } = await statementsOf(view, id);
    const path = documentOf(id);
    const title = inline(path ?? text.replace(/^\s*#+ /, ''), TITLE_CHARACTERS);
    summaries.push({
      id,
      title,
      document: path !== undefined,
      author,
      project,
      branch,
      lastAt: iso(at),
      facts: made.length,
      undone,
    });
  }
  return summaries;
}

interface Statements {
  /** In order. Those that were taken back one by one, as by a reader or a correction, are left out. */
  readonly made: readonly StoredFact[];
  readonly undone: boolean;
  readonly sinceUndone: number;
}

export async function statementsOf(view: ReadView, sessionId: string): Promise<Statements> {
  const { store, viewer } = view;
  const facts = (await store.facts({ sessionId })).filter((fact) => isVisible(fact, viewer));
  const voided = await voidedAt(view, facts);
  // Undoing a session voids each statement as those do. The audit entry of the same moment tells them apart.
  const undoings = new Set<number>();
  for (const at of new Set([...voided.values()].flat())) {
    const [entry] = await store.listEntries('audit', { order: 'oldest', start: { at, key: '' }, limit: 1 });
    if (entry?.at === at && entry.action === 'retire' && entry.sessionId === sessionId) undoings.add(at);
  }
  const made = facts
    .filter(({ id }) => (voided.get(id) ?? []).every((at) => undoings.has(at)))
    .sort((a, b) => a.place - b.place);
  const undone = undoings.size > 0;
  return { made, undone, sinceUndone: undone ? made.filter(({ id }) => !voided.get(id)?.length).length : 0 };
}

/** For each statement, the moments of the rulings in force that say of it alone that it never held. */
async function voidedAt({ store }: ReadView, facts: readonly StoredFact[]): Promise<Map<string, number[]>> {
  if (facts.length === 0) return new Map();
  const claims = await store.claims([...new Set(facts.map(({ claim }) => claim))]);
  const logs = await store.logs([...new Set(claims.map(({ topic }) => topic))]);
  const inForce = new Map(facts.map(({ id }): [string, RetireRuling[]] => [id, []]));
  for (const ruling of [...logs.values()].flatMap(({ rulings }) => rulings).sort((a, b) => a.learnedAt - b.learnedAt)) {
    if (ruling.type !== 'retire') continue;
    const own = inForce.get(ruling.fact);
    if (ruling.how !== 'restore') own?.push(ruling);
    else own?.splice(0);
  }
  return new Map(
    [...inForce].map(([id, own]) => [
      id,
      own.flatMap(({ how, alone, learnedAt }) => (alone && how === 'wrong' ? learnedAt : [])),
    ]),
  );
}
