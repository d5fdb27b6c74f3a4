import type { Context, Runtime } from '../../core/call/operation.ts';
import { readViewOf, rowsOfFacts } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { isDocument, newId } from '../../shared/ids.ts';
import type { EntryRef, StoredFact, StoredMessage } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { isEmpty } from '../../timeline/intervals.ts';
import { SURE } from '../../timeline/log.ts';
import { projectScope } from '../../timeline/scope.ts';
import { isGuess } from '../sessions/undo.ts';
import type { TaskEntry, TaskPart, UnreadEntry } from './ledgers.ts';
import { isAfter, markOf, mayRead, queueOlderTurns, turnsIn, unreadSessions, unreadTurns } from './queue.ts';
import { relatedFacts } from './related.ts';
import { isShown, shownText } from './turns.ts';

// Making a task and leasing it. A project has one task at a time, so that each sees the facts of the one before.

/** In characters: what a task holds of turns, and the share of that which stored facts may add. */
export const TASK_SIZE = 76_000;
export const FACTS_SHARE = 0.32;
const TURN_OVERHEAD = 25;
const SESSIONS_PER_TASK = 40;
/** How many turns that were read before come along, so that a "yes" can be understood, and how far back they lie. */
const EARLIER = { turns: 3, places: 200 } as const;
const LEASE_MS = 20 * 60_000;
const MAX_TASKS = 10_000;

export interface TaskRequest {
  readonly project?: string;
  readonly size?: number;
  readonly own?: boolean;
  /** Leaves out sessions in which something was said this recently, unless they fill a task. */
  readonly quietMs?: number;
  readonly leaseMs?: number;
  /** Whether a task that the caller already holds is given again, as after a reader was killed. */
  readonly resume: boolean;
}

/** With no task, `busyUntil` is set if sessions wait behind somebody else's. */
export type Taken = { readonly task?: TaskEntry; readonly busyUntil?: number };

export async function takeTask(runtime: Runtime, request: TaskRequest): Promise<Taken> {
  while (await queueOlderTurns(runtime));
  for (;;) {
    // Planned in a read, because finding the related facts would hold up other writes.
    const { task, busyUntil, empty } = await runtime.read((context) => plan(context, request));
    if (!task && empty.length === 0) return { busyUntil };
    const isLeased = await runtime.write(async (context) => {
      const { store, calendar } = context;
      const removals: EntryRef[] = [];
      for (const entry of await store.entries('unread', empty)) {
        if ((await unreadTurns(store, entry)).length === 0) removals.push({ ledger: 'unread', key: entry.key });
      }
      const rivals = (await openTasks(store)).filter(({ key, scope }) => scope === task?.scope && key !== task.key);
      const isFree = task && rivals.every(({ at }) => at <= calendar.now) && (await isStillUnread(store, task));
      if (isFree) removals.push(...rivals.map(({ key }): EntryRef => ({ ledger: 'tasks', key })));
      await append(context, { removals, ledgerWrites: isFree ? [{ ledger: 'tasks', entry: task }] : [] });
      return isFree;
    });
    if (isLeased) return { task };
  }
}

/** Gives a task back unread. */
export async function releaseTask({ write }: Runtime, id: string): Promise<void> {
  await write((context) => append(context, { removals: [{ ledger: 'tasks', key: id }] }));
}

export function openTasks(store: Reader): Promise<TaskEntry[]> {
  return store.listEntries('tasks', { order: 'oldest', limit: MAX_TASKS });
}

async function isStillUnread(store: Reader, { parts }: TaskEntry): Promise<boolean> {
  const keys = parts.map(({ key }) => key);
  const marks = await store.entries('read', keys);
  const markFor = (key: string) => marks.find((mark) => mark.key === key);
  return parts.every(({ key, upTo }) => isAfter(upTo, markFor(key)));
}

