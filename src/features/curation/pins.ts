import { z } from 'zod';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineRead, defineWrite } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { factLine } from '../../core/view/lines.ts';
import { presentRows } from '../../core/view/present.ts';
import { distinctRows, type ReadView, readViewOf } from '../../core/view/view.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { SURE } from '../../timeline/log.ts';
import { isPinned, shortlistOf, shortlistsInView } from '../usage/shortlists.ts';
import { commitStep, howToUndo, logStep } from './steps.ts';
import { isUnended, type Subject, subjectOf } from './subject.ts';

/** A hook's context is cut at 10,000 bytes, and holds the pins of three scopes. */
const BYTES_PER_SCOPE = 2800;

export const pin = defineWrite({
  title: 'Pin a fact',
  description: 'Keep a fact in every brief of its scope for as long as it holds, or stop doing so.',
  role: 'reviewer',
  positional: 'id',
  input: z.strictObject({ id: fields.name, pinned: z.boolean().optional().describe('false unpins; default true') }),
  output: z.object({
    fact: shapes.fact,
    pinned: z.boolean(),
    step: z.string().optional().describe('Its id in the curation log, unless nothing changed.'),
  }),

  async run({ id, pinned = true }, context) {
    const edits = new LedgerEdits(context.store);
    const subject = await subjectOf(context, id);
    const { fact } = subject;
    const changed = await setPin(context, edits, subject, pinned);
    const done = changed ? logStep(context, edits, { action: pinned ? 'pin' : 'unpin', facts: [fact.id] }) : undefined;
    if (done) await commitStep(context, edits, done);
    const line = `${pinned ? 'Pinned' : 'Not pinned'}: ${factLine(fact)}`;
    return { data: { fact, pinned, step: done?.key }, text: () => (done ? `${line}\n${howToUndo(done)}` : line) };
  },
});

export const pins = defineRead({
  title: 'List pinned facts',
  description: 'The pinned facts that hold now or later.',
  role: 'reader',
  positional: 'project',
  input: z.strictObject({
    project: fields.name.optional().describe('This project plus team-wide facts; omit for all'),
  }),
  output: z.object({ facts: z.array(shapes.fact) }),

  async run({ project }, context) {
    const view = readViewOf(context, project);
    const claims = (await shortlistsInView(view)).flatMap((shortlist) => shortlist.pins);
    const facts = await presentRows(view, await unended(view, claims));
    const lines = facts.map((fact) => `- ${factLine(fact)}`);
    const heading = facts.length > 0 ? 'Pinned:' : 'Nothing is pinned.';
    return { data: { facts }, text: () => withinBudget(heading, lines, leftOut(lines)) };
  },
});

/** Whether anything changed. */
export async function setPin(
  context: Context,
  edits: LedgerEdits,
  { row, head }: Subject,
  pinned: boolean,
): Promise<boolean> {
  const view = readViewOf(context);
  const shortlist = await shortlistOf(edits, row.scope, view.knownAt);
  if (isPinned(row, [shortlist]) === pinned) return false;
  if (pinned) await checkPinnable(view, row, shortlist.pins);
  const others = shortlist.pins.filter((claim) => !row.claims.includes(claim));
  edits.put('shelves', { ...shortlist, pins: pinned ? [...others, head.claim] : others });
  return true;
}

async function checkPinnable(view: ReadView, row: IndexedRow, pinned: readonly string[]): Promise<void> {
  if (!isUnended(row, view.knownAt))
    throw new HithertoError(
      'conflict',
      `id: ${row.id} no longer holds, so no brief would show it. Pin what holds now.`,
    );
  if (row.confidence < SURE)
    throw new HithertoError('conflict', `id: ${row.id} is unsure, and is never briefed. Confirm it first.`);
  checkRoom(await presentRows(view, [row, ...(await unended(view, pinned))]), row.id);
}

/** Passes a fact's pin on to its correction. The old claim stays listed, so that undoing the correction finds it pinned. */
export async function carryPin(
  context: Context,
  edits: LedgerEdits,
  row: IndexedRow,
  { claim, text, reason }: StoredFact,
): Promise<void> {
  const view = readViewOf(context);
  const shortlist = await shortlistOf(edits, row.scope, view.knownAt);
  if (!isPinned(row, [shortlist])) return;
  const facts = await presentRows(view, await unended(view, shortlist.pins));
  checkRoom(
    facts.map((fact) => (fact.id === row.id ? { ...fact, text, reason } : fact)),
    row.id,
  );
  edits.put('shelves', { ...shortlist, pins: [...new Set([...shortlist.pins, claim])] });
}

function checkRoom(facts: readonly shapes.Fact[], id: string): void {
  if (Buffer.byteLength(facts.map(factLine).join('\n- ')) > BYTES_PER_SCOPE) {
    throw new HithertoError(
      'too_large',
      `id: the pins of one scope may take ${BYTES_PER_SCOPE} bytes of a brief, and ${id} does not fit. Unpin another, or shorten it.`,
    );
  }
}

async function unended({ store, knownAt }: ReadView, claims: readonly string[]): Promise<IndexedRow[]> {
  const rows = claims.length === 0 ? [] : await store.rows({ claims }, knownAt);
  return distinctRows(rows)
    .filter((row) => isUnended(row, knownAt))
    .sort((a, b) => a.from - b.from);
}
