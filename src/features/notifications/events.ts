import { viewerOf } from '../../core/call/caller.ts';
import type { Context, Subscriber } from '../../core/call/operation.ts';
import { iso } from '../../core/view/present.ts';
import { type ReadView, visibleFacts } from '../../core/view/view.ts';
import { keyOf } from '../../shared/ids.ts';
import type { Position } from '../../store/queries.ts';
import type { IndexedEdge, Kind, StoredFact } from '../../store/records.ts';
import { compareText } from '../../timeline/order.ts';
import { isPersonal } from '../../timeline/scope.ts';
import { isEdgeInView, rowNear, statusAt } from '../../timeline/view.ts';
import type { ProposalEntry } from '../curation/ledgers.ts';
import type { EventType, OutboxEntry, StoredWebhook } from './ledgers.ts';

// Disputes and wins enter the outbox with the write that makes them. Stale rules are in the `proposals` ledger already.
// A dataset's clock only goes forward, so one cursor in time order serves for both.

const SCANNED_AT_ONCE = 200;
/** Slack takes 50 blocks in a message. */
const EVENTS_IN_A_MESSAGE = 20;

/** What a receiver is told. It names nobody. */
export interface TeamEvent {
  readonly id: string;
  readonly type: EventType;
  readonly at: string;
  readonly project?: string;
  /** Set if it is about facts that hold only on this git branch. */
  readonly branch?: string;
  /** For a win, the winner comes first. */
  readonly facts: readonly { readonly id: string; readonly text: string; readonly kind: Kind }[];
  /** Somebody dealt with it, or it was overtaken, before it was sent. */
  readonly settled: boolean;
  readonly url: string;
}

export const noteEvents: Subscriber = async ({ store, calendar: { now } }, { edges, facts }) => {
  const notable = edges.filter((edge) => typeOf(edge, now) && ![edge.scope, edge.otherScope].some(isPersonal));
  // An erasure writes the rest of a topic again, and none of that is news.
  if (notable.length === 0 || facts.some(({ recordedAt }) => recordedAt < now)) return [];
  if ((await store.listEntries('webhooks', { order: 'oldest', limit: 1 })).length === 0) return [];
  const before = await store.edges({ facts: [...new Set(notable.map(({ first }) => first))] }, now);
  const known = new Set(before.map((edge) => `${edge.id} ${typeOf(edge, now)}`));
  const disputed = new Set<string>();
  return notable.flatMap((edge) => {
    const type = typeOf(edge, now) as OutboxEntry['type'];
    if (known.has(`${edge.id} ${type}`)) return [];
    known.add(`${edge.id} ${type}`);
    if (type === 'dispute') {
      // A third side contradicts both others, and is still one piece of news.
      const sides = [edge.first, edge.second].map((id) => `${id} ${edge.scope} ${edge.otherScope}`);
      const isTold = sides.some((side) => disputed.has(side));
      for (const side of sides) disputed.add(side);
      if (isTold) return [];
    }
    const entry = { key: `e_${keyOf([edge.id, type, now], 12)}`, at: now, type, contradiction: edge.id };
    return { ledger: 'outbox', entry } as const;
  });
};

function typeOf(edge: IndexedEdge, now: number): OutboxEntry['type'] | undefined {
  const status = statusAt(edge, now);
  if (status === 'open') return 'dispute';
  return status === 'superseded' && edge.rule && !edge.ruling ? 'win' : undefined;
}

export function comparePositions(a: Position, b: Position): number {
  return a.at - b.at || compareText(a.key, b.key);
}

/** What has happened since the webhook's cursor, oldest first, whether or not it is for this webhook. */
export async function entriesAfter({ store }: Context, cursor: Position): Promise<(OutboxEntry | ProposalEntry)[]> {
  const page = { order: 'oldest', start: cursor, limit: SCANNED_AT_ONCE + 1 } as const;
  return [...(await store.listEntries('outbox', page)), ...(await store.listEntries('proposals', page))]
    .filter((entry) => comparePositions(entry, cursor) > 0)
    .sort(comparePositions)
    .slice(0, SCANNED_AT_ONCE);
}

/** The events of the webhook's next message, and how far they take its cursor. Undefined if nothing has happened. */
export async function nextEvents(
  context: Context,
  { cursor, sendingUntil, events: wanted, projects }: StoredWebhook,
  publicUrl: string,
): Promise<{ events: TeamEvent[]; until: Position } | undefined> {
  const { store, caller, calendar } = context;
  // A reader with no name, so that no personal fact is in view.
  const viewer = viewerOf({ user: '', role: 'reader', dataset: caller.dataset, projects });
  const view = { store, viewer, knownAt: calendar.now };
  const inbox = `${publicUrl}/#/${caller.dataset}/inbox`;
  const events: TeamEvent[] = [];
  let until = sendingUntil;
  for (const entry of await entriesAfter(context, cursor)) {
    if (sendingUntil ? comparePositions(entry, sendingUntil) > 0 : events.length === EVENTS_IN_A_MESSAGE) break;
    const event = await ('contradiction' in entry
      ? contradictionEvent(view, entry, inbox)
      : staleEvent(view, entry, inbox));
    if (event && wanted.includes(event.type)) events.push(event);
    until = sendingUntil ?? { at: entry.at, key: entry.key };
  }
  return until && { events, until };
}

async function contradictionEvent(view: ReadView, entry: OutboxEntry, inbox: string): Promise<TeamEvent | undefined> {
  const { key, type, at, contradiction } = entry;
  const [edge] = await view.store.edges({ id: contradiction }, view.knownAt);
  if (!edge || !isEdgeInView(edge, view.viewer)) return undefined;
  const ids = type === 'win' && edge.winner === edge.second ? [edge.second, edge.first] : [edge.first, edge.second];
  const found = await visibleFacts(view, ids);
  if (found.size < ids.length) return undefined;
  const rows = await view.store.rows({ ids }, view.knownAt);
  // A merged fact has a row on its branch, and a later one off it.
  const [branch] = ids.flatMap(
    (id) =>
      rowNear(
        rows.filter((row) => row.id === id),
        edge.at,
      )?.branch ?? [],
  );
  return {
    id: key,
    type,
    at: iso(at),
    ...describeFacts(ids.map((id) => found.get(id) as StoredFact)),
    branch,
    settled: edge.knownTo <= view.knownAt || typeOf(edge, view.knownAt) !== type,
    url: `${inbox}/${contradiction}${type === 'win' ? '?tab=wins' : ''}`,
  };
}

async function staleEvent(view: ReadView, proposal: ProposalEntry, inbox: string): Promise<TeamEvent | undefined> {
  const { key, type, at, closedAt } = proposal;
  const facts = type === 'still-true' ? [...(await visibleFacts(view, proposal.facts)).values()] : [];
  if (facts.length === 0) return undefined;
  return {
    id: `e_${keyOf([key, at], 12)}`,
    type: 'stale',
    at: iso(at),
    ...describeFacts(facts),
    settled: closedAt !== undefined,
    url: `${inbox}/${key}?tab=stale`,
  };
}

function describeFacts(facts: readonly StoredFact[]): Pick<TeamEvent, 'project' | 'facts'> {
  return {
    project: facts.find(({ project }) => project)?.project,
    facts: facts.map(({ id, text, kind }) => ({ id, text, kind })),
  };
}
