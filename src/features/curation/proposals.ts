import { z } from 'zod';
import { quote, refuse } from '../../core/call/arguments.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineOperation, defineRead, type Reply } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { count, factLine, inline, when } from '../../core/view/lines.ts';
import { Pager, type Source } from '../../core/view/paging.ts';
import { iso, presentRows } from '../../core/view/present.ts';
import { walkLedger } from '../../core/view/scan.ts';
import { distinctRows, type ReadView, readViewOf, rowsOfFacts, visibleFacts } from '../../core/view/view.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { HithertoError } from '../../shared/errors.ts';
import { newId } from '../../shared/ids.ts';
import type { Writer } from '../../store/store.ts';
import { contains } from '../../timeline/intervals.ts';
import { confirmAnchors } from '../code/anchors.ts';
import { loadRatings } from '../usage/ratings.ts';
import { addSignal } from '../usage/signals.ts';
import { isAboutRemovedCode, PROPOSAL_TYPES, type ProposalEntry, type StepEntry } from './ledgers.ts';
import { previewInput, previewOutput, writeOrPreview } from './preview.ts';
import { commitStep, howToUndo, logStep } from './steps.ts';
import { type Subject, subjectOf } from './subject.ts';
import { promoteFact } from './tiers.ts';

export const PROJECTS_FOR_PROMOTION = 2;

const proposal = z.object({
  id: z.string(),
  type: z.enum(PROPOSAL_TYPES),
  at: z.iso.datetime(),
  reason: z.string(),
  facts: z.array(shapes.fact).describe("For a promotion, each project's own, earliest first."),
});

type Proposal = z.output<typeof proposal>;

export const proposals = defineRead({
  title: 'List proposals',
  description:
    'What consolidation asks of a reviewer, newest first: facts to promote, and facts to confirm as still true.',
  role: 'reader',
  input: z.strictObject({ type: z.enum(PROPOSAL_TYPES).optional(), ...fields.paging }),
  output: z.object({ proposals: z.array(proposal), cursor: shapes.cursor }),

  async run(input, context) {
    const { type, limit = fields.DEFAULT_LIMIT } = input;
    const view = readViewOf(context);
    const open: Source<Proposal> = async function* ({ position: start }) {
      for await (const { record, position } of walkLedger(view.store, 'proposals', { order: 'newest', start, limit })) {
        const item = record.type === (type ?? record.type) && (await ifOpen(view, record));
        if (item) yield { item, place: { position, skip: 0 } };
      }
    };
    const page = await new Pager(input, view.knownAt).read([open], limit);
    const blocks = page.items.map(({ id, reason, facts }) =>
      [`[${id}] ${reason}`, ...facts.map(factLine)].join('\n  '),
    );
    const heading = blocks.length > 0 ? 'Proposals. Answer with proposal_settle: confirm or dismiss.' : 'No proposals.';
    return {
      data: { proposals: [...page.items], cursor: page.cursorAfter(blocks.length) },
      text: () => withinBudget(heading, blocks, (shown) => moreAt(page.cursorAfter(shown))),
    };
  },
});

const settled = z.object({
  fact: shapes.fact.describe('After a promotion, the restatement for the whole dataset.'),
  contradictions: z.array(shapes.contradiction),
  step: z.string().describe('Its id in the curation log.'),
});

const VERDICTS = { confirm: 'Confirmed as still true', dismiss: 'Dismissed the proposal on', end: 'Ended' } as const;

type Verdict = keyof typeof VERDICTS;
type Settled = Reply<z.output<typeof settled>>;

export const proposalSettle = defineOperation({
  title: 'Answer a proposal',
  description:
    'confirm promotes the fact, or notes that it is still true. end says that it no longer is. dismiss closes the ' +
    'proposal and changes nothing. It is refused if somebody has answered meanwhile.',
  role: 'reviewer',
  effect: 'stores',
  positional: 'id',
  input: z.strictObject({ id: fields.name, verdict: z.enum(['confirm', 'dismiss', 'end']), ...previewInput }),
  output: settled.extend(previewOutput),
  execute: ({ id, verdict, ...previewing }, runtime) =>
    writeOrPreview(runtime, previewing, (context) => answer(context, id, verdict)),
});

