import type { Fact, InputOf } from '../../lib/api.ts';
import { isoDay, today } from '../../lib/dates.ts';
import { quoted } from '../../lib/words.ts';

/** A verdict as far as the reviewer has filled it in. */
export interface Choice {
  readonly verdict: InputOf<'settle'>['verdict'];
  /** The place of the side that stands. */
  readonly side: number;
  readonly date?: string;
  readonly answer?: string;
  readonly object?: string;
}

function newest(sides: readonly Fact[]): number {
  return sides.findLastIndex((side) => sides.every((other) => other.validFrom <= side.validFrom));
}

/** The newest side took over when it was said. An older one can only have come back since, so by default today. */
export function changeTo(sides: readonly Fact[], side: number = newest(sides)): Choice {
  const date = side === newest(sides) ? isoDay((sides[side] as Fact).validFrom) : today();
  return { verdict: 'changed', side, date };
}

/** Undefined while something is missing. */
export function argumentsOf(choice: Choice, sides: readonly Fact[]): Omit<InputOf<'settle'>, 'id'> | undefined {
  const { verdict, side, date, answer, object } = choice;
  const kept = sides[side] as Fact;
  switch (verdict) {
    case 'right':
      return { verdict, keep: kept.id };
    case 'both':
      return { verdict };
    case 'none':
      return answer?.trim() ? { verdict, answer, object: object?.trim(), at: date } : undefined;
    case 'changed':
      if (!date) return undefined;
      // A day means its start, which would wipe out what a rival said earlier on that same day.
      if (side === newest(sides) && date === isoDay(kept.validFrom)) return { verdict, keep: kept.id };
      return { verdict, keep: kept.id, at: date === today() ? 'now' : date };
  }
}

export function outcomeOf({ verdict, side, answer }: Choice, sides: readonly Fact[]): string {
  if (verdict === 'both') return `Ruled that ${sides.length > 2 ? 'all' : 'both'} hold.`;
  if (verdict === 'none') return `Answered ${quoted(answer?.trim() ?? '')}`;
  return `${verdict === 'right' ? 'Kept' : 'Changed to'} ${quoted((sides[side] as Fact).text)}`;
}
