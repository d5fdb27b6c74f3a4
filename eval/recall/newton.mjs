/** Pulls weights towards 0. With so few questions, it is what keeps them small. */
const PENALTY = 0.1;
const MAX_STEPS = 30;

/**
 * The weights under which a softmax over each question's candidates gives most to those that answer, by Newton's
 * method. One answer at the top is enough. A list is [{ features, answers }].
 */
export function fitRanking(candidateLists, names) {
  const lists = candidateLists
    .map((candidates) => ({
      rows: candidates.map(({ features }) => Float64Array.from(names, (name) => features[name] ?? 0)),
      answers: candidates.map(({ answers }) => answers),
    }))
    .filter(({ answers }) => answers.includes(true));
  let weights = names.map(() => 0);
  for (let round = 0; round < MAX_STEPS; round++) {
    const gradient = weights.map((weight) => PENALTY * weight);
    const curvature = names.map((_, row) => Float64Array.from(names, (_, column) => (row === column ? PENALTY : 0)));
    for (const list of lists) accumulate(list, weights, gradient, curvature);
    const step = solve(curvature, gradient);
    const longest = Math.max(...step.map(Math.abs));
    weights = weights.map((weight, index) => weight - step[index] / Math.max(1, longest));
    if (longest < 0.01) break;
  }
  return Object.fromEntries(names.map((name, index) => [name, weights[index]]));
}

function accumulate({ rows, answers }, weights, gradient, curvature) {
  const odds = rows.map((row) => Math.exp(row.reduce((sum, value, index) => sum + value * weights[index], 0)));
  const right = odds.map((value, at) => (answers[at] ? value : 0));
  const [total, totalRight] = [odds, right].map((values) => values.reduce((sum, value) => sum + value, 0));
  const centre = weights.map((_, index) => rows.reduce((sum, row, at) => sum + row[index] * odds[at], 0) / total);
  for (const [at, row] of rows.entries()) {
    const share = odds[at] / total;
    for (let first = 0; first < row.length; first++) {
      gradient[first] += (share - right[at] / totalRight) * row[first];
      const spread = share * (row[first] - centre[first]);
      for (let second = 0; second < row.length; second++)
        curvature[first][second] += spread * (row[second] - centre[second]);
    }
  }
}

/** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. */
function solve(matrix, values) {
  for (const [pivot, own] of matrix.entries()) {
    for (const [index, row] of matrix.entries()) {
      if (index === pivot) continue;
      const factor = row[pivot] / own[pivot];
      for (let column = 0; column < row.length; column++) row[column] -= factor * own[column];
      values[index] -= factor * values[pivot];
    }
  }
  return values.map((value, index) => value / matrix[index][index]);
}
