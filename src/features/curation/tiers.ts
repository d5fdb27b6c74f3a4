import { z } from 'zod';
import { refuse } from '../../core/call/arguments.ts';
import { checkMayChange, projectToWrite } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineOperation, type Reply } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { factLine } from '../../core/view/lines.ts';
import { readViewOf } from '../../core/view/view.ts';
import { clashLines } from '../../core/write/clashes.ts';
import { compose, type NewFact } from '../../core/write/compose.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { receiptFor } from '../../core/write/receipt.ts';
import { HithertoError } from '../../shared/errors.ts';
import { newId } from '../../shared/ids.ts';
import type { Writer } from '../../store/store.ts';
import { contains } from '../../timeline/intervals.ts';
import { type RetireRuling, SURE } from '../../timeline/log.ts';
import { isNarrower, isPersonal } from '../../timeline/scope.ts';
import { link } from '../usage/signals.ts';
import type { StepEntry } from './ledgers.ts';
import { previewInput, previewOutput, writeOrPreview } from './preview.ts';
import { commitStep, howToUndo, logStep } from './steps.ts';
import { provenanceOf, type Subject, subjectOf } from './subject.ts';

// Moving a fact between scopes. These are the only steps of curation that add to the log, and they start now.

const moved = z.object({
  fact: shapes.fact.describe('The restatement in the new scope.'),
  contradictions: z.array(shapes.contradiction),
  step: z.string().describe('Its id in the curation log.'),
});

type Moved = z.output<typeof moved>;

interface Destination {
  readonly project?: string;
  readonly personal?: boolean;
}

export const promote = defineOperation({
  title: 'Promote a fact',
  description: 'Restate a fact in a wider scope from now on: the whole dataset, or a project for a personal fact.',
  role: 'reviewer',
  effect: 'stores',
  positional: 'id',
  input: z.strictObject({
    id: fields.name,
    project: fields.name.optional().describe('Omit for the whole dataset'),
    ...previewInput,
  }),
  output: moved.extend(previewOutput),

  execute: ({ id, project, ...previewing }, runtime) =>
    writeOrPreview(runtime, previewing, async (context) =>
      promoteFact(context, new LedgerEdits(context.store), await subjectOf(context, id), { project }),
    ),
});

export const demote = defineOperation({
  title: 'Demote a fact',
  description: 'End a fact now, and restate it in a narrower scope: one project, or its author alone.',
  role: 'reviewer',
  effect: 'stores',
  positional: 'id',
  input: z.strictObject({
    id: fields.name,
    project: fields.name.optional().describe('The project that keeps it'),
    personal: z.boolean().optional().describe('Only its first author keeps it'),
    ...previewInput,
  }),
  output: moved.extend(previewOutput),

  execute: ({ id, project, personal, ...previewing }, runtime) =>
    writeOrPreview(runtime, previewing, (context) => demoteFact(context, id, { project, personal })),
});

async function demoteFact(
  context: Context<Writer>,
  id: string,
  { project, personal = false }: Destination,
): Promise<Reply<Moved>> {
  const { store, caller, calendar } = context;
  if ((project !== undefined) === personal) refuse('Give either project or personal, and not both.');
  const subject = await subjectOf(context, id);
  const { head } = subject;
  const copy = restated(context, subject, { project, personal });
  if (!isNarrower(copy.fact.scope, head.scope))
    refuse(`id: ${id} is ${tierOf(subject)}, and that is no narrower. The order is: whole dataset, project, personal.`);
  if (personal && caller.role !== 'admin' && head.author.toLowerCase() !== caller.user.toLowerCase())
    throw new HithertoError('forbidden', "personal: making somebody else's fact personal needs the role admin.");

  const edits = new LedgerEdits(store);
  const done = logStep(context, edits, { action: 'demote', facts: [head.id, copy.fact.id] });
  const act = { type: 'retire', id: newId('r'), by: caller.user, learnedAt: calendar.now, alone: false } as const;
  return commitMove(context, edits, done, copy, [{ ...act, fact: head.id, how: 'ended', at: calendar.now }]);
}

export async function promoteFact(
  context: Context<Writer>,
  edits: LedgerEdits,
  subject: Subject,
  { project, proposal, alike = [] }: Destination & { proposal?: string; alike?: readonly Subject[] },
): Promise<Reply<Moved>> {
  const { store, calendar } = context;
  const { head, fact } = subject;
  const copy = restated(context, subject, { project });
  if (!isNarrower(head.scope, copy.fact.scope))
    refuse(
      `id: ${head.id} is ${tierOf(subject)}, and that is no wider. The order is: personal, project, whole dataset.`,
    );
  if (fact.disputed) throw new HithertoError('conflict', `id: ${head.id} is disputed. Settle that dispute first.`);
  const there = (await store.rows({ claims: [copy.fact.claim] }, calendar.now)).find((row) =>
    contains(row, calendar.now),
  );
  if (there) throw new HithertoError('conflict', `id: the same already holds in that scope, as ${there.id}.`);

  const done = logStep(context, edits, { action: 'promote', facts: [head.id, copy.fact.id], proposal });
  for (const other of [subject, ...alike]) await link(edits, other.head.claim, copy.fact.claim, calendar.now);
  return commitMove(context, edits, done, copy, []);
}

/** The same words by the same author. It announces no change, so it disturbs no project's own exception. */
function restated(context: Context, { row, head, fact }: Subject, { project, personal }: Destination): NewFact {
  const { caller, calendar } = context;
  if (!contains(row, calendar.now))
    throw new HithertoError('conflict', `id: ${head.id} does not hold now, so it cannot be moved.`);
  if (row.branch)
    throw new HithertoError(
      'conflict',
      `id: ${head.id} holds only on the branch ${row.branch}. Move it once that is merged.`,
    );
  if (row.confidence < SURE) throw new HithertoError('conflict', `id: ${head.id} is unsure. Confirm it first.`);
  if (project !== undefined) projectToWrite(caller, project);
  const validity = { validTo: row.to, rest: head.gist ?? head.text };
  const copy = compose(
    {
      ...fact,
      project,
      personal,
      author: head.author,
      things: head.things,
      keywords: head.keywords,
      quotes: undefined,
      learnedAt: calendar.now,
      validity,
    },
    context,
  );
  checkMayChange(caller, [{ ...copy.fact, id: 'The promoted fact' }]);
  return { ...copy, fact: { ...copy.fact, ...provenanceOf(head), announces: false, corrects: false } };
}

async function commitMove(
  context: Context<Writer>,
  edits: LedgerEdits,
  done: StepEntry,
  copy: NewFact,
  rulings: readonly RetireRuling[],
): Promise<Reply<Moved>> {
  const effects = await commitStep(context, edits, done, { facts: [copy], rulings, origin: 'moved' });
  const receipt = await receiptFor(readViewOf(context), [copy.fact], effects);
  const fact = receipt.facts[0] as shapes.Fact;
  const heading = `${done.action === 'promote' ? 'Promoted' : 'Demoted'}: ${factLine(fact)}`;
  const lines = [howToUndo(done), ...clashLines(receipt)];
  return {
    data: { fact, contradictions: receipt.contradictions, step: done.key },
    text: () => withinBudget(heading, lines, leftOut(lines)),
  };
}

function tierOf({ row: { scope } }: Subject): string {
  if (scope === 'dataset') return "the whole dataset's";
  return isPersonal(scope) ? 'personal' : "a project's";
}
