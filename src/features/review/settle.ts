import { z } from 'zod';
import { quote, refuse } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { checkMayChange } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineOperation, type Reply } from '../../core/call/operation.ts';
import { startOf } from '../../core/call/times.ts';
import { loadAliases } from '../../core/search/aliases.ts';
import { leftOut, withinBudget } from '../../core/view/budget.ts';
import { factLine, inline, when } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import { isVisible, type ReadView, readViewOf, requireFacts } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { judge } from '../../core/write/detect.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { StoredFact } from '../../store/records.ts';
import type { Writer } from '../../store/store.ts';
import { SURE } from '../../timeline/log.ts';
import { dryRun } from '../curation/preview.ts';
import { type Dispute, disputeOf, versionOf } from './dispute.ts';
import { outcome, outcomeOf } from './outcome.ts';
import { restatementOf } from './restatement.ts';
import { lastRulingOn, type Topic, topicOf } from './topic-log.ts';
import { answerTo, rulingsFor, rulingsForAnswer } from './verdicts.ts';

const input = z.strictObject({
  id: fields.name.describe('The id of any contradiction in the question'),
  verdict: z.enum(['right', 'changed', 'both', 'none']),
  keep: fields.name.optional().describe('The side that stands; for right and changed'),
  at: fields.time.optional().describe('Since when; for changed and none'),
  answer: fields.prose.optional().describe('What is true instead; for none'),
  object: fields.prose.optional().describe("The answer's value, if the sides have a subject and predicate"),
  note: fields.prose.optional(),
  seen: fields.name.optional().describe("The question's version. If it has changed since, the call is refused"),
  preview: z.boolean().optional().describe('Give the outcome and store nothing'),
});

const output = outcome.extend({ receipt: z.string().optional().describe('For unsettle. A preview has none.') });

type Input = z.output<typeof input>;

const NEEDS: Record<Input['verdict'], { needs?: keyof Input; takes: readonly (keyof Input)[] }> = {
  right: { needs: 'keep', takes: ['keep'] },
  changed: { needs: 'keep', takes: ['keep', 'at'] },
  both: { takes: [] },
  none: { needs: 'answer', takes: ['answer', 'object', 'at'] },
};

export const settle = defineOperation({
  title: 'Settle a question',
  description:
    'Rule on every side of a disputed question in one write. right: the rivals of keep never held. changed: keep ' +
    'took over at `at`. both: they all hold, which also undoes an automatic win. none: answer replaces them all.',
  role: 'reviewer',
  effect: 'stores',
  positional: 'id',
  input,
  output,

  execute(given, runtime) {
    const { needs, takes } = NEEDS[given.verdict];
    if (needs && given[needs] === undefined) refuse(`${needs} is required for the verdict "${given.verdict}".`);
    const stray = (['keep', 'at', 'answer', 'object'] as const).find((name) => given[name] && !takes.includes(name));
    if (stray) refuse(`${stray} does not go with the verdict "${given.verdict}". Leave it out.`);
    const work = (context: Context<Writer>): Promise<Reply<z.output<typeof output>>> => rule(given, context);
    return given.preview ? dryRun(runtime, work) : runtime.write(work);
  },
});

async function rule(given: Input, context: Context<Writer>): Promise<Reply<z.output<typeof output>>> {
  const { verdict, keep, note, preview } = given;
  const { caller, calendar } = context;
  const view = readViewOf(context);
  const dispute = await disputeOf(view, given.id);
  const ids = dispute.sides.map(({ id }) => id);
  const facts = await requireFacts(view, 'id', ids);
  checkMayChange(caller, facts);
  const topic = await topicOf(view, facts[0] as StoredFact);
  checkUnchanged(view, dispute, topic, given.seen);
  const at = startOf('at', given.at, calendar);
  if (keep !== undefined) checkKept(facts, keep, at);

  const ledgerWrites = [auditEntry(context, { ids: dispute.edges.map(({ id }) => id), detail: verdict })];
  let receipt: string | undefined;
  if (verdict === 'none') {
    const worded = { text: given.answer as string, object: given.object, reason: note, from: at };
    const answer = answerTo(dispute, facts, worded, context);
    const aliases = await loadAliases(context.store);
    const same = facts.find(
      (side) => side.claim === answer.fact.claim || judge(side, answer.fact, aliases)?.relation === 'same',
    );
    if (same) refuse(`answer says the same as ${same.id} (${quote(same.text)}). Keep that side with "right".`);
    await append(context, { facts: [answer], rulings: rulingsForAnswer(dispute, answer.fact, note), ledgerWrites });
    receipt = answer.fact.id;
  } else {
    const act = { keep, at, note, by: caller.user, learnedAt: calendar.now };
    const rulings = await rulingsFor(view, dispute, topic.log, {
      ...act,
      verdict: verdict === 'right' ? 'wrong' : verdict,
    });
    // A person now vouches for it. Left unsure it would never be briefed, and left inferred it would fade.
    const kept = dispute.sides.find(({ id }) => id === keep);
    const isWeak = kept !== undefined && (kept.confidence < SURE || kept.basis === 'inferred');
    const confirmed = isWeak ? facts.filter(({ id }) => id === keep) : [];
    await append(context, { facts: confirmed.map((fact) => restatementOf(fact, context)), rulings, ledgerWrites });
    receipt = rulings[0]?.id;
  }

  const after = await outcomeOf(view, dispute, verdict === 'none' ? receipt : undefined);
  const lines = after.told.map((fact) => `- ${factLine(fact)}`);
  const heading = preview ? 'Preview only. Agents would be told:' : `Settled (receipt ${receipt}). Agents are told:`;
  return {
    data: { ...after, receipt: preview ? undefined : receipt },
    text: () => withinBudget(heading, lines, leftOut(lines)),
  };
}

/** Inside the write, so that of two reviewers who rule at once, the second always hears of the first. */
function checkUnchanged({ knownAt, viewer }: ReadView, dispute: Dispute, topic: Topic, seen: string | undefined): void {
  const [edge] = dispute.edges;
  const ruled = edge.ruling !== undefined && edge.openUntil <= knownAt;
  if (edge.knownTo > knownAt && (seen === undefined ? !ruled : seen === versionOf(dispute))) return;
  const ids = dispute.sides.map(({ id }) => id);
  const answers = topic.log.facts
    .filter((fact) => isVisible(fact, viewer) && fact.replaces.some(({ id }) => ids.includes(id)))
    .map(({ recordedBy, recordedAt }) => ({ by: recordedBy, learnedAt: recordedAt }));
  const [last] = [lastRulingOn(topic, ids) ?? [], answers].flat().sort((a, b) => b.learnedAt - a.learnedAt);
  const newest = Math.max(...[...dispute.edges, ...dispute.sides].map(({ knownFrom }) => knownFrom));
  const cause =
    last && (ruled || last.learnedAt >= newest)
      ? `${inline(last.by)} ruled on this question first, at ${when(iso(last.learnedAt))}`
      : 'This question has changed since you saw it';
  throw new HithertoError('conflict', `${cause}. Nothing was stored. Look at it again before you rule.`);
}

function checkKept(facts: readonly StoredFact[], keep: string, at: number | undefined): void {
  const kept = facts.find(({ id }) => id === keep);
  if (!kept) refuse(`keep: ${quote(keep)} is not a side of this question. question lists them.`);
  if (at !== undefined && at >= kept.validTo) {
    refuse(`at: ${keep} ends at ${iso(kept.validTo)}, so it cannot take over at ${iso(at)}. Give an earlier time.`);
  }
}
