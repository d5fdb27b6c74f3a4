import { setImmediate } from 'node:timers/promises';
import { quote } from '../../core/call/arguments.ts';
import type { Runtime } from '../../core/call/operation.ts';
import { loadAliases } from '../../core/search/aliases.ts';
import { scanLog } from '../../core/view/scan.ts';
import { HithertoError } from '../../shared/errors.ts';
import type { LogRecords, StoredFact, StoredMessage } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { factsNamedBy } from '../../timeline/log.ts';
import { movedCopies } from './moves.ts';

// Finds what an erasure is about. The whole log is scanned in short reads, which hold up no write. `find` then scans
// only what has arrived since, so it is quick enough to run inside the write that erases.

export const SCAN_PAGE = 200;
const WHOLE_SESSION = 2 ** 31 - 1;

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

/** A record that goes, and why. */
export interface Match<Record> {
  readonly record: Record;
  readonly why: string;
}

/** What an erasure touches. */
export interface Matches {
  /** By id. */
  readonly facts: Map<string, Match<StoredFact>>;
  /** By key. */
  readonly messages: Map<string, Match<StoredMessage>>;
  /** These stay, but lose the name of who recorded them. */
  readonly recordedMessages: StoredMessage[];
  /** The ids of facts that stay, but lose a name or a quote, or whose rulings or findings lose words. */
  readonly edited: Set<string>;
  readonly sessions: Set<string>;
}

function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
}

