import { clashBetween, confidenceOf, names, namesRestatement } from './clash.ts';
import { compareEntries, type Entry, type Resolution } from './entry.ts';
import { FOREVER } from './intervals.ts';
import { isPlain, SURE } from './log.ts';
import { learnedAfter } from './order.ts';
import type { Clash, WinRule } from './resolved.ts';
import { isNarrower, isPersonal } from './scope.ts';

/** What happens where two statements' intervals overlap. */
export type Outcome =
  | { readonly kind: 'win'; readonly winner: Entry; readonly clash: Clash; readonly rule: WinRule }
  | { readonly kind: 'dispute'; readonly clash: Clash }
  /** The narrower one hides the wider one in its own scope. From `yieldsAt` it gives way instead. */
  | { readonly kind: 'override'; readonly narrower: Entry; readonly yieldsAt?: number }
  /** A reviewer said that `kept` took over at `at`, so the other stood until then. */
  | { readonly kind: 'changed'; readonly kept: Entry; readonly at: number };

export function contest(a: Entry, b: Entry): Outcome | undefined {
  const clash = clashBetween(a, b);
  if (!clash) return undefined;
  const [earlier, later] = compareEntries(a, b) < 0 ? [a, b] : [b, a];
  const resolution = resolutionOn(a, b);
  if (a.branch?.line !== b.branch?.line) return acrossBranches(earlier, later, clash, resolution);
  if (a.origin && b.origin && a.origin.branch?.line === b.origin.branch?.line) {
    // Who wins was decided on their branch. Only a dispute comes along.
    return !resolution && contest(a.origin, b.origin)?.kind === 'dispute' ? { kind: 'dispute', clash } : undefined;
  }
  if (a.statement.scope !== b.statement.scope && clash.ground !== 'replaces') {
    return acrossScopes(earlier, later, clash, resolution);
  }
  if (!resolution) return automatic(earlier, later, clash) ?? { kind: 'dispute', clash };
  if (!resolution.kept) return undefined;
  return { kind: 'changed', kept: resolution.kept.covers.has(a) ? a : b, at: resolution.at };
}

/** The latest `changed` or `both` in force on the pair. `wrong` acts on one side's interval instead. */
function resolutionOn(a: Entry, b: Entry): Resolution | undefined {
  const fewer = a.resolutions.length <= b.resolutions.length ? a : b;
  return fewer.resolutions.findLast(
    ({ active, voids, first, second }) =>
      active &&
      !voids &&
      ((first.covers.has(a) && second.covers.has(b)) || (first.covers.has(b) && second.covers.has(a))),
  );
}

function automatic(earlier: Entry, later: Entry, clash: Clash): Outcome | undefined {
  if (confidenceOf(clash) < SURE) return undefined;
  const win = (winner: Entry, loser: Entry, rule: WinRule | undefined): Outcome | undefined =>
    rule && mayBeat(winner, loser) ? { kind: 'win', winner, clash, rule } : undefined;

  for (const [rule, applies] of OVERRULING) {
    if (applies(later, earlier)) return win(later, earlier, rule);
    if (applies(earlier, later)) return win(earlier, later, rule);
  }
  return win(later, earlier, ruleForLater(earlier, later));
}

/** Ways to win whatever the order, strongest first. */
const OVERRULING: readonly (readonly [WinRule, (winner: Entry, loser: Entry) => boolean])[] = [
  ['replaces', names],
  ['replaces', namesRestatement],
  ['corrects', (winner, loser) => winner.statement.corrects && learnedAfter(winner.statement, loser.statement)],
];

function ruleForLater(earlier: Entry, later: Entry): WinRule | undefined {
  if (announcesChange(earlier, later) && !isMergeConflict(earlier, later)) return 'announced';
  const secondThought = !later.origin && later.person === earlier.person;
  if (secondThought && learnedAfter(later.statement, earlier.statement)) return 'same author';
  if (later.statement.basis === 'stated' && earlier.statement.basis === 'inferred') return 'stated';
  return undefined;
}

function announcesChange({ statement: earlier }: Entry, { statement: later }: Entry): boolean {
  return later.announces || (later.startGiven && later.validFrom > earlier.validFrom);
}

/** The default branch made a change of its own, or took in another branch's, after the merged fact was said. */
function isMergeConflict(earlier: Entry, { origin }: Entry): boolean {
  if (!origin || isPlain(earlier.statement)) return false;
  return earlier.group.entries.every(
    ({ branch, statement }) => branch || statement.learnedAt > origin.statement.learnedAt,
  );
}

export function mayBeat(
  { statement: winner }: Pick<Entry, 'statement'>,
  { statement: loser }: Pick<Entry, 'statement'>,
): boolean {
  return winner.confidence >= SURE && (winner.basis === 'stated' || loser.basis === 'inferred');
}

/** A branch's fact never ends or disputes one from elsewhere. It can only hide it, for those who are on the branch. */
function acrossBranches(earlier: Entry, later: Entry, clash: Clash, resolution?: Resolution): Outcome | undefined {
  const [onBranch, other] = earlier.branch ? [earlier, later] : [later, earlier];
  if (other.branch || (resolution && !resolution.kept)) return undefined;
  const inTime = !other.origin && other.statement.learnedAt <= (onBranch.branch?.end?.at ?? FOREVER);
  if (inTime && (names(other, onBranch) || namesRestatement(other, onBranch)) && mayBeat(other, onBranch)) {
    return { kind: 'win', winner: other, clash, rule: 'replaces' };
  }
  const narrower = isNarrower(other.statement.scope, onBranch.statement.scope) ? other : onBranch;
  return mayOverride(narrower, clash) ? { kind: 'override', narrower } : undefined;
}

function mayOverride({ statement: { basis, confidence } }: Entry, clash: Clash): boolean {
  return basis === 'stated' && Math.min(confidence, confidenceOf(clash)) >= SURE;
}

function acrossScopes(earlier: Entry, later: Entry, clash: Clash, resolution?: Resolution): Outcome | undefined {
  const [narrower, wider] = isNarrower(earlier.statement.scope, later.statement.scope)
    ? [earlier, later]
    : [later, earlier];
  const { scope } = narrower.statement;
  if (!isNarrower(scope, wider.statement.scope) || !mayOverride(narrower, clash)) return undefined;

  if (resolution) {
    // Dismissing a detector's finding says that they never clashed; otherwise each is right in its own scope.
    if (!resolution.kept && clash.ground === 'text') return undefined;
    return { kind: 'override', narrower, yieldsAt: resolution.kept?.covers.has(wider) ? resolution.at : undefined };
  }
  const challenged = wider === later && announcesChange(narrower, wider) && !isPersonal(scope);
  return challenged ? { kind: 'dispute', clash } : { kind: 'override', narrower };
}
