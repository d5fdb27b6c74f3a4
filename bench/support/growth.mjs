import { RUNS, repeated, reportAtMost } from './report.mjs';
import { recalls, warmUp, writes } from './tasks.mjs';
import { p95, timedByTurns } from './timing.mjs';

/** Compares two servers by turns. Each comes as `[server, facts]`. */
export async function reportGrowth(label, large, small, calls) {
  for (const [server, facts] of [large, small]) await warmUp(server, facts, calls);
  for (const [name, tasksOf] of Object.entries({ Recall: recalls, Write: writes })) {
    const pairs = await repeated(async (run) => {
      const lists = [large, small].map(([server, facts]) => tasksOf(server, facts, Math.ceil(calls / RUNS), run));
      return (await timedByTurns(lists)).map(p95);
    });
    reportAtMost(`${name} p95, ${label}`, pairs, 3);
  }
}
