import { basename, dirname, extname } from 'node:path';
import { findDate, type WrittenDate } from './dates.ts';
import type { Content } from './document.ts';
import type { Outline } from './markdown.ts';
import { CONTEXT, contentOf, DECISION } from './record-decision.ts';
import { fieldsOf, nameOf } from './record-fields.ts';
import { type Standing, standingOf } from './record-status.ts';
import { plain, shortened } from './text.ts';

const TITLE_CHARACTERS = 300;

const RECORD_FOLDER = /^(?:adrs?|.*decisions?(?:[-_ ]?(?:records?|log))?)$/i;
const VERDICT = /\b(?:accepted|approved|adopted|proposed|rejected|super[sc]eded|deprecated)\b/i;
const NUMBERED = /^(?:adr[-_ #]{0,3}(\d{1,5})\b[-–—.:) ]{0,4}|(\d{1,5})(?:[.:)] | [-–—] )|(0\d{1,4}) )/i;
const NOTICE =
  /^[^\p{L}]{0,12}(?:(?:note|warning|update)\W{1,6})?(?:this (?:adr|decision|record|document) (?:is |was |has been )?(?:now )?)?(?:super[sc]e+de[ds]|replaced by)\b/iu;
const DATE_FIELDS = [
  'decisiondate',
  'datedecided',
  'decided',
  'decidedon',
  'dateaccepted',
  'date',
  'accepted',
  'created',
  'createdon',
  'createdat',
  'datecreated',
];

export interface DecisionRecord extends Standing {
  readonly title: string;
  readonly number?: number;
  readonly date?: WrittenDate;
  /** What its date field says, if that is no date. */
  readonly unreadDate?: string;
  /** A date that the status gives for its end. */
  readonly endDate?: WrittenDate;
  readonly author?: string;
  /** With the decision as a fact, whatever the status. */
  readonly content: Content;
}

export function isRecord(outline: Outline, path: string): boolean {
  const name = basename(path, extname(path));
  if (/^(?:readme|index)$|^(?:(?:adr|madr|decision|record|[\dx]+)[-_ ]){0,3}template$/i.test(name)) return false;
  const fields = fieldsOf(outline);
  const has = (heading: RegExp): boolean => outline.parts.some((part) => heading.test(nameOf(part)));
  const isFiled =
    RECORD_FOLDER.test(basename(dirname(path))) ||
    [name, titleOf(outline, name)].some((text) => /^adr[\W_]{0,3}\d/i.test(text));
  const isNumbered = /^\d/.test(name);
  if (has(DECISION) || fields.has('decision')) {
    return isFiled || fields.has('status') || has(CONTEXT) || (isNumbered && fields.has('date'));
  }
  // Tasks and posts have a status too, but in other words.
  if (isFiled) return fields.has('status');
  return VERDICT.test(fields.get('status') ?? '') && (isNumbered || (has(CONTEXT) && fields.has('date')));
}

export function readRecord(outline: Outline, path: string): DecisionRecord {
  const name = basename(path, extname(path));
  const fields = fieldsOf(outline);
  const notices = outline.parts.flatMap(({ lines }) =>
    lines.filter(({ type, text }) => type === 'prose' && NOTICE.test(text)),
  );
  const standing = standingOf(
    fields,
    notices.map(({ text }) => text),
  );
  const heading = titleOf(outline, name);
  const title = shortened(heading.replace(NUMBERED, '') || heading, TITLE_CHARACTERS);
  const ends = standing.status === 'superseded' || standing.status === 'deprecated';
  const date = dateIn(fields, name);
  return {
    ...standing,
    title,
    number: numberOf(name, heading),
    date,
    unreadDate: date ? undefined : fields.get('date'),
    endDate: ends ? findDate(standing.words.replace(/\S*\d-[a-z]{2}\S*/gi, '')) : undefined,
    author: authorIn(fields),
    content: contentOf(outline, title, fields.get('decision')),
  };
}

/** By its date field, the day that its status says it was accepted, its file's name or its last update. */
function dateIn(fields: ReadonlyMap<string, string>, name: string): WrittenDate | undefined {
  const valuesOf = (names: readonly string[]): string[] => names.flatMap((field) => fields.get(field) ?? []);
  const accepted = (fields.get('status') ?? '')
    .split('\n')
    .filter((line) => /accepted|approved|decided/i.test(line) && !/super|deprec|amend/i.test(line));
  const filed = /(?<!\d)(?:\d{4}-\d\d-\d\d|20\d{6})(?!\d)/.exec(name) ?? [];
  const updated = valuesOf(['lastupdated', 'updated', 'lastmodified']);
  return [...valuesOf(DATE_FIELDS), ...accepted.map(plain), ...filed, ...updated].flatMap(
    (text) => findDate(text) ?? [],
  )[0];
}

function titleOf({ fields, parts }: Outline, name: string): string {
  const first = parts.find(({ level }) => level > 0);
  const isSection = first && [DECISION, /^(?:status|context|date)$/].some((pattern) => pattern.test(nameOf(first)));
  return plain(fields.get('title') ?? '') || (!isSection && first?.heading) || name.replace(/[-_]+/g, ' ');
}

function numberOf(name: string, heading: string): number | undefined {
  const inName = /^(?:[a-z]{1,8}[-_ ]?)?(\d{1,5})(?!\d)/i.exec(
    name.replace(/^(?:\d{4}-\d\d-\d\d|\d{8})[-_]?/, ''),
  )?.[1];
  const digits = inName ?? NUMBERED.exec(heading)?.slice(1).find(Boolean);
  return digits === undefined ? undefined : Number(digits);
}

function authorIn(fields: ReadonlyMap<string, string>): string | undefined {
  const names = ['author', 'authors', 'deciders', 'decisionmakers'].map((field) => fields.get(field)).find(Boolean);
  const first = plain(names ?? '')
    .split(/[,;(<]| and /)[0]
    ?.replace(/^@/, '')
    .trim();
  return first && /^\p{L}[\p{L}\p{N} .'_-]{0,59}$/u.test(first) && !/^(?:tbd|none)$/i.test(first) ? first : undefined;
}