async function answer(context: Context<Writer>, id: string, verdict: Verdict): Promise<Settled> {
  const { caller, calendar } = context;
  const { now } = calendar;
  const view = readViewOf(context);
  const edits = new LedgerEdits(context.store);
  const entry = await edits.get('proposals', id);
  const open = entry && (await ifOpen(view, entry));
  if (!open) throw await whyClosed(view, id, entry);
  if (verdict === 'end' && entry.type === 'promotion')
    refuse('verdict: a promotion is confirmed or dismissed. To end a fact, retire it.');
  const subjects: Subject[] = [];
  for (const fact of open.facts) subjects.push(await subjectOf(context, fact.id));
  const [first, ...alike] = subjects as [Subject, ...Subject[]];
  edits.put('proposals', { ...entry, closedAt: now });
  if (verdict === 'confirm' && entry.type === 'promotion')
    return promoteFact(context, edits, first, { proposal: id, alike });

  const ids = open.facts.map((fact) => fact.id);
  const signal = { type: 'confirmed', user: caller.user.toLowerCase(), at: now } as const;
  if (verdict === 'confirm') for (const { head } of subjects) await addSignal(edits, head.claim, signal, now);
  if (verdict === 'confirm') await confirmAnchors(edits, ids);
  const act = { type: 'retire', how: 'ended', by: caller.user, learnedAt: now, at: now, alone: false } as const;
  const rulings = verdict === 'end' ? ids.map((fact) => ({ ...act, id: newId('r'), fact })) : [];
  const done = logStep(context, edits, { action: verdict, facts: ids, proposal: id });
  await commitStep(context, edits, done, { rulings });
  const { fact } = await subjectOf(context, first.head.id);
  return {
    data: { fact, contradictions: [], step: done.key },
    text: () => `${VERDICTS[verdict]}: ${factLine(fact)}\n${howToUndo(done)}`,
  };
}

const ANSWERS: Partial<Record<StepEntry['action'], string>> = {
  confirm: 'confirmed that it is still true',
  end: 'said that it is no longer true',
  promote: 'made it team-wide',
  dismiss: 'left it as it is',
};

/** Of two reviewers who answer at once, the second hears of the first. */
async function whyClosed(view: ReadView, id: string, entry: ProposalEntry | undefined): Promise<HithertoError> {
  if (!entry || (await visibleFacts(view, entry.facts)).size === 0) {
    return new HithertoError('not_found', `id: there is no open proposal ${quote(id)}. proposals lists them.`);
  }
  const start = { at: entry.closedAt ?? view.knownAt, key: '' };
  const step = (await view.store.listEntries('steps', { order: 'oldest', start, limit: 1 })).find(
    ({ proposal }) => proposal === id,
  );
  const did = step && ANSWERS[step.action];
  const cause = did
    ? `${inline(step.by)} answered this first, at ${when(iso(step.at))}, and ${did}`
    : 'This is no open proposal any more: its fact has been ended, restated or promoted since';
  return new HithertoError('conflict', `${cause}. Nothing was stored.`);
}

/** The proposal as this viewer sees it, unless it was answered or events have overtaken it. */
async function ifOpen(
  view: ReadView,
  { key: id, type, at, facts: ids, closedAt }: ProposalEntry,
): Promise<Proposal | undefined> {
  if (closedAt !== undefined) return undefined;
  const visible = [...(await visibleFacts(view, ids)).values()];
  const rows = distinctRows([...(await rowsOfFacts(view, visible)).values()].flat())
    .filter((row) => contains(row, view.knownAt))
    .sort((a, b) => a.from - b.from);
  if (rows.length === 0) return undefined;
  const facts = await presentRows(view, rows);
  const offered = (reason: string): Proposal => ({ id, type, at: iso(at), reason, facts });
  if (isAboutRemovedCode(id)) {
    const stale = facts.filter((fact) => fact.stale);
    const { commit, file, symbol = file } = stale[0]?.stale ?? {};
    return commit
      ? { ...offered(`Still true? ${symbol} was removed in ${commit.slice(0, 7)}.`), facts: stale }
      : undefined;
  }

  const rated = rows.map(await loadRatings(view, rows));
  if (type === 'still-true') {
    const confirmedAt = Math.max(...rated.map((one) => one.confirmedAt));
    return confirmedAt > at
      ? undefined
      : offered(`Still true? It is much used, and was last confirmed on ${iso(confirmedAt).slice(0, 10)}.`);
  }
  const projects = new Set(rows.map(({ scope }) => scope)).size;
  const promoted = rated.some(({ linked }) =>
    linked.some((row) => row.scope === 'dataset' && contains(row, view.knownAt)),
  );
  if (promoted || projects < PROJECTS_FOR_PROMOTION) return undefined;
  return offered(`Promote to the whole dataset? It is stated in ${count(projects, 'project')}.`);
}
