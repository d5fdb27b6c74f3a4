import { monthsInEnglish } from './record-languages.ts';

export const DATE_ORDERS = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** A date as written, with what it means in each order, as `YYYY-MM-DD`. Neither is set if there is no such day. */
export interface WrittenDate {
  readonly text: string;
  readonly dmy?: string;
  readonly mdy?: string;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH =
  '(?<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)';
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|º)?`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const ANY_YEAR = String.raw`(?<year>(?:19|20)\d\d|\d\d(?!:))`;
const GAP = '[-–‑/., ]{1,3}';

const FORMS = [
  String.raw`${YEAR}[-–‑/._ 年]{1,2}(?<month>\d\d?)[-–‑/._ 月]{1,2}(?<day>\d\d?)`,
  String.raw`${YEAR}(?<month>[01]\d)(?<day>[0-3]\d)`,
  String.raw`(?<first>\d\d?)[-–‑/.] ?(?<second>\d\d?)[-–‑/.] ?${ANY_YEAR}`,
  `${YEAR}${GAP}${MONTH}${GAP}${DAY}`,
  `${DAY}(?: of)?(?:${GAP})?${MONTH}(?:${GAP})?${ANY_YEAR}`,
  `${MONTH}${GAP}${DAY}${GAP}(?:[0-9:]{5,8} (?:[A-Z]{3,4} )?)?${ANY_YEAR}`,
  `${MONTH}${GAP}${YEAR}`,
  String.raw`${YEAR}[-/](?<month>\d\d)(?![-/.]\d)`,
  String.raw`(?<month>\d\d?)/${YEAR}`,
].map((form) => new RegExp(String.raw`(?<![\da-z])${form}(?!\d)`, 'i'));

/** The first date in a text. A month alone means its first day. */
export function findDate(text: string): WrittenDate | undefined {
  if (!/\d/.test(text)) return undefined;
  const english = monthsInEnglish(text.slice(0, 500));
  const [match] = FORMS.flatMap((form) => [form.exec(english)].filter((found) => found !== null)).sort(
    (a, b) => a.index - b.index,
  );
  if (!match) return undefined;
  const { year = '', month = '', day = '1', first, second } = match.groups ?? {};
  if (first && second) return { text: match[0], dmy: dayOf(year, second, first), mdy: dayOf(year, first, second) };
  const only = dayOf(year, month, day);
  return { text: match[0], dmy: only, mdy: only };
}

function dayOf(year: string, month: string, day: string): string | undefined {
  const fullYear = year.length === 4 ? Number(year) : Number(year) + (Number(year) < 70 ? 2000 : 1900);
  const index = /^\d/.test(month) ? Number(month) - 1 : MONTHS.indexOf(month.slice(0, 3).toLowerCase());
  const date = new Date(Date.UTC(fullYear, index, Number(day)));
  return date.getUTCMonth() === index && date.getUTCDate() === Number(day)
    ? date.toISOString().slice(0, 10)
    : undefined;
}

export function isAmbiguous({ dmy, mdy }: WrittenDate): boolean {
  return dmy !== undefined && mdy !== undefined && dmy !== mdy;
}

/** The order that a folder's dates show, given in the order of their records' numbers. */
export function orderShownBy(dates: readonly WrittenDate[]): DateOrder | undefined {
  const proven = DATE_ORDERS.filter((order) => dates.some((date) => date[order] && !(date.dmy && date.mdy)));
  if (proven.length > 0) return proven.length === 1 ? proven[0] : undefined;
  // Records are numbered as they are written, so the wrong order makes time run backwards.
  const inSequence = DATE_ORDERS.filter((order) =>
    dates.every((date, index) => {
      const before = dates[index - 1];
      return !before || !(isAmbiguous(before) || isAmbiguous(date)) || (before[order] ?? '') <= (date[order] ?? '');
    }),
  );
  return inSequence.length === 1 && dates.length > 2 ? inSequence[0] : undefined;
}
