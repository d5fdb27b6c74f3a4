import { plain } from './text.ts';

export type Status = 'accepted' | 'superseded' | 'deprecated' | 'proposed' | 'rejected' | 'unknown';

export interface Standing {
  readonly status: Status;
  /** The words that say so. */
  readonly words: string;
  /** The texts that name the records after and before it. */
  readonly successors: string;
  readonly predecessors: string;
}

const FIELD_CHARACTERS = 2000;

const WORDS: readonly (readonly [Status, RegExp])[] = [
  [
    'proposed',
    /\bnot yet \w+|\b(?:propos(?:ed|al)|draft|pending|open|(?:under|in) (?:review|discussion|consideration)|rfc|wip|in progress|deferred|postponed|on hold|undecided|tbd|incomplete|awaiting)\b/i,
  ],
  ['rejected', /\bnot (?:accepted|approved|adopted)|\b(?:rejected|declined|withdrawn|abandoned|cancell?ed)\b/i],
  ['superseded', /\b(?:super[sc]e+ded|replaced|obsoleted by)\b/i],
  ['deprecated', /\b(?:deprecated|obsolete|retired|reverted|revoked|archived|outdated|inactive|no longer \w+)\b/i],
  [
    'accepted',
    /\b(?:accepted|approved|adopted|agreed|decided|active|implemented|done|final|completed?|amended|ratified|in effect)\b/i,
  ],
];
const IN_PART = /\b(?:partly|partially|in part|parts?|some|section)\b/i;
const SUPERSEDED_BY = /\b(?:super[sc]e+ded|replaced|obsoleted)\b[^\n]{0,60}?\b(?:by|with|in)\b/i;
const SUPERSEDES = /\b(?:super[sc]e+des|replaces|obsoletes)\b/i;
/** Where one statement on a line ends and another kind of link begins. */
const CLAUSE = /(?<=[.;,)]) (?=(?:and |but )?(?:super[sc]e+de|partly|partially|amend|see |relate|extend|refine))/i;

/** `notices` are lines outside the status field, such as a banner or a list of links. */
export function standingOf(fields: ReadonlyMap<string, string>, notices: readonly string[]): Standing {
  const field = (...names: string[]): string =>
    names.map((name) => fields.get(name)?.slice(0, FIELD_CHARACTERS) ?? '').join('\n');
  const stated = fields.get('status') ?? fields.get('state') ?? fields.get('decisionstatus');
  const clauses = clausesOf(stated ?? '');
  const links = [...clauses, ...notices.flatMap(clausesOf)].filter((clause) => !IN_PART.test(withoutLinks(clause)));
  const after = (pattern: RegExp): string[] =>
    links.flatMap((clause) => (pattern.test(clause) ? clause.split(pattern).slice(1) : []));
  const named = field('supersededby', 'supercededby', 'replacedby');
  const successors = [/\d|\.md|\]\(/.test(named) ? named : '', ...after(SUPERSEDED_BY)].join('\n').trim();
  const predecessors = [field('supersedes', 'supercedes', 'replaces'), ...after(SUPERSEDES)].join('\n').trim();

  // A status may be a log, with the latest entry last; other lines only explain.
  const found = clauses.flatMap((clause) => statusIn(clause) ?? []);
  const latest = found.findLast(({ leads }) => leads) ?? found[0];
  const unstated = stated === undefined ? (statusIn(field('tags'))?.status ?? 'accepted') : 'unknown';
  const own = latest?.status ?? unstated;
  const overtaken = /\d|\.md|\]\(/.test(successors) && (own === 'accepted' || own === 'unknown');
  const status = overtaken ? 'superseded' : own;
  const words =
    latest?.status === status || !overtaken ? (latest?.words ?? stated ?? '') : `Superseded by ${successors}`;
  const more = status === 'superseded' && !successors ? (stated ?? '') : successors;
  return { status, words: plain(words.slice(0, FIELD_CHARACTERS)), successors: more, predecessors };
}

function clausesOf(text: string): string[] {
  return text
    .slice(0, FIELD_CHARACTERS)
    .replace(/~~[^~]{1,500}~~/g, '')
    .replace(/\b(by|and|supersedes):?\n{1,2}/gi, '$1 ')
    .split(/\n|->|→/)
    .filter((line) => !/^\s*[-*] \[ \]/.test(line))
    .flatMap((line) => line.split(CLAUSE));
}

function withoutLinks(text: string): string {
  return text.replace(/\[[^[\]]*\]\([^()]*\)/g, '');
}

function statusIn(clause: string): { status: Status; words: string; leads: boolean } | undefined {
  const linked = withoutLinks(clause);
  const text = (/\p{L}/u.test(linked) ? linked : clause).replaceAll('_', ' ');
  const [first] = WORDS.flatMap(([status, pattern]) => {
    const index = text.search(pattern);
    return index < 0 ? [] : [{ status, index }];
  }).sort((a, b) => a.index - b.index);
  if (!first) return undefined;
  const remains = ['superseded', 'deprecated'].includes(first.status) && IN_PART.test(text);
  return {
    status: remains ? 'accepted' : first.status,
    words: clause,
    leads: !/\p{L}/u.test(text.slice(0, first.index)),
  };
}
