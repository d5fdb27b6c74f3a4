const UNIT_SPELLINGS = [
  'ms msec millisecond milliseconds',
  's sec secs second seconds',
  'min mins minute minutes',
  'h hr hrs hour hours',
  'd day days',
  'week weeks',
  'month months',
  'year years',
  'kb kilobyte kilobytes',
  'mb megabyte megabytes',
  'gb gigabyte gigabytes',
  'tb terabyte terabytes',
  'kib',
  'mib',
  'gib',
  '% percent',
  'px pixel pixels',
  'am',
  'pm',
];

const UNITS = new Map(
  UNIT_SPELLINGS.flatMap((line) => {
    const spellings = line.split(' ');
    return spellings.map((spelling): [string, string] => [spelling, spellings[0] ?? spelling]);
  }),
);

/** "10 s", "10s" and "10 seconds" all give "10s". Undefined for anything but a lower-case number with a known unit. */
export function foldQuantity(text: string): string | undefined {
  const found = /^(-?\d[\d.,]*)[ -]?([a-z%]+)$/.exec(text);
  const unit = found && UNITS.get(found[2] as string);
  return unit ? `${found[1]}${unit}` : undefined;
}

const SIZES = new Map<string, [size: number, base: string]>([
  ['s', [1000, 'ms']],
  ['min', [60_000, 'ms']],
  ['h', [3_600_000, 'ms']],
  ['d', [86_400_000, 'ms']],
  ['week', [604_800_000, 'ms']],
  ['year', [12, 'month']],
]);

/** A folded duration in its smallest unit, so that "60s" and "1min" compare equal. Other text is left as it is. */
export function inBaseUnit(quantity: string): string {
  const [, amount, unit = ''] = /^(\d{1,9}(?:\.\d{1,3})?)([a-z]+)$/.exec(quantity) ?? [];
  const size = SIZES.get(unit);
  return size === undefined ? quantity : `${Number(amount) * size[0]}${size[1]}`;
}

const DATA_SIZE = /(?<=\d ?)[kKMGT]i?([bB])(?:ps|\/s)?\b/g;

/** Which of a text's sizes are in bits and which in bytes. Only case tells "5 Mb" from "5 MB", and keys ignore case. */
export function bitsAndBytesOf(text: string): string {
  return Array.from(text.matchAll(DATA_SIZE), ([unit, letter]) => (unit[0] === 'k' ? '' : letter)).join('');
}
