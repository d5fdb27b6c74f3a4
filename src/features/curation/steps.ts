import { z } from 'zod';
import { auditEntry } from '../../core/call/audit.ts';
import type { Context, Effects } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { count, factLine, inline, when } from '../../core/view/lines.ts';
import { iso, isoIfSet } from '../../core/view/present.ts';
import type { ReadView } from '../../core/view/view.ts';
import { type Additions, append } from '../../core/write/append.ts';
import type { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { newId } from '../../shared/ids.ts';
import type { Writer } from '../../store/store.ts';
import { isAboutRemovedCode, STEPS, type StepEntry } from './ledgers.ts';
import { factsById } from './subject.ts';

// The curation log.

export const step = z.object({
  id: z.string(),
  at: z.iso.datetime(),
  by: z.string(),
  action: z.enum(STEPS),
  facts: z.array(shapes.fact).describe('As they now stand. For promote and demote: the fact, then its restatement.'),
  proposal: z.string().optional(),
  amount: z.int().optional().describe('Days for retention, and messages for expire.'),
  undoes: z.string().optional(),
  undoneAt: z.iso.datetime().optional(),
  undoable: z.boolean(),
});

export type Step = z.output<typeof step>;

export function logStep(
  { caller, calendar }: Context,
  edits: LedgerEdits,
  done: Omit<StepEntry, 'key' | 'at' | 'by'>,
): StepEntry {
  const entry = { key: newId('a'), at: calendar.now, by: caller.user, ...done };
  edits.put('steps', entry);
  return entry;
}

/** Commits a person's step with what it changed, and notes it in the audit log too. */
export function commitStep(
  context: Context<Writer>,
  edits: LedgerEdits,
  done: StepEntry,
  more: Additions = {},
): Promise<Effects> {
  const detail = done.action === context.action ? undefined : done.action;
  edits.put('audit', auditEntry(context, { ids: done.facts, detail }).entry);
  return append(context, { ...more, ...edits.changes });
}

export function isUndoable({ action, proposal = '', undoneAt }: StepEntry): boolean {
  if (action === 'confirm' && isAboutRemovedCode(proposal)) return false;
  return undoneAt === undefined && !['retention', 'expire', 'undo'].includes(action);
}

/** Facts that were erased, or that the viewer may not see, are left out. */
export async function presentSteps(view: ReadView, entries: readonly StepEntry[]): Promise<Step[]> {
  const facts = await factsById(
    view,
    entries.flatMap((entry) => entry.facts),
  );
  return entries.map((entry) => {
    const { key, at, undoneAt, ...rest } = entry;
    const seen = entry.facts.flatMap((id) => facts.get(id) ?? []);
    const undoable = isUndoable(entry) && seen.length === entry.facts.length;
    return { ...rest, id: key, at: iso(at), facts: seen, undoneAt: isoIfSet(undoneAt), undoable };
  });
}

export function stepLines({ action, facts, amount = 0, undoes, undoneAt }: Step): string {
  const details: Partial<Record<Step['action'], string>> = {
    retention: amount === 0 ? 'off' : count(amount, 'day'),
    expire: count(amount, 'message'),
    undo: undoes,
  };
  const heading = [action, details[action], undoneAt && `(undone ${when(undoneAt)})`].filter(Boolean).join(' ');
  return [heading, ...facts.map((fact) => `  ${factLine(fact)}`)].join('\n');
}

export function loggedLines(logged: Step): string {
  return `[${logged.id}] ${when(logged.at)} ${inline(logged.by)}: ${stepLines(logged)}`;
}

export function howToUndo(done: StepEntry): string {
  return isUndoable(done) ? `To undo: curation_undo ${done.key}` : 'This has no undo.';
}
