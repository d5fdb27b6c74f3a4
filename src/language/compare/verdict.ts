export interface Clash {
  relation: 'clash';
  confidence: number;
  reason: string;
}

/** Enough to retire the earlier fact. */
export const SURE = 0.9;
/** These two only open a review item. */
export const LIKELY = 0.7;
export const POSSIBLE = 0.55;

export function clash(confidence: number, reason: string): Clash {
  return { relation: 'clash', confidence, reason };
}
