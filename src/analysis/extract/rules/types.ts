export interface Turn {
  role: 'user' | 'assistant' | 'tool';
  text: string;
}

export interface Extracted {
  text: string;
  kind: 'decision' | 'rule' | 'preference' | 'fact';
  reason?: string;
  basis: 'stated' | 'inferred';
  confidence: number;
}

/** From 0.8 up a fact is injected into prompts and can retire another. Only what was given to `remember` has 1. */
export const CONFIDENCE = { highest: 0.95, sure: 0.85, likely: 0.7, possible: 0.55 } as const;