/** `empty` are the keys of queued sessions whose turns have all been erased or have expired. */
async function plan(context: Context, request: TaskRequest): Promise<Taken & { empty: string[] }> {
  const { store, caller, calendar } = context;
  const { project, size = TASK_SIZE, quietMs = 0, leaseMs = LEASE_MS } = request;
  const [user, at] = [caller.user.toLowerCase(), calendar.now + leaseMs];
  const isAsked = ({ scope }: Pick<TaskEntry, 'scope'>): boolean => !project || scope === projectScope(project);
  const tasks = await openTasks(store);
  for (const own of tasks.filter((task) => request.resume && task.user === user && isAsked(task))) {
    if (await mayAnswer(context, own)) return { task: { ...own, at }, empty: [] };
  }

  const [parts, texts, empty]: [TaskPart[], string[], string[]] = [[], [], []];
  let [oldest, busyUntil, room]: [UnreadEntry | undefined, number | undefined, number] = [undefined, undefined, size];
  let lastSaidAt = 0;
  for await (const entry of unreadSessions(store)) {
    if (!mayRead(caller, entry) || !isAsked(entry) || (oldest && entry.scope !== oldest.scope)) continue;
    if (request.own && entry.user !== user) continue;
    if (entry.lastSaidAt > calendar.now - quietMs && quietMs > 0 && entry.size < size) continue;
    const held = tasks.find((task) => task.scope === entry.scope && task.at > calendar.now);
    if (held) {
      busyUntil = Math.min(busyUntil ?? held.at, held.at);
      continue;
    }
    const share = await shareOf(context, entry, room);
    if (!share) {
      empty.push(entry.key);
      continue;
    }
    // A session is cut only where much of the task would otherwise stay empty.
    if (oldest && (share.size > room || (!share.isWhole && room < size / 4))) break;
    oldest ??= entry;
    lastSaidAt = Math.max(lastSaidAt, entry.lastSaidAt);
    parts.push(share.part);
    texts.push(...share.texts);
    room -= share.size;
    if (!share.isWhole || parts.length === SESSIONS_PER_TASK) break;
  }
  if (!oldest) return { busyUntil, empty };

  const { scope, project: own } = oldest;
  const [sessions, listed] = [parts.map(({ sessionId }) => sessionId), parts.flatMap(({ facts }) => facts)];
  const related = await relatedFacts(readViewOf(context, own), texts, {
    from: oldest.at,
    room: size * FACTS_SHARE,
    isWanted: (fact) =>
      !listed.includes(fact.id) &&
      (own !== undefined || fact.project === undefined) &&
      // A guess gives way when its own turn is read. Until then, only one that agents are told needs to be ended.
      (!isGuess(fact) ||
        (fact.confidence >= SURE && fact.learnedAt <= lastSaidAt && !sessions.includes(fact.sessionId ?? ''))),
  });
  const facts = related.sort((a, b) => a.learnedAt - b.learnedAt).map(({ id }) => id);
  return { task: { key: newId('x'), at, user, scope, project: own, parts, facts }, empty };
}

/** Checked again at each use, since the same person's next token may allow less. */
export async function mayAnswer({ store, caller }: Context, { user, parts }: TaskEntry): Promise<boolean> {
  const keys = parts.map(({ key }) => key);
  const entries = await store.entries('unread', keys);
  return user === caller.user.toLowerCase() && entries.every((entry) => mayRead(caller, entry));
}

interface Share {
  readonly part: TaskPart;
  readonly texts: readonly string[];
  readonly size: number;
  readonly isWhole: boolean;
}

/** As many of a session's unread turns as fit in `room`, and at least one. */
async function shareOf(context: Context, entry: UnreadEntry, room: number): Promise<Share | undefined> {
  const { key, sessionId } = entry;
  const unread = await unreadTurns(context.store, entry);
  const [first] = unread;
  if (!first) return undefined;
  const rules = await rulesOf(context, sessionId);
  const earlier = isDocument(sessionId) ? [] : await earlierTurns(context.store, entry, first);
  const [turns, facts, texts] = [earlier.map((turn) => turn.key), [] as string[], earlier.map(shownText)];
  let [size, last] = [texts.join('').length, first];
  for (const [index, turn] of unread.entries()) {
    const stated = rules?.filter(({ source }) => source === turn.key);
    const isListed = !stated && isShown(turn, unread[index + 1]);
    const added = stated?.map(({ text }) => text) ?? (isListed ? [shownText(turn)] : []);
    const cost = added.reduce((sum, text) => sum + text.length + TURN_OVERHEAD, 0);
    if (index > 0 && size + cost > room) break;
    if (isListed) turns.push(turn.key);
    facts.push(...(stated ?? []).map(({ id }) => id));
    texts.push(...added);
    [size, last] = [size + cost, turn];
  }
  const part = { key, sessionId, turns, earlier: earlier.length, facts, first: first.place, upTo: markOf(last) };
  return { part, texts, size, isWhole: last === unread.at(-1) };
}

async function earlierTurns(store: Reader, entry: UnreadEntry, first: StoredMessage): Promise<StoredMessage[]> {
  if (first.place === 0) return [];
  const before = await turnsIn(store, { ...entry, first: first.place - EARLIER.places, last: first.place - 1 });
  return before.filter((turn, index) => isShown(turn, before[index + 1] ?? first)).slice(-EARLIER.turns);
}

/** What a document says today. Undefined for a session, and for a document whose form was not understood. */
async function rulesOf(context: Context, sessionId: string): Promise<StoredFact[] | undefined> {
  const facts = isDocument(sessionId) ? await context.store.facts({ sessionId }) : [];
  if (facts.length === 0) return undefined;
  const rows = await rowsOfFacts(readViewOf(context), facts);
  const { now } = context.calendar;
  return facts.filter(({ id, erased }) => !erased && rows.get(id)?.some((row) => !isEmpty(row) && row.to > now));
}
