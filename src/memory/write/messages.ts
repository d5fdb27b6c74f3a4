import { searchTerms } from '../../language/terms.ts';
import { findMentionedPeriods } from '../../language/time/statement.ts';
import type { Role, StoredMessage } from '../../store/records.ts';
import { keyOf } from '../ids.ts';
import { learnedAtOf, startOf } from '../input/times.ts';
import type { Context } from '../operation.ts';
import { scopeOf } from './compose.ts';

const STARTS_WITH_UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;

export interface GivenMessage {
  readonly role: Role;
  readonly text: string;
  readonly id?: string;
  readonly at?: string;
  readonly author?: string;
}

export interface GivenSession {
  readonly sessionId: string;
  readonly messages: readonly GivenMessage[];
  readonly project?: string;
}

export interface Sorted {
  readonly fresh: StoredMessage[];
  /** Ids that were already taken by other text. */
  readonly reused: string[];
}

/** Picks out the messages that are not stored yet, and numbers them from `firstPlace`. */
export async function sortOutMessages(session: GivenSession, firstPlace: number, context: Context): Promise<Sorted> {
  const { store, caller, calendar } = context;
  const { sessionId, project = caller.project } = session;
  const occurrences = new Map<string, number>();
  const given = session.messages.flatMap((message, index) => {
    const { id, role, text } = message;
    const argument = `messages[${index}].at`;
    const at = learnedAtOf(argument, message.at, calendar);
    if (text.trim() === '') return [];
    // Forked sessions copy their messages, so a UUID names a message by itself.
    if (id) return [{ ...message, at, key: keyOf(STARTS_WITH_UUID.test(id) ? [id.toLowerCase()] : [sessionId, id]) }];
    const content = keyOf([sessionId, role, text, startOf(argument, message.at, calendar)]);
    occurrences.set(content, (occurrences.get(content) ?? 0) + 1);
    return [{ ...message, at, key: keyOf([content, occurrences.get(content)]) }];
  });

  const texts = new Map((await store.messages(given.map(({ key }) => key))).map(({ key, text }) => [key, text]));
  const sorted: Sorted = { fresh: [], reused: [] };
  for (const { key, id = `m_${key.slice(0, 12)}`, role, text, at, author = caller.user } of given) {
    if (texts.has(key)) {
      if (texts.get(key) !== text) sorted.reused.push(id);
      continue;
    }
    texts.set(key, text);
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
      scope: scopeOf({ project, author }),
      periods: role === 'tool' ? [] : findMentionedPeriods(text, { ...calendar, now: at }),
      terms: searchTerms(text),
      recordedAt: calendar.now,
      recordedBy: caller.user,
    });
  }
  return sorted;
}
