import { quote } from '../../core/call/arguments.ts';
import { scanLog } from '../../core/view/scan.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { StoredFact, StoredMessage } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { factsNamedBy } from '../../timeline/log.ts';
import { movedCopies } from './moves.ts';

/** Exactly one is set. */
export interface Target {
  readonly id?: string;
  readonly sessionId?: string;
  readonly author?: string;
  readonly containing?: string;
}

export interface Matcher {
  /** A person's name that has to go. */
  isName(name: string): boolean;
  isIn(texts: readonly (string | undefined)[]): boolean;
}

/** What an erasure touches. */
export interface Matches {
  readonly facts: StoredFact[];
  readonly messages: Pick<StoredMessage, 'key' | 'sessionId' | 'text' | 'files'>[];
  /** These stay, but lose a name or a note. */
  readonly recordedMessages: StoredMessage[];
  readonly recordedFacts: Set<string>;
  readonly ruledFacts: Set<string>;
  readonly sessions: Set<string>;
}

function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
}

export function matcherFor({ author, containing }: Target): Matcher {
  const needle = containing === undefined ? undefined : fold(containing);
  const isIn: Matcher['isIn'] = (texts) =>
    needle !== undefined && texts.some((text) => text && fold(text).includes(needle));
  return { isIn, isName: (name) => (author === undefined ? isIn([name]) : fold(name) === fold(author)) };
}

export async function find(store: Reader, target: Target): Promise<Matches> {
  const found: Matches = {
    facts: [],
    messages: [],
    recordedMessages: [],
    recordedFacts: new Set(),
    ruledFacts: new Set(),
    sessions: new Set(),
  };
  const matcher = matcherFor(target);
  if (target.id !== undefined) found.facts.push(await factWithId(store, target.id));
  else if (target.sessionId === undefined) await searchEverything(store, matcher, found);
  else await searchSession(store, target.sessionId, found);

  found.facts.push(...(await movedCopies(store, found.facts)));

  // A fact's source says the same in the same words.
  const doomed = new Set(found.messages.map(({ key }) => key));
  const sources = new Set(found.facts.flatMap(({ source }) => (source && !doomed.has(source) ? source : [])));
  for (const message of await store.messages([...sources])) found.messages.push(message);
  return found;
}

async function factWithId(store: Reader, id: string): Promise<StoredFact> {
  const [fact] = await store.facts({ ids: [id] });
  if (fact && !fact.erased) return fact;
  throw new HithertoError('not_found', `id: there is no fact ${quote(id)} in this dataset. recall shows ids.`);
}

async function searchSession(store: Reader, sessionId: string, found: Matches): Promise<void> {
  for (const fact of await store.facts({ sessionId })) found.facts.push(fact);
  for (const message of await store.lastMessages(sessionId, 2 ** 31 - 1)) found.messages.push(message);
  found.sessions.add(sessionId);
}

async function searchEverything(store: Reader, { isName, isIn }: Matcher, found: Matches): Promise<void> {
  for await (const { record: message } of scanLog(store, 'messages')) {
    const { key, id, sessionId, text, author, project, recordedBy, files } = message;
    if (isName(author) || isIn([text, id, sessionId, project])) {
      // Only the start is kept, for the preview: there may be very many.
      found.messages.push({ key, sessionId, files, text: text.slice(0, 2000) });
      if (isName(author)) found.sessions.add(sessionId);
    } else if (isName(recordedBy)) found.recordedMessages.push(message);
  }
  for await (const { record: fact } of scanLog(store, 'facts')) {
    const { text, subject, predicate, object, reason, project, sessionId } = fact;
    if (isName(fact.author) || isIn([text, subject, predicate, object, reason, project, sessionId])) {
      found.facts.push(fact);
      // Its messages may have expired.
      if (sessionId !== undefined && isName(fact.author)) found.sessions.add(sessionId);
    } else if (isName(fact.recordedBy)) found.recordedFacts.add(fact.id);
  }
  for await (const { record: ruling } of scanLog(store, 'rulings')) {
    if (isName(ruling.by) || isIn([ruling.note])) found.ruledFacts.add(factsNamedBy(ruling)[0] as string);
  }
}
