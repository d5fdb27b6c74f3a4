import type { Unit } from './units.ts';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');
const NUMBERS = 'one two three four five six seven eight nine ten eleven twelve'.split(' ');
const TENS: Readonly<Record<string, number>> = {
  thirteen: 13,
  fourteen: 14,
  fifteen: 15,
  sixteen: 16,
  seventeen: 17,
  eighteen: 18,
  nineteen: 19,
  twenty: 20,
  thirty: 30,
  forty: 40,
  fifty: 50,
  sixty: 60,
  ninety: 90,
};
const UNITS: readonly Unit[] = ['second', 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'];

/** A short form's full stop is its own only before a number; elsewhere it may end the sentence. */
function namesOrShortForms(names: readonly string[], ...others: string[]): string {
  return `(?:${names.join('|')}|(?:${[...others, ...names.map((name) => name.slice(0, 3))].join('|')})(?:\\.(?=,? \\d))?)`;
}

export const MONTH_NAME = namesOrShortForms(MONTHS, 'sept');
export const WEEKDAY_NAME = namesOrShortForms(WEEKDAYS, 'tues', 'thurs', 'thur');
export const COUNT = `(?:\\d{1,4}|${[...Object.keys(TENS), ...NUMBERS].join('|')}|(?:a )?couple(?: of)?|(?:a )?few|an?)`;
export const UNIT_NAME = `(?:${UNITS.join('|')}|sec|min|hr|wk)`;

/** Compiles a piece of the grammar, in which a space stands for a little white space and case is ignored. */
export function pattern(source: string, flags = ''): RegExp {
  // Bounded, so that a long run of spaces cannot be divided between neighbours in many ways.
  return new RegExp(source.replaceAll(' ', '(?:\\s{1,8})'), `i${flags}`);
}

/** From 1, for a name or digits. */
export function monthNumber(text: string): number {
  return /^\d/.test(text) ? Number(text) : placeOf(text, MONTHS) + 1;
}

export function daysAfterMonday(weekday: string): number {
  return placeOf(weekday, WEEKDAYS);
}

export function countOf(text = 'a'): number {
  if (/^\d/.test(text)) return Number(text);
  if (text.includes('couple')) return 2;
  return text.includes('few') ? 3 : (TENS[text] ?? (NUMBERS.indexOf(text) + 1 || 1));
}

export function unitOf(text: string): Unit {
  return UNITS.find((unit) => unit.startsWith(text)) ?? (text === 'wk' ? 'week' : 'hour');
}

/** How many units from the current one "last", "this" or "next" points. */
export function stepOf(word: string): number {
  if (/^(?:last|previous|past)/.test(word)) return -1;
  return /^(?:next|coming)/.test(word) ? 1 : 0;
}

function placeOf(text: string, names: readonly string[]): number {
  return names.findIndex((name) => name.startsWith(text.slice(0, 3)));
}
