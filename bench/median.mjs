/** Runs the calls one after another, and gives their median time in milliseconds. */
export async function median(calls) {
  const times = [];
  for (const call of calls) {
    const started = performance.now();
    await call();
    times.push(performance.now() - started);
  }
  return times.sort((a, b) => a - b)[times.length >> 1].toFixed(1);
}
