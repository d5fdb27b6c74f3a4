import { z } from 'zod';
import { inline, when } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import type { ReadView } from '../../core/view/view.ts';
import type { IndexedRow } from '../../store/records.ts';
import { contains } from '../../timeline/intervals.ts';
import { personScope } from '../../timeline/scope.ts';
import { CHANNELS, type Delivery } from './ledgers.ts';

const MAX_TELLINGS = 50;
const HOW = { answer: 'in an answer', list: 'in a brief or list', hook: 'by a hook' } as const;

export const telling = z.object({
  user: z.string(),
  at: z.iso.datetime(),
  by: z.enum(CHANNELS),
  sessionId: z.string().optional().describe("For the caller's own sessions, and for an admin."),
});

type Telling = z.output<typeof telling>;

/** Those who were given the fact while the team believed it, at a moment when it is now known not to have held. */
export async function misled({ store, viewer, knownAt }: ReadView, { claims }: IndexedRow): Promise<Telling[]> {
  const hearings = (await store.entries('audiences', claims)).flatMap((entry) => entry.hearings);
  if (hearings.length === 0) return [];
  const holdsAt = (rows: readonly IndexedRow[], at: number): boolean => rows.some((row) => contains(row, at));
  const rows = await store.rows({ claims }, knownAt);
  const suspects = hearings.filter(({ at }) => !holdsAt(rows, at)).sort((a, b) => a.at - b.at);
  const found: Delivery[] = [];
  // Somebody who asked about the past, and was told that it had ended, was not misled.
  for (const delivery of suspects.slice(-MAX_TELLINGS)) {
    if (holdsAt(await store.rows({ claims }, delivery.at), delivery.at)) found.push(delivery);
  }
  return found.map(({ user, at, by, sessionId }) => ({
    user,
    at: iso(at),
    by,
    sessionId: viewer.seesEveryPerson || personScope(user) === viewer.person ? sessionId : undefined,
  }));
}

export function tellingLine({ user, at, by, sessionId }: Telling): string {
  return `${when(at)} ${inline(user)}, ${HOW[by]}${sessionId ? `, session ${inline(sessionId)}` : ''}`;
}
