import { contains, FOREVER, type Interval, isEmpty, overlaps, subtract } from './intervals.ts';
import type { ClosedStatus, Edge, Row } from './resolved.ts';
import { isInView, type Viewer, widened } from './scope.ts';

/** Which part of a row must fall in the window. */
export type Match = 'held' | 'started' | 'ended';

export type Status = 'open' | ClosedStatus;

export function fallsIn(row: Interval, window: Interval, match: Match): boolean {
  if (isEmpty(row)) return false;
  if (match === 'held') return overlaps(row, window);
  return contains(window, match === 'started' ? row.from : row.to);
}

/** What is left of a row for this viewer, once their own project's, branch's and personal overrides are taken out. */
export function seenBy<Seen extends Row>(row: Seen, viewer: Viewer): Seen[] {
  const hidden = row.overridden.filter(({ scope, branch }) =>
    branch === undefined
      ? scope === viewer.project || scope === viewer.person || scope === row.scope
      : branch === viewer.branch && isInView(scope, viewer),
  );
  return hidden.length === 0 ? [row] : subtract([row], hidden).map((part) => ({ ...row, ...part }));
}

/** Whether a viewer should act on a row. Of another branch's, only the rules and gotchas that clash with nothing. */
export function appliesTo({ branch, portableFrom = FOREVER }: Row, viewer: Viewer, at: number): boolean {
  return branch === undefined || branch === viewer.branch || portableFrom <= at;
}

/** A dispute marks a row while it is open at `moment`, and afterwards for questions about the time it lasted. */
export function isDisputed(row: Row, viewer: Viewer, moment: number, window: Interval = row): boolean {
  return row.disputed.some(
    (dispute) => isInView(dispute.scope, viewer) && (dispute.to > moment || overlaps(dispute, window)),
  );
}

/** An edge shows both its sides, so the viewer must be allowed to see both. */
export function isEdgeInView({ scope, otherScope }: Edge, viewer: Viewer): boolean {
  return isInView(scope, viewer) && isInView(otherScope, widened(viewer));
}

export function statusAt({ openUntil, closedAs }: Edge, moment: number): Status {
  return moment < openUntil ? 'open' : closedAs;
}

/** Of the rows that share an id, the one that best stands for it at a moment: a paused fact has several. */
export function rowNear<Candidate extends Row>(rows: readonly Candidate[], at: number): Candidate | undefined {
  const solid = rows.filter((row) => !isEmpty(row)).sort((a, b) => a.from - b.from);
  return solid.findLast(({ from }) => from <= at) ?? solid[0] ?? rows[0];
}
