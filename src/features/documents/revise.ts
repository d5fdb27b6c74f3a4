import type { Context } from '../../core/call/operation.ts';
import { startOf } from '../../core/call/times.ts';
import { type NewFact, withIndexTerms } from '../../core/write/compose.ts';
import { findingOn } from '../../core/write/detect.ts';
import type { StoredFact } from '../../store/records.ts';
import type { Finding, RetireRuling } from '../../timeline/log.ts';
import type { Clocks } from './clocks.ts';
import { pairEdits } from './pairing.ts';
import { endingId, factId, isOpen, type Stay, standingAt } from './past.ts';
import type { Stated } from './stated.ts';
import type { Version } from './version.ts';

/** What a version changes in the log. */
export interface Revision {
  readonly facts: readonly NewFact[];
  readonly rulings: readonly RetireRuling[];
  /** Join each reworded fact to its earlier wording. */
  readonly rewordings: readonly Finding[];
  /** The new facts that only go on with an earlier one, in other words or under another path, and those they follow. */
  readonly carried: ReadonlySet<string>;
}

export interface Known {
  readonly past: readonly Stay[];
  /** What it stated under an earlier path, or in parts that it no longer has. */
  readonly former: readonly Stay[];
  /** The facts of the documents that it supersedes, where nothing has ended them yet. */
  readonly superseded: readonly StoredFact[];
}

const NOTHING: Revision = { facts: [], rulings: [], rewordings: [], carried: new Set() };

export function revise(context: Context, version: Version, clocks: Clocks, stated: Stated, known: Known): Revision {
  const { past, former } = known;
  if (!version.facts) return NOTHING;
  // The wording of a closed record no longer matters: editing it must not bring it back.
  if (version.end && past.length + former.length > 0) {
    const open = [...past, ...former].filter(isOpen).map(({ fact }) => fact);
    return { ...NOTHING, rulings: closing(context, version, open) };
  }

  const standingOf = (stays: readonly Stay[]): Stay[] =>
    version.historic ? standingAt(stays, clocks.learnedAt) : stays.filter(isOpen);
  const standing = standingOf(past);
  const [before, now] = [claimsOf(standing), claimsOf(stated.facts)];
  const added = stated.facts.filter(({ fact: { claim } }) => !before.has(claim) && !stated.barred.has(claim));
  const missing = standing.filter(({ fact }) => !version.partial && !now.has(fact.claim));
  const gone = [...missing, ...standingOf(former)].filter(isOpen);
  const fresh = added.map(({ fact }) => fact);
  const edits = pairEdits(gone, fresh, stated.contexts);
  const changed = edits.filter(({ keepsMeaning }) => !keepsMeaning);
  const carried = edits.filter(({ keepsMeaning }) => keepsMeaning);
  const replaced = new Map(changed.map(({ from, to }) => [to.id, [from]]));
  const isReplaced = new Set(changed.map(({ from }) => from.id));
  // Whoever renames a file or a heading does not become the author of its rules.
  const authors = new Map(carried.map(({ from, to }) => [to.id, from.author]));
  const facts = added
    .map((made) => ({ ...made, fact: { ...made.fact, author: authors.get(made.fact.id) ?? made.fact.author } }))
    .map((made) => replacing(made, replaced.get(made.fact.id) ?? []));
  const removals = gone
    .filter(({ fact }) => !isReplaced.has(fact.id))
    .map(({ fact }) => ending(context, fact, clocks.learnedAt, `No longer in ${version.path}`));
  const kept = standing.filter(({ fact }) => now.has(fact.claim));
  return {
    facts: superseding(context, facts, kept, known),
    rulings: [...removals, ...closing(context, version, fresh)],
    rewordings: carried
      .filter(({ from, to }) => from.claim !== to.claim)
      .map(({ from, to }) => findingOn(from, to, { relation: 'same' })),
    carried: new Set(carried.flatMap(({ from, to }) => [from.id, to.id])),
  };
}

function claimsOf(items: readonly { readonly fact: StoredFact }[]): Set<string> {
  return new Set(items.map(({ fact }) => fact.claim));
}

function replacing(made: NewFact, replaced: readonly StoredFact[]): NewFact {
  const replaces = [...made.fact.replaces, ...replaced.map(({ id, claim }) => ({ id, claim }))];
  return { ...made, fact: { ...made.fact, replaces } };
}

/** The document's first fact takes over. If that is stored already, a repeat of it carries the link. */
function superseding(
  { caller, calendar }: Context,
  facts: readonly NewFact[],
  kept: readonly Stay[],
  { past, superseded }: Known,
): readonly NewFact[] {
  const [first, ...rest] = facts;
  if (superseded.length === 0) return facts;
  if (first) return [replacing(first, superseded), ...rest];
  const stored = kept[0]?.fact;
  if (!stored) return facts;
  const stays = past.filter(({ fact }) => fact.claim === stored.claim).length;
  const id = factId(stored.sessionId as string, stored.claim, stays);
  const repeat = withIndexTerms({ ...stored, id, replaces: [], recordedAt: calendar.now, recordedBy: caller.user });
  return [replacing(repeat, superseded)];
}

function closing(context: Context, { end, at }: Version, facts: readonly StoredFact[]): RetireRuling[] {
  if (!end || end.bySuccessor) return [];
  const endsAt = startOf('end.at', end.at ?? at, context.calendar) ?? context.calendar.now;
  return facts.map((fact) => ending(context, fact, endsAt, end.reason));
}

/** It covers this statement alone, so whatever somebody else said in the same words stands. */
function ending({ caller, calendar }: Context, fact: StoredFact, when: number, note?: string): RetireRuling {
  const at = Math.max(when, fact.validFrom + 1);
  const learnedAt = Math.min(Math.max(when, fact.learnedAt + 1), calendar.now);
  const act = { type: 'retire', how: 'ended', alone: true, by: caller.user } as const;
  return { ...act, id: endingId(fact), fact: fact.id, at, learnedAt, note };
}
