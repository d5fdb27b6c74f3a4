import { HithertoError } from '../../shared/errors.ts';
import type { Interval } from '../../timeline/intervals.ts';
import type { Calendar } from './calendar.ts';
import { DATED_FORMS } from './dated-forms.ts';
import type { Fields, Form, Lean } from './form.ts';
import { RELATIVE_FORMS } from './relative-forms.ts';

const FORMS: readonly Form[] = [...DATED_FORMS, ...RELATIVE_FORMS];
const MAX_QUOTED_LENGTH = 80;

/** Text that has the shape of a time. Whether it is a real one shows when it is resolved. */
export interface Reading {
  readonly text: string;
  readonly form: Form;
  readonly fields: Fields;
}

/** The longest time that starts exactly at `index`. */
export function readAt(text: string, index: number): Reading | undefined {
  let best: { form: Form; match: RegExpExecArray } | undefined;
  for (const form of FORMS) {
    form.pattern.lastIndex = index;
    const match = form.pattern.exec(text);
    if (match && match[0].length > (best?.match[0].length ?? 0)) best = { form, match };
  }
  if (!best) return undefined;
  return { text: best.match[0], form: best.form, fields: fieldsOf(best.match) };
}

export function fieldsOf({ groups }: RegExpExecArray): Fields {
  const fields: Record<string, string | undefined> = {};
  for (const name in groups) fields[name] = groups[name]?.toLowerCase();
  return fields;
}

/** Throws for a time that is impossible or ambiguous. */
export function resolveReading({ text, form, fields }: Reading, calendar: Calendar, lean: Lean): Interval {
  try {
    return form.resolve(fields, calendar, lean);
  } catch (error) {
    throw error instanceof HithertoError ? refusal(text, error.message) : error;
  }
}

export function refusal(value: string, problem: string): HithertoError {
  const shown = value.length > MAX_QUOTED_LENGTH ? `${value.slice(0, MAX_QUOTED_LENGTH)}…` : value;
  return new HithertoError('invalid', `${JSON.stringify(shown)} ${problem}`);
}

/** Whether it could mean several occurrences, as "March", "3 May" and "Friday" can. */
export function recurs({ form, fields }: Reading): boolean {
  if (form.kind === 'weekday' || form.kind === 'clock') return true;
  return Boolean(fields.month ?? fields.part ?? fields.dayOfMonth) && !fields.year && !fields.step;
}
