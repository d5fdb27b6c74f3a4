import { z } from 'zod';
import { type LedgerRules, stored } from '../../core/call/ledger.ts';
import type { LedgerEntry } from '../../store/records.ts';
import type { Scope } from '../../timeline/scope.ts';

// How facts are used. None of it holds a fact's words, and none of it reaches the timeline.
// An entry's `at` is when it was made and does not change, so that a walk through a ledger meets each entry once.

export const SIGNAL_TYPES = ['used', 'useful', 'useless', 'said', 'inferred', 'echoed', 'confirmed'] as const;

/** One piece of evidence on a claim. `said`, `inferred` and `echoed` are restatements of it. */
export interface Signal {
  readonly type: (typeof SIGNAL_TYPES)[number];
  /** In lower case. */
  readonly user: string;
  readonly at: number;
  /** For `used`: its place in the reply, from 1. */
  readonly place?: number;
  /** The restatement's id. */
  readonly fact?: string;
  /** It was restated as a rule, decision or preference. */
  readonly lasting?: boolean;
}

/** Another claim that says the same. One that was undone stays, with `until`, so that it is not made again. */
export interface Link {
  readonly claim: string;
  readonly at: number;
  readonly until?: number;
}

/** The key is a claim's, so restatements share the entry. */
export interface SignalsEntry extends LedgerEntry {
  /** Oldest first. */
  readonly signals: readonly Signal[];
  readonly links: readonly Link[];
}

/** An `answer` led a search or was explained. A `list` is a brief, or the rest of a search's reply. */
export const CHANNELS = ['answer', 'list', 'hook'] as const;

export interface Delivery {
  /** In lower case. */
  readonly user: string;
  readonly at: number;
  readonly by: (typeof CHANNELS)[number];
  readonly sessionId?: string;
}

/** Who was lately given a claim, by its key. Kept apart from the signals, which every search reads. */
export interface DeliveriesEntry extends LedgerEntry {
  readonly recalls: number;
  /** Oldest first. */
  readonly hearings: readonly Delivery[];
}

/** The claims of one scope that a brief looks at however old they are. */
export interface ShortlistEntry extends LedgerEntry {
  readonly scope: Scope;
  readonly pins: readonly string[];
  /** Most wanted first. `heat` is as of `at`. */
  readonly wanted: readonly { readonly claim: string; readonly heat: number; readonly at: number }[];
}

// `audiences`, `hearings` and `shelves` are the names under which deliveries and shortlists are stored and exported.
declare module '../../store/records.ts' {
  interface Ledgers {
    readonly signals: SignalsEntry;
    readonly audiences: DeliveriesEntry;
    readonly shelves: ShortlistEntry;
  }
}

const { entry, key, name, scope, time } = stored;

const signals = z.strictObject({
  ...entry,
  signals: z.array(
    z.strictObject({
      type: z.enum(SIGNAL_TYPES),
      user: name,
      at: time,
      place: z.int().min(1).optional(),
      fact: key.optional(),
      lasting: z.boolean().optional(),
    }),
  ),
  links: z.array(z.strictObject({ claim: key, at: time, until: time.optional() })),
});

const audiences = z.strictObject({
  ...entry,
  recalls: z.int().min(0),
  hearings: z.array(z.strictObject({ user: name, at: time, by: z.enum(CHANNELS), sessionId: name.optional() })),
});

const shelves = z.strictObject({
  ...entry,
  scope,
  pins: z.array(key),
  wanted: z.array(z.strictObject({ claim: key, heat: z.number().min(0), at: time })),
});

export const ledgers: LedgerRules<'signals' | 'audiences' | 'shelves'> = {
  signals: {
    exported: signals,
    erase: {
      rewrite(entry, { facts, claims, isName }) {
        if (claims.has(entry.key)) return undefined;
        const signals = entry.signals.filter(({ user, fact = '' }) => !isName(user) && !facts.has(fact));
        const links = entry.links.filter(({ claim }) => !claims.has(claim));
        const isWhole = signals.length + links.length === entry.signals.length + entry.links.length;
        return isWhole ? entry : { ...entry, signals, links };
      },
    },
  },
  audiences: {
    exported: audiences,
    erase: {
      rewrite(entry, { claims, sessions, isName, isIn }) {
        if (claims.has(entry.key)) return undefined;
        const hearings = entry.hearings.filter(
          ({ user, sessionId }) => !isName(user) && !isIn([sessionId]) && !sessions.has(sessionId ?? ''),
        );
        return hearings.length === entry.hearings.length ? entry : { ...entry, hearings };
      },
    },
  },
  shelves: {
    exported: shelves,
    erase: {
      rewrite(shortlist, { claims }) {
        const pins = shortlist.pins.filter((claim) => !claims.has(claim));
        const wanted = shortlist.wanted.filter(({ claim }) => !claims.has(claim));
        // An empty shortlist would still name its project or person.
        if (pins.length + wanted.length === 0) return undefined;
        const isWhole = pins.length + wanted.length === shortlist.pins.length + shortlist.wanted.length;
        return isWhole ? shortlist : { ...shortlist, pins, wanted };
      },
    },
  },
};
