import { probability } from '../dist/analysis/logistic.js';

/** Fits a logistic regression to examples of { features, label, weight? }. */
export function fitLogistic(examples, { penalty = 1, steps = 400 } = {}) {
  const model = { bias: 0, weights: {} };
  const squares = new Map();
  const step = (name, gradient) => {
    squares.set(name, (squares.get(name) ?? 1e-8) + gradient ** 2);
    return (0.5 * gradient) / Math.sqrt(squares.get(name));
  };
  for (let round = 0; round < steps; round++) {
    const gradients = new Map(Object.entries(model.weights).map(([name, at]) => [name, penalty * at]));
    let total = 0;
    for (const { features, label, weight = 1 } of examples) {
      const error = weight * (probability(model, features) - Number(label));
      total += error;
      for (const name in features) gradients.set(name, (gradients.get(name) ?? 0) + error * features[name]);
    }
    model.bias -= step('', total);
    for (const [name, gradient] of gradients) model.weights[name] = (model.weights[name] ?? 0) - step(name, gradient);
  }
  return model;
}
