import type { Outline } from './markdown.ts';
import { type Fields, headerOf, unwrapped } from './record-fields.ts';
import { statusInEnglish } from './record-languages.ts';
import { plain } from './text.ts';

export type Status = 'accepted' | 'superseded' | 'deprecated' | 'proposed' | 'rejected' | 'unknown';

export interface Standing {
  readonly status: Status;
  /** The words that say so. Empty for a record that has no status. */
  readonly words: string;
  /** The texts that name the records after and before it. */
  readonly successors: string;
  readonly predecessors: string;
}

const FIELD_CHARACTERS = 2000;

const WORDS: readonly (readonly [Status, RegExp])[] = [
  [
    'proposed',
    /\bnot yet \w+|\b(?:proposed|(?<!this |the )proposals?|provisional|drafts?|pending|open|review$|(?:under|in) (?:review|discussion|consideration)|(?<!this |the )rfc(?!\W{0,2}\d)|wip|in progress|exploring|deferred|postponed|on hold|undecided|tbd|incomplete|awaiting)\b/i,
  ],
  ['rejected', /\bnot (?:accepted|approved|adopted|chosen)|\b(?:rejected|declined|withdrawn|abandoned|cancell?ed)\b/i],
  ['superseded', /\b(?:super[sc]e+ded|replaced|obsoleted by)\b/i],
  [
    'deprecated',
    /\b(?:deprecated|obsolete|retired|reverted|reversed|revoked|archived|outdated|inactive|discontinued|removed|no longer \w+)\b/i,
  ],
  [
    'accepted',
    /\b(?:accepted|approved|adopted|agreed|decided|active|implement(?:ed|able)|done|final|completed?|amended|ratified|merged|in effect|released|ready.for.release|recommended)\b/i,
  ],
];
const IN_PART = /\b(?:partly|partially|in part|parts?|some|section)\b/i;
/** What comes before a status that the record does not have, or not yet. */
const UNREAL =
  /\b(?:not|never|(?:will|would|may|might|could|should|to)(?: \w+)? be|if|once|when|until|unless)\b[^.;,]{0,20}$/i;
const CONDITION = /\b(?:if|once|when|unless|pending)\b/i;
const SUPERSEDED_BY = /\b(?:super[sc]e+ded|replaced|obsoleted)\b[^\n]{0,60}?\b(?:by|with|in)\b/i;
const SUPERSEDES = /\b(?:super[sc]e+des|replaces|obsoletes)\b/i;
/** Where one statement on a line ends and another kind of link begins. */
const CLAUSE =
  /(?<=[.;,)]) (?=(?:and |but )?(?:super[sc]e+de|partly|partially|amend|see |relate|extend|refine))|(?<=[,;]) (?:and |but )?(?:then |later |now |since )?(?=reverted|reversed|withdrawn|deprecated|rejected|revoked)/i;
/** A field of a template that was left without a value. */
const NO_SUCCESSOR = /^\W*(?:super[sc]e+ded|replaced) by\W*(?:n\/?a|none|nothing|tbd)?\W*$/i;
/** All that may stand before a verb whose subject is the record itself. */
const SELF: ReadonlySet<string> = new Set(
  (
    'this it adr rfc decision record document proposal is was has been now since later then and but also fully entirely ' +
    'completely effectively accepted approved deprecated obsolete status note update updated warning important on as of'
  ).split(' '),
);
/** What may follow a status that is given as such, and does not just open a sentence as in "Open questions remain". */
const AFTER_STATUS =
  /^(?:\P{L}*$|[*_]*[.,:;)\]]| *[^\p{L} ]| (?:by|on|in|as of|since|because|due|with|for|after|at)\b)/iu;
