/** Named evidence, so that a model's weights can be read and argued with. What is absent counts as 0. */
export type Features = Readonly<Record<string, number>>;

export interface LogisticModel {
  readonly bias: number;
  readonly weights: Features;
}

export function probability({ bias, weights }: LogisticModel, features: Features): number {
  let logit = bias;
  for (const name in features) if (Object.hasOwn(weights, name)) logit += (weights[name] ?? 0) * (features[name] ?? 0);
  return 1 / (1 + Math.exp(-logit));
}
