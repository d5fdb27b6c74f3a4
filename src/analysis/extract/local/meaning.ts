/** A logistic model over one embedder's vectors. */
export interface MeaningModel {
  readonly embedder: string;
  readonly bias: number;
  readonly weights: readonly number[];
}

/** The two opinions overlap, so each counts for less than it would alone. */
const WORDING_SHARE = 0.8;
const MEANING_SHARE = 0.45;

/** The chance that a statement lasts, from the chance that its wording gives and from its vector. */
export function chanceWithMeaning(byWording: number, vector: Float32Array, { bias, weights }: MeaningModel): number {
  const byMeaning = weights.reduce((sum, weight, index) => sum + weight * (vector[index] ?? 0), bias);
  const logit = WORDING_SHARE * Math.log(byWording / (1 - byWording)) + MEANING_SHARE * byMeaning;
  return 1 / (1 + Math.exp(-logit));
}
