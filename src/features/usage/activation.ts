import type { StoredFact } from '../../store/records.ts';
import { DAY } from '../../timeline/intervals.ts';
import { SURE } from '../../timeline/log.ts';
import type { Signal } from './ledgers.ts';

// How much a fact is likely to be needed, from the evidence alone. Pure.

/** The exponent of ACT-R's base-level decay. */
const DECAY = { stated: 0.5, inferred: 0.6 } as const;
/** What each kind of evidence is worth beside a person's statement. */
export const WORTH = { inferred: 0.5, useful: 2, used: 0.3 } as const;
/** Fewer than are stored, so that newer uses never change how an earlier moment looks. */
export const USES_COUNTED = 16;
const VOTE_HALF_LIFE_DAYS = 180;
/** One person's statement, never used, sinks below this on the 180th day, and an inferred note on the 23rd. */
const FADED_BELOW = -0.5 * Math.log(180.5);
/** What is imported has had no chance to be used yet. */
const GRACE_DAYS = 90;

export interface Evidence {
  /** The row's earliest statement. */
  readonly head: Pick<
    StoredFact,
    'kind' | 'basis' | 'author' | 'learnedAt' | 'recordedAt' | 'extractor' | 'confidence' | 'portable'
  >;
  readonly basis: StoredFact['basis'];
  /** It has an end, so it leaves by itself. */
  readonly temporary: boolean;
  readonly authors: readonly string[];
  /** Oldest first. */
  readonly signals: readonly Signal[];
}

export interface Rating {
  readonly activation: number;
  /** The part of the strength that does not come from its first author. */
  readonly earned: number;
  /** People who said it independently. An agent's conclusion is half of one. */
  readonly sources: number;
  readonly uses: readonly Signal[];
  /** How many people's latest feedback says so. */
  readonly useful: number;
  readonly useless: number;
  /** The balance of that feedback, with older votes counting less. */
  readonly approval: number;
  /** When a person last said or confirmed it. */
  readonly confirmedAt: number;
  /** When a reviewer last said that it is still true. */
  readonly reviewedAt?: number;
  /** A rule, decision, preference, gotcha or temporary exception that a person stated or a reader is sure of. */
  readonly lasting: boolean;
  /** Its order in a brief. */
  readonly score: number;
  readonly faded: boolean;
}

export function rate(evidence: Evidence, now: number): Rating {
  const { head, basis } = evidence;
  const signals = evidence.signals.filter(({ at }) => at <= now);
  // Whole days, so that facts of one day tie and keep their other order.
  const days = (at: number): number => Math.max(Math.floor((now - at) / DAY), 0);
  const trace = (worth: number, at: number): number => worth * (days(at) + 1) ** -DECAY[basis];

  let [strength, earned, people, confirmedAt] = [0, 0, 0, head.learnedAt];
  for (const [place, voice] of voicesOf(evidence, signals).entries()) {
    // However often somebody says it, only their strongest trace counts.
    let [strongest, standing] = [0, 0];
    for (const { worth, at } of voice) {
      strongest = Math.max(strongest, trace(worth, at));
      standing = Math.max(standing, worth);
      if (worth === 1) confirmedAt = Math.max(confirmedAt, at);
    }
    if (place === 0) strength = strongest;
    else earned += strongest;
    people += standing;
  }
  const sources = Math.max(1, people);
  const uses = signals.filter(({ type }) => type === 'used').slice(-USES_COUNTED);
  const votes = standingVotes(signals);
  const [pro, contra] = [
    votes.filter(([last]) => last?.type === 'useful'),
    votes.filter(([last]) => last?.type === 'useless'),
  ];
  for (const { place = 1, at } of uses) earned += trace(WORTH.used / place, at);
  for (const own of pro) for (const { at } of own) earned += trace(WORTH.useful, at);

  const weightOf = (side: Signal[][]): number =>
    side.reduce((sum, [last]) => sum + 0.5 ** (days(last?.at ?? now) / VOTE_HALF_LIFE_DAYS), 0);
  const activation = Math.log(strength + earned);
  const score = activation + Math.log(sources) - weightOf(contra);
  const trusted = basis === 'stated' || (head.extractor === 'reader' && head.confidence >= SURE);
  const lasting =
    trusted &&
    (head.kind !== 'fact' || head.portable === true || evidence.temporary || signals.some((signal) => signal.lasting));
  const untried = trusted && days(head.recordedAt) < GRACE_DAYS && contra.length === 0;
  return {
    activation,
    earned,
    sources,
    uses,
    useful: pro.length,
    useless: contra.length,
    approval: weightOf(pro) - weightOf(contra),
    confirmedAt,
    reviewedAt: signals.findLast(({ type }) => type === 'confirmed')?.at,
    lasting,
    score,
    faded: score < FADED_BELOW && !lasting && !untried,
  };
}

/**
 * What a text score is multiplied by, from 0.8 to 1.32. Age and use share a narrow band, so that no amount of being
 * found lifts a fact over an equally old one that somebody called useful.
 */
export function searchFactor({ activation, sources, approval }: Rating): number {
  const lift = Math.tanh(activation / 3);
  return 1 + 0.05 * lift + 0.12 * (1 - 1 / sources) + 0.15 * Math.tanh(0.7 * approval);
}

interface Saying {
  readonly worth: number;
  readonly at: number;
}

/** For each person, the first author first, the times that they said it. An echo is not one. */
function voicesOf({ head, authors }: Evidence, signals: readonly Signal[]): Saying[][] {
  const first = head.author.toLowerCase();
  const voices = new Map<string, Saying[]>([
    [first, [{ worth: head.basis === 'stated' ? 1 : WORTH.inferred, at: head.learnedAt }]],
  ]);
  for (const author of authors) {
    const name = author.toLowerCase();
    // Restatements from before signals were kept have none.
    const unheard = !signals.some(({ user, fact }) => fact !== undefined && user === name);
    if (!voices.has(name)) voices.set(name, unheard ? [{ worth: 1, at: head.learnedAt }] : []);
  }
  const echoes = new Set(signals.filter(({ type }) => type === 'echoed').map(({ fact }) => fact));
  for (const { type, user, at, fact } of signals) {
    if (type === 'confirmed') voices.set(user, [...(voices.get(user) ?? []), { worth: 1, at }]);
    // Somebody whose statement was withdrawn is no longer among the authors.
    else if ((type === 'said' || type === 'inferred') && !echoes.has(fact))
      voices.get(user)?.push({ worth: type === 'said' ? 1 : WORTH.inferred, at });
  }
  return [...voices.values()];
}

/** For each person, their votes since they last changed their mind, latest first. */
function standingVotes(signals: readonly Signal[]): Signal[][] {
  const votes = new Map<string, Signal[]>();
  for (const signal of signals) {
    if (signal.type !== 'useful' && signal.type !== 'useless') continue;
    const before = votes.get(signal.user) ?? [];
    votes.set(signal.user, before[0]?.type === signal.type ? [signal, ...before] : [signal]);
  }
  return [...votes.values()];
}
