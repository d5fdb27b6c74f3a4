/** A statement that takes one thing in place of another, split into its parts. */
export interface Choice {
  /** What holds afterwards, as a plain statement: "we use Vitest for unit tests". */
  state: string;
  /** What it is about, besides the two values. */
  context: string;
  chosen: string;
  /** Empty when the words do not name it: "we moved the queue to RabbitMQ". */
  rejected: string;
  /** It reports a change, instead of stating a preference. */
  announced: boolean;
}

/** Longer texts say more than one thing, and the patterns below would be slow on them. */
const LONGEST = 240;

const MOVED =
  '(?:switch|mov|migrat|chang|upgrad|downgrad|updat|bump|rais|lower|increas|decreas|reduc|extend|shorten|revert|port|renam)(?:ed|ing)|went back|rolled back';
const AUXILIARY = '(?:(?:have|has|are|is|was|were|been|just|recently|finally|already) ){0,3}';
const SCOPE = '(?<scope> (?:for|in|on|as|when|across|to) .+)?';
const WAY = '(?: (?:back|over|away|up|down))?';

export const HINT = new RegExp(
  `\\b(?:${MOVED}|switch|move|migrate|change|rename|upgrade|replace[ds]?|swapped|instead|rather|over|not)\\b`,
  'i',
);
const NO_STATEMENT = /\?|\b(?:if|unless|might|could|maybe|would|tried|almost|never|but|except)\b/i;
const RESERVATION = /\b(?:but|except|however|only|back|reverted|stays?|remains?|keeps?|until|though)\b/i;

const CHANGES = [
  `(?:we|i) ${AUXILIARY}(?:${MOVED}|switch|move|migrate|change|rename|upgrade)(?: (?<topic>(?!from |to |back |over |away ).+?))??${WAY}(?: from (?<rejected>.+?))?${WAY} to (?<chosen>.+?)(?: from (?<source>.+?))?${SCOPE}`,
  `(?:(?<topic>.+?) )??${AUXILIARY}(?:${MOVED})${WAY}(?: from (?<rejected>.+?))?${WAY} to (?<chosen>.+?)${SCOPE}`,
  `(?:(?<topic>.+?) )??${AUXILIARY}(?:replaced|swapped) (?!with |by )(?<rejected>.+?) (?:with|for|by) (?<chosen>.+?)${SCOPE}`,
  `(?<rejected>.+?) (?:was|were|has been|have been) replaced (?:with|by) (?<chosen>.+?)${SCOPE}`,
  `(?<chosen>.+?) (?:replaces|replaced|has replaced) (?<rejected>.+?)${SCOPE}`,
].map((pattern) => new RegExp(`^${pattern}$`, 'i'));

const PREFERENCE = new RegExp(
  `^(?<lead>(?:.+? )??(?:uses?|prefers?|is|are)) (?<chosen>.+?)(?<middle> (?:for|in|on|as) .+?)?(?: instead of| rather than|, not| and not|(?<=prefer.+) over) (?<rejected>.+?)${SCOPE}$`,
  'i',
);

function readChange(text: string): Choice | undefined {
  for (const pattern of CHANGES) {
    const parts = pattern.exec(text)?.groups;
    if (parts === undefined) continue;
    const { chosen = '', scope = '' } = parts;
    const topic = (parts.topic ?? '').replace(/^(?:we|i|the team)$/i, '');
    // "Logs are moved to S3" is a routine, and "we have not moved" is no change.
    if (/\bnot\b/i.test(topic) || /\b(?:is|are|be) (?:\w+ed|\w+ly \w+ed)\b/i.test(text)) return undefined;
    const value = chosen.replace(/^using /i, '');
    return {
      state: topic === '' ? `we use ${value}${scope}` : `${topic} is ${value}${scope}`,
      context: `${topic}${scope}`,
      chosen: value,
      rejected: (parts.rejected ?? parts.source ?? '').replace(/^using /i, ''),
      announced: true,
    };
  }
  return undefined;
}

function readPreference(text: string): Choice | undefined {
  const parts = PREFERENCE.exec(text)?.groups;
  if (parts === undefined) return undefined;
  const { lead = '', chosen = '', middle = '', rejected = '', scope = '' } = parts;
  if (/\b(?:not|no|avoid)\b/i.test(`${lead} ${chosen}`) || /^(?:for|in|on|as|when|to) /i.test(rejected))
    return undefined;
  return {
    state: `${lead} ${chosen}${middle}${scope}`,
    context: `${lead}${middle}${scope}`,
    chosen,
    rejected,
    announced: false,
  };
}

/** Reads the first sentence. What follows is kept in the state, unless it may take part of the change back. */
export function readChoice(text: string): Choice | undefined {
  const end = text.search(/[.;!] /);
  const opening = end < 0 ? text : text.slice(0, end);
  const rest = text.slice(opening.length);
  if (opening.length > LONGEST || !HINT.test(opening) || NO_STATEMENT.test(opening) || RESERVATION.test(rest))
    return undefined;
  const choice = readChange(opening) ?? readPreference(opening);
  return choice && { ...choice, state: choice.state + rest };
}
