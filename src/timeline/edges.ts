import { confidenceOf } from './clash.ts';
import { compareEntries, type Entry, type Loss, type Period, type Resolution, type Side } from './entry.ts';
import { DAWN } from './intervals.ts';
import { compareText } from './order.ts';
import type { Clash, Edge } from './resolved.ts';
import type { Dispute } from './rows.ts';
import { isNarrower } from './scope.ts';

/** One reason for an edge. A pair of rows can have several. */
export interface Link {
  readonly key: string;
  readonly first: Period;
  readonly second: Period;
  readonly at: number;
  readonly clash: Clash;
  readonly openUntil: number;
  readonly winner?: Period;
  readonly loss?: Loss;
  readonly resolution?: Resolution;
}

/** The links that a period answers for: its losses, its disputes, and findings that name it first. */
export function linksOf(
  period: Period,
  disputes: readonly Dispute[],
  periodOf: (entry: Entry, at: number) => Period | undefined,
): Link[] {
  const links: Link[] = [];
  const link = (other: Period | undefined, details: Omit<Link, 'key' | 'first' | 'second'>): void => {
    if (!other || other.head === period.head) return;
    const [first, second] = compareEntries(period.head, other.head) < 0 ? [period, other] : [other, period];
    links.push({ key: `${first.head.statement.id}|${second.head.statement.id}`, first, second, ...details });
  };
  for (const { rival, from, to, clash } of disputes) link(rival, { at: from, clash, openUntil: to });
  for (const { entry, to, loss } of period.pieces) {
    if (loss && to === period.to && !loss.winner.statement.erased) {
      const winner = periodOf(loss.winner, to);
      link(winner, { at: to, clash: loss.clash, openUntil: DAWN, winner, loss });
    }
    for (const resolution of entry.resolutions) {
      const { active, first, second, kept, at, clash } = resolution;
      const opposite = active && representativeOf(first) === entry && representativeOf(second);
      if (!opposite || periodOf(entry, at) !== period) continue;
      const other = periodOf(opposite, at);
      link(other, { at, clash, openUntil: DAWN, winner: kept && (kept === first ? period : other), resolution });
    }
  }
  return links;
}

/** The statement that a resolution named or, once that is erased, one of its restatements. */
function representativeOf({ named, ruled }: Side): Entry | undefined {
  return named.statement.erased ? ruled.find(({ statement }) => !statement.erased) : named;
}

/** One edge from all the links of a pair. */
export function edgeOf(links: readonly Link[]): Edge {
  const ranked = links.toSorted(compareLinks);
  const deciding = ranked[0] as Link;
  const { key, first, second, at, clash, winner, loss, resolution } = deciding;
  const [a, b] = [first.head.statement, second.head.statement];
  const [scope, otherScope] = isNarrower(b.scope, a.scope) ? [b.scope, a.scope] : [a.scope, b.scope];
  const sureness = Math.min(...[first, second].map(bestConfidence));
  return {
    key,
    first: a.id,
    second: b.id,
    scope,
    otherScope,
    at,
    learnedAt: Math.max(a.learnedAt, b.learnedAt),
    openUntil: links.reduce((latest, link) => Math.max(latest, link.openUntil), DAWN),
    closedAs: closedStatusOf(deciding),
    clash,
    confidence: confidenceOf(clash) * sureness,
    winner: winner?.head.statement.id,
    rule: loss?.rule,
    ruling: resolution?.ruling.id,
  };
}

function bestConfidence({ pieces }: Period): number {
  return pieces.reduce((best, { entry }) => Math.max(best, entry.statement.confidence), 0);
}

function closedStatusOf({ loss, resolution }: Link): Edge['closedAs'] {
  if (resolution) return resolution.kept ? 'resolved' : 'dismissed';
  return loss ? 'superseded' : 'lapsed';
}

/** The latest word on a pair decides its status, be it a ruling or a win. The other keys only break ties. */
function compareLinks(a: Link, b: Link): number {
  return (
    decidedAt(b) - decidedAt(a) ||
    a.at - b.at ||
    confidenceOf(b.clash) - confidenceOf(a.clash) ||
    compareText(tieBreak(a), tieBreak(b))
  );
}

function decidedAt({ loss, resolution }: Link): number {
  return resolution?.ruling.learnedAt ?? loss?.winner.statement.learnedAt ?? DAWN;
}

function tieBreak({ clash, loss, winner, first, second }: Link): string {
  return [clash.ground, loss?.rule, winner?.head.statement.id, first.from, first.to, second.from, second.to].join();
}
