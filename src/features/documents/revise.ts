import type { Context } from '../../core/call/operation.ts';
import { startOf } from '../../core/call/times.ts';
import { type NewFact, withIndexTerms } from '../../core/write/compose.ts';
import { findingOn } from '../../core/write/detect.ts';
import type { StoredFact } from '../../store/records.ts';
import type { Finding, RetireRuling } from '../../timeline/log.ts';
import { type Clocks, clocksOf } from './clocks.ts';
import { pairEdits } from './pairing.ts';
import { type Appearance, endingId, factId, isOpen, lastChangeOf, standingAt } from './past.ts';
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
  readonly past: readonly Appearance[];
  /** What it stated under an earlier path, or in parts that it no longer has. */
  readonly former: readonly Appearance[];
  /** The facts of the documents that it supersedes, where nothing has ended them yet. */
  readonly superseded: readonly StoredFact[];
  /** The keys of its sections, if every one of them is stored already. */
  readonly unchanged?: ReadonlySet<string>;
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

  const standingOf = (appearances: readonly Appearance[]): Appearance[] =>
    version.historic ? standingAt(appearances, clocks.learnedAt) : appearances.filter(isOpen);
  const standing = standingOf(past);
  const [before, now] = [claimsOf(standing), claimsOf(stated.facts)];
  const added = stated.facts.filter(({ fact: { claim } }) => !before.has(claim) && !stated.barred.has(claim));
  const missing = standing.filter(({ fact }) => !version.partial && !now.has(fact.claim));
  const gone = [...missing, ...standingOf(former)].filter(isOpen);
  const fresh = added.map(({ fact }) => fact);
  const edits = pairEdits(gone, fresh, stated.contexts);
  const changed = edits.filter(({ keepsMeaning }) => !keepsMeaning);
  const carried = edits.filter(({ keepsMeaning }) => keepsMeaning);
  const isReread = isSameText(version, clocks, known, gone, fresh);
  const replaced = new Map(changed.map(({ from, to }) => [to.id, [from]]));
  const isReplaced = new Set(changed.map(({ from }) => from.id));
  // Whoever renames a file or a heading does not become the author of its rules.
  const authors = new Map(carried.map(({ from, to }) => [to.id, from.author]));
  const facts = added
    .map((made) => ({ ...made, fact: { ...made.fact, author: authors.get(made.fact.id) ?? made.fact.author } }))
    .map((made) => {
      const earlier = replaced.get(made.fact.id) ?? [];
      const isNew = isReread && !authors.has(made.fact.id);
      return isNew ? asFirstRead(made, earlier[0], clocksOf(version, [], context.calendar)) : replacing(made, earlier);
    });
  const removals = gone
    .filter(({ fact }) => isReread || !isReplaced.has(fact.id))
    .map(({ fact }) =>
      isReread && !carried.some(({ from }) => from === fact)
        ? misreading(context, fact, version.path)
        : ending(context, fact, clocks.learnedAt, `No longer in ${version.path}`),
    );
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

/** Whether the facts differ only because a newer importer reads the same text better. Then the team changed nothing. */
function isSameText(
  version: Version,
  { learnedAt }: Clocks,
  { past, former, unchanged }: Known,
  gone: readonly Appearance[],
  fresh: readonly StoredFact[],
): boolean {
  if (!unchanged || version.historic || former.length > 0) return false;
  const known = claimsOf(past);
  // A record's facts bear its own date, and not that of its file.
  const isNoLater = version.date !== undefined || learnedAt <= lastChangeOf(past) + 1;
  return (
    isNoLater &&
    gone.every(({ fact }) => unchanged.has(fact.source ?? '')) &&
    !fresh.some(({ claim }) => known.has(claim))
  );
}

/** With the dates and links that it would have had, had the document been read this way from the start. */
function asFirstRead(made: NewFact, misread: StoredFact | undefined, first: Clocks): NewFact {
  const { learnedAt, validFrom, startGiven, replaces } = misread ?? {
    learnedAt: first.learnedAt,
    validFrom: first.validFrom ?? first.learnedAt,
    startGiven: first.validFrom !== undefined,
    replaces: [],
  };
  return { ...made, fact: { ...made.fact, learnedAt, validFrom, startGiven, replaces } };
}

function misreading({ caller, calendar }: Context, fact: StoredFact, path: string): RetireRuling {
  const act = { type: 'retire', how: 'wrong', alone: true, by: caller.user } as const;
  return {
    ...act,
    id: endingId(fact),
    fact: fact.id,
    learnedAt: calendar.now,
    note: `An earlier import misread ${path}`,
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
  kept: readonly Appearance[],
  { past, superseded }: Known,
): readonly NewFact[] {
  const [first, ...rest] = facts;
  if (superseded.length === 0) return facts;
  if (first) return [replacing(first, superseded), ...rest];
  const stored = kept[0]?.fact;
  if (!stored) return facts;
  const appearances = past.filter(({ fact }) => fact.claim === stored.claim).length;
  const id = factId(stored.sessionId as string, stored.claim, appearances);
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
