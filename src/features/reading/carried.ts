import type { StoredFact } from '../../store/records.ts';
import { mayBeat } from '../../timeline/contest.ts';
import { type Finding, SURE } from '../../timeline/log.ts';
import { READER } from '../sessions/undo.ts';

// A reader links a change to the fact before it. If a branch changes one thing twice, only the last fact is merged,
// and nothing would tie that to the default branch's. So it takes over the clashes of the fact that it followed.

const REASON = 'It took over on its branch from a fact that had changed this.';

interface Step {
  readonly before: StoredFact;
  readonly after: StoredFact;
  readonly confidence: number;
}

/** The findings that follow from `fresh` ones. `facts` has all that these and the `stored` ones name. */
export function carriedFindings(
  fresh: readonly Finding[],
  stored: readonly Finding[],
  facts: ReadonlyMap<string, StoredFact>,
): Finding[] {
  const stepsOf = (findings: readonly Finding[]): Step[] =>
    findings.flatMap(({ first, second, relation, detector, confidence }) => {
      const pair = [first, second].flatMap((id) => facts.get(id) ?? []).filter(({ erased }) => !erased);
      const [before, after] = pair.sort((a, b) => a.learnedAt - b.learnedAt || a.place - b.place);
      return before && after && relation === 'clash' && detector === READER ? { before, after, confidence } : [];
    });
  const news = stepsOf(fresh);
  const steps = [...stepsOf(stored), ...news];
  const isWithinBranch = ({ before, after }: Step): boolean => before.branch === after.branch;
  const changes = steps.filter((step) => step.after.branch && isWithinBranch(step) && step.confidence >= SURE);
  const sameness = [...stored, ...fresh].filter(({ relation }) => relation === 'same');
  const repeats = (a: StoredFact, b: StoredFact): boolean =>
    a.claim === b.claim ||
    sameness.some(({ first, second }) => [a.id, b.id].every((id) => id === first || id === second));
  const carried: Finding[] = [];
  // In order of time, so that a clash is handed down a chain of any length.
  for (const change of changes.sort((a, b) => a.after.learnedAt - b.after.learnedAt)) {
    const { after } = change;
    for (const step of steps.filter((one) => one.after === change.before && !isWithinBranch(one) && couldWin(one))) {
      const { before, confidence } = step;
      if (!news.includes(step) && !news.includes(change)) continue;
      if (repeats(before, after) || steps.some((one) => one.before === before && one.after === after)) continue;
      const next = { before, after, confidence };
      steps.push(next);
      news.push(next);
      const pair = { first: before.id, second: after.id, learnedAt: after.learnedAt };
      carried.push({ ...pair, relation: 'clash', confidence, reason: REASON, detector: READER });
    }
  }
  return carried;
}

/** A fact that could not have ended another has nothing to hand down. */
function couldWin({ before, after }: Step): boolean {
  return mayBeat({ statement: after }, { statement: before });
}
