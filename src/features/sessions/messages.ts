import { projectToWrite, viewerOf } from '../../core/call/caller.ts';
import type { Context } from '../../core/call/operation.ts';
import { learnedAtOf, startOf } from '../../core/call/times.ts';
import { scopeOf } from '../../core/write/compose.ts';
import { searchTerms } from '../../language/terms.ts';
import type { Calendar } from '../../language/time/calendar.ts';
import { findMentionedPeriods } from '../../language/time/statement.ts';
import { keyOf } from '../../shared/ids.ts';
import type { Role, StoredMessage } from '../../store/records.ts';
import { isInView } from '../../timeline/scope.ts';
import { filesIn, repeatedActions } from './activity.ts';
import { withoutEnvelopes } from './envelope.ts';

const STARTS_WITH_UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;

export interface GivenMessage {
  readonly role: Role;
  readonly text: string;
  readonly id?: string;
  readonly at?: string;
  readonly author?: string;
  readonly branch?: string;
  readonly url?: string;
  readonly withdrawn?: boolean;
}

export interface GivenSession<Message = GivenMessage> {
  readonly sessionId: string;
  readonly messages: readonly Message[];
  readonly project?: string;
  /** For the messages that name none. */
  readonly branch?: string;
}

export interface Sorted {
  readonly fresh: StoredMessage[];
  /** For each of those, its index among the messages given. */
  readonly indexes: number[];
  /** Ids that were already taken by other text. */
  readonly reused: string[];
  /** The keys of stored messages that now come as withdrawn. */
  readonly rewound: string[];
}

export interface KeyedMessage extends Omit<GivenMessage, 'at'> {
  readonly key: string;
  readonly at: number;
}

/** Picks out the messages that are not stored yet, and numbers them from `firstPlace`. */
export function sortOutMessages(session: GivenSession, firstPlace: number, context: Context): Promise<Sorted> {
  return sortOutKeyed({ ...session, messages: withKeys(session, context.calendar) }, firstPlace, context);
}

/** Gives each message its key and its time, and leaves out the empty ones. It refuses a time that cannot be read. */
export function withKeys({ sessionId, messages }: GivenSession, calendar: Calendar): KeyedMessage[] {
  const occurrences = new Map<string, number>();
  return messages.flatMap((sent, index) => {
    const { id, role } = sent;
    const [text, argument] = [withoutEnvelopes(sent.text), `messages[${index}].at`];
    const at = learnedAtOf(argument, sent.at, calendar);
    if (text.trim() === '') return [];
    // Forked sessions copy their messages, so a UUID names a message by itself.
    if (id) return { ...sent, text, at, key: keyOf(STARTS_WITH_UUID.test(id) ? [id.toLowerCase()] : [sessionId, id]) };
    const content = keyOf([sessionId, role, text, startOf(argument, sent.at, calendar)]);
    occurrences.set(content, (occurrences.get(content) ?? 0) + 1);
    return { ...sent, text, at, key: keyOf([content, occurrences.get(content)]) };
  });
}

export async function sortOutKeyed(
  session: GivenSession<KeyedMessage>,
  firstPlace: number,
  context: Context,
): Promise<Sorted> {
  const { caller, calendar } = context;
  const { sessionId } = session;
  const project = projectToWrite(caller, session.project);
  const repeats = await repeatedActions(session, context);
  const given = session.messages;
  const { keys, texts, erased } = await lookUp(
    given.map(({ key }) => key),
    context,
  );
  const sorted: Sorted = { fresh: [], indexes: [], reused: [], rewound: [] };
  for (const [index, message] of given.entries()) {
    const key = keys[index] as string;
    const { id = `m_${key.slice(0, 12)}`, role, text, at, author = caller.user } = message;
    if (erased.has(key) || repeats.has(message)) continue;
    if (texts.has(key)) {
      if (texts.get(key) !== text) sorted.reused.push(id);
      else if (message.withdrawn) sorted.rewound.push(key);
      continue;
    }
    texts.set(key, text);
    sorted.indexes.push(index);
    sorted.fresh.push({
      key,
      id,
      sessionId,
      place: firstPlace + sorted.fresh.length,
      role,
      text,
      at,
      author,
      project,
      branch: message.branch ?? session.branch,
      url: message.url,
      withdrawn: message.withdrawn || undefined,
      scope: scopeOf({ project, author }),
      periods: role === 'tool' ? [] : findMentionedPeriods(text, { ...calendar, now: at }),
      files: role === 'tool' ? filesIn(text) : undefined,
      terms: searchTerms(text),
      recordedAt: calendar.now,
      recordedBy: caller.user,
    });
  }
  return sorted;
}

/** A key that is taken in a project which the caller cannot see gives way to one of the caller's own. */
async function lookUp(
  wanted: readonly string[],
  { store, caller }: Context,
): Promise<{ keys: string[]; texts: Map<string, string>; erased: Set<string> }> {
  const viewer = viewerOf(caller);
  const stored = await store.messages(wanted);
  const hidden = new Set(stored.filter(({ scope }) => !isInView(scope, viewer)).map(({ key }) => key));
  const keys = wanted.map((key) => (hidden.has(key) ? keyOf([key, viewer.allowed]) : key));
  const own = await store.messages(keys.filter((key, index) => key !== wanted[index]));
  return {
    keys,
    texts: new Map([...stored, ...own].map(({ key, text }) => [key, text])),
    erased: new Set((await store.entries('erased', keys)).map(({ key }) => key)),
  };
}
