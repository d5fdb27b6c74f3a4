import { type Caller, SERVER_DATASET, viewerOf } from '../../core/call/caller.ts';
import type { Appended, Context, Runtime } from '../../core/call/operation.ts';
import { walkLedger } from '../../core/view/scan.ts';
import { append } from '../../core/write/append.ts';
import { keyOf } from '../../shared/ids.ts';
import type { LedgerWrite, StoredMessage } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { isInView } from '../../timeline/scope.ts';
import type { Mark, UnreadEntry } from './ledgers.ts';
import { estimatedSize } from './turns.ts';

// The queue of unread turns. It is committed with the messages, whether or not there is a reader.

const PAGE = 500;
const QUEUED = 'messages';

export function queueKey({ sessionId, scope, recordedBy }: StoredMessage): string {
  return keyOf([sessionId, scope, recordedBy.toLowerCase()]);
}

export function isAfter(one: Mark, mark: Mark | undefined): boolean {
  return !mark || (one.recordedAt - mark.recordedAt || one.place - mark.place) > 0;
}

export function markOf({ recordedAt, place }: Mark): Mark {
  return { recordedAt, place };
}

/** The entry for these turns of one session, added to what waits already. */
export function unreadEntry(turns: readonly StoredMessage[], waiting?: UnreadEntry): UnreadEntry {
  const [first, last] = [turns[0], turns.at(-1)] as [StoredMessage, StoredMessage];
  return {
    key: queueKey(first),
    at: waiting?.at ?? first.at,
    sessionId: first.sessionId,
    scope: first.scope,
    project: first.project,
    user: first.recordedBy.toLowerCase(),
    first: Math.min(first.place, waiting?.first ?? Infinity),
    last: Math.max(last.place, waiting?.last ?? 0),
    newest: markOf(last),
    lastSaidAt: last.at,
    turns: turns.length + (waiting?.turns ?? 0),
    size: estimatedSize(turns) + (waiting?.size ?? 0),
  };
}

function bySession(messages: readonly StoredMessage[]): Map<string, StoredMessage[]> {
  const sessions = new Map<string, StoredMessage[]>();
  for (const message of messages) {
    if (message.role === 'tool') continue;
    const key = queueKey(message);
    sessions.get(key)?.push(message) ?? sessions.set(key, [message]);
  }
  return sessions;
}

export async function queueTurns({ store, caller, calendar }: Context, { messages }: Appended): Promise<LedgerWrite[]> {
  const sessions = bySession(messages);
  const waiting = sessions.size === 0 ? [] : await store.entries('unread', [...sessions.keys()]);
  const writes = [...sessions].map(([key, turns]): LedgerWrite => {
    const before = waiting.find((entry) => entry.key === key);
    return { ledger: 'unread', entry: unreadEntry(turns, before) };
  });
  // A dataset that starts with the queue has no older messages to look for.
  if (store.clock === 0 && caller.dataset !== SERVER_DATASET) {
    writes.push({ ledger: 'queued', entry: { key: QUEUED, at: calendar.now, seq: 0, complete: true } });
  }
  return writes;
}

/** Queues the next page of the messages that an earlier release stored. False once there are none left. */
export async function queueOlderTurns({ read, write }: Runtime): Promise<boolean> {
  if (await read(async ({ store }) => store.clock === 0 || (await store.entries('queued', [QUEUED]))[0]?.complete)) {
    return false;
  }
  return write(async (context) => {
    const { store, calendar } = context;
    const [{ seq = 0 } = {}] = await store.entries('queued', [QUEUED]);
    const page = await store.scan('messages', seq, PAGE);
    const complete = page.length < PAGE;
    const ledgerWrites: LedgerWrite[] = [
      { ledger: 'queued', entry: { key: QUEUED, at: calendar.now, seq: page.at(-1)?.seq ?? seq, complete } },
    ];
    // Each session is counted afresh, so that turns which came since the upgrade count once.
    for (const [key, [message]] of bySession(page.map(({ record }) => record))) {
      const { sessionId } = message as StoredMessage;
      const turns = await unreadTurns(store, { key, sessionId, first: 0, last: 2 ** 31 - 1 });
      if (turns.length > 0) ledgerWrites.push({ ledger: 'unread', entry: unreadEntry(turns) });
    }
    await append(context, { ledgerWrites });
    return !complete;
  });
}

type Span = Pick<UnreadEntry, 'key' | 'sessionId' | 'first' | 'last'>;

/** In order, without tool calls. */
export async function turnsIn(store: Reader, { key, sessionId, first, last }: Span): Promise<StoredMessage[]> {
  const turns = bySession(await store.turns([{ sessionId, first, last }])).get(key) ?? [];
  const marks = await store.entries(
    'rewound',
    turns.map((turn) => turn.key),
  );
  const rewound = new Set(marks.map((mark) => mark.key));
  return turns
    .map((turn) => (rewound.has(turn.key) ? { ...turn, withdrawn: true } : turn))
    .sort((a, b) => a.place - b.place);
}

export async function unreadTurns(store: Reader, span: Span): Promise<StoredMessage[]> {
  const [mark] = await store.entries('read', [span.key]);
  return (await turnsIn(store, span)).filter((turn) => isAfter(turn, mark));
}

/** An admin reads anybody's sessions, and a writer those that they stored. */
export function mayRead(caller: Caller, { user, scope }: Pick<UnreadEntry, 'user' | 'scope'>): boolean {
  return (caller.role === 'admin' || user === caller.user.toLowerCase()) && isInView(scope, viewerOf(caller));
}

/** Oldest first. A restore queues every session, so those that its export had marked as read are passed over. */
export async function* unreadSessions(store: Reader): AsyncGenerator<UnreadEntry> {
  let page: UnreadEntry[] = [];
  const unread = async (): Promise<UnreadEntry[]> => {
    const keys = page.map(({ key }) => key);
    const marks = new Map((keys.length === 0 ? [] : await store.entries('read', keys)).map((one) => [one.key, one]));
    return page.filter(({ key, newest }) => isAfter(newest, marks.get(key)));
  };
  for await (const { record } of walkLedger(store, 'unread', { order: 'oldest', limit: PAGE })) {
    if (page.push(record) < PAGE) continue;
    yield* await unread();
    page = [];
  }
  yield* await unread();
}
