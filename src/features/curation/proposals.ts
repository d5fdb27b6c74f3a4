import { z } from 'zod';
import { quote } from '../../core/call/arguments.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineRead, defineWrite, type Reply } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { moreAt, withinBudget } from '../../core/view/budget.ts';
import { count, factLine } from '../../core/view/lines.ts';
import { Pager, type Source } from '../../core/view/paging.ts';
import { iso, presentRows } from '../../core/view/present.ts';
import { walkLedger } from '../../core/view/scan.ts';
import { distinctRows, type ReadView, readViewOf, rowsOfFacts, visibleFacts } from '../../core/view/view.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { Writer } from '../../store/store.ts';
import { contains } from '../../timeline/intervals.ts';
import { appraiser } from '../usage/appraiser.ts';
import { addSignal } from '../usage/signals.ts';
import { PROPOSAL_TYPES, type ProposalEntry } from './ledgers.ts';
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

export const proposalSettle = defineWrite({
  title: 'Answer a proposal',
  description:
    'confirm promotes the fact, or notes that it is still true. dismiss closes the proposal and changes nothing. ' +
    'For a fact that is no longer true, use retire.',
  role: 'reviewer',
  positional: 'id',
  input: z.strictObject({ id: fields.name, verdict: z.enum(['confirm', 'dismiss']) }),
  output: settled,

  async run({ id, verdict }, context) {
    const edits = new LedgerEdits(context.store);
    const entry = await edits.get('proposals', id);
    const open = entry && (await ifOpen(readViewOf(context), entry));
    if (!open)
      throw new HithertoError('not_found', `id: there is no open proposal ${quote(id)}. proposals lists them.`);
    const subjects: Subject[] = [];
    for (const fact of open.facts) subjects.push(await subjectOf(context, fact.id));
    const [first, ...alike] = subjects as [Subject, ...Subject[]];
    edits.put('proposals', { ...entry, closedAt: context.calendar.now });
    if (verdict === 'confirm' && entry.type === 'promotion')
      return promoteFact(context, edits, first, { proposal: id, alike });
    return close(context, edits, open, first, verdict);
  },
});

async function close(
  context: Context<Writer>,
  edits: LedgerEdits,
  { id, facts }: Proposal,
  { head, fact }: Subject,
  action: 'confirm' | 'dismiss',
): Promise<Reply<z.output<typeof settled>>> {
  const { now } = context.calendar;
  const user = context.caller.user.toLowerCase();
  if (action === 'confirm') await addSignal(edits, head.claim, { type: 'confirmed', user, at: now }, now);
  const done = logStep(context, edits, { action, facts: facts.map((other) => other.id), proposal: id });
  await commitStep(context, edits, done);
  const heading = action === 'confirm' ? 'Confirmed as still true' : 'Dismissed the proposal on';
  return {
    data: { fact, contradictions: [], step: done.key },
    text: () => `${heading}: ${factLine(fact)}\n${howToUndo(done)}`,
  };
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
  const appraised = rows.map(await appraiser(view, rows));
  const offered = async (reason: string): Promise<Proposal> => ({
    id,
    type,
    at: iso(at),
    reason,
    facts: await presentRows(view, rows),
  });

  if (type === 'still-true') {
    const confirmedAt = Math.max(...appraised.map((one) => one.confirmedAt));
    return confirmedAt > at
      ? undefined
      : offered(`Still true? It is much used, and was last confirmed on ${iso(confirmedAt).slice(0, 10)}.`);
  }
  const projects = new Set(rows.map(({ scope }) => scope)).size;
  const promoted = appraised.some(({ linked }) =>
    linked.some((row) => row.scope === 'dataset' && contains(row, view.knownAt)),
  );
  if (promoted || projects < PROJECTS_FOR_PROMOTION) return undefined;
  return offered(`Promote to the whole dataset? It is stated in ${count(projects, 'project')}.`);
}
