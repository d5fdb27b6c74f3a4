import { pattern } from './vocabulary.ts';

/** The wordings of each preposition that can lead to a time. */
const WORDINGS = {
  known: 'as (?:(?:it was )?(?:known|believed|understood)|we knew(?: it)?) (?:on|in|at|by|as of)|known (?:at|as of)',
  asOf: 'as of|as at',
  starting: '(?:starting|beginning|effective|commencing|with effect)(?: (?:from|on|in|at|as of))?|as from',
  since: '(?:ever )?since',
  until: "(?:up )?(?:untill?|['’]?till?)(?: about| around| roughly)?|up to",
  through: 'through|thru|(?:up to|until) and including',
  before: 'before|prior to|earlier than',
  after: 'after|later than',
  between: 'between',
  from: 'from',
  in: '(?:back )?in',
  during: 'during|throughout|within|over',
  on: 'on',
  at: 'at|around',
  by: 'by',
  for: 'for',
  about: 'about',
} as const;

export type Preposition = keyof typeof WORDINGS | 'none';

const NAMES = Object.keys(WORDINGS) as Preposition[];
const ANY_WORDING = Object.values(WORDINGS).map((wording) => `(${wording})`);
const TRAILING_PREPOSITION = pattern(String.raw`(?<![\w-])(?:${ANY_WORDING.join('|')}) $`);
const LONGEST_WORDING = 40;

/** The preposition that ends just before `index` and where it starts, looking no further back than `floor`. */
export function prepositionBefore(
  prose: string,
  index: number,
  floor: number,
): { preposition: Preposition; start: number } {
  const match = TRAILING_PREPOSITION.exec(prose.slice(Math.max(floor, index - LONGEST_WORDING), index));
  const preposition = NAMES.find((_, place) => match?.[place + 1] !== undefined) ?? 'none';
  return { preposition, start: index - (match?.[0].length ?? 0) };
}
