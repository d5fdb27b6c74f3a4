import { wordingKey } from '../../analysis/compare/rules/compare.ts';
import type { Context } from '../../core/call/operation.ts';
import type { NewFact } from '../../core/write/compose.ts';
import type { StoredFact, StoredMessage } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { factsNamedBy, type Ruling } from '../../timeline/log.ts';
import { type Exchange, type Extraction, factFrom, LOOK_BACK } from './found.ts';
import { withoutEchoes } from './told.ts';

// Extraction from messages that are already stored: by a model's job, or by reprocessing.

export async function exchangesOf(store: Reader, messages: readonly StoredMessage[]): Promise<Exchange[]> {
  const spans = messages.map(({ sessionId, place }) => ({ sessionId, first: place - LOOK_BACK, last: place - 1 }));
  const around = (await store.turns(spans)).filter(({ role }) => role !== 'tool').sort((a, b) => b.place - a.place);
  return messages.map((message) => ({
    message,
    previous: around.find(
      ({ sessionId, place, scope }) =>
        sessionId === message.sessionId && scope === message.scope && place < message.place,
    ),
  }));
}

export interface Reading {
  /** The message's key. */
  readonly source: string;
  readonly extractions: readonly Extraction[];
}

export interface LateFact {
  readonly fresh: NewFact;
  readonly finding: Extraction;
  /** The facts that its message had given before. */
  readonly siblings: readonly StoredFact[];
}

/** The extractions that are not stored yet. A message that is gone, or that somebody has passed judgement on, gives none. */
export async function lateFacts(context: Context, readings: readonly Reading[]): Promise<LateFact[]> {
  const { store } = context;
  const sources = [...new Set(readings.flatMap(({ source, extractions }) => (extractions.length > 0 ? source : [])))];
  if (sources.length === 0) return [];
  const [messages, known] = [await store.messages(sources), await store.facts({ sources })];
  const isSettled = await settledTest(store, messages, known);
  const late: LateFact[] = [];
  for (const message of messages.filter((one) => !isSettled(one))) {
    const siblings = known.filter(({ source }) => source === message.key);
    const seen = new Set(siblings.flatMap(namesOf));
    const found: LateFact[] = [];
    for (const finding of readings.flatMap(({ source, extractions }) => (source === message.key ? extractions : []))) {
      const fresh = factFrom(message, finding, siblings.length + found.length, context);
      // The same words are news only if they now come with a structure.
      if (seen.has(fresh.fact.triple ? fresh.fact.claim : wordingKey(fresh.fact.text))) continue;
      for (const name of namesOf(fresh.fact)) seen.add(name);
      found.push({ fresh, finding, siblings });
    }
    const asRecorder = { ...context, caller: { ...context.caller, user: message.recordedBy } };
    const kept = await withoutEchoes(
      found.map(({ fresh }) => fresh),
      message.sessionId,
      asRecorder,
    );
    late.push(...found.filter(({ fresh }) => kept.includes(fresh)));
  }
  return late;
}

function namesOf({ claim, text }: StoredFact): string[] {
  return [claim, wordingKey(text)];
}

/** New wording must not bring back what a person retired: a fact of the message, or its whole session. */
async function settledTest(
  store: Reader,
  messages: readonly StoredMessage[],
  known: readonly StoredFact[],
): Promise<(message: StoredMessage) => boolean> {
  // Undoing a session rules on all its facts, so the oldest shows whether that happened.
  const oldest: StoredFact[] = [];
  for (const sessionId of new Set(messages.map((message) => message.sessionId))) {
    oldest.push(...(await store.facts({ sessionId })).sort((a, b) => a.recordedAt - b.recordedAt).slice(0, 1));
  }
  const claims = await store.claims([...new Set([...known, ...oldest].map(({ claim }) => claim))]);
  const logs = await store.logs([...new Set(claims.map(({ topic }) => topic))]);
  const rulings = [...logs.values()].flatMap((log) => log.rulings).sort((a, b) => a.learnedAt - b.learnedAt);
  const lastOn = ({ id }: StoredFact): Ruling | undefined =>
    rulings.findLast((ruling) => factsNamedBy(ruling).includes(id));
  const stands = (ruling?: Ruling): ruling is Ruling =>
    ruling !== undefined && (ruling.type === 'retire' ? ruling.how !== 'restore' : ruling.verdict !== 'reopen');

  return ({ key, sessionId, recordedAt }) => {
    if (known.some((fact) => fact.source === key && stands(lastOn(fact)))) return true;
    const [undoing] = oldest.filter((fact) => fact.sessionId === sessionId).map(lastOn);
    return stands(undoing) && undoing.type === 'retire' && undoing.alone && undoing.learnedAt > recordedAt;
  };
}
