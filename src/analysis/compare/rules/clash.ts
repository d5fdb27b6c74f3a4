export interface Clash {
  relation: 'clash';
  confidence: number;
  reason: string;
}

// How far a grammar rule trusts its own finding. The weights decide what that is worth.
export const SURE = 0.9;
export const LIKELY = 0.7;
export const POSSIBLE = 0.55;

const FLAGGED_FROM = 0.45;
const RETIRES_FROM = 0.8;

export function clash(confidence: number, reason: string): Clash {
  return { relation: 'clash', confidence, reason };
}

export function isSure(found: Clash | { relation: 'same' } | undefined): boolean {
  return found?.relation === 'clash' && found.confidence >= RETIRES_FROM;
}

/** A clash must name what differs, and only one of a plain kind may be sure enough to retire a fact. */
export function clashOf(chance: number, { reason, isPlain }: { reason?: string; isPlain: boolean }): Clash | undefined {
  if (reason === undefined || chance < FLAGGED_FROM) return undefined;
  return clash(Math.min(Math.floor(chance * 100), isPlain ? 99 : RETIRES_FROM * 100 - 1) / 100, reason);
}
