/** Tells what a statement says of the present from what it says of the past. English only, by word lists. */

const CLAUSE_BREAK =
  /[;.!] (?:but |and )?|,? (?:but|whereas|while(?= now))(?: that)? |(?:,? and|,| [-–—]) (?=(?:now|today|these days|nowadays|currently|previously|formerly|before that|originally|we|it|it's|they|is|are|was|were|has|uses?|used to)\b)/gi;
/** A reason, a condition or a relative clause has a tense of its own, which is not the statement's. */
const ASIDE = /\([^()]*\)|`[^`]*`/g;
const SUBORDINATE = /(?<=\S,? )(?:because|since|if|unless|when|whenever|which|who|that|where|after|so)\b.*/i;
const LEADING_SUBORDINATE = /^(?:because|if|unless|when|whenever|once|before|after|until|back when)\b[^,]*, /i;

const PRESENT =
  /\b(?:is|are|am|has|have|does|do|will|must|should|shall|can|cannot|(?:is|are|does|do|wo|ca|has|have)n't|uses|runs|lives|requires|needs|owns|stays|remains|always|(?:we|i|they|you)(?: now| still| only| never)? (?:use|run|deploy|keep|store|host|require|support|need|own|ship|build|prefer))\b|\w'(?:re|ll|ve)\b|\b(?:it|that)'s\b|\b(?:now|nowadays|these days|currently|still)\b/i;

/** Past forms that describe a state. Changes ("switched", "added") are news about the present, and are not here. */
const ONLY_PAST =
  'ran|listened|lived|relied|depended|belonged|defaulted|lasted|expired(?= *$)|sat|took(?! over)|had(?! been \\w+ed)';
/** These are participles too ("tests written in Go"), so they need a pronoun before them or an object after. */
const PAST_OR_PARTICIPLE =
  'used|owned|maintained|led|required|needed|supported|stored|kept|hosted|deployed|targeted|allowed|built|wrote|sent|preferred|served|paid|tried';
const PAST_STATE = new RegExp(
  [
    // "Was replaced" and "were removed" report a change.
    "\\b(?:was|were)(?:n't)?\\b(?! (?:\\w+ly |just |then )?(?:\\w+ed\\b(?<!used|hosted|stored|owned|maintained|managed|deployed|limited|capped|pinned|located|called|named|required|allowed|supported|based)|shut|taken|rolled|made))",
    `\\b(?:we|i|they|it)(?: \\w+ly| once| all| also)? (?:${ONLY_PAST}|${PAST_OR_PARTICIPLE})\\b`,
    `(?<=\\w )(?<!\\b(?:the|an?|be|being|get|gets) )(?:${ONLY_PAST})\\b`,
    `(?<=\\w )(?<!\\b(?:the|an?|be|being|get|gets|ly) )(?:${PAST_OR_PARTICIPLE}) (?!(?:to|for|by|in|on|as|with|at|from|via|across|throughout|under|before|after|per|only|and|or|\\w+ly)\\b)(?=\\w)`,
    '\\b(?:was|were|(?:we|they|it) \\w+ed)\\b.* (?:until|till) ',
  ].join('|'),
);
/** "Is used to sign" is a passive. */
const USED_TO = /(?<!\b(?:is|are|was|were|be|been|being|get|got|gets|\w+ly) )\bused to \w+/i;
/** With other verbs it may name a purpose: "the key used to sign tokens rotates weekly". */
const SURELY_USED_TO =
  /\b(?:we|i|they|it) used to\b|\bused to (?:be|have|live|belong|depend|rely|default|own|(?:run|listen|deploy) (?:on|in|at|every))\b/i;
const FORMERLY =
  /\b(?:formerly|previously|originally|initially|historically|at first|at one point|in the past|back then|back in the day|in the early days|before that|until recently|(?:we|was|were) once|once (?:used|ran|had|was))\b/i;
const AT_A_TIME = /^(?:back )?(?:in (?:\d{4}|Q\d|[A-Z][a-z]+(?: \d{4})?)|last \w+|(?:\S+ ){1,3}ago)\b/i;
const A_PAST_FORM = /\b(?:was|were|had|did|ran|kept|built|wrote|went|\w{2,}[^e]ed)\b/i;
const CHANGE =
  /\b(?:switch|mov|migrat|chang|upgrad|downgrad|replac|renam|decid|agre|adopt|add|remov|dropp|stopp|start|rais|lower|revert|introduc|enabl|disabl)ed\b|\bchose\b/i;

/** "Was always" and "was never" correct the record; they do not describe something that is over. */
const ALL_ALONG =
  /\b(?:(?:was|were)(?: actually| in fact)? (?:always|never)|(?:has|have) (?:always|never) been|all along)\b/i;

function mainPartOf(clause: string): string {
  return clause.replaceAll('’', "'").replace(ASIDE, 'X').replace(LEADING_SUBORDINATE, '').replace(SUBORDINATE, '');
}

/** `former` is over by its own words ("used to be"); `past` is only in the past tense, and may still be so. */
export type Tense = 'former' | 'past' | 'present';

function tenseOfClause(clause: string): Tense {
  const main = mainPartOf(clause);
  if (ALL_ALONG.test(main)) return 'present';
  if (USED_TO.test(main) && !PRESENT.test(main.replace(USED_TO, '')))
    return SURELY_USED_TO.test(main) ? 'former' : 'past';
  if (PRESENT.test(main.replace(/\balways\b/i, ''))) return 'present';
  const isState = PAST_STATE.test(main.charAt(0).toLowerCase() + main.slice(1));
  if (!isState && (CHANGE.test(main) || !A_PAST_FORM.test(main))) return 'present';
  if (FORMERLY.test(main)) return isState || /^\W*\w+,? (?:we|the|our)\b/i.test(main) ? 'former' : 'present';
  return isState || AT_A_TIME.test(main) ? 'past' : 'present';
}

export interface Clause {
  readonly text: string;
  readonly start: number;
  readonly tense: Tense;
}

/** The clauses that could each be a sentence. */
export function clausesOf(text: string): Clause[] {
  const breaks = [...text.replace(ASIDE, (aside) => '_'.repeat(aside.length)).matchAll(CLAUSE_BREAK)];
  const clauses: Clause[] = [];
  let start = 0;
  for (const { index, 0: joint } of [...breaks, { index: text.length, 0: '' }]) {
    const clause = text.slice(start, index);
    // "In 2023, we used X" is one clause: what precedes its comma has no verb.
    const isLeadIn = joint === ', ' && !PRESENT.test(mainPartOf(clause)) && tenseOfClause(clause) === 'present';
    if (isLeadIn || (joint === ', ' && LEADING_SUBORDINATE.exec(`${clause}, `)?.[0].length === clause.length + 2))
      continue;
    if (clause.trim() !== '') clauses.push({ text: clause, start, tense: tenseOfClause(clause) });
    start = index + joint.length;
  }
  return clauses;
}

const MAY_BE_PAST = /\b(?:was|were|had|ran|kept|built|wrote|sent|took|sat|led|paid)|ed\b/i;

/** A text is about the present as soon as one of its clauses is. */
export function tenseOf(text: string): Tense {
  if (!MAY_BE_PAST.test(text)) return 'present';
  const tenses = clausesOf(text).map(({ tense }) => tense);
  if (tenses.length === 0 || tenses.includes('present')) return 'present';
  return tenses.includes('former') ? 'former' : 'past';
}

const SUBJECT = /^(?:(?:formerly|previously|originally|initially),? )?(.{1,80}?) (?:was|were|used|ran|had)\b/i;
const LEANS_ON_SUBJECT =
  /^(?:(?:now|today|these days|nowadays|currently),? )?(?:it(?= |'s)|they|(?=(?:is|are|has|uses?) )) ?/i;

/** What a text says of the present: "The limit was 100 and is 200 now" gives "The limit is 200 now". */
export function withoutPast(text: string): string {
  if (!MAY_BE_PAST.test(text)) return text;
  const clauses = clausesOf(text);
  const isOver = ({ text: clause, tense }: Clause): boolean =>
    tense !== 'present' || (clauses.length > 1 && /\b(?:was|were) never\b/i.test(clause));
  const [first] = clauses;
  if (!first || !clauses.some(isOver)) return text;
  const subject = isOver(first) ? SUBJECT.exec(first.text)?.[1] : undefined;
  const named = (clause: string): string =>
    subject ? clause.replace(LEANS_ON_SUBJECT, () => `${subject} `).replace(/ 's /, ' is ') : clause;
  return clauses
    .filter((clause) => !isOver(clause))
    .map((clause) => named(clause.text))
    .join('; ');
}

/** Whether the words say that things were never otherwise: "the port was always 9090". */
export function holdsAllAlong(text: string): boolean {
  return ALL_ALONG.test(text);
}
