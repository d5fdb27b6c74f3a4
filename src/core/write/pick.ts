import type { IndexedRow, StoredFact } from '../../store/records.ts';
import { contains, isEmpty } from '../../timeline/intervals.ts';
import { refuse } from '../call/arguments.ts';
import { windowPhrase } from '../view/lines.ts';
import { iso, presentWindow } from '../view/present.ts';
import { type ReadView, rowsOfFacts } from '../view/view.ts';

export async function periodsOf(view: ReadView, fact: StoredFact): Promise<IndexedRow[]> {
  return ((await rowsOfFacts(view, [fact])).get(fact.id) ?? []).filter((row) => !isEmpty(row));
}

/** With "wrong", `at` picks one period of a paused fact. One that misses must not take them all. */
export async function checkPick(view: ReadView, fact: StoredFact, at: number | undefined): Promise<void> {
  if (at === undefined) return;
  const periods = await periodsOf(view, fact);
  if (periods.length < 2 || periods.some((period) => contains(period, at))) return;
  const spans = periods.slice(0, 5).map((period) => windowPhrase(presentWindow(period)));
  refuse(
    `at: ${fact.id} did not hold at ${iso(at)}. Pick a time ${spans.join(' or ')}, or leave at out to take them all.`,
  );
}