const NAMES_RECORD = /\d|\.md|\]\(/;

/** `filedAs` is the status that the record's folder or file name gives it. */
export function standingOf(outline: Outline, fields: Fields, title: string, filedAs: Status | undefined): Standing {
  const field = (...names: string[]): string =>
    names.map((name) => fields.get(name)?.slice(0, FIELD_CHARACTERS) ?? '').join('\n');
  const stated = fields.has('status') ? statusInEnglish(field('status')) : undefined;
  const clauses = clausesOf(chosenFromMenu(stated ?? ''));
  const links = [...clauses, ...noticesIn(outline).flatMap(clausesOf)].filter(
    (one) => !IN_PART.test(withoutLinks(one)),
  );
  const named = field('supersededby', 'supercededby', 'replacedby');
  const successors = [NAMES_RECORD.test(named) ? named : '', ...objectsOf(SUPERSEDED_BY, links)].join('\n').trim();
  const predecessors = [field('supersedes', 'supercedes', 'replaces'), ...objectsOf(SUPERSEDES, links)]
    .join('\n')
    .trim();

  // A status may be a log, with the latest entry last; other lines only explain. A banner is added later still.
  const found = clauses.flatMap((clause) => statusIn(clause) ?? []);
  const latest = bannerIn(outline, title) ?? found.findLast(({ leads }) => leads) ?? found[0];
  const unstated = stated === undefined ? (statusIn(field('tags'))?.status ?? filedAs ?? 'accepted') : 'unknown';
  const isFiledAway = latest?.status === 'accepted' && filedAs !== 'unknown' && filedAs !== 'proposed';
  const own = (isFiledAway ? filedAs : undefined) ?? latest?.status ?? unstated;
  const overtaken = NAMES_RECORD.test(successors) && (own === 'accepted' || own === 'unknown');
  const status = overtaken ? 'superseded' : own;
  const ownWords = latest?.status === status ? latest.words : own === filedAs && own !== 'unknown' ? own : stated;
  const words = overtaken && latest?.status !== status ? `Superseded by ${successors}` : (ownWords ?? '');
  const more = status === 'superseded' && !successors ? (stated ?? '') : successors;
  return { status, words: plain(words.slice(0, FIELD_CHARACTERS)), successors: more, predecessors };
}

/** The status that a word such as a folder's name gives, if that is all it says. */
export function statusNamed(word: string): Status | undefined {
  const english = statusInEnglish(word);
  return WORDS.find(([, pattern]) => pattern.exec(english)?.[0] === english)?.[0];
}

/** Templates list every status. The one in bold is the record's, and with none in bold it has none. */
function chosenFromMenu(stated: string): string {
  const choices = withoutLinks(stated.replace(/~~[^~]{1,500}~~/g, ''))
    .split(/[|/,\n]/)
    .flatMap((choice) => statusIn(choice.replace(/^ ?or /, '')) ?? [])
    .filter(({ leads }) => leads);
  const statuses = new Set(choices.map(({ status }) => status));
  // A history has dates, or one entry to a line, and never holds both verdicts.
  const hasBothVerdicts = statuses.has('accepted') && statuses.has('rejected') && statuses.size > 2;
  const isOneLine =
    (statuses.size > 2 ? /[|/,]/ : /[|/]/).test(withoutLinks(stated.split('\n')[0] ?? '')) &&
    !/\d{4}-\d\d|\d\d?\/\d/.test(stated);
  if (!hasBothVerdicts && !(isOneLine && (statuses.size > 2 || (statuses.size === 2 && !/\d/.test(stated)))))
    return stated;
  const marked = choices.filter(({ words }) => /[*_]|\[x\]/i.test(words));
  return marked.length === 1 ? (marked[0]?.words ?? '') : '';
}

function clausesOf(text: string): string[] {
  return text
    .slice(0, FIELD_CHARACTERS)
    .replace(/~~[^~]{1,500}~~/g, '')
    .replace(/(?:\[ \]|☐)[^[☐☑☒\n]*/g, '')
    .replace(/\[x\]/gi, '')
    .replace(/\b(by|and|supersedes):?\n{1,2}/gi, '$1 ')
    .split(/\n|->|→/)
    .flatMap((line) => line.split(CLAUSE))
    .filter((clause) => !NO_SUCCESSOR.test(clause));
}

/** Lines outside the status that open with a link to another record, as in a list of links. */
function noticesIn({ parts }: Outline): string[] {
  const lines = parts
    .filter(({ heading }) => !/option|alternativ/i.test(heading))
    .flatMap(({ blocks }) => blocks)
    .flatMap(({ type, lines }) => (type === 'paragraph' || type === 'item' ? openingLines(lines) : []));
  return lines
    .filter((line) => /super[sc]|replaced by|ersetzt|remplac|substitu/i.test(line.slice(0, 100)))
    .map(statusInEnglish)
    .filter((line) => {
      const index = line.search(/\b(?:super[sc]e+de[ds]|replaced by)\b/i);
      return index >= 0 && isAboutItself(line.slice(0, index));
    });
}

/** The lines that open a statement, and do not just carry on a wrapped sentence. */
function openingLines(lines: readonly string[]): string[] {
  const isFinished = (line: string): boolean => /[.!?:)]\W*$|^.{1,30}:/.test(line) || line.split(' ').length < 4;
  return unwrapped(lines).filter((_, index, all) => isFinished(all[index - 1] ?? ''));
}

function isAboutItself(before: string): boolean {
  const words = before.toLowerCase().match(/\p{L}+/gu) ?? [];
  return words.every((word) => SELF.has(word)) && !/\b(?:adr|rfc|record)\W{0,2}\d/i.test(before);
}

/** What follows a verb in the clauses that say it of the record itself, with no condition. */
function objectsOf(verb: RegExp, clauses: readonly string[]): string[] {
  return clauses.flatMap((clause) => {
    const [before = '', ...after] = clause.split(verb);
    const isSaid = isAboutItself(before.split(/[.;(] ?/).at(-1) ?? '');
    return isSaid && !CONDITION.test(withoutLinks(after.join(' ')).split('. ')[0] ?? '') ? after : [];
  });
}

/** A verdict in the title, as in "[Rejected] Use gRPC", or in a line such as "This decision was withdrawn." */
function bannerIn(outline: Outline, title: string): Found | undefined {
  const marks = [...title.matchAll(/[[(]([\p{L} ]+)[\])]|^(\p{L}+):|[-–—] (\p{L}+)$/gu)].map((mark) =>
    mark.slice(1).join(''),
  );
  const inTitle = marks.filter((mark) => statusNamed(mark) && !/^(?:rfc|proposal|open|removed)$/i.test(mark));
  const lines = headerOf(outline)
    .slice(0, 2)
    .flatMap(({ blocks }) => blocks.filter(({ type }) => type === 'paragraph'))
    .map(({ lines }) => lines.slice(0, 2).join(' ').slice(0, FIELD_CHARACTERS));
  const banners = lines.flatMap((line) => {
    const found = statusIn(line);
    const isSaid =
      found &&
      isAboutItself(found.before) &&
      !/status/i.test(found.before) &&
      !/^\w+ by\W*(?:n\/a|none|$)/i.test(line.replaceAll('*', ''));
    return isSaid &&
      (/\bthis\b/i.test(found.before) || (found.leads && !/^\W*(?:rfc|open|proposal|super|replaced)/i.test(line)))
      ? found
      : [];
  });
  return [...inTitle.flatMap((mark) => statusIn(statusInEnglish(mark)) ?? []), ...banners].find(
    ({ status }) => status !== 'accepted',
  );
}

function withoutLinks(text: string): string {
  return text.replace(/\[[^[\]]*\]\([^()]*\)/g, '');
}

interface Found {
  readonly status: Status;
  readonly words: string;
  readonly before: string;
  /** The clause opens with the status, and gives it as one. */
  readonly leads: boolean;
}

function statusIn(clause: string): Found | undefined {
  const linked = withoutLinks(clause);
  const text = (/\p{L}/u.test(linked) ? linked : clause).replaceAll('_', ' ');
  const [first] = WORDS.flatMap(([status, pattern]) => {
    const match = pattern.exec(text);
    return match ? [{ status, index: match.index, end: match.index + match[0].length }] : [];
  }).sort((a, b) => a.index - b.index);
  if (!first) return undefined;
  const [before, after] = [text.slice(0, first.index), text.slice(first.end)];
  const ends = first.status === 'superseded' || first.status === 'deprecated';
  if (UNREAL.test(before) || (ends && CONDITION.test(after.split('. ')[0] ?? ''))) return undefined;
  const leads = !/\p{L}/u.test(before) && AFTER_STATUS.test(after);
  return { status: ends && IN_PART.test(text) ? 'accepted' : first.status, words: clause, before, leads };
}
