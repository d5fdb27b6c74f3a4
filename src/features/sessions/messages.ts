import { projectToWrite, viewerOf } from '../../core/call/caller.ts';
import type { Context } from '../../core/call/operation.ts';
import { learnedAtOf, startOf } from '../../core/call/times.ts';
import { scopeOf } from '../../core/write/compose.ts';
import { searchTerms } from '../../language/terms.ts';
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

export interface GivenSession {
  readonly sessionId: string;
  readonly messages: readonly GivenMessage[];
  readonly project?: string;
  /** For the messages that name none. */
  readonly branch?: string;
}

export interface Sorted {
  readonly fresh: StoredMessage[];
  /** Ids that were already taken by other text. */
  readonly reused: string[];
  /** The keys of stored messages that now come as withdrawn. */
  readonly rewound: string[];
}

/** Picks out the messages that are not stored yet, and numbers them from `firstPlace`. */
export async function sortOutMessages(session: GivenSession, firstPlace: number, context: Context): Promise<Sorted> {
  const { caller, calendar } = context;
  const { sessionId } = session;
  const project = projectToWrite(caller, session.project);
  const occurrences = new Map<string, number>();
  const repeats = await repeatedActions(session, context);
  const given = session.messages.flatMap((sent, index) => {
    const message = { ...sent, text: withoutEnvelopes(sent.text) };
    const { id, role, text } = message;
    const argument = `messages[${index}].at`;
    const at = learnedAtOf(argument, message.at, calendar);
    if (text.trim() === '' || repeats.has(sent)) return [];
    // Forked sessions copy their messages, so a UUID names a message by itself.
    if (id) return [{ ...message, at, key: keyOf(STARTS_WITH_UUID.test(id) ? [id.toLowerCase()] : [sessionId, id]) }];
    const content = keyOf([sessionId, role, text, startOf(argument, message.at, calendar)]);
    occurrences.set(content, (occurrences.get(content) ?? 0) + 1);
    return [{ ...message, at, key: keyOf([content, occurrences.get(content)]) }];
  });

  const { keys, texts, erased } = await lookUp(
    given.map(({ key }) => key),
    context,
  );
  const sorted: Sorted = { fresh: [], reused: [], rewound: [] };
  for (const [index, message] of given.entries()) {
    const key = keys[index] as string;
    const { id = `m_${key.slice(0, 12)}`, role, text, at, author = caller.user } = message;
    if (erased.has(key)) continue;
    if (texts.has(key)) {
      if (texts.get(key) !== text) sorted.reused.push(id);
      else if (message.withdrawn) sorted.rewound.push(key);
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
