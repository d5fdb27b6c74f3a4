import { type Asked, askedBy, type TimeArguments } from '../../core/call/times.ts';
import type { ReadView } from '../../core/view/view.ts';
import type { Calendar } from '../../language/time/calendar.ts';
import { unlessRefused } from '../../language/time/phrase-period.ts';
import { findQuestionTime, isYearless } from '../../language/time/question.ts';
import { FOREVER } from '../../timeline/intervals.ts';

/**
 * What a recall asks about. "In June" is the latest June, unless the memory had fallen silent by then and has nothing
 * for it: then it is the latest June before the last message. "Last week" always counts from today.
 */
export async function askedOf(
  input: TimeArguments & { readonly include?: string },
  calendar: Calendar,
  { store, viewer }: ReadView,
): Promise<Asked> {
  const asked = askedBy(input, calendar);
  const { window, match, knownAt = calendar.now } = asked;
  const { query = '', at, before, after, between } = input;
  if (!window || window.to === FOREVER || window.from > calendar.now || (at ?? before ?? after ?? between))
    return asked;
  if (!isYearless(query, calendar)) return asked;

  const latest = { order: 'newest', limit: 1 } as const;
  const [last] = await store.listMessages({ knownAt, viewer }, latest);
  if (!last || last.at >= window.from) return asked;
  if ((await store.listMessages({ knownAt, viewer, window }, latest)).length > 0) return asked;
  if (input.include !== 'messages' && (await store.listRows({ knownAt, viewer, window, match }, latest)).length > 0)
    return asked;
  const then = { ...calendar, now: last.at };
  // 29 February may not exist in that year.
  const earlier = unlessRefused(() => findQuestionTime(query, then)?.window);
  const held = earlier && (await store.listMessages({ knownAt, viewer, window: earlier }, latest));
  return held?.length ? { ...asked, window: earlier } : asked;
}
