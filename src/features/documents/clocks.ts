import { learnedAtOf, startOf } from '../../core/call/times.ts';
import type { Calendar } from '../../language/time/calendar.ts';
import { type Appearance, lastChangeOf } from './past.ts';
import type { Version } from './version.ts';

export interface Clocks {
  /** When what the version adds or drops was learned. */
  readonly learnedAt: number;
  /** Unset where nobody knows when its facts began: they may be older than the file's last change. */
  readonly validFrom?: number;
  /** The store knows a later state of the document than this copy does. */
  readonly outdated: boolean;
}

export function clocksOf(version: Version, past: readonly Appearance[], calendar: Calendar): Clocks {
  const at = learnedAtOf('at', version.at, calendar);
  const savedAt = Math.max(at, learnedAtOf('savedAt', version.savedAt ?? version.at, calendar));
  const date = startOf('date', version.date, calendar);
  if (past.length === 0 && date !== undefined) {
    return { learnedAt: date <= calendar.now ? date : at, validFrom: date, outdated: false };
  }
  const lastChange = lastChangeOf(past);
  const outdated = savedAt < lastChange;
  if (version.historic || outdated) return { learnedAt: at, validFrom: at, outdated };
  if (past.length === 0) return { learnedAt: at, outdated };
  // An older commit in a newer copy was gone back to, at the time that the copy was saved.
  const learnedAt = at > lastChange ? at : Math.min(Math.max(savedAt, lastChange + 1), calendar.now);
  return { learnedAt, validFrom: Math.max(learnedAt, date ?? learnedAt), outdated };
}
