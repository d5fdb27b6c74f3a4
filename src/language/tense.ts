// Tells what a statement says of the present from what it says of the past, by its verbs. English only.
import { CHANGED, withVerbsJoined } from './change-words.ts';
import { baseForm } from './irregular-verbs.ts';

export interface Verb {
  readonly start: number;
  /** The main verb with the word after it: "stored in" of "were never stored in S3". */
  readonly words: string;
  /** A `change` is news about the present ("we switched"). A `participle` describes a noun ("orders placed in May"). */
  readonly tense: 'present' | 'perfect' | 'change' | 'past' | 'participle';
}

const oneOf = (list: string): RegExp => new RegExp(`^(?:${list.trim().split(/\s+/).join('|')})$`);

const WORD = /[\p{L}\p{N}]+(?:[_./+#-][\p{L}\p{N}]+)*|'(?:re|ll|ve|m|d)\b|(?<=\b(?:it|that|there))'s\b|[,:]/gu;
const ADVERB = oneOf(`(?!apply|rely|reply|supply|family|july)\\w{3,}ly also all both always never not just still now
  once only then already almost ever even later t`);
const PRESENT_AUXILIARY =
  oneOf(`(?:is|are|do|does|has|have|must|should|could|would|might)n? am will won shall can cannot
  '(?:re|ll|ve|m|s)`);
const PAST_AUXILIARY = oneOf("(?:was|were|had|did)n? 'd got");
const SUBJECT_PRONOUN = oneOf('we i they you he she who nobody');
/** After these, a word is no verb of its own: "the generated files", "to use". */
const BEFORE_A_NOUN = oneOf(`the an? our its their your my this these those any every each no some of in on at to for
  from with by as into via per be being been and or :`);
const ENDS_SUBJECT = oneOf('the an? our we i they you it that which who what and or but if when to , :');
/** Enough to find the verb after a noun, where its form does not give it away. */
const COMMON_VERB = oneOf(
  `(?:use|run|live|require|need|own|stay|remain|keep|store|host|support|ship|build|prefer|deploy|
  read|write|send|take|make|lead|work|listen|depend|expire|contain|include|allow|belong|hold|lack|fail|rotate|add|avoid|
  call|check|follow|put|set|see|ensure|get|come|mean|return|handle)s? go(?:es)? appl(?:y|ies)`.replace(/\|\s+/g, '|'),
);
const ONLY_PAST = oneOf(
  'ran went took sat wrote came gave got saw broke chose began became froze listened lived relied',
);
const OPENS_OBJECT = /^ (?:(?:the|an?|our|its|their|all) |[\p{Lu}\d`]|\S+ (?:until|till) )/u;
const A_CHANGE = new RegExp(`^(?:${CHANGED}|decided|agreed|settled|opted|made|configured|passed|paused|suspended)\\b`);

const isAuxiliary = (word: string): boolean => PRESENT_AUXILIARY.test(word) || PAST_AUXILIARY.test(word);
const isPastForm = (word: string): boolean =>
  /^(?!embed$|red$)[a-z]+[^e]ed$|^agreed$/.test(word) || (word !== 'goes' && baseForm(word) !== word);

/** The verbs of a text in order, each with its auxiliaries. */
export function verbsIn(text: string): Verb[] {
  const tokens = [...text.toLowerCase().replaceAll('’', "'").matchAll(WORD)].filter(([word]) => !ADVERB.test(word));
  const wordAt = (index: number): string => tokens[index]?.[0] ?? '';
  const wordsAt = (index: number): string => [0, 1, 2].map((step) => wordAt(index + step)).join(' ');
  const hasObject = (index: number): boolean =>
    OPENS_OBJECT.test(text.slice((tokens[index]?.index ?? 0) + wordAt(index).length));
  /** "Deploys were" and "the main build server ran": the real verb is still to come. */
  const isInSubject = (index: number): boolean => {
    for (let next = index + 1; next <= index + 3 && !ENDS_SUBJECT.test(wordAt(next)); next++) {
      const word = wordAt(next);
      if (isAuxiliary(word) || ONLY_PAST.test(word) || (isPastForm(word) && hasObject(next))) return true;
    }
    return false;
  };
  const verbs: Verb[] = [];
  /** In "Raj was tech lead", the clause has its verb already. */
  const mayFollow = (before: string): boolean =>
    /^(?:,|but|so|that|which|\d+)$/.test(before) || verbs.every(({ tense }) => tense === 'participle');
  let lastVerb = -2;
  for (let index = 0; index < tokens.length; index++) {
    const [before, word, start] = [wordAt(index - 1), wordAt(index), tokens[index]?.index ?? 0];
    const followsSubject = SUBJECT_PRONOUN.test(before) || (before === 'it' && lastVerb !== index - 2);
    let tense: Verb['tense'];
    if (isAuxiliary(word)) {
      while (/^(?:be|been|being|have|since)$/.test(wordAt(index + 1))) index++;
      const isPerfect = /^(?:has|have|'ve|been|since)n?$/.test(wordAt(index));
      const hasMainVerb = isPastForm(wordAt(index + 1)) || /^(?:use|set|shut|quit|cut)$|ing$/.test(wordAt(index + 1));
      const isChange = A_CHANGE.test(wordsAt(index + 1));
      if (PAST_AUXILIARY.test(word))
        tense = (isChange && /^[wg]/.test(word)) || A_CHANGE.test(wordsAt(index)) ? 'change' : 'past';
      else if (/^(?:should|could|would|might)/.test(word)) tense = isPerfect ? 'past' : 'present';
      else if (isPerfect && (hasMainVerb || wordAt(index) === 'been')) tense = isChange ? 'change' : 'perfect';
      else tense = 'present';
      if (hasMainVerb) index++;
    } else if (BEFORE_A_NOUN.test(before) || lastVerb === index - 1) continue;
    else if (isPastForm(word) || A_CHANGE.test(wordsAt(index))) {
      // "The app listened on", "Tom led the team" and "billing used MySQL", but "retry failed jobs".
      const isFirst = verbs.length === 0 && (hasObject(index) || /^(?:the|our)$/.test(wordAt(0)));
      const isMain = followsSubject || ONLY_PAST.test(word) || isFirst || wordsAt(index).trim() === 'expired';
      tense = A_CHANGE.test(wordsAt(index)) && (isMain || index === 0) ? 'change' : 'past';
      if (tense === 'past' && (!isMain || index === 0)) tense = 'participle';
    } else if (followsSubject || (COMMON_VERB.test(word) && mayFollow(before) && !isInSubject(index)))
      tense = 'present';
    else continue;
    verbs.push({ start, words: wordsAt(index), tense });
    lastVerb = index;
  }
  return verbs;
}

/** Verbs for how things were over a period, as opposed to what happened once: "we imported the orders until May". */
const STATE =
  /^(?:was|were|had|did|been|us(?:e|ed|ing)|r[au]n(?:ning)?|liv|listen|reli|depend|belong|default|last|own|maintain|manag|led|requir|need|support|stor|kept|retain|host|deploy|releas|target|allow|built|wr(?:ote|itten)|sent|went|prefer|serv|paid|track|work|call|nam|bas|limit|set|frozen|paus|disabl|enabl)(?:[rp]?ed|ing)?\b/;

export const isState = ({ words }: Verb): boolean => STATE.test(words);

const CLAUSE_BREAK = /[;.!] (?:but |and )?|,? (?:but|whereas|while(?= now))(?: that)? |(?<weak>,? and|,| [-–—]) /gi;
/** A reason, a condition or a relative clause has a tense of its own, which is not the statement's. */
const ASIDE = /\([^()]*\)|`[^`]*`/g;
const SUBORDINATE =
  /(?<=\S,? )(?:because|since(?= (?:it|we|they|the)\b)|if|unless|when|whenever|which|who|(?<!before )that|where|after|so|before(?= (?:we|i|it)\b))\b.*/i;
const LEADING_SUBORDINATE = /^(?:because|if|unless|when|whenever|once|before|after|until|back when)\b[^,]*, /i;
const LEAD_IN =
  /^(?:i (?:think|believe|guess)|(?:i )?remember|(?:it )?turns out)(?: that| when)? |^(?:back )?when (?:i|we) \w+ (?=the |we |our )/i;

/** "Is used to sign" is a passive. */
const USED_TO = /(?<!\b(?:is|are|was|were|be|been|being|get|got|gets|\w+ly) )\b(?:used to \w+|use to be\b)/i;
/** With other verbs it may name a purpose: "the key used to sign tokens rotates weekly". */
const SURELY_USED_TO =
  /\b(?:we|i|they|it) used to\b|\bused? to (?:be|have|live|belong|depend|rely|default|own|(?:run|listen|deploy) (?:on|in|at|every))\b/i;
const FORMERLY =
  /\b(?:formerly|previously|originally|initially|historically|at first|at one point|in the past|back then|back in the day|in the early days|before that|until recently|(?:we|was|were) once|once (?:used|ran|had|was))\b/i;
/** With these, even a change is no news. */
const NO_NEWS =
  /\b(?:almost|nearly|briefly|(?:^|many |long )(?:years|months|ages) ago|long (?:time )?ago)\b|\bbefore\W*$/i;
const OLD_ENTRY =
  /^(?:old|previous|former)\b[^:]{1,30}:|^[^:]{1,30}(?:\((?:old|previous|former)\w*\):|: (?:formerly|previously)\b)/i;

/** "Was always" and "was never" correct the record; they do not describe something that is over. */
const ALL_ALONG =
  /\b(?:(?:was|were)(?: actually| in fact)? (?:always|never)|never (?:was|were)|(?:has|have) (?:always|never) \w+|never(?: \w+ly)? (?!used to)\w+[^e]ed|all along|the whole time)\b/i;

function mainPartOf(clause: string): string {
  const own = clause.replace(LEAD_IN, '').replace(ASIDE, 'X').replace(LEADING_SUBORDINATE, '');
  return withVerbsJoined(own.replace(SUBORDINATE, ''));
}

/** `former` is over by its own words ("used to be"); `past` is only in the past tense, and may still be so. */
export type Tense = 'former' | 'past' | 'present';

function tenseOfClause(clause: string): Tense {
  const main = mainPartOf(clause);
  if (ALL_ALONG.test(main)) return 'present';
  const verbs = verbsIn(main.replace(USED_TO, 'was')).filter(({ tense }) => tense !== 'participle');
  const [verb] = verbs;
  if (!verb) return OLD_ENTRY.test(clause) ? 'past' : 'present';
  if (verbs.some(({ tense }) => tense === 'present')) return 'present';
  if (USED_TO.test(main)) return SURELY_USED_TO.test(main) ? 'former' : 'past';
  if (FORMERLY.test(main)) return verb.tense === 'past' && isState(verb) ? 'former' : 'past';
  return verb.tense === 'past' || NO_NEWS.test(main) ? 'past' : 'present';
}

export interface Clause {
  readonly text: string;
  readonly start: number;
  readonly tense: Tense;
}

const hasVerb = (clause: string): boolean =>
  verbsIn(clause.replace(SUBORDINATE, '')).some(({ tense }) => tense !== 'participle');

/** The clauses that could each be a sentence. */
export function clausesOf(text: string): Clause[] {
  const masked = text.replace(ASIDE, (aside) => 'x'.repeat(aside.length));
  const breaks = [...masked.matchAll(CLAUSE_BREAK), { index: text.length, 0: '', groups: undefined }];
  const clauses: Clause[] = [];
  let start = 0;
  for (const [at, { index, 0: joint, groups }] of breaks.entries()) {
    const clause = text.slice(start, index);
    // A comma or an "and" may just as well follow a lead-in or join a list.
    if (groups?.weak) {
      const next = masked.slice(index + joint.length, breaks[at + 1]?.index);
      const opensClause =
        /^(?:now|today|previously|formerly)\b/i.test(next) || (hasVerb(next) && !/^(?:wh|that |so )/.test(next));
      if (!opensClause || !hasVerb(`${masked.slice(start, index)}, `.replace(LEADING_SUBORDINATE, ''))) continue;
    }
    if (clause.trim() !== '') clauses.push({ text: clause, start, tense: tenseOfClause(clause) });
    start = index + joint.length;
  }
  return clauses;
}

const MAY_BE_PAST =
  /\b(?:was|were|had|did|'d|ran|kept|built|wrote|sent|went|came|took|chose|sat|led|paid|use to|old|former|previous|[sc]?h?ould have|been)|ed\b/i;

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
