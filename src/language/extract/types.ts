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

export type Reading = Pick<Extracted, 'kind' | 'confidence'>;

/** From 0.8 up a fact is injected into prompts and can retire another, so only unmistakable wording gets there. */
export const CONFIDENCE = { explicit: 0.9, sure: 0.85, likely: 0.7, possible: 0.55 } as const;