function wordsOf(text: string): string {
  return ` ${fold(text)
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;
}

/** Prose matches anywhere, as a secret may be part of a longer string. A name matches by whole words. */
export function matcherFor({ author, containing }: Target, otherNames: readonly string[] = []): Matcher {
  const names = new Set([author ?? '', ...otherNames].map(fold));
  const needle = containing === undefined ? undefined : fold(containing);
  const words = wordsOf(containing ?? '');
  const isIn: Matcher['isIn'] = (texts) =>
    needle !== undefined && texts.some((text) => text && fold(text).includes(needle));
  return {
    isIn,
    isName: (name) => (author === undefined ? isIn([name]) && wordsOf(name).includes(words) : names.has(fold(name))),
  };
}

type Kind = keyof LogRecords;
const KINDS: readonly Kind[] = ['messages', 'facts', 'findings', 'rulings'];

/** The keys of the records that may be affected, gathered over as many transactions as it takes. */
export class LogScan {
  readonly target: Target;
  matcher: Matcher;
  readonly messages = new Set<string>();
  readonly facts = new Set<string>();
  /** For a message's key, the facts that quote it. */
  readonly citing = new Map<string, string[]>();
  /** Facts that stay, but are named by a ruling or a finding that loses words. */
  readonly annotated = new Set<string>();
  private readonly last = new Map<Kind, { seq: number; record: LogRecords[Kind] }>();

  constructor(target: Target) {
    this.target = target;
    this.matcher = matcherFor(target);
  }

  /** Reads the whole log, a page to a transaction. */
  async run({ read }: Runtime): Promise<void> {
    const { author } = this.target;
    if (author !== undefined) {
      const aliases = await read(({ store }) => loadAliases(store));
      this.matcher = matcherFor(this.target, aliases.groupOf(author));
    }
    for (const kind of this.kinds()) {
      for (let more = true; more; await setImmediate()) {
        const page = await read(async ({ store }) => store.scan(kind, await this.resumeAfter(store, kind), SCAN_PAGE));
        for (const item of page) this.note(kind, item);
        more = page.length === SCAN_PAGE;
      }
    }
  }

  async catchUp(store: Reader): Promise<void> {
    for (const kind of this.kinds()) {
      for await (const item of scanLog(store, kind, await this.resumeAfter(store, kind))) this.note(kind, item);
    }
  }

  /** Why a record goes, if the target's words or person are in it. */
  whyOf(record: StoredFact | StoredMessage): string | undefined {
    const { isIn, isName } = this.matcher;
    if (isName(record.author)) return `its author is ${record.author}`;
    if (this.target.containing === undefined) return undefined;
    const { text, project, sessionId, branch } = record;
    const prose =
      'claim' in record
        ? {
            text,
            ...pick(record, 'subject', 'predicate', 'object', 'reason'),
            'list of things': record.things?.join(),
            'list of keywords': record.keywords?.join(),
          }
        : { text, link: record.url, 'list of files': record.files?.join() };
    const names = { project, branch, 'session id': sessionId, id: 'claim' in record ? undefined : record.id };
    const [field] =
      Object.entries(prose).find(([, value]) => isIn([value])) ??
      Object.entries(names).find(([, value]) => value !== undefined && isName(value)) ??
      [];
    return field && `its ${field} contains it`;
  }

  /** A fact or a session is looked up, so only the facts that quote its messages have to be searched for. */
  private kinds(): readonly Kind[] {
    return (this.target.id ?? this.target.sessionId) === undefined ? KINDS : ['facts'];
  }

  /** After another erasure a store may use its last numbers again. Then the scan starts over. */
  private async resumeAfter(store: Reader, kind: Kind): Promise<number> {
    const last = this.last.get(kind);
    if (!last) return 0;
    const [stored] = await store.scan(kind, last.seq - 1, 1);
    return stored?.seq === last.seq && identityOf(stored.record) === identityOf(last.record) ? last.seq : 0;
  }

  private note(kind: Kind, item: { seq: number; record: LogRecords[Kind] }): void {
    const { isIn, isName } = this.matcher;
    const { record } = item;
    this.last.set(kind, item);
    if ('relation' in record) {
      if (isIn([record.reason])) this.annotated.add(record.first);
    } else if ('by' in record) {
      if (isName(record.by) || isIn([record.note])) this.annotated.add(factsNamedBy(record)[0] as string);
    } else if ('claim' in record) {
      if (this.whyOf(record) || isName(record.recordedBy) || isIn(record.quotes ?? [])) this.facts.add(record.id);
      for (const key of record.cites ?? []) this.citing.set(key, [...(this.citing.get(key) ?? []), record.id]);
    } else if (this.whyOf(record) || isName(record.recordedBy)) this.messages.add(record.key);
  }
}

function pick<Key extends keyof StoredFact>(fact: StoredFact, ...keys: Key[]): Pick<StoredFact, Key> {
  return Object.fromEntries(keys.map((key) => [key, fact[key]])) as Pick<StoredFact, Key>;
}

function identityOf(record: LogRecords[Kind]): string {
  if ('relation' in record) return `${record.first} ${record.second}`;
  return 'key' in record ? record.key : record.id;
}

/** What the erasure touches in the store as it now stands. */
export async function find(store: Reader, scan: LogScan): Promise<Matches> {
  await scan.catchUp(store);
  const { id, sessionId } = scan.target;
  const found: Matches = {
    facts: new Map(),
    messages: new Map(),
    recordedMessages: [],
    edited: new Set(scan.annotated),
    sessions: new Set(),
  };
  if (id !== undefined) addFacts(found, [await factWithId(store, id)], 'it is the fact that you named');
  else if (sessionId === undefined) await addScanned(store, scan, found);
  else {
    addFacts(found, await store.facts({ sessionId }), 'it is of that session');
    addMessages(found, await store.lastMessages(sessionId, WHOLE_SESSION), 'it is of that session');
    found.sessions.add(sessionId);
  }
  const factsSoFar = (): StoredFact[] => [...found.facts.values()].map(({ record }) => record);
  addFacts(found, await movedCopies(store, factsSoFar()), 'it is a promoted or demoted copy of a fact that goes');

  // A fact's source says the same in the same words. A named fact also takes the other messages that it quotes.
  const sources = factsSoFar().flatMap(({ source, cites = [] }) => [source ?? [], id ? cites : []].flat());
  const unread = [...new Set(sources)].filter((key) => !found.messages.has(key));
  addMessages(found, await store.messages(unread), 'a fact that goes came from it');
  for (const key of found.messages.keys()) for (const citing of scan.citing.get(key) ?? []) found.edited.add(citing);
  return found;
}

function addFacts({ facts }: Matches, records: readonly StoredFact[], why: string): void {
  for (const record of records) if (!facts.has(record.id)) facts.set(record.id, { record, why });
}

function addMessages({ messages }: Matches, records: readonly StoredMessage[], why: string): void {
  for (const record of records) if (!messages.has(record.key)) messages.set(record.key, { record, why });
}

async function factWithId(store: Reader, id: string): Promise<StoredFact> {
  const [fact] = await store.facts({ ids: [id] });
  if (fact && !fact.erased) return fact;
  throw new HithertoError('not_found', `id: there is no fact ${quote(id)} in this dataset. recall shows ids.`);
}

async function addScanned(store: Reader, scan: LogScan, found: Matches): Promise<void> {
  const { isName } = scan.matcher;
  for (const message of await store.messages([...scan.messages])) {
    const why = scan.whyOf(message);
    if (why) addMessages(found, [message], why);
    else if (isName(message.recordedBy)) found.recordedMessages.push(message);
    if (isName(message.author)) found.sessions.add(message.sessionId);
  }
  for (const fact of await store.facts({ ids: [...scan.facts] })) {
    const why = scan.whyOf(fact);
    if (why) addFacts(found, [fact], why);
    else found.edited.add(fact.id);
    // Its messages may have expired.
    if (fact.sessionId !== undefined && isName(fact.author)) found.sessions.add(fact.sessionId);
  }
  for (const sessionId of found.sessions) {
    const replies = repliesTo(isName, (await store.lastMessages(sessionId, WHOLE_SESSION)).reverse());
    addMessages(found, replies, 'it is their agent’s reply or action');
    const concluded = replies.length === 0 ? [] : await store.facts({ sources: replies.map(({ key }) => key) });
    addFacts(found, concluded, 'it came from their agent’s reply');
  }
}

/** What the agent said and did in a person's turns. These repeat the person's words, whoever is named as author. */
function repliesTo(isName: Matcher['isName'], session: readonly StoredMessage[]): StoredMessage[] {
  let speaker = session.find(({ role }) => role === 'user')?.author;
  return session.filter(({ role, author }) => {
    if (role === 'user') speaker = author;
    return role !== 'user' && speaker !== undefined && isName(speaker);
  });
}
