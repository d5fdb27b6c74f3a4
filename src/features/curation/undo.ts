import { z } from 'zod';
import { quote } from '../../core/call/arguments.ts';
import { checkMayChange } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineWrite } from '../../core/call/operation.ts';
import { readViewOf, visibleFacts } from '../../core/view/view.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { HithertoError } from '../../shared/errors.ts';
import { newId } from '../../shared/ids.ts';
import type { StoredFact } from '../../store/records.ts';
import type { RetireRuling } from '../../timeline/log.ts';
import { signalsOn, unlink } from '../usage/signals.ts';
import type { StepEntry } from './ledgers.ts';
import { setPin } from './pins.ts';
import { commitStep, isUndoable, logStep, presentSteps, type Step, step, stepLines } from './steps.ts';
import { subjectOf } from './subject.ts';

export const curationUndo = defineWrite({
  title: 'Undo a curation step',
  description: 'Take back one step of the curation log. Messages that retention removed cannot be brought back.',
  role: 'reviewer',
  positional: 'id',
  input: z.strictObject({ id: fields.name.describe("The step's id") }),
  output: z.object({ step: step.describe('The step that was undone.') }),

  async run({ id }, original) {
    const edits = new LedgerEdits(original.store);
    const entry = await edits.get('steps', id);
    const visible = await visibleFacts(readViewOf(original), entry?.facts ?? []);
    if (!entry || visible.size < entry.facts.length)
      throw new HithertoError(
        'not_found',
        `id: there is no step ${quote(id)}, or its fact was erased. curation_log lists them.`,
      );
    if (!isUndoable(entry)) throw new HithertoError('conflict', `id: ${id} ${whyNot(entry)}.`);
    const facts = entry.facts.map((fact) => visible.get(fact) as StoredFact);
    checkMayChange(original.caller, facts);

    const rulings = await reverse(original, edits, entry, facts);
    const now = Math.max(original.calendar.now, ...rulings.map(({ learnedAt }) => learnedAt));
    const context = { ...original, calendar: { ...original.calendar, now } };
    const proposal = entry.proposal === undefined ? undefined : await edits.get('proposals', entry.proposal);
    const withdrawn = entry.action === 'propose' || entry.action === 'flag';
    if (proposal) edits.put('proposals', { ...proposal, closedAt: withdrawn ? now : undefined });
    const undone = { ...entry, undoneAt: now };
    edits.put('steps', undone);
    const done = logStep(context, edits, { action: 'undo', facts: entry.facts, undoes: id });
    await commitStep(context, edits, done, { rulings });
    const shown = (await presentSteps(readViewOf(context), [undone]))[0] as Step;
    return { data: { step: shown }, text: () => stepLines(shown) };
  },
});

function whyNot({ action, undoneAt }: StepEntry): string {
  if (undoneAt !== undefined) return 'is already undone';
  if (action === 'confirm') return 'untied its facts from their removed code for good';
  if (action === 'undo') return 'is itself an undo. Take the first step again instead';
  return action === 'expire' ? 'removed messages for good' : 'is a setting. Change it with retention';
}

/** Takes back what the step did, and gives the rulings that this needs. */
async function reverse(
  context: Context,
  edits: LedgerEdits,
  entry: StepEntry,
  facts: readonly StoredFact[],
): Promise<RetireRuling[]> {
  const { caller, calendar } = context;
  const [first, second] = facts as [StoredFact, StoredFact];
  const retire = (fact: StoredFact, how: RetireRuling['how'], alone: boolean): RetireRuling => ({
    type: 'retire',
    id: newId('r'),
    by: caller.user,
    learnedAt: calendar.now,
    fact: fact.id,
    how,
    alone,
  });
  switch (entry.action) {
    case 'pin':
    case 'unpin':
      await setPin(context, edits, await subjectOf(context, first.id), entry.action === 'unpin');
      return [];
    case 'link':
      await unlink(edits, first.claim, second.claim, calendar.now);
      return [];
    case 'confirm': {
      for (const { claim } of facts) {
        const before = await signalsOn(edits, claim, calendar.now);
        const signals = before.signals.filter(({ type, at }) => type !== 'confirmed' || at !== entry.at);
        edits.put('signals', { ...before, signals });
      }
      return [];
    }
    case 'end':
      for (const { id } of facts) {
        if ((await subjectOf(context, id)).row.to !== entry.at) {
          throw new HithertoError(
            'conflict',
            'This can no longer be undone: the fact has been ruled on since. Nothing was stored.',
          );
        }
      }
      return facts.map((fact) => ({ ...retire(fact, 'restore', false), last: true }));
    case 'promote':
      return [retire(second, 'wrong', true)];
    case 'demote':
      return [
        retire(second, 'wrong', true),
        retire(first, 'restore', false),
        ...(await otherRetirements(context, first, entry)),
      ];
    default:
      return [];
  }
}

/** A restore lifts every retirement of a fact, so those that were not the step's are made again just after it. */
async function otherRetirements(
  { store, calendar }: Context,
  fact: StoredFact,
  step: StepEntry,
): Promise<RetireRuling[]> {
  const topic = (await store.claims([fact.claim]))[0]?.topic as string;
  const own = ((await store.logs([topic])).get(topic)?.rulings ?? [])
    .flatMap((ruling) => (ruling.type === 'retire' && ruling.fact === fact.id ? ruling : []))
    .sort((a, b) => a.learnedAt - b.learnedAt);
  return own
    .slice(own.findLastIndex(({ how }) => how === 'restore') + 1)
    .filter(({ learnedAt }) => learnedAt !== step.at)
    .map((ruling, index) => ({
      ...ruling,
      id: newId('r'),
      at: ruling.how === 'ended' ? (ruling.at ?? ruling.learnedAt) : ruling.at,
      learnedAt: calendar.now + index + 1,
      recordedAt: undefined,
    }));
}
