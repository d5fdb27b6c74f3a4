import { z } from 'zod';
import { quote } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { checkMayChange } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { defineWrite } from '../../core/call/operation.ts';
import { count } from '../../core/view/lines.ts';
import { type ReadView, readViewOf, requireFacts, visibleFacts } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { HithertoError } from '../../shared/errors.ts';
import { newId } from '../../shared/ids.ts';
import type { StoredFact } from '../../store/records.ts';
import { factsNamedBy, type Ruling } from '../../timeline/log.ts';
import { lastRulingOn, type Topic, topicOf } from './topic-log.ts';
import { overtaken, type Stamp, withdrawalOf } from './withdraw.ts';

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
    const undoes = ruling?.type === 'retire' ? ruling.how === 'restore' : ruling?.verdict === 'reopen';
    if (facts.length < named.length || undoes) {
      throw new HithertoError('not_found', `receipt: ${quote(receipt)} is not one that settle or vet gave here.`);
    }
    const topic = await topicOf(view, facts[0] as StoredFact);
    const stamp = { by: caller.user, learnedAt: calendar.now };
    const rulings = ruling ? await reversalsOf(view, topic, ruling, stamp) : [withdrawalOf(topic, receipt, stamp)];
    const ids = [...new Set(rulings.flatMap(factsNamedBy))];
    checkMayChange(caller, await requireFacts(view, 'receipt', ids));
    await append(context, { rulings, ledgerWrites: [auditEntry(context, { ids })] });
    return { data: { undone: rulings.length }, text: () => `Took back ${count(rulings.length, 'ruling')}.` };
  },
});

/** A write has a moment of its own, so the rulings that share one were made together. */
async function reversalsOf(view: ReadView, topic: Topic, ruling: Ruling, stamp: Stamp): Promise<Ruling[]> {
  if (ruling.type === 'retire') {
    const { fact, alone } = ruling;
    if (lastRulingOn(topic, [fact])?.id !== ruling.id) throw overtaken(topic, [fact]);
    return [{ type: 'retire', id: newId('r'), how: 'restore', fact, alone, ...stamp }];
  }
  const made = topic.rulings.flatMap((other) =>
    other.type === 'resolve' && other.learnedAt === ruling.learnedAt && other.by === ruling.by ? other : [],
  );
  const named = [...new Set(made.flatMap(factsNamedBy))];
  const inForce = new Set((await view.store.edges({ facts: named }, view.knownAt)).map((edge) => edge.ruling));
  if (made.some(({ id }) => !inForce.has(id))) throw overtaken(topic, named);
  const reopened = made.map(
    ({ first, second }): Ruling => ({ type: 'resolve', id: newId('r'), verdict: 'reopen', first, second, ...stamp }),
  );
  const confirmations = topic.log.facts.filter(
    ({ learnedAt, recordedAt, recordedBy, erased }) =>
      learnedAt === ruling.learnedAt && recordedAt === learnedAt && recordedBy === ruling.by && !erased,
  );
  return [...reopened, ...confirmations.map(({ id }) => withdrawalOf(topic, id, stamp))];
}
