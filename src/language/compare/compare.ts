import { wordingKey } from './wording.ts';

export { wordingKey };

export type Comparison = { relation: 'same' } | { relation: 'clash'; confidence: number; reason: string };

export function compareTexts(earlier: string, later: string): Comparison | undefined {
  return wordingKey(earlier) === wordingKey(later) ? { relation: 'same' } : undefined;
}
