import type { Contradiction } from '../call/shapes.ts';
import { factLine, inline, outcomePhrase } from '../view/lines.ts';
import type { Receipt } from './receipt.ts';

export const HOW_TO_SETTLE =
  'To settle: resolve with the id and a verdict. "changed" (keep = the fact that took over, at = when), ' +
  '"wrong" (keep = the true one) or "both" (no conflict).';

/** Tells a writer what became of its facts, and how to say otherwise. */
export function clashLines({ facts, contradictions, overrides }: Receipt): string[] {
  const own = new Set(facts.map(({ id }) => id));
  const lines = contradictions.map((contradiction) => clashLine(contradiction, own));
  const where = facts.some(({ branch }) => branch) ? 'on its own branch' : 'in its own scope';
  for (const wider of overrides) lines.push(`Overrides, ${where} only: ${factLine(wider)}`);
  if (contradictions.some(({ status }) => status === 'open'))
    lines.push(`Ask the user which is right. ${HOW_TO_SETTLE}`);
  if (contradictions.some(({ status }) => status === 'superseded')) {
    lines.push('If both are true, call resolve with that contradiction id and verdict "both".');
  }
  return lines;
}

function clashLine(contradiction: Contradiction, own: ReadonlySet<string>): string {
  const { id, status, first, second, winner, reason } = contradiction;
  const [mine, other] = own.has(second.id) ? [second, first] : [first, second];
  let verb = status === 'open' ? 'is DISPUTED with' : 'clashed with';
  if (status === 'superseded') verb = winner === mine.id ? 'replaces' : 'is replaced by';
  const why = `${inline(reason, 300)}; ${outcomePhrase(contradiction)}`;
  return `${mine.id} ${verb} ${factLine(other)}\n  Contradiction ${id}: ${why}.`;
}
