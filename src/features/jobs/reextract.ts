import type { Context } from '../../core/call/operation.ts';
import type { NewFact } from '../../core/write/compose.ts';
import { wordingKey } from '../../language/wording.ts';
import type { StoredMessage } from '../../store/records.ts';
import { isAfter, queueKey } from '../reading/queue.ts';
import { extractByRules, factFrom, LOOK_BACK } from '../sessions/found.ts';
import { withoutEchoes } from '../sessions/told.ts';
import { rulingsOn, undoOf } from '../sessions/undo.ts';

/** What today's rules find in stored messages and is not stored yet. */
export async function newGuesses(context: Context, messages: readonly StoredMessage[]): Promise<NewFact[]> {
  const { store } = context;
  const spans = messages.map(({ sessionId, place }) => ({ sessionId, first: place - LOOK_BACK, last: place - 1 }));
  const around = (await store.turns(spans)).filter(({ role }) => role !== 'tool').sort((a, b) => b.place - a.place);
  const guesses: NewFact[] = [];
  for (const message of messages) {
    const { key, sessionId, scope, place, recordedBy } = message;
    const previous = around.find((one) => one.sessionId === sessionId && one.scope === scope && one.place < place);
    const found = extractByRules({ message, previous });
    if (found.length === 0 || (await isSettled(context, message))) continue;
    const known = (await store.facts({ sources: [key] })).map(({ text }) => wordingKey(text));
    const fresh = found
      .filter(({ text }) => !known.includes(wordingKey(text)))
      .map((one, index) => factFrom(message, one, known.length + index, context));
    const asRecorder = { ...context, caller: { ...context.caller, user: recordedBy } };
    guesses.push(...(await withoutEchoes(fresh, sessionId, asRecorder)));
  }
  return guesses;
}

/** A reader has read it, or a person has ruled on one of its facts or undone its session. */
async function isSettled({ store }: Context, message: StoredMessage): Promise<boolean> {
  const [mark] = await store.entries('read', [queueKey(message)]);
  if (!isAfter(message, mark)) return true;
  if (((await undoOf(store, message.sessionId))?.learnedAt ?? 0) > message.recordedAt) return true;
  const known = await store.facts({ sources: [message.key] });
  const rulings = await rulingsOn(store, known);
  return known
    .flatMap((fact) => rulings(fact).slice(-1))
    .some((last) => (last.type === 'retire' ? last.how !== 'restore' : last.verdict !== 'reopen'));
}
