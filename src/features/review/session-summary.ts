import { z } from 'zod';
import { inline } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import { isVisible, type ReadView } from '../../core/view/view.ts';
import type { StoredFact, StoredMessage } from '../../store/records.ts';
import type { Ruling } from '../../timeline/log.ts';
import { isInView } from '../../timeline/scope.ts';
import { BY_A_PERSON } from '../curation/subject.ts';
import { summaryKey } from '../reading/ledgers.ts';
import { isWithdrawal, rulingsOn, undoOf } from '../sessions/undo.ts';
import { CORRECTED } from './correct.ts';
import { documentOf } from './side.ts';

/** How far to read from either end of a session, for its title and for its last word. */
export const END = 20;
const TITLE_CHARACTERS = 120;
/** A shorter opening, such as "hi" or "/clear", says little of what a session is about. */
const TITLE_WORDS = 3;

export const summary = z.object({
  id: z.string(),
  title: z.string().describe("A reader's title for it, a document's path, or else how it opens."),
  done: z.string().optional().describe("A reader's account of what was done."),
  open: z.string().optional().describe('And of what was left open.'),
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
  const accounts = await view.store.entries(
    'summaries',
    latest.map(({ sessionId, scope }) => summaryKey(sessionId, scope)),
  );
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
    const { title: given, done, open } = accounts.find(({ sessionId }) => sessionId === id) ?? {};
    const title = inline(path ?? given ?? headingOf(text), TITLE_CHARACTERS);
    summaries.push({
      id,
      title,
      done,
      open,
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

/** A plan's heading, if it opens with one, or else the message itself. */
function headingOf(text: string): string {
  return /^#+ +(.+)/m.exec(text.slice(0, TITLE_CHARACTERS * 2))?.[1] ?? text;
}

interface Statements {
  /** In order. Guesses that a reader withdrew are left out, and so is what a person amended. */
  readonly made: readonly StoredFact[];
  readonly undone: boolean;
  readonly sinceUndone: number;
}

export async function statementsOf({ store, viewer }: ReadView, sessionId: string): Promise<Statements> {
  const facts = (await store.facts({ sessionId })).filter((fact) => isVisible(fact, viewer));
  const rulings = await rulingsOn(store, facts);
  const lastRetirement = (fact: StoredFact): Ruling | undefined =>
    rulings(fact).findLast(({ type }) => type === 'retire');
  const amendedAt = new Set(
    facts.flatMap(({ extractor, recordedAt }) => (extractor === BY_A_PERSON ? recordedAt : [])),
  );
  const isReplaced = (fact: StoredFact): boolean =>
    rulings(fact).slice(-1).some(isWithdrawal) ||
    rulings(fact).some(
      (ruling) =>
        ruling.note === CORRECTED &&
        amendedAt.has(ruling.learnedAt) &&
        ruling.type === 'retire' &&
        ruling.how === 'wrong',
    );
  const made = facts.filter((fact) => !isReplaced(fact)).sort((a, b) => a.place - b.place);
  const undo = await undoOf(store, sessionId);
  if (undo?.how !== 'wrong') return { made, undone: false, sinceUndone: 0 };
  return {
    made,
    undone: true,
    sinceUndone: made.filter((fact) => fact.recordedAt > undo.learnedAt && !lastRetirement(fact)).length,
  };
}
