import { z } from 'zod';
import { quote } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { checkMayChange } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { defineWrite } from '../../core/call/operation.ts';
import { count, inline, when } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import { type ReadView, readViewOf, requireFacts, visibleFacts } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { HithertoError } from '../../shared/errors.ts';
import { newId } from '../../shared/ids.ts';
import type { StoredFact } from '../../store/records.ts';
import { factsNamedBy, type Ruling } from '../../timeline/log.ts';
import { BY_A_PERSON } from '../curation/subject.ts';
import { isUndo, lastRulingOn, type Topic, topicOf } from './topic-log.ts';

type Stamp = Pick<Ruling, 'by' | 'learnedAt'>;

export const unsettle = defineWrite({
  title: 'Undo a verdict',
  description: 'Undo all that one settle or vet did, in one write. It is refused if somebody has ruled since.',
  role: 'reviewer',
  positional: 'receipt',
  input: z.strictObject({ receipt: fields.name }),
  output: z.object({ undone: z.int().describe('How many rulings or statements were taken back.') }),

  async run({ receipt }, context) {
    const { caller, calendar, store } = context;
    const view = readViewOf(context);
    const [ruling] = await store.rulings([receipt]);
    const named = ruling ? factsNamedBy(ruling) : [receipt];
    const facts = [...(await visibleFacts(view, named)).values()];
    if (facts.length < named.length || (ruling && isUndo(ruling))) {
      throw new HithertoError('not_found', `receipt: ${quote(receipt)} is not one that settle or vet gave here.`);
    }
    const topic = await topicOf(view, facts[0] as StoredFact);
    const stamp = { by: caller.user, learnedAt: calendar.now };
    const rulings = ruling
      ? await reversalsOf(view, topic, ruling, stamp)
      : takeBack(topic, facts[0] as StoredFact, stamp);
    const ids = [...new Set(rulings.flatMap(factsNamedBy))];
    checkMayChange(caller, await requireFacts(view, 'receipt', ids));
    await append(context, { rulings, ledgerWrites: [auditEntry(context, { ids })] });
    return { data: { undone: rulings.length }, text: () => `Took back ${count(rulings.length, 'ruling')}.` };
  },
});

export const withdraw = defineWrite({
  title: 'Undo a remember or a correction',
  description:
    "Take back one of the caller's own statements. What it replaced comes back, and what others said to the same " +
    'effect stands. It is refused if somebody has ruled on it since.',
  role: 'writer',
  input: z.strictObject({ id: fields.name.describe('The statement that remember or correct returned') }),
  output: z.object({}),

  async run({ id }, context) {
    const { caller, calendar } = context;
    const view = readViewOf(context);
    const [fact] = (await requireFacts(view, 'id', [id])) as [StoredFact];
    checkMayChange(caller, [fact]);
    if (isExtracted(fact) || fact.recordedBy.toLowerCase() !== caller.user.toLowerCase())
      throw new HithertoError('forbidden', `id: ${id} did not come from your own remember. Use retire.`);
    const rulings = takeBack(await topicOf(view, fact), fact, { by: caller.user, learnedAt: calendar.now });
    await append(context, { rulings, ledgerWrites: [auditEntry(context, { ids: [id] })] });
    return { data: {}, text: () => `Took back ${id}.` };
  },
});

/** A write has a moment of its own, so the rulings that share one were made together. */
async function reversalsOf(view: ReadView, topic: Topic, ruling: Ruling, stamp: Stamp): Promise<Ruling[]> {
  if (ruling.type === 'retire') {
    if (lastRulingOn(topic, [ruling.fact])?.id !== ruling.id) throw overtaken(topic, [ruling.fact]);
    return [reversalOf(ruling, stamp)];
  }
  const made = topic.rulings.flatMap((other) =>
    other.type === 'resolve' && other.learnedAt === ruling.learnedAt && other.by === ruling.by ? other : [],
  );
  const named = [...new Set(made.flatMap(factsNamedBy))];
  const inForce = new Set((await view.store.edges({ facts: named }, view.knownAt)).map((edge) => edge.ruling));
  if (made.some(({ id }) => !inForce.has(id))) throw overtaken(topic, named);
  const confirmations = topic.log.facts.filter(
    ({ learnedAt, recordedAt, recordedBy, erased }) =>
      learnedAt === ruling.learnedAt && recordedAt === learnedAt && recordedBy === ruling.by && !erased,
  );
  return [
    ...made.map((one) => reversalOf(one, stamp)),
    ...confirmations.map((fact) => withdrawalOf(topic, fact, stamp)),
  ];
}

function isExtracted({ sessionId, extractor }: StoredFact): boolean {
  return sessionId !== undefined && extractor !== BY_A_PERSON;
}

/** Takes back a statement with the rulings that were made in its write, as those of a correction or an answer are. */
function takeBack(topic: Topic, fact: StoredFact, stamp: Stamp): Ruling[] {
  const made = topic.rulings.filter(
    (ruling) => ruling.learnedAt === fact.recordedAt && !(ruling.type === 'retire' && ruling.fact === fact.id),
  );
  return [withdrawalOf(topic, fact, stamp), ...made.map((ruling) => reversalOf(ruling, stamp))];
}

function reversalOf(ruling: Ruling, stamp: Stamp): Ruling {
  const act = { id: newId('r'), ...stamp };
  return ruling.type === 'retire'
    ? { type: 'retire', how: 'restore', fact: ruling.fact, alone: ruling.alone, last: true, ...act }
    : { type: 'resolve', verdict: 'reopen', first: ruling.first, second: ruling.second, ...act };
}

/** Takes back the one statement, and not what others have said to the same effect. */
function withdrawalOf(topic: Topic, { id: fact, recordedAt }: StoredFact, stamp: Stamp): Ruling {
  const retired = topic.rulings.findLast((ruling) => ruling.type === 'retire' && ruling.fact === fact);
  const stands = (ruling?: Ruling): boolean =>
    ruling !== undefined && ruling.learnedAt !== recordedAt && !isUndo(ruling);
  if (stands(retired) || stands(lastRulingOn(topic, [fact]))) throw overtaken(topic, [fact]);
  return { type: 'retire', id: newId('r'), how: 'wrong', fact, alone: true, note: 'Undone', ...stamp };
}

function overtaken(topic: Topic, ids: readonly string[]): HithertoError {
  const { by, learnedAt } = lastRulingOn(topic, ids) as Ruling;
  return new HithertoError(
    'conflict',
    `This can no longer be undone: ${inline(by)} last ruled on it at ${when(iso(learnedAt))}. Nothing was stored. ` +
      "The fact's history shows what stands.",
  );
}
